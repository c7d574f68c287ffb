"""mpi4py-fft lets heat spread in a periodic cube for so many steps, each a transform and its inverse."""

import sys

import numpy
from mpi4py import MPI
from mpi4py_fft import PFFT, newDistArray

SIDE = 64

transform = PFFT(MPI.COMM_WORLD, [SIDE] * 3, dtype=float, planner_effort="FFTW_ESTIMATE")
heat, modes = newDistArray(transform, False), newDistArray(transform, True)
x, y, z = numpy.ogrid[transform.local_slice(False)]
heat[...] = (7 * x + 3 * y + z * z) % 11
damping = numpy.exp(-1e-4 * numpy.arange(SIDE // 2 + 1)[transform.local_slice(True)[2]])
for _ in range(int(sys.argv[1])):
    transform.forward(heat, modes)
    modes *= damping
    transform.backward(modes, heat)
energy = MPI.COMM_WORLD.allreduce(float((heat * heat * (1 + x)).sum()))
if MPI.COMM_WORLD.rank == 0:
    print(f"answer {energy:.12g}")
