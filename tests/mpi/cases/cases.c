#include "mpi/cases/cases.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int rank, size;
MPI_Status *no_statuses = MPI_STATUSES_IGNORE;
static test_case *cases;

void register_case(test_case *entry)
{
    entry->next = cases;
    cases = entry;
}

void check_failed(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: rank %d: failed: %s\n", file, line, rank, condition);
    _exit(3);
}

void *allocate(size_t count, size_t each)
{
    void *memory = calloc(larger(count, 1), each);
    CHECK(memory);
    return memory;
}

int parameter(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

void check_sum(MPI_Comm comm, int salt)
{
    int member, members, sum = 0;
    MPI_Comm_rank(comm, &member);
    MPI_Comm_size(comm, &members);
    int mine = member + 1 + salt;
    CHECK(MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, comm) == MPI_SUCCESS);
    CHECK(sum == triangle(members) + members * salt);
}

long peak_mib(void)
{
    struct rusage use;
    getrusage(RUSAGE_SELF, &use);
    return use.ru_maxrss / 1024;
}

void forbid_longer_files(void)
{
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_FSIZE, &limit) == 0);
    limit.rlim_cur = 64 * KIB;
    CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

enum { GO_TAG = 4711 };

void send_go(int receiver)
{
    PMPI_Send(NULL, 0, MPI_BYTE, receiver, GO_TAG, MPI_COMM_WORLD);
}

void await_go(int sender)
{
    PMPI_Recv(NULL, 0, MPI_BYTE, sender, GO_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void own_handler(int signal)
{
    _exit(128 + signal);
}

static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGHUP};

CASE(keeps_signal_handlers)
{
    check_sum(MPI_COMM_WORLD, 0);
    for (size_t i = 0; i < LENGTH(own_signals); i++) {
        struct sigaction now;
        sigaction(own_signals[i], NULL, &now);
        CHECK(now.sa_handler == own_handler);
    }
    CHECK(!getenv("UCX_MEM_EVENTS") && !getenv("UCX_DEBUG_SIGNO") && !getenv("HWLOC_PLUGINS_PATH"));
}

__attribute__((visibility("default"))) int main(int argc, char **argv)
{
    for (size_t i = 0; parameter("OWN_HANDLERS", 0) && i < LENGTH(own_signals); i++)
        sigaction(own_signals[i], &(struct sigaction){.sa_handler = own_handler}, NULL);
    int level = MPI_THREAD_MULTIPLE;
    if (parameter("THREADS", 0))
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    else
        MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CHECK(level == MPI_THREAD_MULTIPLE && argc > 1);
    for (int i = 1; i < argc; i++) {
        const test_case *entry = cases;
        while (entry && strcmp(entry->name, argv[i]) != 0)
            entry = entry->next;
        CHECK(entry);
        entry->run();
    }
    MPI_Finalize();
    if (rank == 0)
        printf("passed on %d ranks\n", size);
    fflush(stdout);
    return 0;
}
