"""libcoll_heap.so, in programs that know nothing of it."""

import pytest
from harness.jobs import RELEASE, run, succeeded

HEAP = RELEASE / "lib/libcoll_heap.so"
PROGRAM = RELEASE / "tests/malloc_family"


def test_every_way_to_allocate_gives_shared_memory() -> None:
    assert succeeded(run([PROGRAM], env={"LD_PRELOAD": HEAP})).stdout == "9 of 9 shared\n"


@pytest.mark.parametrize("limit", ["-v 2000000", "-d 2000000", "-f 100"])
def test_under_a_limit_private_memory_serves(limit: str) -> None:
    result = run(["bash", "-c", f'ulimit {limit} && exec "$0"', PROGRAM], env={"LD_PRELOAD": HEAP})
    assert succeeded(result).stdout == "0 of 9 shared\n"


def test_collrun_has_a_switch() -> None:
    assert succeeded(run([RELEASE / "bin/collrun", "-n", 1, "--heap", PROGRAM], hosts=1)).stdout == "9 of 9 shared\n"


def test_a_killed_process_leaves_no_file_and_no_memory_behind() -> None:
    script = """import os, numpy
array = numpy.ones(1 << 22)
(descriptor,) = (path for name in os.listdir("/proc/self/fd") if os.path.exists(path := f"/proc/self/fd/{name}")
                 and "libcoll heap" in os.readlink(path))
about = os.stat(descriptor)
print(about.st_nlink, about.st_blocks * 512 >= array.nbytes, flush=True)
os.kill(os.getpid(), 9)"""
    result = run(["/usr/bin/python3", "-c", script], env={"LD_PRELOAD": HEAP})
    # The array lay in a file that has no name, and so goes with its last descriptor.
    assert (result.returncode, result.stdout) == (-9, "0 True\n")
