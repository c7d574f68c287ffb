/* Counts what calls ask of UCX and of the adapter, summed over the ranks. It uses the C API alone,
 * so it runs on any release. counts.py runs it.  usage: CALLS COLLECTIVE:BYTES...
 * prints: COLLECTIVE:BYTES MESSAGES REGISTRATIONS REGISTERED_BYTES */
#include <coll/coll.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#define WRAPPER __attribute__((visibility("default")))
#define FORWARD(name, library, ...)                                                                \
    static __typeof__(&(name)) next;                                                               \
    if (!next)                                                                                     \
        next = (__typeof__(next))dlsym(dlopen(library, RTLD_LAZY), #name);                         \
    return next(__VA_ARGS__)

enum { MESSAGES, REGISTRATIONS, REGISTERED_BYTES, COUNTERS };
enum { LATENESS_MICROSECONDS = 100000 };
static int64_t counters[COUNTERS];

WRAPPER ucs_status_ptr_t ucp_tag_send_nbx(ucp_ep_h ep, const void *buffer, size_t count,
                                          ucp_tag_t tag, const ucp_request_param_t *param)
{
    counters[MESSAGES]++;
    FORWARD(ucp_tag_send_nbx, "libucp.so.0", ep, buffer, count, tag, param);
}

WRAPPER ucs_status_ptr_t ucp_tag_send_sync_nbx(ucp_ep_h ep, const void *buffer, size_t count,
                                               ucp_tag_t tag, const ucp_request_param_t *param)
{
    counters[MESSAGES]++;
    FORWARD(ucp_tag_send_sync_nbx, "libucp.so.0", ep, buffer, count, tag, param);
}

WRAPPER ucs_status_ptr_t ucp_am_send_nbx(ucp_ep_h ep, unsigned id, const void *header,
                                         size_t header_length, const void *buffer, size_t count,
                                         const ucp_request_param_t *param)
{
    counters[MESSAGES]++;
    FORWARD(ucp_am_send_nbx, "libucp.so.0", ep, id, header, header_length, buffer, count, param);
}

/* libibverbs' other ways to register end here too. */
WRAPPER void *ibv_reg_mr_iova2(void *domain, void *address, size_t bytes, uint64_t start,
                               unsigned access);
void *ibv_reg_mr_iova2(void *domain, void *address, size_t bytes, uint64_t start, unsigned access)
{
    counters[REGISTRATIONS]++;
    counters[REGISTERED_BYTES] += (int64_t)bytes;
    FORWARD(ibv_reg_mr_iova2, "libibverbs.so.1", domain, address, bytes, start, access);
}

static void refuse(const char *why)
{
    fprintf(stderr, "counted_calls: %s\n", why);
    exit(EXIT_FAILURE);
}

static void check(coll_status status)
{
    if (status != COLL_OK)
        refuse(coll_error_message());
}

static coll_status call(coll_team *world, const char *name, double *in, double *out, size_t count)
{
    if (strcmp(name, "allreduce") == 0)
        return coll_allreduce(world, in, out, count, COLL_DOUBLE, COLL_SUM);
    if (strcmp(name, "bcast") == 0)
        return coll_bcast(world, out, count, COLL_DOUBLE, 0);
    if (strcmp(name, "allgather") == 0)
        return coll_allgather(world, in, out, count, COLL_DOUBLE);
    if (strcmp(name, "alltoall") != 0)
        refuse("expected allreduce, bcast, allgather or alltoall");
    return coll_alltoall(world, in, out, count, COLL_DOUBLE);
}

static void count_cell(coll_team *world, const char *cell, long calls)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(cell, ":"), cell);
    size_t count =
               strchr(cell, ':') ? strtoul(strchr(cell, ':') + 1, NULL, 10) / sizeof(double) : 0,
           room = count * (size_t)coll_team_size(world);
    double *in = count ? calloc(2 * room, sizeof *in) : NULL;
    if (!in)
        refuse("expected COLLECTIVE:BYTES, with a length that fits memory");
    /* The first calls build the plan, and UCX completes its connections during them. The
     * barrier keeps a rank that runs ahead from counting before that is over. */
    for (long i = 0; i < calls; i++) {
        check(call(world, name, in, in + room, count));
        check(coll_barrier(world));
    }
    memset(counters, 0, sizeof counters);
    for (long i = 0; i < calls; i++) {
        /* A rank that comes last finds its messages there, so no polling is counted. */
        if (RUNNING_ON_VALGRIND)
            usleep(LATENESS_MICROSECONDS);
        CALLGRIND_ZERO_STATS;
        coll_status status = call(world, name, in, in + room, count);
        CALLGRIND_DUMP_STATS_AT(cell);
        check(status);
    }
    int64_t all[COUNTERS];
    memcpy(all, counters, sizeof all);
    check(coll_allreduce(world, COLL_IN_PLACE, all, COUNTERS, COLL_INT64, COLL_SUM));
    if (coll_team_rank(world) == 0)
        printf("%s %lld %lld %lld\n", cell, (long long)all[MESSAGES], (long long)all[REGISTRATIONS],
               (long long)all[REGISTERED_BYTES]);
    free(in);
}

int main(int argc, char **argv)
{
    coll_team *world;
    check(coll_init(&world));
    for (int i = 2; i < argc; i++)
        count_cell(world, argv[i], strtol(argv[1], NULL, 10));
    check(coll_finalize());
    return 0;
}
