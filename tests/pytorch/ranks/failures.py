"""Jobs that go wrong. The argument names how."""

import os
import signal
import sys
import time
from datetime import timedelta

import torch
import torch.distributed as dist


def tell_of_error(waits_by_future: bool = False) -> None:
    try:
        work = dist.all_reduce(torch.ones(1), async_op=True)
        (work.get_future() if waits_by_future else work).wait()
    except RuntimeError as error:
        print(f"rank {dist.get_rank()} raised: {error}", flush=True)


def killed() -> None:
    """Under torchrun. The second attempt works."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    dist.init_process_group("coll")
    dist.barrier()
    if os.environ["TORCHELASTIC_RESTART_COUNT"] == "1":
        total = torch.ones(1)
        dist.all_reduce(total)
        print(f"the restart sums to {total.item()}", flush=True)
    elif dist.get_rank() == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    else:
        tell_of_error(waits_by_future=dist.get_rank() == 2)


def absent_in_a_subgroup(rank: int) -> None:
    """Under mp.spawn, and with gloo as the default. Waiting leaves the core to others."""
    dist.init_process_group("gloo", "tcp://127.0.0.1:29511", rank=rank, world_size=2)
    group = dist.new_group(backend="coll", timeout=timedelta(seconds=60))
    dist.barrier(group)
    if rank == 0:
        before, cpu_before = time.monotonic(), time.process_time()
        try:
            dist.barrier(group, timeout=timedelta(seconds=1))
        except dist.DistBackendError as error:
            print(f"raised: {error}", flush=True)
        assert time.process_time() - cpu_before < (time.monotonic() - before) / 2
    dist.barrier()


if __name__ == "__main__":
    if sys.argv[1] == "killed":
        killed()
    else:
        torch.multiprocessing.spawn(absent_in_a_subgroup, nprocs=2)
