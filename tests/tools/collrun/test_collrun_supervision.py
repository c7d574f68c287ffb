"""Jobs that go wrong: who is named, what the status is, and that nothing is left."""

import re
import signal

import pytest
from harness.jobs import BUILD, Word, run, succeeded
from launching import COLLRUN, OVER_RSH, TRADE, lines, only_line, script

THREE_HOSTS: list[Word] = [*OVER_RSH, "-H", "node1:2,node2:2,node3:2", "--fanout", 1]
START = '"${OVER_RSH[@]}" -H node1,node2,node3 --fanout 1'


@pytest.mark.parametrize(("rank", "when", "code", "status", "cause"), [
    (5, "after", 7, 7, "rank 5 (node3) exited with status 7; ending the other 5 ranks"),
    (0, "before", 1, 1, "rank 0 (node1) exited with status 1; ending the other 5 ranks"),
    (2, "after", 0, 1, "rank 2 (node2) exited without finalizing; ending the other 5 ranks"),
    (4, "before", 0, 1, "rank 4 (node3) has exited, but other ranks wait for it to join them; ending them"),
])
def test_a_rank_that_leaves_ends_the_job(rank: int, when: str, code: int, status: int, cause: str) -> None:
    assert only_line(run([*THREE_HOSTS, TRADE, rank, when, code], hosts=3), status) == cause


@pytest.mark.parametrize("hosts", ["node2:4", "node1,node2,node3,node2"], ids=["one_proxy", "three_proxies"])
@pytest.mark.long(hosts=["node1,node2,node3,node2"])  # a proxy that is held up for long lets a survivor's status win
def test_a_rank_that_exits_amid_a_collective_gives_the_status_every_time(hosts: str) -> None:
    result = script(f"""
        for rank in 0 1 2 3 0 1 2 3; do
            "${{OVER_RSH[@]}}" -H {hosts} --fanout 1 {BUILD}/tests/deserter $rank; echo $?
        done""", hosts=3)
    assert result.stdout.split() == ["7"] * 8
    assert re.findall(r"collrun: rank (\d) .* with status 7", result.stderr) == list("01230123")


def test_a_whole_host_that_never_joins_ends_the_job() -> None:
    result = run([*THREE_HOSTS, "-n", 4, TRADE, ":", "-n", 2, "true"], hosts=3)
    assert only_line(result, 1).startswith("rank 4 (node3) has exited")


def test_a_crash_is_named_after_the_ranks_last_words() -> None:
    result = run([*THREE_HOSTS, "sh", "-c",
                  '[ $PMI_RANK = 3 ] || exec sleep 900; echo oops >&2; ulimit -c 0; kill -SEGV $$'], hosts=3)
    assert result.returncode == 128 + signal.SIGSEGV
    assert result.stderr == "oops\ncollrun: rank 3 (node2) was killed by SIGSEGV; ending the other 5 ranks\n"


@pytest.mark.parametrize(("words", "status", "complaint"), [
    (["no_such_program"], 127, "cannot run no_such_program on node"),
    (["/etc/passwd"], 126, "Permission denied"),
    (["--wdir", "/no/such", "true"], 126, "cannot enter /no/such on node"),
    (["-H", "node9", "sleep", "900"], 255, "cannot start on node9: rsh exited with status 255 (rsh: no such host"),
    (["--timeout", "0.5", "sleep", "900"], 124, "--timeout of 0.5 s"),
    (["bash", "-c", "echo mcmd=spawn >&$PMI_FD; sleep 900"], 1, "without spawning"),
])
def test_a_job_that_cannot_run_gets_one_line(words: list[str], status: int, complaint: str) -> None:
    assert complaint in only_line(run([*THREE_HOSTS, *words], hosts=3), status)


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP"])
def test_a_signal_reaches_every_rank_and_ends_the_job(name: str) -> None:
    result = script(f"""
        {START} sh -c "trap 'echo caught; exit' {name}; $NAP" & job=$!
        started 3; kill -{name} $job; wait $job; echo $?; left node1 node2 node3""", hosts=3)
    assert result.stdout.split() == ["caught"] * 3 + [str(128 + signal.Signals[f"SIG{name}"])]
    assert result.stderr == f"collrun: got SIG{name}; ending the job\n"


