"""Run by each rank: every call of torch.distributed, held against plain arithmetic."""

import os
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist
import torch.distributed._functional_collectives as functional
from torch import Tensor
from torch.distributed.algorithms.ddp_comm_hooks import powerSGD_hook
from torch.distributed.device_mesh import init_device_mesh

dist.init_process_group("coll")
RANK, SIZE = dist.get_rank(), dist.get_world_size()
RANKS, LAST = range(SIZE), SIZE - 1
NEXT, PREVIOUS = (RANK + 1) % SIZE, (RANK - 1) % SIZE
Layout = Callable[[Tensor], Tensor]


def data(rank: int, rows: int, dtype: torch.dtype = torch.float32) -> Tensor:
    """Small whole numbers, whose sums are exact in every type."""
    return ((torch.arange(rows * 3) * 7 + rank * 5) % 11).view(rows, 3).to(dtype)


def transposed(tensor: Tensor) -> Tensor:
    return tensor.t().contiguous().t()


def with_gaps(tensor: Tensor) -> Tensor:
    return tensor.repeat_interleave(2, 1)[:, ::2]


def same(got: object, expected: object) -> None:
    torch.testing.assert_close(got, expected, rtol=0, atol=0)


def refused(words: str, call: Callable[[], object]) -> None:
    try:
        call()
    except (ValueError, TypeError, RuntimeError) as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no error with {words!r}")


def moving(rows: int, laid: Layout) -> None:
    def blank(count: int = rows) -> Tensor:
        return laid(torch.zeros(count, 3))

    everyones = [data(rank, rows) for rank in RANKS]
    own, out, outs, whole = laid(data(RANK, rows)), blank(), [blank() for _ in RANKS], blank(rows * SIZE)
    dist.all_gather(outs, own)
    same(outs, everyones)
    dist.all_gather_into_tensor(whole, own)
    same(whole, torch.cat(everyones))
    whole[RANK * rows : (RANK + 1) * rows] += 1
    dist.all_gather_into_tensor(whole, whole[RANK * rows : (RANK + 1) * rows])
    same(whole, torch.cat(everyones) + 1)
    outs = [blank() for _ in RANKS]
    dist.gather(own, outs if RANK == LAST else None, LAST)
    same(outs, everyones if RANK == LAST else [blank() for _ in RANKS])
    dist.scatter(out, [laid(one) for one in everyones] if RANK == 0 else None, 0)
    same(out, own)
    dist.broadcast(out, LAST)
    same(out, everyones[LAST])
    whole = laid(torch.cat([data(RANK + 3 * to, rows) for to in RANKS]))
    dist.all_to_all_single(whole, whole)
    same(whole, torch.cat([data(source + 3 * RANK, rows) for source in RANKS]))
    sent = [laid(data(RANK, rows * ((RANK + 2 * to) % 3))) for to in RANKS]
    expected = [data(source, rows * ((source + 2 * RANK) % 3)) for source in RANKS]
    outs, whole = [blank(len(one)) for one in expected], blank(sum(map(len, expected)))
    dist.all_to_all(outs, sent)
    same(outs, expected)
    dist.all_to_all_single(whole, laid(torch.cat(sent)), list(map(len, expected)), list(map(len, sent)))
    same(whole, torch.cat(expected))
    out = blank()
    for work in dist.batch_isend_irecv([dist.P2POp(dist.isend, own, NEXT), dist.P2POp(dist.irecv, out, PREVIOUS)]):
        work.wait()
    same(out, everyones[PREVIOUS])


