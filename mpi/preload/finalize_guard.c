/* MPICH 3.4 to 4.1 over UCX's TCP can hang in finalize: a rank flushes the connections that it has
 * sent on, and then stops answering, perhaps before a peer has begun to flush. libcoll's own calls
 * to the host must not cause that hang in a program that has none, even if it then serves nothing.
 */
#include "mpi/preload/finalize_guard.h"

#include "mpi/preload/roll_call.h"
#include "support/basics.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Larger jobs hardly run on TCP, and connecting all their pairs would cost too much. */
enum { MOST_RANKS = 128, PAUSE_MICROSECONDS = 50000 };

static MPI_Comm all_ranks;
static bool is_guarding;

static bool host_has_the_fault(void)
{
    static const char label[] = "MPICH Version:";
    char version[MPI_MAX_LIBRARY_VERSION_STRING], *rest;
    int length;
    HOST(PMPI_Get_library_version)(version, &length);
    if (strncmp(version, label, strlen(label)) != 0 || !strstr(version, "ch4:ucx"))
        return false;
    long major = strtol(version + strlen(label), &rest, 10);
    long release = 100 * major + (*rest == '.' ? strtol(rest + 1, NULL, 10) : 0);
    return release >= 304 && release < 402;
}

bool finalize_can_hang(int size)
{
    return size <= MOST_RANKS && host_has_the_fault();
}

/* UCX keeps a device open only if it may send through it. */
static bool host_uses_rdma(void)
{
    static const char device[] = "/dev/infiniband/uverbs";
    DIR *files = opendir("/proc/self/fd");
    if (!files)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(files));) {
        char start[sizeof device] = "";
        found = readlinkat(dirfd(files), entry->d_name, start, sizeof start - 1) > 0 &&
                strcmp(start, device) == 0;
    }
    closedir(files);
    return found;
}

static bool job_spans_tcp(MPI_Comm all)
{
    char node[MPI_MAX_PROCESSOR_NAME];
    int length;
    HOST(PMPI_Get_processor_name)(node, &length);
    int64_t hash = (int64_t)(hash_text(0, node) >> 1), most[] = {hash, -hash, !host_uses_rdma()};
    HOST(PMPI_Allreduce)(MPI_IN_PLACE, most, LENGTH(most), MPI_INT64_T, MPI_MAX, all);
    return most[0] != -most[1] && most[2];
}

/* A peer cannot leave the alltoallv while the host still has something queued for it here. */
static void poll_host(void)
{
    int has_come;
    HOST(PMPI_Iprobe)(MPI_ANY_SOURCE, 0, all_ranks, &has_come, MPI_STATUS_IGNORE);
}

/* Once each rank has sent to every other, none ends its flush before all have begun theirs. In an
 * alltoallv these MPICHs send every block straight to its rank, which a short alltoall does not,
 * and no receive of the program's can match a collective's messages. */
void finalize_guard_line_up(void)
{
    if (!is_guarding)
        return;
    char out[MOST_RANKS] = {0}, in[MOST_RANKS];
    int counts[MOST_RANKS], places[MOST_RANKS];
    for (int peer = 0; peer < MOST_RANKS; peer++) {
        counts[peer] = 1;
        places[peer] = peer;
    }
    HOST(PMPI_Alltoallv)(out, counts, places, MPI_CHAR, in, counts, places, MPI_CHAR, all_ranks);
    /* A rank that is still in the alltoallv would answer a flush too early, and so would one in a
     * barrier of the host's. */
    if (!roll_call_barrier(poll_host))
        usleep(PAUSE_MICROSECONDS);
}

void finalize_guard_prepare(MPI_Comm all, int size)
{
    all_ranks = all;
    is_guarding = finalize_can_hang(size) && job_spans_tcp(all);
}
