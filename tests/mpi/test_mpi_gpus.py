"""Jobs on nodes with GPUs, against a stand-in driver whose memory faults when the CPU touches it."""

from pathlib import Path

import pytest
from harness.jobs import BUILD, Word
from harness.machines import with_files
from mpi_jobs import COLLECTIVES, Outcome, Settings, each_abi, launch, library

CUDA = BUILD / "tests/made_up_libcuda.so.1"


def on_gpu_nodes(abi: str, scratch: Path, *names: str, env: Settings | None = None) -> Outcome:
    program: list[Word] = ["env", "-u", "CUDA_VISIBLE_DEVICES", BUILD / f"tests/cases_{abi}", *names]
    return launch(abi, program, ranks=3, nodes=2, modules=["knows_gpus"], env={"GPU_DRIVER": CUDA, **(env or {})},
                  last_rank=with_files("/dev", "touch nvidia0", scratch))


def servers(outcome: Outcome) -> set[tuple[str, bool, bool]]:
    """The form, whether the call is long, and whether the host has served it."""
    return {(row["form"], row["max_bytes"] > 1000, row["algorithm"] == "host") for row in outcome.report["calls"]}


def test_the_stand_ins_memory_faults(tmp_path: Path) -> None:
    job = on_gpu_nodes("openmpi", tmp_path, "load_gpu", "touch_gpu_memory").result
    assert job.returncode != 0 and "SEGV" in job.stderr


@each_abi
def test_a_job_without_a_gpu_runtime_is_served_whole(abi: str, tmp_path: Path) -> None:
    on_gpu_nodes(abi, tmp_path, "short_and_long_sums_on_gpus", "random_mix", env={"ROUNDS": 30}).served()


@pytest.mark.parametrize(("abi", "driver", "driver_copies"), [
    ("openmpi", "libcuda.so.1", True), ("mpich", "libhsa-runtime64.so.1", True),
    ("mpich", "libhsa-runtime64.so.1", False), ("openmpi", "libze_loader.so.1", False)],
    ids=["cuda", "rocm", "hipMemMap", "level_zero"])
def test_short_device_buffers_are_staged_in_every_collective(abi: str, driver: str, driver_copies: bool, tmp_path: Path) -> None:
    env: Settings = {"GPU_DRIVER": CUDA.with_name(f"made_up_{driver}"), "BLOCKING_ONLY": 1, "MOST_PAIRS": 600,
                     "ROUNDS": 80, "SEED": len(driver), **({} if driver_copies else {"GPU_MEMORY_IS_MAPPED": 1})}
    outcome = on_gpu_nodes(abi, tmp_path, "load_gpu", "random_mix", "neighbors_on_gpus", "gpu_type_is_freed_while_pending",
                           *["gpu_has_copied"] * driver_copies, env=env).served()
    assert {row["collective"] for row in outcome.rows(host=False)} > COLLECTIVES


@each_abi
def test_long_and_persistent_device_buffers_are_left_to_the_host_by_all(abi: str, tmp_path: Path) -> None:
    assert servers(on_gpu_nodes(abi, tmp_path, "load_gpu", "short_and_long_sums_on_gpus").passed()) == {
        ("blocking", False, False), ("blocking", True, True), ("nonblocking", False, False),
        ("nonblocking", True, True), ("persistent", False, True), ("persistent", True, True)}


@each_abi
def test_ranks_that_know_only_their_own_block_agree_too(abi: str, tmp_path: Path) -> None:
    outcome = on_gpu_nodes(abi, tmp_path, "load_gpu", "gatherv_with_one_long_gpu_block").passed()
    assert not outcome.rows(host=False) and "GPU memory" in outcome.rows(host=True)[0]["why"]


def test_a_long_block_that_comes_between_two_agreements_is_staged(tmp_path: Path) -> None:
    gatherv = "gatherv_with_one_long_gpu_block"
    outcome = on_gpu_nodes("openmpi", tmp_path, *[gatherv] * 3, "load_gpu", gatherv, "gpu_has_copied", gatherv).passed()
    assert (outcome.count(host=False), outcome.count(host=True)) == (4, 1)


@pytest.mark.parametrize("host_buffers", [0, 1])
def test_with_a_runtime_only_long_requests_on_host_memory_need_the_users_word(host_buffers: int, tmp_path: Path) -> None:
    outcome = on_gpu_nodes("openmpi", tmp_path, "short_and_long_sums_on_gpus",
                           env={"LD_PRELOAD": f"{library()}:{CUDA}", "COLL_HOST_BUFFERS": host_buffers}).passed()
    assert {row for row in servers(outcome) if row[2]} == (set() if host_buffers else {("nonblocking", True, True)})
