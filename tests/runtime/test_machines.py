"""Machines that lack what libcoll would like, and jobs that end badly."""

import json
from pathlib import Path
from typing import Any

import pytest
from harness.jobs import BUILD, RELEASE, Word, run, succeeded
from harness.machines import DEAD_END, DOCKER, after
from harness.native import report_rows, run_native

COLLRUN = BUILD / "bin/collrun"
RANDOM_CALLS = BUILD / "tests/random_calls"


def test_a_tiny_dev_shm_is_no_obstacle() -> None:
    script = f"mount -o remount,size=1m /dev/shm && exec {COLLRUN} -n 3 {RANDOM_CALLS} 1 1 500000"
    assert succeeded(run(["sh", "-c", script], hosts=1)).stdout == "all right\n"


def test_refused_single_copies_are_done_without_quietly(tmp_path: Path) -> None:
    report = tmp_path / "report.json"
    program = [BUILD / "tests/refuse_single_copy", RANDOM_CALLS]
    job = succeeded(run_native([*program, 2, 1, 2_000_000], [1, 1, 1], {"COLL_REPORT": report}))
    assert (job.stdout, job.stderr) == ("all right\n", "")
    assert any("cannot copy from each other's memory" in row["why"] for row in report_rows(report))


def test_only_its_user_can_open_the_pool_and_sigkill_leaves_nothing(tmp_path: Path) -> None:
    script = f"""
        {COLLRUN} -n 4 sh -c 'echo $$ >> pids; exec {BUILD}/tests/faults comes_on_cue' 2> errors &
        for rank in 0 1 2 3; do until [ -e /run/rank.$rank ]; do sleep 0.05; done; done
        pid=$(head -n 1 pids)
        pool=/proc/$pid/map_files/$(grep "memfd:libcoll (" /proc/$pid/maps | cut -d ' ' -f 1)
        stat -L -c %a $pool
        setpriv --reuid nobody --regid nogroup --clear-groups head -c 1 $pool 2> /dev/null || echo refused
        kill -KILL $(cat pids); wait
        ls -A /dev/shm; tail -n +2 /proc/sysvipc/shm
    """
    assert succeeded(run(["sh", "-c", script], hosts=1, cwd=tmp_path)).stdout == "600\nrefused\n"


def test_ranks_in_containers_of_their_own_do_not_leave_single_copies_to_ucx() -> None:
    program: list[Word] = ["unshare", "--map-root-user", RANDOM_CALLS, 2, 1, 100_000]
    job = succeeded(run_native(program, [1, 1, 2], {"COLL_POOL": 0, "UCX_RNDV_THRESH": "8K"}))
    assert (job.stdout, job.stderr) == ("all right\n", "")


APART = ["--pid", "--fork", "--mount-proc", "--ipc", "--map-root-user"]
# Its own network takes the abstract sockets away, and a bridge to the host's gives TCP back.
OWN_NETWORK = """ip netns add box$PMI_RANK && ip link add eth0 netns box$PMI_RANK type veth peer name box$PMI_RANK
    ip link set box$PMI_RANK master boxes up && ip -n box$PMI_RANK address add 10.79.0.1$PMI_RANK/24 dev eth0
    ip -n box$PMI_RANK link set eth0 up
    until ip -n box$PMI_RANK link show eth0 | grep -q 'state UP'; do sleep 0.02; done
    exec ip netns exec box$PMI_RANK "$@" """
OWN_FOLDERS = "mount -t tmpfs tmpfs /dev/shm && mount -t tmpfs tmpfs /tmp"


def report_of_containers(wrapper: list[Word], folder: Path) -> dict[str, Any]:
    """The program goes by a descriptor, since a container may hide its folder."""
    program = 'COLL_REPORT=report.json exec /proc/self/fd/9 2 1 300000'
    script = "ip link add boxes type bridge && ip link set boxes up && exec 9< $0 \"$@\""
    job = run(["sh", "-c", script, RANDOM_CALLS, COLLRUN, "-n", 3, *wrapper, "sh", "-c", program], hosts=1, cwd=folder)
    assert (succeeded(job).stdout, job.stderr) == ("all right\n", "")
    report: dict[str, Any] = json.loads((folder / "report.json").read_text())
    return report


