/* Jobs that lose a rank, a team or their patience, and go on. No launcher ends the other ranks:
 * they meet through files.  usage: survivors CASE FOLDER RANK SIZE */
#include "harness/named_cases.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { VICTIM = 2, NOBODY = -1 };

static const char *folder;
static coll_team *world;
static int rank, size, jobs;

static void write_whole(const char *name, const void *data, size_t bytes)
{
    char draft[600], path[600];
    snprintf(draft, sizeof draft, "%s/draft.%d", folder, rank);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(draft, "w");
    EXPECT(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0 &&
           rename(draft, path) == 0);
}

static void read_once_there(const char *name, void *data, size_t bytes)
{
    char path[600];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file;
    while (!(file = fopen(path, "r")))
        usleep(500);
    EXPECT(fread(data, 1, bytes, file) == bytes && fclose(file) == 0);
}

static int gather_through_files(const void *mine, void *all, size_t bytes, void *rounds)
{
    char name[64];
    int round = ++*(int *)rounds;
    snprintf(name, sizeof name, "%d.%d.%d", jobs, round, rank);
    write_whole(name, mine, bytes);
    for (int other = 0; other < size; other++) {
        snprintf(name, sizeof name, "%d.%d.%d", jobs, round, other);
        read_once_there(name, (char *)all + (size_t)other * bytes, bytes);
    }
    return 0;
}

/* A barrier that needs no team. Only the ranks other than `absent` take part. */
static void meet(const char *occasion, int absent)
{
    char name[32];
    snprintf(name, sizeof name, "%s.%d", occasion, rank);
    write_whole(name, name, 0);
    for (int other = 0; other < size; other++) {
        snprintf(name, sizeof name, "%s.%d", occasion, other);
        if (other != absent)
            read_once_there(name, name, 0);
    }
}

