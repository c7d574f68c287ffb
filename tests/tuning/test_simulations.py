"""The quick parts of the simulations in bench/scale."""

import re

import pytest
from harness.jobs import BUILD, RELEASE, ROOT, run, succeeded

NODE_SIMULATION = BUILD / "bench/node_simulation"


def microseconds(collective: str, algorithm: str) -> dict[int, float]:
    text = run([NODE_SIMULATION, "--machine", "epyc-64", "--collectives", collective, "--seed", 0],
               env={"COLL_ALGORITHM": algorithm}).stdout
    return {int(size): float(time) for size, time in re.findall(rf"^{collective} +(\d+) +(\S+)", text, re.M)}


@pytest.mark.parametrize("machine", ["epyc-64", "xeon-64"])
@pytest.mark.long
def test_nine_choices_in_ten_are_near_the_best_on_a_simulated_node(machine: str) -> None:
    assert "within 10% of the best" in succeeded(run([NODE_SIMULATION, "--machine", machine])).stdout


def test_a_simulated_node_is_no_faster_than_its_hardware() -> None:
    # A token passes 63 ranks and comes back, and a line takes 23 ns at the least each way.
    assert microseconds("barrier", "ring")[0] > 126 * 2 * 0.023
    # 32 ranks send a block to each of 32 others, over a link of 90 GB/s.
    assert all(time > 32 * 32 * size / 90e3 for size, time in microseconds("alltoall", "two_level").items())


def test_the_simulated_cluster_runs_libcolls_plans() -> None:
    if not (RELEASE / "bench/simulation.so").exists():
        pytest.skip("built without SimGrid")
    text = succeeded(run([ROOT / "bench/scale/simulate.py", RELEASE, "--layouts", "2x4", "--topologies", "fat_tree",
                          "--only", "barrier,bcast,allreduce"])).stdout
    assert "two_level" in text and "over the best rival" in text

@pytest.mark.parametrize(("algorithm", "words", "measured"), [
    ("", ["--longest", "4096", "--only", "bcast,reduce,allreduce,allgather,alltoall"], 2.41),
    ("two_level/method=leader/radix=2", ["--longest", "65536"], 1.24)], ids=["ports", "radix_2"])
def test_the_simulated_tcp_network_gives_the_gains_that_were_measured(algorithm: str, words: list[str], measured: float) -> None:
    """On 16 cores as 4 nodes of 4, over one leader with a radix of 4."""
    if not (RELEASE / "bench/simulation.so").exists():
        pytest.skip("built without SimGrid")
    text = succeeded(run([ROOT / "bench/scale/simulate.py", RELEASE, "--network", "tcp", "--layouts", "4x4", "--topologies",
                          "fat_tree", "--against", "two_level/method=leader/radix=4", *words],
                         env={"COLL_ALGORITHM": algorithm})).stdout
    gain = float(re.findall(r"each cell: mean ([\d.]+)", text)[0])
    assert gain > 1 and gain == pytest.approx(measured, rel=1 / 3)
