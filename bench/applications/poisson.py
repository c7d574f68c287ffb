"""PETSc solves Poisson's equation on a small cube by conjugate gradients, so many times."""

import sys

from petsc4py import PETSc

SIDE = 16

grid = PETSc.DMDA().create([SIDE] * 3, stencil_width=1, stencil_type="star")
matrix = grid.createMatrix()
(x0, x1), (y0, y1), (z0, z1) = grid.getRanges()
row, column = PETSc.Mat.Stencil(), PETSc.Mat.Stencil()
for point in ((x, y, z) for z in range(z0, z1) for y in range(y0, y1) for x in range(x0, x1)):
    row.index = point
    matrix.setValueStencil(row, row, 6.0)
    for axis in range(3):
        for place in (point[axis] - 1, point[axis] + 1):
            if 0 <= place < SIDE:
                column.index = (*point[:axis], place, *point[axis + 1:])
                matrix.setValueStencil(row, column, -1.0)
matrix.assemble()
solution, source = matrix.createVecs()
source.set(1.0)
solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setType("cg")
solver.getPC().setType("jacobi")
solver.setTolerances(rtol=1e-10)
for _ in range(int(sys.argv[1])):
    solver.solve(source, solution)
PETSc.Sys.Print(f"answer {solution.norm():.12g}")
