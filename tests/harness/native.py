"""Starts native programs under collrun, with their ranks placed on test hosts."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from harness.jobs import BUILD, RSH, Result, Word, run


def collrun(nodes: Sequence[int]) -> list[Word]:
    """Rank r runs on test host nodes[r], counted from 1."""
    if max(nodes) == 1:
        place: list[Word] = []
    else:
        hosts = ",".join(f"node{node}:1" for node in nodes)
        place = ["--hosts", hosts, "--launcher", "rsh", "--launcher-exec", RSH]
    return [BUILD / "bin/collrun", "-n", len(nodes), "--bind-to", "none", *place]


def run_native(
    program: Sequence[Word], nodes: Sequence[int], env: Mapping[str, Word] | None = None
) -> Result:
    return run([*collrun(nodes), *program], hosts=max(nodes), env=env)


def report_rows(path: Path) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(path.read_text())["calls"]
    return rows