def reducing(rows: int, laid: Layout, dtype: torch.dtype) -> None:
    stacked = torch.stack([data(rank, rows * SIZE, dtype) for rank in RANKS])
    total = stacked.sum(0, dtype=dtype)
    results = {dist.ReduceOp.SUM: total, dist.ReduceOp.MAX: stacked.amax(0), dist.ReduceOp.MIN: stacked.amin(0)}
    if dtype.is_floating_point:
        results[dist.ReduceOp.AVG] = (total.double() / SIZE).to(dtype)
    for op, result in results.items():
        own, out = laid(stacked[RANK].clone()), laid(torch.zeros(rows, 3, dtype=dtype))
        dist.reduce_scatter_tensor(out, own, op)
        same(out, result[RANK * rows : (RANK + 1) * rows])
        dist.reduce_scatter(out.zero_(), list(own.tensor_split(SIZE)), op)
        same(out, result[RANK * rows : (RANK + 1) * rows])
        dist.reduce(own, LAST, op)
        same(own, result if RANK == LAST else stacked[RANK])
        # Only some ranks block.
        work = dist.all_reduce(own.copy_(stacked[RANK]), op, async_op=RANK % 2 == 0)
        if work:
            work.wait()
        same(own, result)


def special_tensors() -> None:
    bits, weight = torch.tensor([1 << RANK]), torch.nn.Parameter(torch.full((2,), 2.0))
    dist.all_reduce(bits, dist.ReduceOp.BOR)
    dist.all_reduce(weight, dist.ReduceOp.PRODUCT)
    same([bits.item(), weight[0].item()], [2**SIZE - 1, 2.0**SIZE])
    wave, scalar = torch.full((2,), 1j + RANK), torch.tensor(1.0)
    with torch.inference_mode():
        frozen = transposed(torch.ones(2, 3))
    for tensor in wave, scalar, frozen:
        dist.all_reduce(tensor)
    same([wave[1].item(), scalar.item(), frozen[1, 2].item()], [SIZE * 1j + sum(RANKS), float(SIZE), float(SIZE)])
    sparse = torch.sparse_coo_tensor(
        torch.tensor([[0, RANK + 1]])[:, :RANK], torch.ones(min(RANK, 2), 2), (SIZE + 1, 2)
    )
    dist.all_reduce(sparse)
    same(sparse.to_dense()[:, 1].tolist(), [SIZE - 1.0, 0.0, 0.0] + [1.0] * (SIZE - 2))


def shared_tensors() -> None:
    import libcoll

    shared = libcoll.shared_copy(data(RANK, 100_000))
    with open("/proc/self/maps") as maps:
        ranges = [line.split()[0].split("-") for line in maps if "libcoll heap" in line]
    assert any(int(start, 16) <= shared.data_ptr() < int(end, 16) for start, end in ranges)
    dist.all_reduce(shared)
    same(shared, sum(data(rank, 100_000) for rank in RANKS))
    moving(30_000, libcoll.shared_copy if RANK else torch.clone)
    assert libcoll.empty(2, 0, dtype=torch.int8).shape == (2, 0)


def coalesced_and_objects() -> None:
    lengths = (1, 5000, 0, 4)
    tensors = [transposed(data(RANK, rows)) for rows in lengths]
    outs = [[torch.zeros(rows, 3) for rows in lengths] for _ in RANKS]
    dist.all_gather_coalesced(outs, tensors)
    same(outs, [[data(rank, rows) for rows in lengths] for rank in RANKS])
    dist.all_reduce_coalesced(tensors)
    same(tensors, [sum(data(rank, rows) for rank in RANKS) for rows in lengths])
    objects: list[object] = [None] * SIZE
    dist.all_gather_object(objects, {"name": "x" * RANK})
    assert objects == [{"name": "x" * rank} for rank in RANKS]
    one: list[object] = [None]
    dist.scatter_object_list(one, objects, LAST)
    dist.gather_object(one[0], objects if RANK == 0 else None, 0)
    dist.broadcast_object_list(objects, 0)
    assert objects == [{"name": "x" * rank} for rank in RANKS]


def messages() -> None:
    box = torch.zeros(2000)
    if RANK:
        dist.send(box + RANK, 0, tag=7)
        dist.isend(box - RANK, 0, tag=8)  # its work is dropped
        return
    sources = []
    for _ in range(LAST):
        sources.append(dist.recv(box, tag=7))
        same(box, torch.full((2000,), float(sources[-1])))
    assert sorted(sources) == list(RANKS)[1:]
    for source in sources:
        dist.recv(box, source, tag=8)
        same(box[-1].item(), -float(source))


