"""Collectives on objects and buffers through mpi4py, which loads its MPI late and privately."""

import importlib
from array import array

MPI = importlib.import_module("mpi4py.MPI")
world = MPI.COMM_WORLD
rank, size = world.rank, world.size
everyone = list(range(size))

assert world.bcast({"answer": [42]} if rank == 1 else None, root=1) == {"answer": [42]}
assert world.allgather("x" * rank) == ["x" * other for other in everyone]
assert world.alltoall([(rank, other) for other in everyone]) == [(other, rank) for other in everyone]
assert world.scatter([other**2 for other in everyone]) == rank**2
assert world.gather(rank) == (everyone if rank == 0 else None)
assert world.allreduce(rank) == sum(everyone)

vector = array("d", (rank + i for i in range(50_000)))
world.Iallreduce(MPI.IN_PLACE, vector).Wait()
assert list(vector) == [sum(everyone) + size * i for i in range(50_000)]

half = world.Split(rank % 2, rank)
total = array("i", [0])
half.Scan(array("i", [rank]), total)
assert total[0] == sum(range(rank % 2, rank + 1, 2))
half.Free()

world.Barrier()
if rank == 0:
    print(f"passed on {size} ranks")
