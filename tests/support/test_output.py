"""A tool whose output is lost says so and fails."""

from pathlib import Path

import pytest
from harness.jobs import BUILD, Word, run
from harness.native import run_native

INTO_FULL_DISK: list[Word] = ["sh", "-c", 'exec "$@" >/dev/full', "-"]


@pytest.mark.parametrize("line", [
    *(f"{tool} {flag}" for tool in ("collbench", "collinfo", "collrun", "colltune") for flag in ("--help", "--version")),
    "collrun --info", "collrun --dry-run true",
    "collinfo topology", "collinfo settings", "collinfo explain bcast", "collinfo algorithms",
    "collinfo verify barrier --ranks 2",
    "collbench barrier -i 1", "collbench barrier -i 1 --json -", "collbench barrier -i 1 --csv -",
    "collbench barrier -i 1 --mpi mpich",
])
def test_a_full_stdout_fails_the_tool(line: str) -> None:
    tool, *words = line.split()
    result = run([*INTO_FULL_DISK, BUILD / "bin" / tool, *words], hosts=1, env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert result.returncode == (255 if tool == "collrun" else 1)
    assert result.stderr.count(f"{tool}: cannot write to stdout") == 1


def test_a_full_stdout_fails_a_tuning_but_keeps_its_table(tmp_path: Path) -> None:
    result = run_native([*INTO_FULL_DISK, BUILD / "bin/colltune", "-o", tmp_path / "site.json", "--seconds", "0.2",
                         "--collectives", "barrier"], [1, 1])
    assert result.returncode == 1 and "colltune: cannot write to stdout" in result.stderr
    assert (tmp_path / "site.json").exists()


@pytest.mark.parametrize("line", [
    *(f"collbench barrier -i 1 --{kind}" for kind in ("json", "csv", "plot")),
    "colltune --seconds 0.2 --collectives barrier --output",
])
def test_a_file_on_a_full_disk_fails_the_tool(line: str, tmp_path: Path) -> None:
    fill = 'mount -t tmpfs -o size=4k tmpfs "$0" && head -c 4096 /dev/zero >"$0/filler" && exec "$@"'
    tool, *words = line.split()
    result = run(["sh", "-c", fill, tmp_path, BUILD / "bin/collrun", "-n", 2, BUILD / "bin" / tool, *words,
                  tmp_path / "out"], hosts=1)
    assert result.returncode == 1 and f"{tool}: cannot write {tmp_path}/out" in result.stderr
    assert "No space left on device" in result.stderr
