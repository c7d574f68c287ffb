"""COLL_CHECK, COLL_TIMEOUT and the report's account of late ranks, behind each MPI.

A job that has failed has only rank 0's report. There, libcoll's message shows that it served the call.
"""

import re

from mpi_jobs import Outcome, cases, each_abi

AFTER_A_FAILURE = "a call failed earlier, so the job cannot end in order"


def said(job: Outcome) -> list[str]:
    return [line.removeprefix("libcoll: ") for line in job.messages()]


@each_abi
def test_check_names_the_ranks_that_differ_and_calls_the_handler(abi: str) -> None:
    job = cases(abi, "calls_differ", ranks=4, nodes=2, env={"COLL_CHECK": 1}).passed()
    total = "allreduce 4 bytes of int32 by sum"
    assert sorted(said(job)) == [
        AFTER_A_FAILURE,
        "call 2 on an unnamed communicator differs: in gatherv, rank 2 sends 16 bytes to rank 1, which expects 4",
        f"call 2 on collective differs: ranks 0, 2-3 {total}; rank 1 barrier",
        "call 2 on op differs: ranks 0-1, 3 reduce 4 bytes of int32 by sum to root 0;"
        " rank 2 reduce 4 bytes of int32 by max to root 0",
        "call 2 on root differs: ranks 0-2 bcast 400 bytes from root 0; rank 3 bcast 400 bytes from root 1",
        "call 2 on size differs: ranks 0-1, 3 allgather 8 bytes; rank 2 allgather 12 bytes",
        f"call 2 on type differs: ranks 0, 2-3 {total}; rank 1 allreduce 4 bytes of float by sum",
    ], job.result.stderr


@each_abi
def test_timeout_names_ranks_that_block_in_the_host_or_compute(abi: str) -> None:
    job = cases(abi, "ranks_are_elsewhere", ranks=4, nodes=2, env={"COLL_TIMEOUT": 2}).passed()
    pids = dict(re.findall(r"rank (\d) has pid (\d+)", job.result.stdout))
    assert sorted(said(job)) == [
        AFTER_A_FAILURE,
        f"allreduce 2 on solver has waited 2 s for rank 1 (node1, pid {pids['1']}),"
        f" rank 2 (node2, pid {pids['2']}), which have not entered it",
    ]


@each_abi
def test_timeout_ends_the_job_under_the_default_handler(abi: str) -> None:
    job = cases(abi, "rank_never_comes", ranks=3, env={"COLL_TIMEOUT": 2})
    assert job.result.returncode != 0
    (message,) = said(job)
    assert re.fullmatch(
        r"barrier 2 on MPI_COMM_WORLD has waited 2 s for rank 2 \(node1, pid \d+\), which has not entered it", message
    )


@each_abi
def test_right_calls_pass_and_the_report_names_the_late_rank(abi: str) -> None:
    settings = {"COLL_CHECK": 1, "COLL_TIMEOUT": 200, "ROUNDS": 20}
    assert not cases(abi, "random_mix", ranks=3, env=settings).served().messages()
    report = cases(abi, "rank_is_always_late", ranks=3).served().report
    last, (barrier,) = report["most_often_last"], report["calls"]
    assert (last["rank"], last["host"], last["of_calls"]) == (2, "node1", 5)
    assert barrier["seconds"] / 2 < barrier["waiting_seconds"] <= barrier["seconds"]

def test_timeout_does_not_count_while_a_request_is_only_tested() -> None:
    assert not cases("openmpi", "a_barrier_is_only_tested_as_a_signal_to_stop", env={"COLL_TIMEOUT": 2}).served().messages()