def test_ranks_that_ignore_the_end_are_killed() -> None:
    result = script(f"""
        {START} sh -c "trap '' TERM; $NAP" & job=$!
        started 3; kill $job; wait $job; echo $?; left node1 node2 node3""", hosts=3)
    assert result.stdout == "143\n"


def test_a_job_outlasts_suspension_user_signals_and_a_hangup_under_nohup() -> None:
    result = script(f"""
        nohup {START} sh -c "trap 'echo caught; exit 0' USR1; $NAP" & job=$!
        state() {{ read -r pid _ </run/rank.2; $RSH node3 ps -o state= $pid; }}
        started 3; kill -HUP $job; kill -TSTP $job
        until [[ $(state) == T && $(ps -o state= $job) == T ]]; do sleep 0.02; done
        kill -CONT $job; kill -USR1 $job; wait $job""", hosts=3)
    assert lines(result) == ["caught"] * 3


@pytest.mark.parametrize(("victim", "complaint"), [
    ("kill -KILL $job", ""),
    ("read -r _ proxy </run/rank.0; kill -KILL $proxy", "collrun: the proxy on node1 was killed by SIGKILL"),
    ("read -r _ proxy </run/rank.1; $RSH node2 kill -KILL $proxy", "collrun: lost node2"),
    ("read -r _ proxy </run/rank.2; $RSH node3 kill -KILL $($RSH node3 ps -o ppid= $proxy)",
     "collrun: lost node3"),
], ids=["collrun", "head", "proxy", "guard"])
def test_nothing_survives_a_sigkill(victim: str, complaint: str) -> None:
    result = script(f"""
        {START} sh -c "echo; $NAP" >/run/output & job=$!
        started 3; heard 3; until (($(left node1 node2 node3 | grep -c sleep) == 6)); do :; done
        {victim}; wait $job; echo $?; gone node1 node2 node3""", hosts=3)
    assert succeeded(result).stdout.split() == ["255" if complaint else "137"]
    assert complaint in result.stderr


def test_what_ranks_leave_running_ends_with_the_job() -> None:
    result = script(f"{START} sh -c 'setsid sleep 900 &'; echo $?; left node1 node2 node3", hosts=3)
    assert result.stdout == "0\n"


def test_a_host_that_is_cut_off_is_named() -> None:
    result = script(f"""
        {START} --host-timeout 5 sh -c "echo; $NAP" >/run/output & job=$!
        heard 3; $RSH node3 ip address flush dev eth0
        wait $job; echo $?; gone node1 node2 node3""", hosts=3)
    assert succeeded(result).stdout == "255\n"
    assert "collrun: lost node3" in result.stderr


def test_a_launcher_that_hangs_is_given_up() -> None:
    result = script("""
        printf '#!/bin/sh\\necho connecting; sleep 900' >/run/stuck; chmod +x /run/stuck
        $COLLRUN -H node1,node2 --launcher-exec /run/stuck --host-timeout 3 $TRADE
        status=$?; left node1; exit $status""", hosts=1)
    assert only_line(result, 255) == "cannot start on node2: no answer for 3 s (connecting); ending the job"
    assert result.stdout == ""


def test_a_reader_that_leaves_ends_the_job() -> None:
    result = script(f"{START} yes | head -n 1; echo ${{PIPESTATUS[0]}}; gone node1 node2 node3", hosts=3)
    assert (result.stdout, result.stderr) == (f"y\n{128 + signal.SIGPIPE}\n", "")


def test_output_that_cannot_be_written_fails_the_job() -> None:
    result = run(["sh", "-c", '"$0" -n 2 echo lost >/dev/full', COLLRUN])
    assert "No space left on device" in only_line(result, 255)
