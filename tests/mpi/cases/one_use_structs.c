/* Structs of many fields. The host packs them in their first calls, and libcoll in later ones. */
#include "mpi/cases/cases.h"

enum { FIELDS = 100, SPACING = 3, INTS = FIELDS * SPACING, HOLE = -7, MOST_RANKS = 8, USES = 20 };

/* Every third int. With `base`, the type has absolute addresses, for MPI_BOTTOM. */
static MPI_Datatype scattered_ints(const int *base)
{
    int lengths[FIELDS];
    MPI_Aint places[FIELDS];
    MPI_Datatype types[FIELDS], made;
    for (int i = 0; i < FIELDS; i++) {
        lengths[i] = 1;
        places[i] = (MPI_Aint)base + (MPI_Aint)sizeof(int) * SPACING * i;
        types[i] = MPI_INT;
    }
    MPI_Type_create_struct(FIELDS, lengths, places, types, &made);
    MPI_Type_commit(&made);
    return made;
}

static void fill(int *block, int salt)
{
    for (int i = 0; i < INTS; i++)
        block[i] = i % SPACING || salt == HOLE ? HOLE : i + salt;
}

static void check_block(const int *block, int salt)
{
    for (int i = 0; i < INTS; i++)
        CHECK(block[i] == (i % SPACING ? HOLE : i + salt));
}

CASE(long_structs_are_right_from_their_first_use_on)
{
    static int in[MOST_RANKS][INTS], out[MOST_RANKS][INTS];
    int ones[MOST_RANKS], offsets[MOST_RANKS];
    MPI_Datatype for_bcast = scattered_ints(NULL), absolute = scattered_ints(out[0]),
                 types[MOST_RANKS];
    CHECK(size <= MOST_RANKS);
    for (int other = 0; other < size; other++) {
        ones[other] = 1;
        offsets[other] = other * (int)sizeof in[0];
        types[other] = scattered_ints(NULL);
    }
    for (int use = 0; use < 2 * USES; use++) {
        int root = use % size;
        fill(out[0], rank == root ? use : HOLE);
        MPI_Bcast(use % 2 ? MPI_BOTTOM : out[0], 1, use % 2 ? absolute : for_bcast, root,
                  MPI_COMM_WORLD);
        check_block(out[0], use);
        for (int other = 0; other < size; other++) {
            fill(in[other], 100 * rank + other + use);
            fill(out[other], HOLE);
        }
        MPI_Alltoallw(in, ones, offsets, types, out, ones, offsets, types, MPI_COMM_WORLD);
        for (int other = 0; other < size; other++)
            check_block(out[other], 100 * other + rank + use);
    }
    for (int other = 0; other < size; other++)
        MPI_Type_free(&types[other]);
    MPI_Type_free(&for_bcast);
    MPI_Type_free(&absolute);
}
