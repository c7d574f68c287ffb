"""The ways onto other hosts: a real sshd, a real Slurm, and stand-ins for the other managers."""

import json
from pathlib import Path

import pytest
from harness.jobs import RSH, run, succeeded
from launching import COLLRUN, HERE, TRADE, lines, only_line, script, traded

SSH = "ssh -F /run/ssh/config"


def test_ranks_start_through_a_tree_of_ssh_logins() -> None:
    result = script(f"$COLLRUN --launcher-exec '{SSH}' --fanout 1 -H node1,root@node2:2,node3:2 $TRADE",
                    hosts=3, under="with_sshd")
    assert lines(result) == traded(["node1", "node2", "node2", "node3", "node3"])


def test_arguments_and_variables_cross_ssh_unchanged(tmp_path: Path) -> None:
    awkward = ["two words", "it's", '"quoted"', "$HOME `id` $(id)", "line\nbreak", "", "*", "\\", "é;&|"]
    folder = tmp_path / "a folder's name"
    folder.mkdir()
    (folder / "collrun").write_bytes(COLLRUN.read_bytes())
    (folder / "collrun").chmod(0o755)
    text = "".join(awkward)
    show = "import json, os, sys; print(json.dumps([sys.argv[1:], os.environ['A'], os.environ['B'], os.getcwd()]))"
    result = run([HERE / "with_sshd", 3, folder / "collrun", "--launcher-exec", SSH, "-H", "node2,node3",
                  "-x", f"A={text}", "--wdir", folder, "/usr/bin/python3", "-Ic", show, *awkward],
                 hosts=3, env={"B": text})
    assert [json.loads(line) for line in lines(result)] == [[awkward, text, text, str(folder)]] * 2


def test_no_rank_survives_a_sigkill_across_ssh() -> None:
    result = script(f"""
        $COLLRUN --launcher-exec '{SSH}' -H node1,node2,node3 sh -c "$NAP" & job=$!
        started 3; $RSH node2 ps -C collrun -o args=; kill -KILL $job; gone node1 node2 node3""",
                    hosts=3, under="with_sshd")
    assert lines(result) == [f"{COLLRUN.resolve()} --proxy"]  # and no key


def test_a_host_that_refuses_ssh_is_named() -> None:
    result = run([HERE / "with_sshd", 2, COLLRUN, "--launcher-exec", SSH, "-H", "node2,node3", TRADE], hosts=3)
    complaint = only_line(result, 255)
    assert complaint.startswith("cannot start on node3") and "Connection refused" in complaint


def test_slurm_runs_collrun_and_native_programs(tmp_path: Path) -> None:
    result = script(f"""cd {tmp_path}
        salloc -Q -N 3 -n 6 $COLLRUN $TRADE >all
        echo typed | salloc -Q -w node2,node3 -n 2 $COLLRUN sh -c 'echo $SLURMD_NODENAME $(cat)' >elsewhere
        salloc -Q -N 3 -n 3 $COLLRUN $TRADE 2 after 7 2>failure; echo $? >>failure
        srun -N 3 -n 6 --mpi=pmi2 $TRADE >pmi2
        LSAN_OPTIONS=detect_leaks=0 srun -N 3 -n 6 --mpi=pmix $TRADE >pmix
        srun -N 2 -n 2 --mpi=none $TRADE 2>none; echo $? >>none
        salloc -Q -N 3 -n 3 sh -c 'echo $$ >/run/job; exec "$@"' - $COLLRUN sh -c "$NAP" 2>/dev/null &
        started 3; kill -KILL $(cat /run/job); gone node1 node2 node3""", hosts=3, under="with_slurm")
    said = {file.name: file.read_text().splitlines() for file in tmp_path.iterdir()}
    two_each = traded([f"node{1 + rank // 2}" for rank in range(6)])
    succeeded(result)
    assert sorted(said["all"]) == two_each, result.stderr
    assert sorted(said["elsewhere"]) == ["node2 typed", "node3"]
    assert said["failure"][-2:] == ["collrun: rank 2 (node3) exited with status 7; ending the other 2 ranks", "7"]
    assert sorted(said["pmi2"]) == sorted(said["pmix"]) == two_each
    assert any("Use srun --mpi=pmi2" in line for line in said["none"]) and said["none"][-1] == "1"


