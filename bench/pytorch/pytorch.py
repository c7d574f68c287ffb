"""Times torch.distributed's calls, a DDP step and a tensor-parallel decoding step, on gloo and on libcoll.

    torchrun --nproc-per-node 2 bench/pytorch/pytorch.py [--only REGEX] [--seconds S] [--shared]

Both backends run in the same processes and take turns. A cell is the median of five batches, each timed on its slowest
rank. Sizes are those of the whole tensor: the gathered one, where there are two.
"""

import argparse
import re
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import torch
import torch.distributed as dist
from torch import Tensor, nn

Step = Callable[[], object]
Case = Callable[[dist.ProcessGroup], Step]
SIZES = {"64 B": 64, "4 KiB": 4 << 10, "64 KiB": 64 << 10, "4 MiB": 4 << 20, "64 MiB": 64 << 20}


def collective(name: str, whole: Tensor, other: Tensor, group: dist.ProcessGroup) -> Step:
    rank, size = group.rank(), group.size()
    block, blocks = other.chunk(size)[0], list(whole.chunk(size))

    def pass_round() -> None:
        receive = dist.irecv(block, (rank - 1) % size, group)
        dist.send(blocks[0], (rank + 1) % size, group)
        assert receive
        receive.wait()

    steps: dict[str, Step] = {
        "all_reduce": lambda: dist.all_reduce(whole, group=group),
        "broadcast": lambda: dist.broadcast(whole, 0, group),
        "reduce": lambda: dist.reduce(whole, 0, group=group),
        "all_gather": lambda: dist.all_gather(blocks, block, group),
        "all_gather_into_tensor": lambda: dist.all_gather_into_tensor(whole, block, group),
        "reduce_scatter_tensor": lambda: dist.reduce_scatter_tensor(block, whole, group=group),
        "all_to_all_single": lambda: dist.all_to_all_single(other, whole, group=group),
        "gather": lambda: dist.gather(block, blocks if rank == 0 else None, 0, group),
        "scatter": lambda: dist.scatter(block, blocks if rank == 0 else None, 0, group),
        "send and recv": pass_round,
    }
    return steps[name]


def ddp_step(width: int, group: dist.ProcessGroup) -> Step:
    layers = nn.Sequential(*(layer for _ in range(3) for layer in (nn.Linear(width, width), nn.ReLU())))
    model = nn.parallel.DistributedDataParallel(layers, process_group=group)
    optimizer, inputs = torch.optim.SGD(model.parameters(), lr=1e-3), torch.randn(16, width)

    def step() -> None:
        optimizer.zero_grad()
        model(inputs).square().mean().backward()
        optimizer.step()

    return step


def decoding_step(width: int, group: dist.ProcessGroup) -> Step:
    """One token through eight layers that are split as Megatron splits them, with two allreduces each."""
    own = width // group.size()
    pairs = [(torch.randn(width, n * own) / width, torch.randn(n * own, width) / width) for n in (1, 4) * 8]

    def step() -> None:
        token = torch.ones(1, width)
        for first, second in pairs:
            part = torch.relu(token @ first) @ second
            dist.all_reduce(part, group=group)
            token = token + part

    return step


def cases(zeros: Callable[[int, torch.dtype], Tensor]) -> Iterator[tuple[str, Case]]:
    def sized(name: str, size: int, dtype: torch.dtype, group: dist.ProcessGroup) -> Step:
        count = -(-size // dtype.itemsize // group.size()) * group.size()
        return collective(name, zeros(count, dtype), zeros(count, dtype), group)

    others = "broadcast reduce all_gather all_gather_into_tensor reduce_scatter_tensor all_to_all_single gather scatter"
    for name in "all_reduce", *others.split(), "send and recv":
        for dtype in [torch.float32, torch.bfloat16, torch.float16, torch.int64][: 4 if name == "all_reduce" else 1]:
            for label, size in SIZES.items():
                yield f"{name} {str(dtype).removeprefix('torch.')} {label}", partial(sized, name, size, dtype)
    yield "barrier", lambda group: partial(dist.barrier, group)
    for width in 256, 2048:
        yield f"DDP step, {3 * width * (width + 1) / 1e6:.1f}M parameters", partial(ddp_step, width)
    for width in 256, 1024:
        yield f"decoding step, width {width}", partial(decoding_step, width)


def seconds_a_step(step: Step, count: int) -> float:
    dist.barrier()
    start = time.perf_counter()
    for _ in range(count):
        step()
    slowest = torch.tensor(time.perf_counter() - start, dtype=torch.float64)
    dist.all_reduce(slowest, dist.ReduceOp.MAX)
    return slowest.item() / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="the cases whose names match")
    parser.add_argument("--seconds", type=float, default=0.04, help="of a batch")
    parser.add_argument("--shared", action="store_true", help="tensors from libcoll.empty")
    options = parser.parse_args()

    def zeros(count: int, dtype: torch.dtype) -> Tensor:
        import libcoll

        return (libcoll.empty(count, dtype=dtype) if options.shared else torch.empty(count, dtype=dtype)).zero_()

    dist.init_process_group("coll")
    groups = [dist.new_group(backend=backend) for backend in ("gloo", "coll")]
    show = partial(print, flush=True) if dist.get_rank() == 0 else lambda _: None
    show(f"{'':42}{'gloo us':>12}{'libcoll us':>12}{'ratio':>8}")
    for name, case in cases(zeros):
        if not re.search(options.only, name):
            continue
        steps = [case(group) for group in groups]
        for step in steps:
            seconds_a_step(step, 2)
        counts = [max(1, int(options.seconds / seconds_a_step(step, 3))) for step in steps]
        batches = [list(map(seconds_a_step, steps, counts)) for _ in range(5)]
        gloo, coll = map(statistics.median, zip(*batches, strict=True))
        show(f"{name:42}{gloo * 1e6:12.1f}{coll * 1e6:12.1f}{gloo / coll:8.1f}")
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
