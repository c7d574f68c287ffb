"""What the tests of collrun share."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.jobs import BUILD, RSH, Result, Word, run, succeeded

HERE = Path(__file__).resolve().parent
COLLRUN = BUILD / "bin/collrun"
TRADE = BUILD / "tests/trade"
OVER_RSH: list[Word] = [COLLRUN, "--launcher", "rsh", "--launcher-exec", RSH]

# For scripts. The ranks of NAP note "PID PROXY" in /run/rank.N, and leave grandchildren, one of
# them in a session of its own. `started N` waits for N of them. `heard N` waits for N lines in
# /run/output: a rank's line shows that its proxy has connected. `gone HOST...` waits until nothing
# of a job is left there, which the test's time limit turns into a check.
PRELUDE = f"""
COLLRUN={shlex.quote(str(COLLRUN))} TRADE={shlex.quote(str(TRADE))}
OVER_RSH=({shlex.join(map(str, OVER_RSH))})
NAP='setsid sleep 900 & sleep 900 & echo $$ $PPID >/run/rank.$PMI_RANK; wait'
while_job_runs() {{ kill -0 $! || exit; sleep 0.02; }}
started() {{ for ((r = 0; r < $1; r++)); do until [[ -s /run/rank.$r ]]; do while_job_runs; done; done; }}
heard() {{ until (($(wc -l </run/output) == $1)); do while_job_runs; done; }}
: >/run/output
left() {{ for host; do $RSH "$host" "ps -eo stat=,comm= | grep -E '^[^Z].* (sleep|coll.*)$'"; done; }}
gone() {{ while [[ -n $(left "$@") ]]; do read -rt 0.05 <> <(:) || true; done; }}
"""


def script(text: str, *, hosts: int, under: str = "",
           env: Mapping[str, Word] | None = None) -> Result:
    """Runs bash on node1, perhaps under with_sshd or with_slurm."""
    daemons: list[Word] = [HERE / under, hosts] if under else []
    return run([*daemons, "bash", "-c", PRELUDE + text], hosts=hosts, env=env)


def lines(result: Result) -> list[str]:
    return sorted(succeeded(result).stdout.splitlines())


def traded(hosts: Sequence[str]) -> list[str]:
    """What `trade` prints when rank i is on hosts[i]."""
    return sorted(f"rank {rank} of {len(hosts)} on {host}" for rank, host in enumerate(hosts))


def only_line(result: Result, status: int) -> str:
    assert result.returncode == status, result.stderr
    assert result.stderr.count("\n") == 1 and result.stderr.startswith("collrun: "), result.stderr
    return result.stderr.removeprefix("collrun: ").rstrip()


def dry_run(*words: Word, column: int = 1, env: Mapping[str, Word] | None = None) -> list[str]:
    """A column of the table: 1 for each rank's host, 2 for its cores."""
    table = succeeded(run([COLLRUN, "--dry-run", *words, "true"], env=env)).stdout.split("\n\n")[0]
    return [row.split()[column] for row in table.splitlines()[1:]]
