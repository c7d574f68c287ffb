"""What users get from `cmake --install`, used from outside the checkout."""

import re
from pathlib import Path

import pytest
from harness.jobs import OPEN_MPI_5, RELEASE, ROOT, Word, run, succeeded
from outside import ANSWER

COLLECTIVES = (
    "barrier bcast reduce allreduce reduce_scatter reduce_scatter_block scan exscan gather gatherv"
    " scatter scatterv allgather allgatherv alltoall alltoallv alltoallw"
    " neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv neighbor_alltoallw"
).split()
# Names may be added here, and never taken away.
RELEASED = {f"coll_{name}" for each in COLLECTIVES for name in (each, f"i{each}", f"{each}_init")} | {
    f"coll_{name}"
    for name in (
        "init init_with finalize version error_message type_record op_create op_free start wait test"
        " request_free team_rank team_size team_dup team_split team_free team_create_graph alloc free"
        " team_create team_set_name team_set_timeout team_abort team_status request_on_end send isend recv irecv"
        " exact_sum exact_add exact_round"
    ).split()
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("installed")
    succeeded(run(["cmake", "--install", RELEASE, "--prefix", folder / "first"]))
    return (folder / "first").rename(folder / "moved")


def run_on_two_ranks(prefix: Path, program: Path) -> str:
    return succeeded(run([prefix / "bin/collrun", "-n", 2, program], hosts=1)).stdout


def test_the_module_puts_the_tree_on_the_paths(prefix: Path) -> None:
    script = f"""source /usr/share/modules/init/bash
        module use {prefix}/share/modulefiles && module load libcoll
        command -v collrun; realpath "$(pkg-config --variable=prefix coll)"; echo "$LIBCOLL_ROOT $LD_PRELOAD"
        module unload libcoll; echo "$LIBCOLL_ROOT" """
    assert succeeded(run(["bash", "-c", script])).stdout == f"{prefix}/bin/collrun\n{prefix}\n{prefix} \n\n"


@pytest.mark.parametrize("mpirun", [
    "mpirun.openmpi --mca plm_rsh_agent '{ssh}' -x OWN=1 -H node1,node2",
    pytest.param(f"{OPEN_MPI_5}/bin/mpirun --prtemca plm_ssh_agent '{{ssh}}' -x OWN=1 -H node1,node2",
                 marks=pytest.mark.skipif(not OPEN_MPI_5.exists(), reason="Open MPI 5 is not installed")),
    "mpiexec.mpich -launcher-exec {folder}/ssh -genv OWN 1 -hosts node1,node2"], ids=["openmpi4", "openmpi5", "hydra"])
def test_the_second_module_preloads_on_all_nodes_over_ssh(prefix: Path, mpirun: str, tmp_path: Path) -> None:
    ssh = "/usr/bin/ssh -F /run/ssh/config"
    (tmp_path / "ssh").write_text(f'#!/bin/sh\nexec {ssh} "$@"\n')
    (tmp_path / "ssh").chmod(0o755)
    script = f"""source /usr/share/modules/init/bash; export TMPDIR=/dev/shm
        module use {prefix}/share/modulefiles; before=$(env | grep -E 'PRELOAD|_MCA_|ASAN')
        module load libcoll-on
        {mpirun.format(ssh=ssh, folder=tmp_path)} -n 2 sh -c 'echo $(hostname) $OWN $LD_PRELOAD'
        module unload libcoll-on; [[ $before == $(env | grep -E 'PRELOAD|_MCA_|ASAN') ]]"""
    said = succeeded(run([ROOT / "tests/tools/collrun/with_sshd", 2, "bash", "-c", script], hosts=2)).stdout
    assert sorted(said.splitlines()) == [f"node{node} 1 {prefix}/lib/libcoll_mpi.so" for node in (1, 2)]


def man_page(prefix: Path, page: str) -> str:
    shown = succeeded(run(["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbou", prefix / f"share/man/man{page[-1]}/{page}"]))
    assert not shown.stderr
    assert not re.search(r"```|\]\(|\|---", shown.stdout), "Markdown is left"
    return shown.stdout


@pytest.mark.parametrize("tool", ["collrun", "collbench", "colltune", "collinfo"])
def test_a_tools_man_page_has_all_its_options(prefix: Path, tool: str) -> None:
    option = r"--[a-z][a-z-]+"
    options = set(re.findall(option, succeeded(run([prefix / "bin" / tool, "--help"], hosts=1)).stdout))
    assert options and options <= set(re.findall(option, man_page(prefix, f"{tool}.1")))


def test_the_librarys_man_pages_have_all_settings_and_functions(prefix: Path) -> None:
    settings = set(re.findall(r"^COLL_\w+", succeeded(run([prefix / "bin/collinfo", "settings"])).stdout, re.MULTILINE))
    assert settings and settings <= set(re.findall(r"(COLL_\w+)=", man_page(prefix, "libcoll.7")))
    assert RELEASED <= set(re.findall(r"coll_\w+", man_page(prefix, "coll.3")))


@pytest.mark.parametrize("compiler", [["gcc", "-std=c99"], ["g++", "-std=c++11", "-x", "c++"]], ids=["c", "c++"])
def test_pkg_config_builds_the_example(prefix: Path, compiler: list[str], tmp_path: Path) -> None:
    found = run(["pkg-config", "--cflags", "--libs", "coll"], env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})
    flags: list[Word] = [*succeeded(found).stdout.split(), f"-Wl,-rpath,{prefix}/lib", "-o", tmp_path / "pi"]
    succeeded(run([*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", ROOT / "examples/pi.c", *flags]))
    assert run_on_two_ranks(prefix, tmp_path / "pi") == ANSWER


def test_the_library_exports_the_released_names_alone(prefix: Path) -> None:
    listing = succeeded(run(["nm", "-D", "--defined-only", prefix / "lib/libcoll.so.1"])).stdout
    assert {line.split()[-1] for line in listing.splitlines()} == RELEASED


def test_no_installed_program_looks_for_libraries_in_the_build_or_the_current_folder(prefix: Path) -> None:
    files = [path for folder in ("bin", "lib", "libexec") for path in (prefix / folder).rglob("*") if path.is_file()]
    paths = re.findall(r"runpath: \[(.*)\]", run(["readelf", "-d", *files]).stdout)
    assert paths
    assert not [entry for path in paths for entry in path.split(":") if not entry or str(RELEASE) in entry]
