"""What a rank holds about the others is kept once a node."""

from harness.jobs import RELEASE, run, succeeded


def test_a_ranks_own_memory_hardly_grows_with_the_job() -> None:
    lines = succeeded(run([RELEASE / "bench/large_start", 1000, 100_000], hosts=1)).stdout.splitlines()[2:]
    small, large = ([float(word) for word in line.split()] for line in lines)
    held, peak, shared = 2, 3, 4
    # 16 bytes for each of 100,000 ranks are 1.5 MiB, and their 240-byte localities alone 23 MiB.
    assert large[held] - small[held] < 1.5 and large[peak] - small[peak] < 3
    assert 23 < large[shared] < 100
