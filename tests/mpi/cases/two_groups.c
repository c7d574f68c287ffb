/* Collectives on an intercommunicator between the even and the odd ranks. */
#include "mpi/cases/cases.h"

#include <stdlib.h>

static MPI_Comm join_groups(void)
{
    MPI_Comm half, bridge;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 9, &bridge);
    MPI_Comm_free(&half);
    return bridge;
}

static int root_argument(int root)
{
    return rank == root ? MPI_ROOT : rank % 2 == root % 2 ? MPI_PROC_NULL : root / 2;
}

/* The decimal digits of the right operand follow those of the left, so the order shows. */
static void append_digits(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (size_t i = 0; i < 2 * (size_t)*count; i += 2) {
        int *digits = (int *)right + i, shifted = ((int *)left)[i];
        for (int rest = *digits; rest; rest /= 10)
            shifted *= 10;
        *digits += shifted;
    }
}

static void check_reductions(MPI_Comm bridge, int count)
{
    int *in = allocate(2 * (size_t)count, sizeof(int)),
        *out = allocate(2 * (size_t)count, sizeof(int));
    int sum = 0, others = 0, digits = 0;
    for (int other = 1 - rank % 2; other < size; other += 2, others++) {
        sum += other;
        digits = 10 * digits + other + 1;
    }
    for (int i = 0; i < count; i++)
        in[i] = rank + i;
    MPI_Allreduce(in, out, count, MPI_INT, MPI_SUM, bridge);
    for (int i = 0; i < count; i++)
        CHECK(out[i] == sum + others * i);

    MPI_Datatype spaced;
    MPI_Op op;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    MPI_Op_create(append_digits, false, &op);
    for (int root = 0; root < size; root++) {
        for (int i = 0; i < 2 * count; i++)
            in[i] = rank + 1, out[i] = -1;
        MPI_Reduce(in, out, count, spaced, op, root_argument(root), bridge);
        for (int i = 0; i < 2 * count; i++)
            CHECK(out[i] == (rank == root && i % 2 == 0 ? digits : -1));
    }
    MPI_Op_free(&op);
    MPI_Type_free(&spaced);
    free(in);
    free(out);
}

CASE(collectives_between_groups)
{
    MPI_Comm bridge = join_groups();
    for (int root = 0; root < size; root++) {
        int data[3] = {rank, rank, rank};
        bool takes_part = root_argument(root) != MPI_PROC_NULL;
        MPI_Bcast(data, takes_part ? 2 : 0, MPI_INT, root_argument(root), bridge);
        CHECK(data[0] == (takes_part ? root : rank) && data[1] == data[0] && data[2] == rank);
    }
    check_reductions(bridge, 3);
    check_reductions(bridge, 300000);

    /* The last rank's message would come too late if the barrier let rank 0 pass. */
    int flag;
    MPI_Request early = MPI_REQUEST_NULL;
    if (rank == 0)
        PMPI_Irecv(NULL, 0, MPI_BYTE, size - 1, 3, MPI_COMM_WORLD, &early);
    if (rank == size - 1)
        PMPI_Ssend(NULL, 0, MPI_BYTE, 0, 3, MPI_COMM_WORLD);
    MPI_Barrier(bridge);
    CHECK(PMPI_Test(&early, &flag, MPI_STATUS_IGNORE) == MPI_SUCCESS && flag);
    MPI_Comm_free(&bridge);
}

/* A barrier while a copy is pending, and a bcast whose sides spell "nothing" differently. */
CASE(first_calls_between_groups)
{
    MPI_Comm bridge = join_groups(), copy;
    MPI_Request request;
    MPI_Datatype empty;
    int value = rank ? -1 : 42;
    MPI_Comm_idup(bridge, &copy, &request);
    MPI_Barrier(bridge);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
#ifdef MPICH_VERSION /* Open MPI itself gets out of step here */
    MPI_Bcast(&value, rank % 2 ? 0 : 3, rank % 2 ? MPI_INT : empty, root_argument(0), copy);
#endif
    MPI_Bcast(&value, 1, MPI_INT, root_argument(0), copy);
    CHECK(value == (root_argument(0) == MPI_PROC_NULL ? -1 : 42));
    MPI_Type_free(&empty);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&bridge);
}

CASE(allgather_between_groups)
{
    MPI_Comm bridge = join_groups();
    int *others = allocate((size_t)size, sizeof(int));
    MPI_Allgather(&rank, 1, MPI_INT, others, 1, MPI_INT, bridge);
    for (int other = 1 - rank % 2; other < size; other += 2)
        CHECK(others[other / 2] == other);
    free(others);
    MPI_Comm_free(&bridge);
}
