/* A sum and a dot product whose bits are the same on any number of ranks.
 *   mpicc exact_sum.c -lcoll && mpirun -n 3 ./a.out */
#include <coll/exact_mpi.h>
#include <stdio.h>

enum { CELLS = 1000 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double values[CELLS], sum = 0, sum_of_squares = 0;
    size_t count = 0;
    for (int cell = rank + 1; cell <= CELLS; cell += size)
        values[count++] = (cell % 2 ? 1.0 : -1.0) * cell * cell * cell / 7;

    coll_mpi_exact_sum(MPI_COMM_WORLD, values, NULL, count, 1, &sum);
    coll_mpi_exact_sum(MPI_COMM_WORLD, values, values, count, 1, &sum_of_squares);
    if (rank == 0)
        printf("%.17g %.17g\n", sum, sum_of_squares);
    return MPI_Finalize();
}
