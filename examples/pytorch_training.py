"""Trains a small model in one of four parallel ways, and prints its losses.

    torchrun --nproc-per-node 2 pytorch_training.py ddp|fsdp|tensor|pipeline [BACKEND]

Only the backend's name, "coll" unless given, tells that libcoll is at work.
"""

import sys
from collections.abc import Callable, Iterator

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.distributed.pipelining import PipelineStage, ScheduleGPipe
from torch.distributed.tensor.parallel import ColwiseParallel, RowwiseParallel, parallelize_module
from torch.nn.functional import mse_loss
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

WIDTH, BATCH, SAMPLES = 48, 8, 192


def make_model() -> nn.Sequential:
    """One block for each rank, the same on all ranks."""
    torch.manual_seed(1)
    return nn.Sequential(
        *(
            nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH))
            for _ in range(dist.get_world_size())
        )
    )


def batches(each_rank_its_own: bool) -> Iterator[list[Tensor]]:
    inputs = torch.randn(SAMPLES, WIDTH, generator=torch.Generator().manual_seed(2))
    data = TensorDataset(inputs, inputs.roll(1, 1))
    sampler: DistributedSampler[int] | None = DistributedSampler(data) if each_rank_its_own else None
    yield from DataLoader(data, BATCH, sampler=sampler, num_workers=1)


def train(model: nn.Module, each_rank_its_own: bool) -> list[float]:
    optimizer, losses = torch.optim.SGD(model.parameters(), lr=0.3), []
    for inputs, targets in batches(each_rank_its_own):
        optimizer.zero_grad()
        loss = mse_loss(model(inputs), targets)
        torch.autograd.backward(loss)
        optimizer.step()
        losses.append(loss.item())
    return losses


def ddp() -> list[float]:
    return train(nn.parallel.DistributedDataParallel(make_model()), each_rank_its_own=True)


def fsdp() -> list[float]:
    model, mesh = make_model(), init_device_mesh("cpu", (dist.get_world_size(),))
    for part in *model, model:
        fully_shard(part, mesh=mesh)
    return train(model, each_rank_its_own=True)


def tensor() -> list[float]:
    model, mesh = make_model(), init_device_mesh("cpu", (dist.get_world_size(),))
    for block in model:
        parallelize_module(block, mesh, {"0": ColwiseParallel(), "2": RowwiseParallel()})
    return train(model, each_rank_its_own=False)


def pipeline() -> list[float]:
    """Only the last rank learns the losses."""
    rank, ranks = dist.get_rank(), dist.get_world_size()
    block = make_model()[rank]
    schedule = ScheduleGPipe(PipelineStage(block, rank, ranks, torch.device("cpu")), 2, loss_fn=mse_loss)
    optimizer = torch.optim.SGD(block.parameters(), lr=0.3)
    losses: list[float] = []
    for inputs, targets in batches(each_rank_its_own=False):
        optimizer.zero_grad()
        parts: list[Tensor] = []
        schedule.step(*([inputs] if rank == 0 else []), target=targets, losses=parts)
        optimizer.step()
        losses += [part.item() for part in parts]
    return losses


WAYS: dict[str, Callable[[], list[float]]] = {way.__name__: way for way in (ddp, fsdp, tensor, pipeline)}

if __name__ == "__main__":
    dist.init_process_group(sys.argv[2] if len(sys.argv) > 2 else "coll")
    losses = WAYS[sys.argv[1]]()
    if dist.get_rank() == dist.get_world_size() - 1:
        print(*(f"{loss:.5f}" for loss in losses))
    dist.destroy_process_group()
