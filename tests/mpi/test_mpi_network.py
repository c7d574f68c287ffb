"""What carries libcoll's messages: interfaces, fabrics, memory hooks and the process's limits."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest
from harness.jobs import BUILD, RELEASE, Word
from harness.machines import BLACK_HOLE, DEAD_END, DOCKER, NODE, after, interface, with_files, with_rdma_device
from mpi_jobs import Outcome, Settings, cases, each_abi, each_debian_abi, launch, library

CARRIES = "libcoll: the host MPI carries libcoll's messages: "
KEEPS = "libcoll: the MPI library keeps its collectives: "
DEFAULTS = {"COLL_REPORT": ""}


def preload(abi: str, module: str, build: Path = BUILD) -> dict[str, str]:
    return {"LD_PRELOAD": f"{library(build)}:{build}/tests/{module}_{abi}.so"}


def sums_after(abi: str, command: str, env: Settings | None = None, before: Sequence[Word] = (), **how: Any) -> Outcome:
    """The command runs on each rank once the host has started. UCX must not write to stdout."""
    outcome = launch(abi, [*before, BUILD / f"tests/cases_{abi}", "sum"],
                     env={**preload(abi, "after_init"), "AFTER_INIT": command, **(env or {})}, **how)
    assert re.fullmatch(r"passed on \d+ ranks\n", outcome.passed().result.stdout)
    return outcome


def transport(outcome: Outcome) -> str:
    return str(outcome.served().report["transport"])


def test_a_job_on_one_node_opens_no_ucx() -> None:
    outcome = cases("openmpi", "random_mix", ranks=3, env={"UCX_TLS": "none_such", "OMPI_MCA_pml": "ob1", "OMPI_MCA_osc": "^ucx", "ROUNDS": 40})
    assert (transport(outcome), outcome.result.stderr) == ("shared memory", "") and "UCX" not in outcome.result.stdout


@each_abi
def test_an_address_that_every_node_has_is_not_used(abi: str) -> None:
    outcome = sums_after(abi, DOCKER, nodes=2)
    assert (transport(outcome), outcome.messages()) == ("ucx", [])


@pytest.mark.parametrize(("abi", "variable", "value"), [
    ("openmpi", "OMPI_MCA_btl_tcp_if_include", "eth0"),
    ("openmpi", "OMPI_MCA_btl_tcp_if_include", "192.168.0.0/16,10.77.0.0/24"),
    ("openmpi", "OMPI_MCA_btl_tcp_if_exclude", "lo,data0"),
    ("mpich", "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE", "eth0"),
    ("mpich", "FI_TCP_IFACE", "eth0"),
])
def test_interfaces_that_the_host_was_told_are_heeded(abi: str, variable: str, value: str) -> None:
    outcome = sums_after(abi, DEAD_END, {variable: value}, nodes=2)
    assert (transport(outcome), outcome.messages()) == ("ucx", [])


def test_interfaces_in_open_mpis_file_are_heeded(tmp_path: Path) -> None:
    (tmp_path / "site.conf").write_text("btl_tcp_if_include = eth0\n")
    env = {"OMPI_MCA_mca_base_param_files": tmp_path / "site.conf"}
    assert transport(sums_after("openmpi", DEAD_END, env, nodes=2)) == "ucx"


def test_the_users_ucx_devices_go_before_the_hosts_interfaces() -> None:
    env = {"OMPI_MCA_btl_tcp_if_include": "eth0", "UCX_NET_DEVICES": "data0"}
    assert transport(sums_after("openmpi", DEAD_END, env, nodes=2)) == "host"


@pytest.mark.parametrize(("abi", "command"), [("openmpi", BLACK_HOLE), ("mpich", DEAD_END)], ids=["silent", "refused"])
def test_host_carries_the_messages_where_ucx_does_not_reach(abi: str, command: str) -> None:
    (message,) = sums_after(abi, command, DEFAULTS, nodes=2).messages()
    assert message.startswith(CARRIES) and re.search("node1 does not reach node2 .*UCX_NET_DEVICES", message)


def test_a_dead_end_that_only_long_messages_would_take_is_found() -> None:
    assert transport(sums_after("openmpi", interface("spare0", f"10.78.0.{NODE}/32"), nodes=2)) == "host"


@pytest.mark.parametrize("node", [2, 3])
@pytest.mark.long(node=[3])  # node1 is blamed instead if it is so slow that node2 has stopped answering
def test_one_node_that_is_not_reached_moves_all_ranks_to_the_host(node: int) -> None:
    choose_it = after(f"{{ [ {NODE} != {node} ] || export UCX_NET_DEVICES=data0; }}")
    outcome = sums_after("openmpi", f"[ {NODE} != {node} ] || {{ {DEAD_END}; }}", before=choose_it, nodes=3, ranks=3)
    (message,) = outcome.messages()
    assert transport(outcome) == "host" and f"node{node - 1} does not reach node{node}" in message


def test_host_carries_the_messages_where_ucx_does_not_start() -> None:
    no_more_segments = "echo 0 > /proc/sys/kernel/shmall"
    (message,) = sums_after("openmpi", no_more_segments, DEFAULTS, nodes=2).messages()
    assert message.startswith(CARRIES) and "UCX does not start" in message


@each_abi
@pytest.mark.parametrize(("device", "driver"), [("rdmap0s6", "efa"), ("opap1s0", "hfi1")])
def test_host_carries_the_messages_on_a_fabric_of_its_own(abi: str, device: str, driver: str, tmp_path: Path) -> None:
    outcome = cases(abi, "sum", "in_place_iallreduce_of_uneven_count", nodes=2,
                    last_rank=with_rdma_device(device, driver, tmp_path)).passed()
    assert outcome.report["transport"] == "host" and "fabric" in outcome.messages()[0]
    assert (outcome.count(host=False), outcome.count(host=True)) == (1, 6)


@each_abi
def test_requests_are_served_over_the_host_transport_where_threads_may_call(abi: str) -> None:
    outcome = cases(abi, "random_mix", "collective_moves_during_a_receive", "hundreds_of_requests_at_once",
                    "helper_ends_before_finalize_callbacks", nodes=2, env={"COLL_TRANSPORT": "host", "THREADS": 1, "ROUNDS": 60})
    assert transport(outcome) == "host" and {row["form"] for row in outcome.rows(host=False)} == {
        "blocking", "nonblocking", "persistent"}


@pytest.mark.parametrize(("nodes", "expected"), [(1, "shared memory"), (2, "host")])
def test_slingshot_matters_only_between_nodes(nodes: int, expected: str, tmp_path: Path) -> None:
    slingshot = with_files("/sys/class", "mkdir -p cxi/cxi0", tmp_path)
    assert transport(cases("mpich", "sum", nodes=nodes, last_rank=slingshot)) == expected


@pytest.mark.parametrize(("abi", "env", "expected"), [
    ("mpich", {}, "ucx"),
    ("mpich", {"UCX_MEM_EVENTS": "no"}, "host"),
    ("openmpi", {}, "host"),
    ("openmpi", {"UCX_TLS": "tcp,sm,self"}, "ucx"),
    ("openmpi", {"COLL_TRANSPORT": "ucx", "UCX_RCACHE_ENABLE": "y"}, "ucx"),
])
def test_rdma_is_used_only_if_ucx_hears_of_unmaps(abi: str, env: Settings, expected: str, tmp_path: Path) -> None:
    outcome = cases(abi, "sum", nodes=2, env=env, last_rank=with_rdma_device("mlx5_0", "mlx5_core", tmp_path))
    assert transport(outcome) == expected


@pytest.mark.parametrize("env", [{}, {"UCX_MEM_EVENTS": "yes"}])
def test_open_mpi_keeps_its_release_hook(env: Settings, tmp_path: Path) -> None:
    program = [*with_files("/dev", "mkdir infiniband", tmp_path), RELEASE / "tests/cases_openmpi", "sum"]
    outcome = launch("openmpi", program, env={**preload("openmpi", "release_hook", RELEASE), "OMPI_MCA_pml": "ob1",
                                              "OMPI_MCA_osc": "^ucx", **env}).served()
    assert outcome.result.stdout.count("the release hook fired") == 2


def leave_descriptors(count: int) -> str:
    return f"prlimit --pid $PPID --nofile=$(($(ls /proc/$PPID/fd | wc -l) + {count}))"


def leave_memory(limit: str, usage: str, mib: int) -> str:
    return f"prlimit --pid $PPID --{limit}=$((($(grep {usage} /proc/$PPID/status | tr -dc 0-9) + {mib} * 1024) * 1024))"


@each_abi
@pytest.mark.parametrize(("command", "env", "start", "named"), [
    (leave_descriptors(6), {}, KEEPS, "ulimit -n"),
    (leave_descriptors(24), {}, CARRIES, "ulimit -n"),
    (leave_memory("as", "VmSize", 100), {}, KEEPS, "ulimit -v"),
    (leave_memory("data", "VmData", 100), {}, KEEPS, "ulimit -d"),
    (leave_memory("as", "VmSize", 2048), {"COLL_POOL": "512M"}, KEEPS, "ulimit -v"),
], ids=["no_files", "few_files", "address_space", "data", "pool"])
def test_a_tight_limit_is_named_and_the_job_runs(abi: str, command: str, env: Settings, start: str, named: str) -> None:
    (message,) = sums_after(abi, command, {**DEFAULTS, **env}, nodes=1 + (start == CARRIES)).messages()
    assert message.startswith(start) and named in message


def test_limits_that_leave_enough_change_nothing() -> None:
    outcome = sums_after("openmpi", f"{leave_descriptors(60)} && {leave_memory('as', 'VmSize', 2048)}", nodes=2)
    assert (transport(outcome), outcome.messages()) == ("ucx", [])


def test_descriptors_are_counted_for_each_remote_peer_and_one_rank_decides_for_all() -> None:
    # They would do on one node, but not for 4 peers elsewhere.
    command = f'[ "$OMPI_COMM_WORLD_RANK" != 7 ] || {leave_descriptors(46)}'
    outcome = sums_after("openmpi", command, nodes=2, ranks=8)
    (message,) = outcome.messages()
    assert transport(outcome) == "host" and "(ulimit -n) leaves rank 7" in message


@pytest.mark.parametrize(("version", "device", "where", "guarded"), [
    ("4.1.2", "ch4:ucx", "tcp", True),
    ("4.2.0", "ch4:ucx", "tcp", False),
    ("4.1.2", "ch4:ofi", "tcp", False),
    ("4.1.2", "ch4:ucx", "one node", False),
    ("4.1.2", "ch4:ucx", "rdma", False),
])
def test_finalize_is_guarded_only_where_mpich_can_hang(version: str, device: str, where: str, guarded: bool,
                                                       tmp_path: Path) -> None:
    # Open MPI stands in, since it ends without the guard too.
    claim = after(f"export HOST_VERSION=\"$(printf 'MPICH Version:\\t{version}\\nMPICH Device:\\t{device}')\"")
    opened = "mkdir infiniband && exec 9> infiniband/uverbs0"
    machine = with_files("/dev", opened, tmp_path) if where == "rdma" else []
    outcome = launch("openmpi", [*machine, *claim, BUILD / "tests/cases_openmpi", "sum"],
                     nodes=1 if where == "one node" else 2,
                     env=preload("openmpi", "other_version")).served()
    assert ("sent through the host" in outcome.result.stdout) == guarded


@pytest.mark.parametrize("ranks", [2, 4])
def test_finalize_ends_though_a_rank_is_slow_in_the_guard(ranks: int) -> None:
    outcome = cases("mpich", "sum", ranks=ranks, nodes=2, modules=["late_alltoallv"]).served()
    assert "stays in the alltoallv" in outcome.result.stdout


def test_finalize_is_guarded_also_where_the_host_keeps_its_collectives() -> None:
    assert sums_after("mpich", leave_memory("as", "VmSize", 100), nodes=2, ranks=4).messages()[0].startswith(KEEPS)


@each_debian_abi  # MPICH 5 frees a long block itself
@pytest.mark.parametrize("nodes", [1, 2])
def test_starting_leaves_malloc_as_it_was(abi: str, nodes: int) -> None:
    launch(abi, [RELEASE / f"tests/cases_{abi}", "a_long_block_is_still_mapped_by_itself"], nodes=nodes, report=False,
           env={"LD_PRELOAD": library(RELEASE)}).served()
