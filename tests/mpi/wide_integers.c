/* Stands in for an Open MPI built with 8-byte Fortran INTEGERs, and for a program that uses it.
 * With -DHOST it is the part of that MPI which differs; the program links it before Open MPI. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

void mpi_allgatherv_(void *sent, int64_t *count, int64_t *sent_type, void *received,
                     int64_t *counts, int64_t *places, int64_t *type, int64_t *comm,
                     int64_t *error);
void mpi_waitall_(int64_t *count, int64_t *requests, int64_t *statuses, int64_t *error);

#ifdef HOST
int PMPI_Type_size(MPI_Datatype type, int *size)
{
    __typeof__(&PMPI_Type_size) next = dlsym(RTLD_NEXT, "PMPI_Type_size");
    return next(type == MPI_INTEGER ? MPI_INT64_T : type, size);
}

void mpi_allgatherv_(void *sent, int64_t *count, int64_t *sent_type, void *received,
                     int64_t *counts, int64_t *places, int64_t *type, int64_t *comm, int64_t *error)
{
    *error = PMPI_Allgatherv(sent, (int)*count, PMPI_Type_f2c((int)*sent_type), received,
                             (int[]){(int)counts[0], (int)counts[1]},
                             (int[]){(int)places[0], (int)places[1]}, PMPI_Type_f2c((int)*type),
                             PMPI_Comm_f2c((int)*comm));
}

void mpi_waitall_(int64_t *count, int64_t *requests, int64_t *statuses, int64_t *error)
{
    (void)statuses;
    *error = MPI_SUCCESS;
    for (int i = 0; i < *count && !*error; i++)
        *error = PMPI_Wait(&(MPI_Request){PMPI_Request_f2c((int)requests[i])}, MPI_STATUS_IGNORE);
}
#else
/* For two ranks. Rank 0 gathers from C and rank 1 from Fortran; both wait in Fortran for requests
 * that they made in C. */
int main(int argc, char **argv)
{
    int rank, all[2] = {0}, sums[2] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int mine = rank + 1;
    int64_t type = MPI_Type_c2f(MPI_INT), errors[2] = {rank ? -1 : 0, -1}, requests[2],
            statuses[16];
    if (rank == 0)
        MPI_Allgatherv(&mine, 1, MPI_INT, all, (int[]){1, 1}, (int[]){0, 1}, MPI_INT,
                       MPI_COMM_WORLD);
    else
        mpi_allgatherv_(&mine, &(int64_t){1}, &type, all, (int64_t[]){1, 1}, (int64_t[]){0, 1},
                        &type, &(int64_t){MPI_Comm_c2f(MPI_COMM_WORLD)}, &errors[0]);
    for (int i = 0; i < 2; i++) {
        MPI_Request request;
        MPI_Iallreduce(&mine, &sums[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
        requests[i] = MPI_Request_c2f(request);
    }
    mpi_waitall_(&(int64_t){2}, requests, statuses, &errors[1]);
    if (errors[0] || errors[1] || all[0] != 1 || all[1] != 2 || sums[0] != 3 || sums[1] != 3)
        MPI_Abort(MPI_COMM_WORLD, 3);
    puts("passed on this rank");
    return MPI_Finalize();
}
#endif
