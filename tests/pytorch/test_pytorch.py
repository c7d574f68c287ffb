"""The PyTorch backend, installed from a wheel of this checkout, against conda-forge's pytorch-cpu."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import pytest
from harness.jobs import ROOT, RSH, Result, Word, run, succeeded

PYTHON = ROOT / "build/peers/torch/bin/python"
RANKS = Path(__file__).parent / "ranks"
Environment = dict[str, Word]

pytestmark = [pytest.mark.skipif(not PYTHON.exists(), reason="needs micromamba, for PyTorch"), pytest.mark.xdist_group("pytorch")]


@pytest.fixture(scope="module")
def installed(tmp_path_factory: pytest.TempPathFactory) -> Environment:
    folder = tmp_path_factory.mktemp("pytorch")
    pip: list[Word] = [PYTHON, "-m", "pip", "--quiet"]
    succeeded(run([*pip, "wheel", "--no-build-isolation", "--no-deps", "--wheel-dir", folder, ROOT]))
    succeeded(run([*pip, "install", "--no-index", "--no-deps", "--target", folder / "site", *folder.glob("*.whl")]))
    environment: Environment = {"PYTHONPATH": folder / "site", "TORCH_EXTENSIONS_DIR": folder / "cache", "OMP_NUM_THREADS": 1}
    strict: Environment = {**environment, "CXXFLAGS": "-Wall -Wextra -Wconversion -Wshadow -Werror"}
    assert Path(succeeded(run([PYTHON, "-m", "libcoll"], env=strict)).stdout.strip()).is_relative_to(folder / "cache")
    return environment


def torchrun(ranks_by_host: Sequence[int], words: Sequence[Word], environment: Environment) -> Result:
    settings = [f"{name}={value}" for name, value in environment.items()]
    agents = [["env", *settings, PYTHON, "-m", "torch.distributed.run", f"--nnodes={len(ranks_by_host)}", f"--node-rank={host}",
               f"--nproc-per-node={ranks}", "--master-addr=node1", *words] for host, ranks in enumerate(ranks_by_host)]
    lines = [f"{RSH} node{host} {shlex.quote(shlex.join(map(str, agent)))} || echo FAILED &" for host, agent in enumerate(agents, 1)]
    job = run(["sh", "-c", " ".join([*lines, "wait"])], hosts=len(ranks_by_host))
    assert "FAILED" not in job.stdout, job.stdout + job.stderr
    return job


@pytest.mark.parametrize("ranks_by_host", [[3], [2, 1]], ids=["one_host", "two_hosts"])
def test_every_call_is_right_and_reported(ranks_by_host: list[int], installed: Environment, tmp_path: Path) -> None:
    report = tmp_path / "report.json"
    job = torchrun(ranks_by_host, [RANKS / "calls.py"], {**installed, "COLL_REPORT": report})
    assert job.stdout.count("through") == 3
    rows = json.loads(report.read_text())["calls"]
    assert {"allreduce", "alltoallv", "reduce_scatter_block"} <= {row["collective"] for row in rows}
    assert any(row["communicator"]["name"] == "the default group" for row in rows)


@pytest.mark.parametrize("ranks_by_host", [[2], [1, 1]], ids=["one_host", "two_hosts"])
@pytest.mark.long(ranks_by_host=[[1, 1]])
def test_training_gives_gloos_losses(ranks_by_host: list[int], installed: Environment) -> None:
    job = torchrun(ranks_by_host, [RANKS / "training.py", ROOT / "examples/pytorch_training.py"], installed)
    assert job.stdout.count("through") == 2


@pytest.mark.long
@pytest.mark.parametrize("pmi", ["none", "pmi2", "pmix"])
def test_every_call_is_right_under_srun(pmi: str, installed: Environment) -> None:
    """Slurm's own ways of joining a job must not disturb PyTorch's."""
    as_rank = 'RANK=$SLURM_PROCID WORLD_SIZE=$SLURM_NTASKS MASTER_ADDR=node1 MASTER_PORT=29500 exec "$@"'
    job = succeeded(run([ROOT / "tests/tools/collrun/with_slurm", 2, "srun", "-N", 2, "-n", 3, f"--mpi={pmi}",
                         "sh", "-c", as_rank, "sh", PYTHON, RANKS / "calls.py"], hosts=2, env=installed))
    assert job.stdout.count("through") == 3


def test_a_killed_rank_raises_on_the_others_and_the_restart_works(installed: Environment) -> None:
    job = torchrun([3], ["--max-restarts=1", RANKS / "failures.py", "killed"], installed)
    assert sorted(re.findall(r"rank (\d) raised: .*?rank 1 of the default group .*? has died", job.stdout)) == ["0", "2"]
    assert job.stdout.count("the restart sums to 3.0") == 3


def test_a_timeout_names_the_absent_rank(installed: Environment) -> None:
    job = succeeded(run([PYTHON, RANKS / "failures.py", "absent"], hosts=1, env=installed))
    assert re.search(r"raised: libcoll: barrier 2 on group \w+ has waited 1 s for rank 1 .* has not entered it", job.stdout)
