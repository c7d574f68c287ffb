/* Test cases that run as MPI programs: `cases_<abi> NAME...` runs the named ones in turn. They use
 * PMPI_* only to get at the host behind libcoll's back. */
#ifndef TESTS_MPI_CASES_H
#define TESTS_MPI_CASES_H

#include "support/basics.h"

#include <mpi.h>

extern int rank, size; /* in MPI_COMM_WORLD */

_Noreturn void check_failed(const char *file, int line, const char *condition);
#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

typedef struct test_case {
    const char *name;
    void (*run)(void);
    struct test_case *next;
} test_case;

void register_case(test_case *entry);

#define CASE(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        static test_case entry = {#name, name, NULL};                                              \
        register_case(&entry);                                                                     \
    }                                                                                              \
    static void name(void)

/* Zeroed. */
void *allocate(size_t count, size_t each);
/* A number from the environment. */
int parameter(const char *name, int otherwise);
/* Checks that an allreduce of rank + 1 + salt gives the sum. */
void check_sum(MPI_Comm comm, int salt);
/* The most memory that the process has had resident. */
long peak_mib(void);
/* Lowers ulimit -f, so that libcoll's pool cannot grow. */
void forbid_longer_files(void);

/* MPI_STATUSES_IGNORE. GCC takes MPICH's constant for an array that is too short. */
extern MPI_Status *no_statuses;
/* An empty message in MPI_COMM_WORLD, by which one rank lets another go on. */
void send_go(int receiver);
void await_go(int sender);

/* 1 + 2 + ... + n */
static inline int triangle(int n)
{
    return n * (n + 1) / 2;
}

#if MPI_VERSION >= 4
#define PERSISTENT(Name) MPI_##Name##_init
#else
#include <mpi-ext.h>
#define PERSISTENT(Name) MPIX_##Name##_init
#endif

#endif
