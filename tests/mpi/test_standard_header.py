"""libcoll's own header of the standard ABI, and the layer that a plain build makes with it."""

import json
import re
from pathlib import Path

import pytest
from harness.jobs import MPICH_5, ROOT, run, succeeded

OURS, THEIRS = ROOT / "mpi/abi/standard/mpi.h", MPICH_5 / "include/mpi_abi.h"
needs_mpich_5 = pytest.mark.skipif(not THEIRS.exists(), reason="MPICH 5 is not installed")


@needs_mpich_5
def test_constants_and_layouts_are_those_of_mpich_5(tmp_path: Path) -> None:
    constants = re.findall(r"^#define (MPI_\w+) ", OURS.read_text(), re.M)
    facts = [*constants, *(f"sizeof({name})" for name in [*constants, "MPI_Status"]), "_Alignof(MPI_Status)",
             *(f"offsetof(MPI_Status, MPI_{field})" for field in ("SOURCE", "TAG", "ERROR"))]
    (tmp_path / "facts.c").write_text("#include <stddef.h>\n#include <stdio.h>\nint main(void) {"
                                      + "".join(f'printf("{fact} = %ld\\n", (long){fact});' for fact in facts) + "}")
    ours, theirs = (succeeded(run(["sh", "-c", f"cc -include {header} facts.c && ./a.out"], cwd=tmp_path)).stdout.splitlines()
                    for header in (OURS, THEIRS))
    assert "MPI_ERRORS_RETURN = 323" in ours and ours == theirs


@needs_mpich_5
def test_types_and_prototypes_are_those_of_mpich_5(tmp_path: Path) -> None:
    """C refuses a second declaration that differs from the first."""
    declarations = re.findall(r"^\w[^;{#]*;", OURS.read_text(), re.M)
    functions = re.findall(r"^\w+ (P?MPI_\w+)\(", "\n".join(declarations), re.M)
    assert {"MPI_Wait", "PMPI_Type_get_contents_c"} <= set(functions)
    (tmp_path / "twice.c").write_text(f"void *known[] = {{{', '.join(functions)}}};\n" + "\n".join(declarations))
    succeeded(run(["cc", "-std=c11", "-fsyntax-only", "-include", THEIRS, tmp_path / "twice.c"]))


def test_a_build_without_options_has_the_layer(tmp_path: Path) -> None:
    succeeded(run(["cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja"]))
    assert "lib/libcoll/standard.so" in (tmp_path / "mpi/cmake_install.cmake").read_text()
    (command,) = [entry["command"] for entry in json.loads((tmp_path / "compile_commands.json").read_text())
                  if "coll_mpi.dir/preload/detection.c" in entry["command"]]
    assert "-DCOLL_HAS_standard" in command
