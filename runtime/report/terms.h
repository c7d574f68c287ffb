/* The terms on which the writer of a report (runtime/profile/ and mpi/calls/) and its reader
 * (report.h) must agree. Stored reports hold the texts here, so those must never change. */
#ifndef RUNTIME_REPORT_TERMS_H
#define RUNTIME_REPORT_TERMS_H

enum { REPORT_FORMAT = 1 };

/* The "why" of a row whose calls COLL_COMPARE gave to the host on purpose. */
#define RIVALS_TURN "its turn in COLL_COMPARE"

/* The groups of MPI calls that are neither collectives nor MPI-IO. */
typedef enum other_group {
    OTHER_POINT_TO_POINT,
    OTHER_REQUESTS,
    OTHER_ONE_SIDED,
    OTHER_COMMUNICATORS,
    OTHER_GROUPS
} other_group;

/* A group's key in the report's "other_seconds". */
static inline const char *other_group_key(other_group group)
{
    static const char *const keys[OTHER_GROUPS] = {"point_to_point", "requests", "one_sided",
                                                   "communicators"};
    return keys[group];
}

#endif
