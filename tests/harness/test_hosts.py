"""Test hosts are alike on every machine."""

import os
import shutil
from pathlib import Path

from harness.jobs import RSH, run, succeeded


def test_every_host_uses_reno() -> None:
    ask = "cat /proc/sys/net/ipv4/tcp_congestion_control"
    result = run(["sh", "-c", f"{ask}; {RSH} node2 {ask}"], hosts=2)
    assert succeeded(result).stdout.split() == ["reno", "reno"]


def test_hosts_start_where_the_congestion_control_cannot_be_chosen(tmp_path: Path) -> None:
    # `ip netns exec` gives its command mounts of its own, so only that command misses the folder.
    (tmp_path / "ip").write_text(f"""#!/bin/bash
        [[ "$1 $2" == "netns exec" ]] || exec {shutil.which("ip")} "$@"
        exec {shutil.which("ip")} "${{@:1:3}}" sh -c 'mount -r -t tmpfs tmpfs /proc/sys/net && exec "$@"' - "${{@:4}}"
        """)
    (tmp_path / "ip").chmod(0o755)
    result = run([RSH, "node2", "hostname"], hosts=2, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert (succeeded(result).stdout, result.stderr) == ("node2\n", "")
