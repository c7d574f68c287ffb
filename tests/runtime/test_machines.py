"""Machines that lack what libcoll would like, and jobs that end badly."""

from pathlib import Path

from harness.jobs import BUILD, RELEASE, RSH, run, succeeded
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
        {COLLRUN} -n 4 sh -c 'echo $$ >> pids; exec {BUILD}/tests/faults never_comes' 2> errors &
        until [ "$(for pid in $(cat pids); do grep memfd:libcoll /proc/$pid/maps; done | wc -l)" = 4 ]
        do sleep 0.1; done 2> /dev/null
        pid=$(head -n 1 pids)
        pool=/proc/$pid/map_files/$(grep memfd:libcoll /proc/$pid/maps | cut -d ' ' -f 1)
        stat -L -c %a $pool
        setpriv --reuid nobody --regid nogroup --clear-groups head -c 1 $pool 2> /dev/null || echo refused
        until [ "$(ls /proc/$pid/task | wc -l)" -gt 1 ]; do sleep 0.1; done; sleep 2
        kill -KILL $(cat pids); wait
        ls -A /dev/shm; tail -n +2 /proc/sysvipc/shm
    """
    assert succeeded(run(["sh", "-c", script], hosts=1, cwd=tmp_path)).stdout == "600\nrefused\n"


def test_an_interface_that_leads_nowhere_does_not_hang_the_job() -> None:
    add = "ip link add docker0 type bridge; ip addr add 10.78.0.1/24 dev docker0; ip link set docker0 up"
    script = f"""{RSH} node1 '{add}'; {RSH} node2 '{add}'
        exec {COLLRUN} --hosts node1:1,node2:1 --launcher rsh --launcher-exec {RSH} {RANDOM_CALLS} 3 1 2000000"""
    job = run(["sh", "-c", script], hosts=2)
    assert job.stdout == "all right\n" or (job.returncode != 0 and "UCX_NET_DEVICES" in job.stderr), job.stderr


def test_the_native_library_leaves_signals_alone() -> None:
    succeeded(run_native([RELEASE / "tests/faults", "keeps_its_signals"], [1, 1]))
