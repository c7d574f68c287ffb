"""No timeout of collrun's or of the library's counts the time for which a job is stopped."""

import pytest
from harness.jobs import BUILD, succeeded
from launching import only_line, script

START = '"${OVER_RSH[@]}" -H node1,node2'
# `suspend` stops the job for longer than any timeout here: as Ctrl-Z does, or every process of it,
# as a batch system does. The ranks that run ON_CUE end when /run/cue exists.
TOOLS = """
ON_CUE='echo >/run/rank.$PMI_RANK; until [ -e /run/cue ]; do sleep 0.02; done'
by_terminal() { kill -${1/STOP/TSTP} $job; }
by_batch_system() {
    for host in node1 node2; do
        $RSH $host "kill -$1 \\$(ps -eo pid=,comm= | awk '/ (coll|faults|rank)/ {print \\$1}')"
    done
}
suspend() { $1 STOP; sleep $2; $1 CONT; }
cp /bin/sh /run/rank
"""
each_way = pytest.mark.parametrize("way", ["by_terminal", "by_batch_system"])


@each_way
@pytest.mark.long
def test_a_suspended_job_outlasts_its_timeouts(way: str) -> None:
    result = script(TOOLS + f"""
        {START} --timeout 5 --host-timeout 4 /run/rank -c "$ON_CUE" & job=$!
        started 2; suspend {way} 6; sleep 0.2; touch /run/cue; wait $job""", hosts=2)
    assert succeeded(result).stderr == ""


@each_way
@pytest.mark.long(way=["by_batch_system"])
def test_the_timeout_runs_on_after_a_suspension(way: str) -> None:
    result = script(TOOLS + f"""
        {START} --timeout 5 /run/rank -c "$ON_CUE" & job=$!
        started 2; suspend {way} 0.5; wait $job""", hosts=2)
    assert "--timeout of 5 s" in only_line(result, 124)


@each_way
@pytest.mark.long
def test_ranks_that_are_ending_keep_their_grace(way: str) -> None:
    result = script(TOOLS + f"""
        {START} /run/rank -c "trap 'touch /run/ending.\\$PMI_RANK' TERM; exec 2>&-; $ON_CUE; echo saved" & job=$!
        started 2; kill $job
        until [[ -e /run/ending.0 && -e /run/ending.1 ]]; do sleep 0.02; done
        suspend {way} 7; sleep 0.2; touch /run/cue; wait $job""", hosts=2)
    assert (only_line(result, 143), result.stdout) == ("got SIGTERM; ending the job", "saved\n" * 2)


@each_way
@pytest.mark.long(way=["by_terminal"])
def test_a_suspended_collective_outlasts_coll_timeout(way: str) -> None:
    result = script(TOOLS + f"""
        {START} -x COLL_TIMEOUT=6 {BUILD}/tests/faults comes_on_cue & job=$!
        started 2; sleep 0.3; suspend {way} 7; sleep 0.7; touch /run/cue; wait $job""", hosts=2)
    assert succeeded(result).stderr == ""
