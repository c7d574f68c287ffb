/* What starting libcoll costs one node of a job that is larger than the machine at hand.
 * usage: large_start RANKS...
 *
 * A few processes really start, as the first ranks of a node of 256. A made-up bootstrap gives them
 * copies of their own records for all other ranks, with the node changed. No time goes into a
 * network. */
#include "runtime/job/job.h"
#include "support/text/output.h"
#include "transport/network/shim.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESSES = 4, RANKS_PER_NODE = 256, LONGEST_RECORD = 4096 };

static struct {
    pthread_barrier_t barrier;
    char records[PROCESSES][LONGEST_RECORD];
} * shared;

static int rank, size;
static size_t peak_private, peak_directory;

/* The linker puts this in place of the watchdog's search for dead ranks, which would find the
 * made-up ones. */
void __wrap_deaths_patrol(void);
void __wrap_deaths_patrol(void)
{
}

static size_t private_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "re");
    size_t kib = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, "RssAnon:", 8) == 0)
            kib = strtoul(line + 8, NULL, 10);
    if (status)
        fclose(status);
    return kib * KIB;
}

static size_t directory_bytes(void)
{
    glob_t files = {0};
    size_t bytes = 0;
    glob("/proc/self/fd/*", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char target[64] = "";
        struct stat file;
        if (readlink(files.gl_pathv[i], target, sizeof target - 1) > 0 &&
            strstr(target, "libcoll directory") && stat(files.gl_pathv[i], &file) == 0)
            bytes = (size_t)file.st_blocks * 512;
    }
    globfree(&files);
    return bytes;
}

static coll_status gather(void *context, const void *mine, void *all, size_t bytes)
{
    uint64_t node = *(uint64_t *)context;
    memcpy(shared->records[rank], mine, bytes);
    pthread_barrier_wait(&shared->barrier);
    for (int other = 0; all && other < size; other++) {
        char *copy =
            memcpy((char *)all + (size_t)other * bytes, shared->records[other % PROCESSES], bytes);
        char *place = memmem(copy, bytes, &node, sizeof node);
        if (place)
            memcpy(place, &(uint64_t){node + (uint64_t)(other / RANKS_PER_NODE)}, sizeof node);
    }
    peak_private = larger(peak_private, private_bytes());
    peak_directory = larger(peak_directory, directory_bytes());
    pthread_barrier_wait(&shared->barrier);
    return COLL_OK;
}

/* The last process prints, since like nearly all ranks it does not keep the directory. */
static int start_rank(void)
{
    uint64_t node = locality_node();
    bootstrap made_up = {rank, size, &node, gather, .gather_to_receivers = gather};
    coll_team *world;
    double start = seconds_now();
    if (job_start(&made_up, NULL, &world) != COLL_OK) {
        say("%s", coll_error_message());
        return 1;
    }
    double seconds = seconds_now() - start, own = (double)private_bytes() / MIB;
    pthread_barrier_wait(&shared->barrier);
    double once = (double)directory_bytes() / MIB;
    if (rank == PROCESSES - 1)
        printf("%9d %9.0f %9.2f %9.2f %9.1f %9.1f %11.0f\n", size, 1e3 * seconds, own,
               (double)peak_private / MIB, once, (double)peak_directory / MIB,
               once + RANKS_PER_NODE * own);
    return output_finish(job_finish() != COLL_OK);
}

static bool start_node(void)
{
    fflush(stdout);
    for (rank = 0; rank < PROCESSES; rank++)
        if (fork() == 0)
            exit(start_rank());
    bool all_started = true;
    for (int status; wait(&status) > 0;)
        all_started &= status == 0;
    return all_started;
}

int main(int argc, char **argv)
{
    /* The made-up nodes cannot be probed. */
    setenv("COLL_TRANSPORT", "ucx", 1);
    setenv("UCX_TLS", "self,tcp", 0);
    setenv("UCX_NET_DEVICES", "lo", 0);
    pthread_barrierattr_t between_processes;
    pthread_barrierattr_init(&between_processes);
    pthread_barrierattr_setpshared(&between_processes, PTHREAD_PROCESS_SHARED);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED ||
        pthread_barrier_init(&shared->barrier, &between_processes, PROCESSES))
        return 1;
    printf("%9s %9s %19s %19s %11s\n%9s %9s %9s %9s %9s %9s %11s\n", "", "", "private MiB",
           "shared MiB", "MiB on the", "ranks", "ms", "held", "peak", "held", "peak", "whole node");
    for (int i = 1; i < argc; i++) {
        long ranks = strtol(argv[i], NULL, 10);
        if (ranks < PROCESSES || ranks > SHIM_RANKS) {
            say("%s: expected a number of ranks from %d to %d", argv[i], PROCESSES, SHIM_RANKS);
            return 2;
        }
        size = (int)ranks;
        if (!start_node())
            return 1;
    }
    return output_finish(0);
}
