"""Jobs between the hosts of a guest, over soft-RoCE. Sanitizers are too slow there."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest
from harness import fabric, jobs
from harness.fabric import CountedRuns
from harness.guest import UCX_CONF
from harness.jobs import MPICH_5, OPEN_MPI_5, RELEASE, ROOT, RSH, Result, Word, run, succeeded

# One worker boots the guest for all of them.
pytestmark = pytest.mark.xdist_group("rdma")
long = pytest.mark.long
needs_peers = pytest.mark.skipif(not MPICH_5.exists(), reason="conda-forge's MPIs are not installed")
TESTS = RELEASE / "tests"
MOST_A_PACKET = 4096
each_fabric = pytest.mark.parametrize(("transport", "current_ucx"), [
    ("rc", False), pytest.param("ud", False, marks=long),
    pytest.param("rc", True, marks=[long, needs_peers]), pytest.param("ud", True, marks=[long, needs_peers])])


@pytest.fixture(scope="module")
def guest() -> Iterator[CountedRuns]:
    with fabric.boot() as machine, jobs.diverted(counted := CountedRuns(machine, {"COLL_WAIT": "yield"})):
        yield counted


def with_lock_limit(mib: int) -> list[Word]:
    return ["prlimit", f"--memlock={mib << 20}", "setpriv", "--bounding-set=-ipc_lock"]


def job(program: Sequence[Word], env: Mapping[str, Word], *, each: int = 1, preload: bool = False) -> Result:
    """collrun's own messages stay on TCP, so whatever goes over verbs is the ranks'."""
    return run([RELEASE / "bin/collrun", "--hosts", f"node1:{each},node2:{each}", "--launcher", "rsh", "--launcher-exec", RSH,
                "--host-timeout", 200, "--bind-to", "none", *["--preload"] * preload,
                "env", *(f"{name}={value}" for name, value in env.items()), *program], hosts=2)


def reported(program: Sequence[Word], env: Mapping[str, Word], folder: Path, **how: Any) -> tuple[Result, dict[str, Any]]:
    result = succeeded(job(program, {**env, "COLL_REPORT": folder / "report.json"}, **how))
    return result, json.loads((folder / "report.json").read_text())


@each_fabric
def test_every_algorithm_over_verbs_and_a_quiet_end(guest: CountedRuns, transport: str, current_ucx: bool, tmp_path: Path) -> None:
    result, report = reported([TESTS / "random_calls", 1, 1, 200_000], fabric.settings(transport, current_ucx), tmp_path)
    assert (result.stdout, result.stderr) == ("all right\n", "")
    assert guest.last.verbs_packets * MOST_A_PACKET > report["message_bytes"] > 10 * guest.last.tcp_bytes


def program_for(host: str, folder: Path) -> Path:
    if host != "ompi5":
        return TESTS / f"cases_{host}"
    sources = [ROOT / f"tests/mpi/cases/{name}.c" for name in ("cases", "fabric")]
    succeeded(run(["cc", "-D_GNU_SOURCE", f"-I{ROOT}", f"-I{ROOT}/tests", f"-I{OPEN_MPI_5}/include", *sources,
                   f"-L{OPEN_MPI_5}/lib", f"-Wl,-rpath,{OPEN_MPI_5}/lib", "-lmpi", "-o", folder / "cases"]))
    return folder / "cases"


ON_UCX = {"OMPI_MCA_pml": "ucx", "OMPI_MCA_pml_ucx_tls": "any", "OMPI_MCA_pml_ucx_devices": "any",
          "OMPI_MCA_opal_common_ucx_tls": "any", "OMPI_MCA_opal_common_ucx_devices": "any", "OMPI_MCA_btl": "self"}
ON_TCP = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,tcp", "OMPI_MCA_osc": "^ucx"}
ON_OFI = {"MPIR_CVAR_CH4_NETMOD": "ofi", "FI_PROVIDER": "tcp"}
VERBS_ONLY = {"UCX_TLS": "rc,self"}
# Against a hang of MPICH 5's own: see "MPICH's finalize" in docs/reference/network.md.
NOTHING_TO_FLUSH = {"UCX_RC_TX_CQ_MODERATION": "0"}


@pytest.mark.parametrize(("host", "env", "transport", "megabytes_over_verbs"), [
    ("mpich", VERBS_ONLY, "ucx", 9),
    pytest.param("openmpi", {**ON_TCP, **VERBS_ONLY, "COLL_TRANSPORT": "ucx"}, "ucx", 5, marks=long),
    pytest.param("openmpi", {**ON_TCP, **VERBS_ONLY}, "host", 0, marks=long),
    pytest.param("openmpi", {**ON_UCX, **VERBS_ONLY}, "ucx", 9, marks=long),
    pytest.param("mpich", {"UCX_TLS": "ud,self"}, "ucx", 9, marks=long),
    pytest.param("standard", {**NOTHING_TO_FLUSH, **VERBS_ONLY}, "ucx", 9, marks=[long, needs_peers]),
    pytest.param("standard", {**ON_OFI, **VERBS_ONLY, "COLL_TRANSPORT": "ucx"}, "ucx", 5, marks=[long, needs_peers]),
    pytest.param("ompi5", {**ON_UCX, **VERBS_ONLY}, "ucx", 9, marks=[long, needs_peers]),
    pytest.param("ompi5", {**ON_TCP, **VERBS_ONLY, "COLL_TRANSPORT": "ucx"}, "ucx", 5, marks=[long, needs_peers]),
])
def test_buffers_that_are_mapped_again_or_forked(guest: CountedRuns, host: str, env: dict[str, str], transport: str,
                                                 megabytes_over_verbs: int, tmp_path: Path) -> None:
    program: list[Word] = [program_for(host, tmp_path), "buffers_are_mapped_again_at_one_address", "buffers_are_written_after_a_fork"]
    result, report = reported(program, {**env, "OMPI_MCA_mpi_warn_on_fork": 0}, tmp_path, preload=True)
    assert result.stdout == "passed on 2 ranks\n" and "UCX  " not in result.stderr
    assert report["transport"] == transport and all(row["algorithm"] != "host" for row in report["calls"])
    assert guest.last.verbs_packets * MOST_A_PACKET >= megabytes_over_verbs << 20


@long
@pytest.mark.parametrize("current_ucx", [False, pytest.param(True, marks=needs_peers)])
@pytest.mark.parametrize("cache", ["yes", "no"])
def test_the_pool_is_registered_once(guest: CountedRuns, current_ucx: bool, cache: str) -> None:
    env = {**fabric.settings("rc", current_ucx), "LD_PRELOAD": f"{TESTS}/count_registrations.so", "UCX_MEM_EVENTS": cache,
           "COLL_ALGORITHM": "two_level/method=slices"}
    result = succeeded(job([RELEASE / "bin/collbench", "allreduce", "-m", "256K:1M", "-i", 3, "--validation"], env, each=2))
    assert re.findall(r"registrations of the pool: (\d+)", result.stderr) == ["1"] * 4
    assert guest.last.verbs_packets * MOST_A_PACKET > 10 << 20


@long
def test_the_model_takes_the_links_figures_from_ucx(guest: CountedRuns) -> None:
    lines = succeeded(job([RELEASE / "bin/collinfo", "doctor"], VERBS_ONLY)).stdout
    # Soft-RoCE claims 2.5 Gb/s.
    assert re.search(r"UCX over RDMA on rxe0:1, taken as 6\.\d+ us and 0\.2\d+ GB/s", lines)


@long
def test_under_a_low_lock_limit_a_native_job_takes_tcp(guest: CountedRuns) -> None:
    result = succeeded(job([*with_lock_limit(8), TESTS / "random_calls", 2, 1, 2_000_000], {}))
    assert result.stdout == "all right\n" and guest.last.verbs_packets == 0
    assert re.fullmatch(r"libcoll: messages go over TCP: rank 0 .* Set ulimit -l unlimited\n", result.stderr)


@long
def test_under_a_low_lock_limit_the_host_carries_the_messages(guest: CountedRuns, tmp_path: Path) -> None:
    # MPICH's own buffers do not fit the usual 8 MiB.
    program = [*with_lock_limit(512), TESTS / "cases_mpich", "buffers_are_mapped_again_at_one_address"]
    result, report = reported(program, VERBS_ONLY, tmp_path, preload=True)
    assert report["transport"] == "host" and "ulimit -l" in result.stderr


@long
@each_fabric
def test_the_helper_thread_finishes_a_call(guest: CountedRuns, transport: str, current_ucx: bool) -> None:
    succeeded(job([TESTS / "scenarios", "finishes_unattended"], fabric.settings(transport, current_ucx)))
    assert guest.last.verbs_packets > 0


@long
@each_fabric
def test_a_timeout_names_the_missing_rank(guest: CountedRuns, transport: str, current_ucx: bool) -> None:
    result = job([TESTS / "faults", "never_comes"], {**fabric.settings(transport, current_ucx), "COLL_TIMEOUT": 10}, each=2)
    assert result.returncode == 12 and guest.last.verbs_packets > 0, result.stderr
    assert re.search(r"allreduce 2 on the world has waited 10 s for rank 2 \(node2, pid \d+\), which has not", result.stderr)


@long
@each_fabric
def test_a_killed_peer_ends_the_job_and_is_named(guest: CountedRuns, transport: str, current_ucx: bool) -> None:
    # Once the ranks' sums are under way.
    killer = """count() { rdma statistic show link rxe0/1 | cut -d ' ' -f 4; }
        [ $PMI_RANK = 0 ] || (goal=$(($(count) + 2000)); until [ $(count) -gt $goal ]; do sleep 1; done; kill -KILL $$) &
        exec "$0" sums_until_it_fails"""
    result = job(["sh", "-c", killer, TESTS / "faults"], fabric.settings(transport, current_ucx))
    assert result.returncode == 128 + 9 and "rank 1 (node2) was killed by SIGKILL" in result.stderr
    assert guest.last.verbs_packets > 2000


def locked_mib(env: Mapping[str, Word]) -> list[int]:
    """The memory that each rank of a native job has pinned after its first calls."""
    result = succeeded(job([TESTS / "pinned_memory"], env))
    assert result.stderr == ""
    return [int(kib) >> 10 for kib in re.findall(r"VmPin:\s+(\d+) kB", result.stdout)]


@long
@each_fabric
def test_libcolls_queues_lock_little_memory(guest: CountedRuns, transport: str, current_ucx: bool) -> None:
    locked = locked_mib(fabric.settings(transport, current_ucx))
    assert len(locked) == 2 and max(locked) < 12 and guest.last.verbs_packets > 0


@long
@pytest.mark.parametrize("current_ucx", [False, pytest.param(True, marks=needs_peers)])
def test_a_queue_length_that_the_user_or_the_site_has_set_stays(guest: CountedRuns, current_ucx: bool, tmp_path: Path) -> None:
    (tmp_path / "ucx.conf").write_text(f"{UCX_CONF}UCX_RC_VERBS_RX_QUEUE_LEN=3000\n")
    for told in ({"UCX_IB_RX_QUEUE_LEN": "4095"}, {"HOME": str(tmp_path)}):
        # Each of the queue's buffers has 8 KiB.
        assert min(locked_mib(fabric.settings("rc", current_ucx) | told)) > 3000 * 8 >> 10

@long
@each_fabric
def test_the_shared_heap_beside_the_registration_caches(guest: CountedRuns, transport: str, current_ucx: bool) -> None:
    heap = ["sh", "-c", f'LD_PRELOAD=$LD_PRELOAD:{RELEASE}/lib/libcoll_heap.so exec "$@"', "sh"]
    result = job([*heap, TESTS / "cases_mpich", "a_long_block_is_freed_and_taken_again"],
                 fabric.settings(transport, current_ucx), preload=True)
    assert "passed on" in succeeded(result).stdout and guest.last.verbs_packets > 0