def asynchrony() -> None:
    """The last rank comes only when told, so rank 0's call must return first. Then rank 0 makes no call."""
    value = transposed(torch.ones(2, 2))
    if RANK == LAST:
        dist.recv(torch.zeros(1), 0)
    work = dist.all_reduce(value, async_op=True)
    doubled = work.get_future().then(lambda future: future.value()[0] * 2)
    if RANK == 0:
        assert not work.is_completed() and not doubled.done()
        refused("has not ended within 20 ms", lambda: work.wait(timedelta(milliseconds=20)))
        dist.send(torch.zeros(1), LAST)
    while not doubled.done():
        time.sleep(0.001)
    same(doubled.value(), torch.full((2, 2), 2.0 * SIZE))
    assert work.is_completed()


def groups() -> None:
    for backend in None, "cpu:coll,cuda:gloo":
        pair = dist.new_group([0, LAST], backend=backend)
        if RANK in (0, LAST):
            value = torch.tensor(RANK + 1)
            dist.all_reduce(value, group=pair)
            dist.barrier(pair)
            same(value.item(), SIZE + 1)
            dist.destroy_process_group(pair)
    mesh = init_device_mesh("cpu", (1, SIZE), mesh_dim_names=("alone", "all"))
    own, total = data(RANK, SIZE), sum((data(rank, SIZE) for rank in RANKS), torch.zeros(SIZE, 3))
    same(functional.all_reduce(own, "sum", mesh["alone"]) + 0, own)
    same(functional.all_reduce(own, "sum", mesh["all"]) + 0, total)
    same(functional.reduce_scatter_tensor(own, "sum", 0, mesh["all"]) + 0, total[RANK : RANK + 1])
    same(functional.all_gather_tensor(own, 0, mesh["all"]) + 0, torch.cat([data(rank, SIZE) for rank in RANKS]))
    same(
        functional.all_to_all_single(own, None, None, mesh["all"]) + 0,
        torch.stack([data(rank, SIZE)[RANK] for rank in RANKS]),
    )


def ddp_variants() -> None:
    """PowerSGD waits for futures inside a future's callback. The others have sparse gradients and shared buckets."""
    os.environ["DDP_DISABLE_COMM_MEM"] = "0"
    for variant in "power", "sparse", "shared":
        layer = torch.nn.Embedding(SIZE, 6000, sparse=variant == "sparse")
        model = torch.nn.parallel.DistributedDataParallel(layer, gradient_as_bucket_view=variant == "shared")
        if variant == "power":
            state = powerSGD_hook.PowerSGDState(None, start_powerSGD_iter=2, min_compression_rate=1)
            model.register_comm_hook(state, powerSGD_hook.powerSGD_hook)
        for _ in range(4):
            model.zero_grad()
            model(torch.tensor([RANK])).sum().backward()
        assert layer.weight.grad is not None
        torch.testing.assert_close(layer.weight.grad.to_dense(), torch.full((SIZE, 6000), 1 / SIZE), rtol=1e-3, atol=0)


def refusals() -> None:
    one = torch.ones(2)
    refused("cannot reduce tensors of Float8", lambda: dist.all_reduce(one.to(torch.float8_e5m2)))
    refused("has no operation band", lambda: dist.all_reduce(one, dist.ReduceOp.BAND))
    refused(f"expected {SIZE} times 2 elements", lambda: dist.all_gather_into_tensor(torch.ones(1), one))
    refused("the list has 1 tensors", lambda: dist.all_gather([one], one))
    backend: Any = dist.distributed_c10d._get_default_group()._get_backend(torch.device("cpu"))
    refused("libcoll works on CPU tensors, and this one is on meta", lambda: backend.allreduce([one.to("meta")]))
    dist.barrier()


for layout in torch.clone, transposed, with_gaps if RANK else torch.clone:
    for length in 0, 2, 9000:
        moving(length, layout)
        reducing(length, layout, torch.float32)
for element in torch.bfloat16, torch.float16, torch.float64, torch.int8, torch.int64, torch.bool:
    reducing(50, torch.clone, element)
for part in (
    special_tensors,
    shared_tensors,
    coalesced_and_objects,
    messages,
    asynchrony,
    groups,
    ddp_variants,
    refusals,
):
    part()
print("through", flush=True)
