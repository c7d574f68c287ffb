/* What the observer module counts for each thread. */
#ifndef TESTS_MPI_MODULES_OBSERVER_H
#define TESTS_MPI_MODULES_OBSERVER_H

typedef struct observed {
    long polls; /* calls of PMPI_Test and PMPI_Iprobe, which give the host a turn */
    long yields, sleeps;
    void (*before_poll)(void); /* the program may set it */
} observed;

__attribute__((visibility("default"))) observed *observed_in_this_thread(void);

#endif
