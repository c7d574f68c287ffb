"""Jobs that go well: placement, streams and variables."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness.jobs import BUILD, Word, run, succeeded
from launching import COLLRUN, HERE, OVER_RSH, TRADE, lines, only_line, script, traded


def test_a_local_job_needs_no_network() -> None:
    result = run([COLLRUN, "-n", 5, TRADE], env={"UCX_TLS": "none_such"})
    assert lines(result) == traded([os.uname().nodename] * 5)
    assert result.stderr == ""


@pytest.mark.parametrize(("words", "nodes"), [
    ("-H node1:2,node2:1,node3:2,node2:1", "112332"),
    ("-H node3:2,node2:1 --map-by node", "323"),
    ("-H node2,node3,node4,localhost -ppn 2 --fanout 1", "22334411"),
])
def test_ranks_trade_across_hosts(words: str, nodes: str) -> None:
    result = run([*OVER_RSH, *words.split(), TRADE], hosts=4)
    assert lines(result) == traded([f"node{n}" for n in nodes])
    assert result.stderr == ""


def test_the_fork_launcher_plays_all_hosts_here() -> None:
    result = run([COLLRUN, "--launcher", "fork", "-H", "a:2,b:1", "printenv", "MPI_LOCALNRANKS"], hosts=1)
    assert lines(result) == ["1", "2", "2"]


def test_messages_grow_with_hosts_and_not_with_ranks() -> None:
    result = script("""
        for layout in "node2,node3 -ppn 1" "node2,node3 -ppn 8" "node2,node3,node4,node5" \\
                      "node2,node3,node4,node5 --fanout 2"; do
            "${OVER_RSH[@]}" -v -H $layout sh -c 'exec "$0" >/dev/null' "$TRADE"
        done""", hosts=5)
    few, many_ranks, many_hosts, tree = map(int, re.findall(r"handled (\d+)", succeeded(result).stderr))
    assert 0 < few == many_ranks == tree == many_hosts / 2


def test_each_program_has_its_own_ranks_variables_and_folder(tmp_path: Path) -> None:
    (tmp_path / "inner").mkdir()
    show: list[Word] = ["sh", "-c", 'echo $PMI_RANK $0 $A $B $C $(basename "$(pwd -P)")']
    result = run([COLLRUN, "-x", "A=all", "-env", "B", "first", "-x", "C", "-n", 1, *show, "one", ":",
                  "-n", 2, "-x", "A=own", "--wdir", "inner", *show, "two"], env={"C": "c"}, cwd=tmp_path)
    assert lines(result) == [f"0 one all first c {tmp_path.name}", "1 two own c inner", "2 two own c inner"]


def test_a_program_in_the_current_folder_needs_no_path() -> None:
    assert len(lines(run([COLLRUN, "-n", 2, TRADE.name], cwd=TRADE.parent))) == 2


def test_ranks_are_bound_as_the_dry_run_says() -> None:
    words: list[Word] = ["--bind-to", "core", "sed", "-n", "s/^Cpus_allowed_list:.//p", "/proc/self/status"]
    planned = [row.split() for row in lines(run([COLLRUN, "--dry-run", *words]))]
    assert lines(run([COLLRUN, "-l", *words])) == sorted(
        f"[{row[0]}] {row[2]}" for row in planned if row[0] != "rank")


def test_binding_stays_within_the_cores_that_collrun_was_given() -> None:
    last = max(os.sched_getaffinity(0))
    result = run(["taskset", "-c", last, COLLRUN, "--bind-to", "core", "grep", "Cpus_allowed_list",
                  "/proc/self/status"])
    assert lines(result) == [f"Cpus_allowed_list:\t{last}"]


def test_lines_arrive_whole_and_in_order() -> None:
    writer = """
import os
rank = os.environ["PMI_RANK"]
text = "".join(f"{rank} {i} {rank * (200000 if i == 50 else 3 * i)}\\n" for i in range(300)).encode()
for at in range(0, len(text), 777):
    os.write(1, text[at:at + 777])
os.write(2, b"unfinished")
"""
    result = succeeded(run([*OVER_RSH, "-H", "node1:2,node2:2,node3:2", "--fanout", 1, "--label",
                            "/usr/bin/python3", "-ISc", writer], hosts=3))
    for rank in "012345":
        assert [line for line in result.stdout.splitlines() if line.startswith(f"[{rank}]")] == [
            f"[{rank}] {rank} {i} {rank * (200000 if i == 50 else 3 * i)}" for i in range(300)]
    assert result.stdout.count("\n") == 6 * 300
    assert sorted(result.stderr.split("\n")) == [f"[{rank}] unfinished" for rank in range(6)]


@pytest.mark.parametrize("hosts", ["node1,node2", "node2,node3"])
def test_stdin_goes_to_rank_0_and_any_bytes_come_back(hosts: str) -> None:
    succeeded(script(f"""set -o pipefail
        head -c 5000000 /dev/urandom >/run/data
        "${{OVER_RSH[@]}}" -H {hosts} cat </run/data | cmp - /run/data""", hosts=3))


def test_a_job_ends_though_its_stdin_does_not() -> None:
    assert lines(run(["sh", "-c", 'yes | "$0" -n 2 head -n 1', COLLRUN])) == ["y"]


def test_a_slow_reader_holds_the_ranks_back_and_loses_no_host() -> None:
    result = script("""set -o pipefail
        "${OVER_RSH[@]}" -H node2 --host-timeout 5 sh -c 'seq 4000000; touch /run/written' |
            { sleep 6; [[ ! -e /run/written ]] && wc -l; }""", hosts=2)
    assert lines(result) == ["4000000"]


def test_a_prompt_shows_at_a_terminal_before_it_is_answered() -> None:
    result = script("""
        /usr/bin/python3 -I - "$COLLRUN" <<'END'
import os, pty, sys
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[1], ["collrun", "-n", "1", "sh", "-c", 'printf "n? "; read n; exit $n'])
print(os.read(terminal, 99).decode())
os.write(terminal, b"5\\n")
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
END""", hosts=1)
    assert lines(result) == ["5", "n? "]


def test_a_letter_without_the_key_is_dropped() -> None:
    program = BUILD / "tests/wrong_key"
    members = ["from 2: first", "from 2: last"]
    assert lines(run([program], hosts=1)) == members
    assert lines(run([program, "same key"], hosts=1)) == ["from 1: stranger", *members]


def test_a_proxy_runs_nothing_without_a_brief() -> None:
    assert "got no orders" in only_line(run([COLLRUN, "--proxy"], stdin="echo hello\n" * 9), 255)
    assert "got no orders" in only_line(run([COLLRUN, "--proxy"]), 255)