@pytest.mark.parametrize(("tool", "behaviour", "variables", "file"), [
    ("pbs_tmrsh", f'exec {RSH} "$@" </dev/null', {"PBS_JOBID": "7.server", "PBS_NODEFILE": "FILE"},
     "node1\nnode2\nnode2\nnode3\n"),
    ("blaunch", f'exec {RSH} "$@"', {"LSB_JOBID": "7", "LSB_MCPU_HOSTS": "node1 1 node2 2 node3 1"}, ""),
    ("qrsh", f'[ "$1" = -inherit ] && exec {RSH} "$@"', {"PE_HOSTFILE": "FILE"},
     "node1 1 all.q@node1 UNDEFINED\nnode2 2 all.q@node2 UNDEFINED\nnode3 1 all.q@node3 UNDEFINED\n"),
    ("ssh", f'exec {RSH} "$@"', {"LOADL_HOSTFILE": "FILE"}, "node1\nnode2\nnode2\nnode3\n"),
], ids=["pbs", "lsf", "sge", "loadleveler"])
def test_inside_an_allocation_no_flag_is_needed(tool: str, behaviour: str, variables: dict[str, str],
                                                file: str, tmp_path: Path) -> None:
    (tmp_path / "nodes").write_text(file)
    (tmp_path / tool).write_text(f"#!/bin/sh\necho >>{tmp_path}/calls\n{behaviour}\n")
    (tmp_path / tool).chmod(0o755)
    env = {name: value.replace("FILE", f"{tmp_path}/nodes") for name, value in variables.items()}
    result = run([COLLRUN, TRADE], hosts=3, env=env | {"PATH": f"{tmp_path}:/usr/bin:/bin:/usr/sbin:/sbin",
                                                       "HOME": str(tmp_path)})
    assert lines(result) == traded(["node1", "node2", "node2", "node3"])
    assert (tmp_path / "calls").read_text() == "\n\n"
    assert list(tmp_path.glob(".collrun-*")) == []


def test_the_manual_launcher_says_what_to_run(tmp_path: Path) -> None:
    result = script("""
        $COLLRUN --launcher manual -H node2,node3 $TRADE 2>/run/said & job=$!
        until [[ $(grep -cs run: /run/said) == 2 ]]; do sleep 0.02; done
        stat -c %a ~/.collrun-* >&2
        while read -r _ _ host _ command; do $RSH "${host%,}" "$command" </dev/null & done </run/said
        wait $job && gone node2 node3""", hosts=3, env={"HOME": tmp_path})
    assert lines(result) == traded(["node2", "node3"])
    assert result.stderr == "600\n600\n"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("advice", ["", "--external-launcher"])
def test_srun_does_not_apply_the_layout_of_tasks_to_the_proxies(advice: str, tmp_path: Path) -> None:
    (tmp_path / "srun").write_text(f'#!/bin/sh\n{{ echo "$@"; env; }} >{tmp_path}/seen; exit 1\n')
    (tmp_path / "srun").chmod(0o755)
    of_tasks = {"SLURM_NTASKS_PER_GPU": "2", "SLURM_GPUS_PER_TASK": "1", "SLURM_TRES_PER_TASK": "gres/gpu:1"}
    run([COLLRUN, TRADE], hosts=2, env={"PATH": f"{tmp_path}:/usr/bin:/bin:/usr/sbin:/sbin", "SLURM_JOB_ID": "7",
                                        "SLURM_JOB_NODELIST": "node[1-2]", "HYDRA_LAUNCHER_EXTRA_ARGS": advice, **of_tasks})
    words, *variables = (tmp_path / "seen").read_text().splitlines()
    assert "SLURM_JOB_ID=7" in variables and not of_tasks.keys() & {line.split("=")[0] for line in variables}
    assert ("--external-launcher" in words) == bool(advice)


def test_slurm_with_gpus_for_each_task_and_a_heterogeneous_job() -> None:
    result = script("""for gpus in --ntasks-per-gpu=2 --gpus-per-task=1; do salloc -Q -N 2 -n 4 $gpus $COLLRUN $TRADE; done
        salloc -Q -N 1 : -N 1 $COLLRUN $TRADE; echo $? >&2""", hosts=2, under="with_slurm")
    assert lines(result) == sorted(traded(["node1", "node1", "node2", "node2"]) * 2), result.stderr
    assert "this is a heterogeneous job" in result.stderr and result.stderr.endswith("\n2\n")
