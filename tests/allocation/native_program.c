/* Reaches the runtime's allocations. A call either fails or is right. With STOP_AT_FAILURE a rank
 * leaves at its first failure; otherwise it goes on, as each step has a team of its own. */
#include "allocation/sums.h"

#include <coll/coll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static bool failed;

static bool works(coll_status status)
{
    if (status == COLL_OK)
        return true;
    fprintf(stderr, "rank %d got an error: %s\n", rank, coll_error_message());
    failed = true;
    return false;
}

static void add(const void *left, void *right, size_t count, void *context)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        ((int *)right)[i] += ((const int *)left)[i];
}

static void sum_by(coll_team *team, coll_op op)
{
    const int counts[] = {SHORT, LONG};
    for (int i = 0; i < 2; i++)
        if (works(coll_allreduce(team, terms, sums, (size_t)counts[i], COLL_INT32, op)))
            check_sums(counts[i], 1);
}

static void blocking(coll_team *team)
{
    sum_by(team, COLL_SUM);
}

static void own_operation(coll_team *team)
{
    coll_op op;
    require(coll_op_create(add, NULL, 0, &op) == COLL_OK);
    sum_by(team, op);
    coll_op_free(op);
}

static void nonblocking(coll_team *team)
{
    coll_request *request;
    if (works(coll_iallreduce(team, terms, sums, LONG, COLL_INT32, COLL_SUM, &request)) &&
        works(coll_wait(&request)))
        check_sums(LONG, 1);
}

static void persistent(coll_team *team)
{
    coll_request *request;
    if (works(coll_allreduce_init(team, terms, sums, LONG, COLL_INT32, COLL_SUM, &request)) &&
        works(coll_start(request)) && works(coll_wait(&request)))
        check_sums(LONG, 1);
    require(coll_request_free(&request) == COLL_OK);
}

static void irregular(coll_team *team)
{
    const size_t ones[MOST_RANKS] = {1, 1, 1, 1, 1, 1, 1, 1},
                 offsets[MOST_RANKS] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (works(coll_alltoallv(team, terms, ones, offsets, sums, ones, offsets, COLL_INT32)))
        check_exchange();
}

/* The first rank holds one team more, so the ranks have different numbers for the copy. */
static void split(coll_team *team)
{
    coll_team *alone, *part, *copy = NULL;
    works(coll_team_split(team, -rank, 0, &alone));
    if (works(coll_team_split(team, 0, -rank, &part)) && works(coll_team_dup(part, &copy)))
        blocking(copy);
    coll_team_free(copy);
    coll_team_free(part);
    coll_team_free(alone);
}

/* With more edges than the arrays on the stack hold. */
static void halo(coll_team *team)
{
    enum { EDGES = 150 };
    int sources[EDGES], destinations[EDGES];
    for (int i = 0; i < EDGES; i++) {
        sources[i] = (rank + ranks - 1) % ranks;
        destinations[i] = (rank + 1) % ranks;
    }
    coll_team *ring;
    if (works(coll_team_create_graph(team, EDGES, sources, EDGES, destinations, &ring)) &&
        works(coll_neighbor_alltoall(ring, terms, sums, 1, COLL_INT32)))
        for (int i = 0; i < EDGES; i++)
            require(sums[i] == (i + 1) << sources[i]);
    coll_team_free(ring);
}

/* For those of measuring. */
static void loop(coll_team *team)
{
    fill_terms();
    for (int step = 0; step < 40 && !failed; step++) {
        blocking(team);
        nonblocking(team);
    }
}

/* For the allocations that only a diagnosis makes. */
static void go_wrong(coll_team *world)
{
    coll_team *teams[2];
    for (int i = 0; i < 2; i++)
        require(works(coll_team_dup(world, &teams[i])));
    require(!works(coll_bcast(teams[0], sums, 1, COLL_INT32, rank)));
    /* Only rank 0 waits, so it is the one that times out. The others stay until they hear of it. */
    if (rank == 0)
        require(!works(coll_barrier(teams[1])));
    while (coll_team_status(teams[1]) == COLL_OK)
        usleep(1000);
    for (int i = 0; i < 2; i++)
        coll_team_free(teams[i]);
}

static void note_end(coll_status status, void *outcome)
{
    works(status);
    *(atomic_int *)outcome = 1;
}

/* The other ranks cannot go on after a failure here, so the caller then leaves. */
static bool services_work(coll_team *world)
{
    static atomic_int has_ended;
    static int came;
    const int all[MOST_RANKS] = {0, 1, 2, 3, 4, 5, 6, 7};
    double one = 1, total = 0;
    coll_team *team;
    coll_request *request;
    if (!works(coll_team_create(world, all, ranks, &team)))
        return false;
    /* The first message is unexpected, and the second comes only after its callback is set. */
    bool worked =
        works(coll_send(team, &rank, 1, COLL_INT32, rank, 0)) &&
        works(coll_recv(team, &came, 1, COLL_INT32, rank, 0, NULL)) &&
        works(coll_irecv(team, &came, 1, COLL_INT32, COLL_ANY_SOURCE, 1, NULL, &request)) &&
        works(coll_request_on_end(&request, note_end, &has_ended)) &&
        works(coll_exact_sum(team, &one, NULL, 1, 1, &total)) &&
        works(coll_send(team, &rank, 1, COLL_INT32, (rank + 1) % ranks, 1));
    while (worked && !has_ended)
        usleep(1000);
    require(failed || (total == ranks && came == (rank + ranks - 1) % ranks));
    coll_team_free(team);
    return !failed;
}

int main(int argc, char **argv)
{
    void (*const steps[])(coll_team *) = {blocking,  own_operation, nonblocking, persistent,
                                          irregular, split,         halo};
    coll_team *world;
    if (!works(coll_init(&world)))
        return 1;
    rank = coll_team_rank(world);
    ranks = coll_team_size(world);
    if (argc == 2 && strcmp(argv[1], "go_wrong") == 0)
        go_wrong(world);
    if (argc == 2 && strcmp(argv[1], "loop") == 0)
        loop(world);
    if (argc == 2 && strcmp(argv[1], "services") == 0 && !services_work(world))
        _Exit(1);
    bool stops = getenv("STOP_AT_FAILURE");
    for (size_t i = 0; i < sizeof steps / sizeof *steps && !(failed && stops); i++) {
        coll_team *team;
        fill_terms();
        if (works(coll_team_dup(world, &team)))
            steps[i](team);
        coll_team_free(team);
    }
    /* Comparing these calls' times is left to the job's end. */
    if (!failed || !stops)
        blocking(world);
    works(coll_finalize());
    return failed ? 1 : 0;
}
