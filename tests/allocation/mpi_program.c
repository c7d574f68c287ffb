/* Reaches the MPI layer's allocations. A call either fails or is right. With STOP_AT_FAILURE the
 * default handler ends the job; otherwise a rank goes on, as each step has its own communicator. */
#include "allocation/sums.h"
#include "mpi/linked.h"

static bool handled;

static void note(MPI_Comm *comm, int *error, ...)
{
    (void)comm;
    fprintf(stderr, "rank %d got an error: %d\n", rank, *error);
    handled = true;
}

static bool works(int error)
{
    require(handled == (error != MPI_SUCCESS));
    handled = false;
    return error == MPI_SUCCESS;
}

static void blocking(MPI_Comm comm)
{
    if (works(MPI_Allreduce(terms, sums, LONG, MPI_INT, MPI_SUM, comm)))
        check_sums(LONG, 1);
}

static void add_every_other(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < 2 * *count; i += 2)
        ((int *)right)[i] += ((int *)left)[i];
}

static void own_operation_on_a_type_with_holes(MPI_Comm comm)
{
    MPI_Op op;
    MPI_Datatype spaced;
    MPI_Op_create(add_every_other, 0, &op);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    if (works(MPI_Allreduce(terms, sums, SHORT, spaced, op, comm)))
        check_sums(2 * SHORT, 2);
    MPI_Type_free(&spaced);
    MPI_Op_free(&op);
}

static void nonblocking(MPI_Comm comm)
{
    MPI_Request request;
    if (works(MPI_Iallreduce(terms, sums, SHORT, MPI_INT, MPI_SUM, comm, &request)) &&
        works(MPI_Wait(&request, MPI_STATUS_IGNORE)))
        check_sums(SHORT, 1);
}

static void persistent(MPI_Comm comm)
{
    MPI_Request request;
    if (!works(MPI_Allreduce_init(terms, sums, SHORT, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL,
                                  &request)))
        return;
    if (works(MPI_Start(&request)) && works(MPI_Wait(&request, MPI_STATUS_IGNORE)))
        check_sums(SHORT, 1);
    MPI_Request_free(&request);
}

static void irregular_with_a_derived_type(MPI_Comm comm)
{
    const int ones[MOST_RANKS] = {1, 1, 1, 1, 1, 1, 1, 1},
              offsets[MOST_RANKS] = {0, 1, 2, 3, 4, 5, 6, 7};
    MPI_Datatype one_int;
    MPI_Type_vector(1, 1, 1, MPI_INT, &one_int);
    MPI_Type_commit(&one_int);
    if (works(MPI_Alltoallv(terms, ones, offsets, one_int, sums, ones, offsets, MPI_INT, comm)))
        check_exchange();
    MPI_Type_free(&one_int);
}

static void nested_type(MPI_Comm comm)
{
    MPI_Datatype uneven, strided, nested;
    MPI_Type_indexed(2, (int[]){1, 2}, (int[]){0, 2}, MPI_INT, &uneven);
    MPI_Type_vector(9, 1, 2, MPI_INT, &strided);
    MPI_Type_create_struct(2, (int[]){1, 2}, (MPI_Aint[]){0, 5 * sizeof(int)},
                           (MPI_Datatype[]){uneven, strided}, &nested);
    MPI_Type_commit(&nested);
    int data[39] = {[38] = rank == 0};
    if (works(MPI_Bcast(data, 1, nested, 0, comm)))
        require(data[38] == 1);
    MPI_Type_free(&uneven);
    MPI_Type_free(&strided);
    MPI_Type_free(&nested);
}

static void struct_of_many_fields(MPI_Comm comm)
{
    enum { FIELDS = 40 };
    int ones[FIELDS], data[FIELDS] = {[FIELDS - 1] = rank == 0};
    MPI_Aint places[FIELDS];
    MPI_Datatype types[FIELDS], fields;
    for (int i = 0; i < FIELDS; i++) {
        ones[i] = 1;
        places[i] = (MPI_Aint)sizeof(int) * (FIELDS - 1 - i);
        types[i] = MPI_INT;
    }
    MPI_Type_create_struct(FIELDS, ones, places, types, &fields);
    MPI_Type_commit(&fields);
    if (works(MPI_Bcast(data, 1, fields, 0, comm)))
        require(data[FIELDS - 1] == 1);
    MPI_Type_free(&fields);
}

static void roomy_receive(MPI_Comm comm)
{
    int data[2] = {rank == 1};
    if (works(MPI_Bcast(data, rank == 1 ? 1 : 2, MPI_INT, 1, comm)))
        require(data[0] == 1);
}

static void split(MPI_Comm comm)
{
    MPI_Comm part;
    works(MPI_Comm_split(comm, 0, -rank, &part));
    blocking(part);
    MPI_Comm_free(&part);
}

static void halo(MPI_Comm comm)
{
    MPI_Comm ring;
    /* The host's constructor succeeds whatever libcoll lacks. */
    if (works(MPI_Cart_create(comm, 1, &ranks, &(int){1}, 0, &ring)) &&
        works(MPI_Neighbor_allgather(terms, 1, MPI_INT, sums, 1, MPI_INT, ring)))
        require(sums[0] == 1 << (rank + ranks - 1) % ranks && sums[1] == 1 << (rank + 1) % ranks);
    MPI_Comm_free(&ring);
}

static void copy_without_blocking(MPI_Comm comm)
{
    MPI_Comm copy;
    MPI_Request request;
    MPI_Comm_idup(comm, &copy, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    blocking(copy);
    MPI_Comm_free(&copy);
}

int main(int argc, char **argv)
{
    void (*const steps[])(MPI_Comm) = {blocking,
                                       own_operation_on_a_type_with_holes,
                                       nonblocking,
                                       persistent,
                                       irregular_with_a_derived_type,
                                       nested_type,
                                       struct_of_many_fields,
                                       roomy_receive,
                                       split,
                                       copy_without_blocking,
                                       halo};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (!getenv("STOP_AT_FAILURE")) {
        MPI_Errhandler handler;
        MPI_Comm_create_errhandler(note, &handler);
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
        MPI_Errhandler_free(&handler);
    }
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        MPI_Comm comm;
        fill_terms();
        works(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
        steps[i](comm);
        MPI_Comm_free(&comm);
    }
    blocking(MPI_COMM_WORLD);
    MPI_Finalize();
    fprintf(stderr, "rank %d is through\n", rank);
    return 0;
}