static void join(void)
{
    static int rounds;
    jobs++;
    rounds = 0;
    MUST(coll_init_with(rank, size, gather_through_files, &rounds, &world));
    MUST(coll_barrier(world));
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static coll_status sum(coll_team *team)
{
    int one = 1;
    coll_status status = coll_allreduce(team, COLL_IN_PLACE, &one, 1, COLL_INT32, COLL_SUM);
    EXPECT(status != COLL_OK || one == coll_team_size(team));
    return status;
}

static void tell(coll_status status)
{
    printf("rank %d: status %d: %s\n", rank, status, coll_error_message());
    fflush(stdout);
}

/* The victim is killed while the others wait for it. */
static void lose_victim(coll_status (*wait_for_victim)(void))
{
    double died_at;
    meet("joined", NOBODY);
    if (rank == VICTIM) {
        usleep(200000);
        died_at = now();
        write_whole("death", &died_at, sizeof died_at);
        raise(SIGKILL);
    }
    tell(wait_for_victim());
    read_once_there("death", &died_at, sizeof died_at);
    printf("after %.2f s\n", now() - died_at);
    EXPECT(coll_team_status(world) == COLL_ERROR_PEER);
}

static coll_status sum_on_world(void)
{
    return sum(world);
}

static coll_status receive_from_anyone(void)
{
    return coll_recv(world, NULL, 0, COLL_BYTE, COLL_ANY_SOURCE, 0, NULL);
}

static char reason[1024];

static void note_end(coll_status status, void *outcome)
{
    snprintf(reason, sizeof reason, "%s", coll_error_message());
    *(atomic_int *)outcome = status;
}

static coll_status await_callback(void)
{
    coll_request *request;
    atomic_int outcome = -1;
    MUST(coll_ibarrier(world, &request));
    MUST(coll_request_on_end(&request, note_end, &outcome));
    while (outcome < 0)
        usleep(1000);
    EXPECT(coll_team_status(world) == (coll_status)outcome &&
           strcmp(reason, coll_error_message()) == 0);
    return outcome;
}

/* The survivors make a team, and then a job, without the victim. */
static void death_in_a_collective(void)
{
    lose_victim(sum_on_world);
    int alive[] = {0, 1, 3};
    coll_team *rest;
    MUST(coll_team_create(world, alive, 3, &rest));
    MUST(sum(rest));
    rank = coll_team_rank(rest);
    size--;
    meet("summed", NOBODY);
    EXPECT(coll_finalize() == COLL_ERROR_PEER);
    join();
    EXPECT(sum(rest) == COLL_ERROR_STATE);
    MUST(coll_team_free(rest));
    MUST(sum(world));
    MUST(coll_finalize());
}

static void death_in_a_receive(void)
{
    lose_victim(receive_from_anyone);
    EXPECT(coll_finalize() == COLL_ERROR_PEER);
}

/* No survivor leaves before all know, so each must have been told. */
static void death_among_ranks_that_stay(void)
{
    lose_victim(receive_from_anyone);
    meet("knows", VICTIM);
    EXPECT(coll_finalize() == COLL_ERROR_PEER);
}

static void death_under_a_callback(void)
{
    lose_victim(await_callback);
    EXPECT(coll_finalize() == COLL_ERROR_PEER);
}

/* A forked child of the victim outlives it, with all its descriptors. */
static void death_with_a_child_left(void)
{
    char done;
    if (rank == VICTIM && fork() == 0) {
        read_once_there("done", &done, 0);
        _Exit(0);
    }
    lose_victim(sum_on_world);
    write_whole("done", &done, 0);
    EXPECT(coll_finalize() == COLL_ERROR_PEER);
}

static coll_team *copy_of_world(void)
{
    coll_team *copy;
    MUST(coll_team_dup(world, &copy));
    coll_team_set_name(copy, "the copy");
    return copy;
}

/* Only the copy is broken. */
static void end_with_broken(coll_team *copy)
{
    MUST(sum(world));
    MUST(coll_team_free(copy));
    meet("freed", NOBODY);
    EXPECT(coll_finalize() == COLL_ERROR_PEER);
}

static void await_break(coll_team *team)
{
    while (coll_team_status(team) == COLL_OK)
        usleep(1000);
}

/* No rank waits before all but the victim have entered the call, so none is named with it. */
static void timeout_in_a_collective(void)
{
    coll_team *copy = copy_of_world();
    MUST(coll_team_set_timeout(copy, 0.3));
    if (rank == VICTIM) {
        await_break(copy);
        tell(sum(copy));
    } else {
        int one = 1;
        coll_request *request;
        MUST(coll_iallreduce(copy, COLL_IN_PLACE, &one, 1, COLL_INT32, COLL_SUM, &request));
        meet("entered", VICTIM);
        tell(coll_wait(&request));
    }
    end_with_broken(copy);
}

static void timeout_in_a_receive(void)
{
    coll_team *copy = copy_of_world();
    MUST(coll_team_set_timeout(copy, 0.3));
    if (rank == 0)
        tell(coll_recv(copy, NULL, 0, COLL_BYTE, VICTIM, 7, NULL));
    await_break(copy);
    end_with_broken(copy);
}

/* The victim never comes. A second attempt must not take the messages of the first. */
static void timeout_in_making_a_team(void)
{
    int pair[] = {0, VICTIM};
    coll_team *team;
    if (rank == 0) {
        MUST(coll_team_set_timeout(world, 0.2));
        tell(coll_team_create(world, pair, 2, &team));
        EXPECT(coll_team_create(world, pair, 2, &team) == COLL_ERROR_STATE && !team);
    }
    MUST(coll_team_set_timeout(world, 0));
    MUST(sum(world));
    MUST(coll_finalize());
}

static void abort_ends_all_kinds_of_call(void)
{
    coll_team *copy = copy_of_world();
    coll_request *persistent;
    MUST(coll_barrier_init(copy, &persistent));
    MUST(coll_barrier(world));
    if (rank == VICTIM)
        MUST(coll_team_abort(copy));
    if (rank == 3)
        MUST(coll_start(persistent));
    tell(rank == 3   ? coll_wait(&persistent)
         : rank == 1 ? coll_recv(copy, NULL, 0, COLL_BYTE, 0, 0, NULL)
                     : sum(copy));
    MUST(coll_request_free(&persistent));
    end_with_broken(copy);
}

static void receive_from_a_rank_that_has_left(void)
{
    coll_team *copy = copy_of_world();
    if (rank == 0)
        tell(coll_recv(copy, NULL, 0, COLL_BYTE, VICTIM, 7, NULL));
    MUST(coll_team_free(copy));
    MUST(sum(world));
    meet("freed", NOBODY);
    /* In coll_finalize, the sound ranks would wait for a file of rank 0's. */
    puts("through");
    _Exit(fflush(stdout));
}

static void several_jobs_in_a_row(void)
{
    for (int job = 0; job < 3; job++) {
        MUST(coll_send(world, &job, 1, COLL_INT32, (rank + 1) % size, 0));
        MUST(coll_send(world, &job, 1, COLL_INT32, (rank + 1) % size, 0));
        int came;
        MUST(coll_recv(world, &came, 1, COLL_INT32, COLL_ANY_SOURCE, 0, NULL));
        EXPECT(came == job);
        MUST(sum(world));
        MUST(coll_finalize());
        rank = (rank + 1) % size;
        join();
    }
    tell(coll_finalize());
}

int main(int argc, char **argv)
{
    static const named_case cases[] = {
        NAMED(death_in_a_collective),        NAMED(death_in_a_receive),
        NAMED(death_among_ranks_that_stay),  NAMED(death_under_a_callback),
        NAMED(death_with_a_child_left),      NAMED(timeout_in_a_collective),
        NAMED(timeout_in_a_receive),         NAMED(timeout_in_making_a_team),
        NAMED(abort_ends_all_kinds_of_call), NAMED(receive_from_a_rank_that_has_left),
        NAMED(several_jobs_in_a_row),        {0}};
    EXPECT(argc == 5);
    folder = argv[2];
    rank = (int)strtol(argv[3], NULL, 10);
    size = (int)strtol(argv[4], NULL, 10);
    join();
    run_named_case(cases, argv[1]);
    puts("through");
    return 0;
}
