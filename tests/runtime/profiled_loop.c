/* A loop of a few collectives, some with lengths that change, whose results are all checked.
 * It runs with harness/made_up_network.c preloaded.  usage: profiled_loop STEPS */
#include "harness/expect.h"

#include <dlfcn.h>
#include <stdint.h>

enum { COUNT = 1000, MOST_RANKS = 8, LONGEST_BLOCK = 100 };

static coll_team *world;
static int rank, size;
static int64_t in[COUNT], out[COUNT];

static void sum(int step)
{
    for (int i = 0; i < COUNT; i++)
        in[i] = rank + step + i;
    MUST(coll_allreduce(world, in, out, COUNT, COLL_INT64, COLL_SUM));
    for (int i = 0; i < COUNT; i++)
        EXPECT(out[i] == size * (size - 1) / 2 + size * (step + i));
}

static size_t block_length(int step, int from, int to)
{
    return (size_t)(step * 37 + from * 11 + to * 53) % LONGEST_BLOCK;
}

static void trade(int step)
{
    size_t sent[MOST_RANKS], received[MOST_RANKS], offsets[MOST_RANKS];
    for (int peer = 0; peer < size; peer++) {
        sent[peer] = block_length(step, rank, peer);
        received[peer] = block_length(step, peer, rank);
        offsets[peer] = (size_t)peer * LONGEST_BLOCK;
    }
    for (int i = 0; i < COUNT; i++)
        in[i] = step + rank * COUNT + i;
    MUST(coll_alltoallv(world, in, sent, offsets, out, received, offsets, COLL_INT64));
    for (int peer = 0; peer < size; peer++)
        for (int i = 0; i < (int)received[peer]; i++)
            EXPECT(out[peer * LONGEST_BLOCK + i] == step + peer * COUNT + rank * LONGEST_BLOCK + i);
}

static void hand_out(int step)
{
    int count = 70 + step % 50, root = step % size;
    for (int i = 0; i < count; i++)
        out[i] = rank == root ? step - i : 0;
    coll_request *request = NULL;
    if (step % 3)
        MUST(coll_bcast(world, out, (size_t)count, COLL_INT64, root));
    else
        MUST(coll_ibcast(world, out, (size_t)count, COLL_INT64, root, &request));
    MUST(coll_wait(&request));
    for (int i = 0; i < count; i++)
        EXPECT(out[i] == step - i);
}

int main(int argc, char **argv)
{
    MUST(coll_init(&world));
    rank = coll_team_rank(world);
    size = coll_team_size(world);
    EXPECT(argc == 2 && size <= MOST_RANKS);
    /* A day of work pays for every trial of measuring's, however slow the machine is. */
    long (*made_up_work)(long) = (long (*)(long))dlsym(RTLD_DEFAULT, "made_up_work");
    EXPECT(made_up_work);
    made_up_work(24L * 60 * 60 * 1000);
    for (int step = 0; step < strtol(argv[1], NULL, 10); step++) {
        sum(step);
        trade(step);
        hand_out(step);
    }
    return coll_finalize();
}
