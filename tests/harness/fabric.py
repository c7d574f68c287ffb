"""Jobs between the test hosts of a guest, with a count of what has gone over its RDMA device."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import guest
from harness.jobs import PATIENCE_SECONDS, RELEASE, ROOT, Machine, Result

COUNTERS = "rdma statistic show link rxe0/1; cat /sys/class/net/eth0/statistics/[rt]x_bytes"


def boot(domains: Sequence[guest.Domain] = (guest.Domain(cores=2, mib=3072),)) -> AbstractContextManager[guest.Guest]:
    return guest.boot(RELEASE / "guest", domains, [ROOT])


def settings(transport: str, current_ucx: bool) -> dict[str, str]:
    """Only verbs lead to other hosts. Without the user's word, libcoll may choose the MPI's messages."""
    chosen = {"UCX_TLS": f"{transport},sysv,self", "COLL_TRANSPORT": "ucx"}
    return chosen | ({"LD_LIBRARY_PATH": str(RELEASE / "peers/ucx/lib")} if current_ucx else {})


@dataclass
class Traffic:
    verbs_packets: int
    tcp_bytes: int  # to and from node1


def traffic(machine: guest.Guest) -> Traffic:
    text = machine.run(["sh", "-c", COUNTERS], {}, "", ROOT, PATIENCE_SECONDS).stdout
    return Traffic(int(re.findall(r"sent_pkts (\d+)", text)[0]), sum(map(int, text.split()[-2:])))


class CountedRuns:
    """A `Machine` that keeps the traffic of its last job."""

    def __init__(self, machine: guest.Guest, usual: Mapping[str, str], seconds: int = PATIENCE_SECONDS) -> None:
        self.machine, self.usual, self.seconds = machine, dict(usual), seconds
        self.last = Traffic(0, 0)

    def __call__(self, words: list[str], hosts: int, env: dict[str, str], stdin: str, cwd: Path) -> Result:
        assert hosts <= guest.HOSTS
        before = traffic(self.machine)
        result = self.machine.run(words, {**self.usual, **env}, stdin, cwd, self.seconds)
        after = traffic(self.machine)
        self.last = Traffic(after.verbs_packets - before.verbs_packets, after.tcp_bytes - before.tcp_bytes)
        return result


def between_hosts_only(machine: guest.Guest, usual: Mapping[str, str]) -> Machine:
    """For whole suites: it skips a job that has nothing to do with the fabric."""
    counted = CountedRuns(machine, usual)

    def run(words: list[str], hosts: int, env: dict[str, str], stdin: str, cwd: Path) -> Result:
        if not 2 <= hosts <= guest.HOSTS or any("COLL_TRANSPORT=host" in word for word in words):
            pytest.skip("no job of libcoll's UCX between the guest's hosts")
        result = counted(words, hosts, env, stdin, cwd)
        assert counted.last.verbs_packets > 0, result.stderr
        return result

    return run