@pytest.mark.parametrize("wrapper", [
    ["unshare", "--map-root-user"], ["unshare", "--pid", "--fork", "--mount-proc"], ["unshare", "--ipc"],
    ["unshare", *APART, *after(OWN_FOLDERS)], ["sh", "-ec", OWN_NETWORK, "sh", "unshare", *APART],
    ["sh", "-c", f'[ $PMI_RANK != 1 ] || set -- unshare {" ".join(APART)} "$@"; exec "$@"', "sh"],
], ids=["user", "pid", "ipc", "all_but_network", "all_but_folders", "one_rank"])
def test_ranks_in_containers_share_memory(wrapper: list[Word], tmp_path: Path) -> None:
    report = report_of_containers(wrapper, tmp_path)
    assert report["nodes"] == 1 and any(row["algorithm"].startswith("two_level") for row in report["calls"])


def test_ranks_in_sealed_containers_are_nodes_of_their_own(tmp_path: Path) -> None:
    sealed: list[Word] = ["sh", "-ec", OWN_NETWORK, "sh", "unshare", *APART, *after(OWN_FOLDERS)]
    assert report_of_containers(sealed, tmp_path)["nodes"] == 3


@pytest.mark.parametrize(("command", "env"), [(DOCKER, {}), (DEAD_END, {"UCX_NET_DEVICES": "eth0"})],
                         ids=["on_every_node", "ruled_out"])
def test_an_interface_that_leads_nowhere_is_not_used(command: str, env: dict[str, str]) -> None:
    job = succeeded(run_native([*after(command), RANDOM_CALLS, 3, 1, 4_000_000], [1, 2], env))
    assert (job.stdout, job.stderr) == ("all right\n", "")


def test_nodes_that_do_not_reach_each_other_stop_at_start_and_name_the_setting() -> None:
    job = run_native([*after(DEAD_END), "env", "UCX_NET_DEVICES=data0", RANDOM_CALLS, 3, 1, 100], [1, 2])
    assert job.returncode != 0 and not job.stdout
    assert "UCX on node1 does not reach node2" in job.stderr and "Set UCX_NET_DEVICES" in job.stderr


def test_transports_in_ucx_conf_are_heeded(tmp_path: Path) -> None:
    (tmp_path / "ucx.conf").write_text("UCX_TLS=none_such\n")
    job = run_native([RANDOM_CALLS, 3, 1, 100], [1, 2], {"HOME": tmp_path})
    assert job.returncode != 0 and "UCX does not start" in job.stderr and "none_such" in job.stderr


def test_tcp_segments_in_ucx_conf_are_heeded(tmp_path: Path) -> None:
    # UCX does not start if those that it receives are the shorter ones.
    (tmp_path / "ucx.conf").write_text("UCX_TCP_TX_SEG_SIZE=256K\nUCX_TCP_RX_SEG_SIZE=256K\n")
    job = succeeded(run_native([RANDOM_CALLS, 3, 1, 1_000_000], [1, 2], {"HOME": tmp_path}))
    assert (job.stdout, job.stderr) == ("all right\n", "")


def test_ucx_has_nothing_to_warn_of_where_tcp_is_ruled_out() -> None:
    job = succeeded(run_native([RANDOM_CALLS, 3, 1, 100], [1, 1], {"UCX_TLS": "sysv,self", "COLL_TIMEOUT": 60, "COLL_TRANSPORT": "ucx"}))
    assert (job.stdout, job.stderr) == ("all right\n", "")


def test_the_native_library_leaves_signals_alone() -> None:
    succeeded(run_native([RELEASE / "tests/faults", "keeps_its_signals"], [1, 1]))
