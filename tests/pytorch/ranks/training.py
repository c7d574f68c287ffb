"""Run by each rank: the example's four ways of training give gloo's losses. Each backend gets a job of its own."""

import os
import runpy
import sys

import torch
import torch.distributed as dist

WAYS = runpy.run_path(sys.argv[1])["WAYS"]
store = dist.TCPStore(os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"]))
losses: dict[str, dict[str, list[float]]] = {}
for backend in "gloo", "coll", "cpu:coll,cuda:gloo":
    # libcoll's two jobs share their keys.
    dist.init_process_group(
        backend,
        store=dist.PrefixStore(str(backend == "gloo"), store),
        rank=int(os.environ["RANK"]),
        world_size=int(os.environ["WORLD_SIZE"]),
    )
    losses[backend] = {name: way() for name, way in WAYS.items() if ":" not in backend or name == "ddp"}
    dist.destroy_process_group()
    for name, own in losses[backend].items():
        torch.testing.assert_close(own, losses["gloo"][name], rtol=1e-4, atol=0)
assert len(set(losses["coll"]["fsdp"])) > 1
print("through", flush=True)
