/* What libcoll has found and chosen at the job's start. */
#include "runtime/job/job.h"
#include "runtime/state/team_state.h"
#include "support/settings/site.h"
#include "support/text/text.h"
#include "tools/doctor/doctor.h"
#include "tools/measure/backend.h"

#include <stdio.h>
#include <string.h>

static void examine_mpi(examination *self)
{
    const char *host = backend_host();
    print_finding(self, "MPI", "%s", host ? host : "none");
    print_finding(self, "Job", "%s", communicator_text(self->world).text);
    if (!host)
        advise(self,
               "To examine libcoll behind an MPI, start this with that MPI's launcher, or add "
               "--mpi openmpi or --mpi mpich.");
    if (self->world->size == 1)
        advise(self, "Start this like a job, with the ranks and nodes that yours have.");
    const char *profiler = backend_profiler_in_front();
    if (profiler)
        advise(self,
               "%s wraps collectives, and may keep them from libcoll. Put libcoll_mpi.so "
               "before it in LD_PRELOAD.",
               profiler);
    if (job_settings()->disable)
        advise(self,
               "COLL_DISABLE=%s leaves collectives to the MPI. \"collinfo settings\" shows where "
               "it is set.",
               job_settings()->disable);
}

static void examine_transport(examination *self)
{
    const policy *rules = job_policy();
    if (job_shim()->calls_host) {
        print_finding(self, "Transport", "the MPI's own messages, since %s",
                      job_transport_reason());
        if (strstr(job_transport_reason(), "ulimit") || strstr(job_transport_reason(), "UCX_"))
            advise(self, "For libcoll's own transport: %s.", job_transport_reason());
    } else if (team_layout(self->world->team)->nodes.count == 1) {
        print_finding(self, "Transport", "%s, inside the node",
                      job_shim()->has_connections ? "UCX" : "shared memory");
    } else {
        print_finding(self, "Transport", "UCX over %s%s%s, taken as %.3g us and %.3g GB/s",
                      rules->link.kind == LINK_TCP ? "TCP" : "RDMA",
                      *rules->link.device ? " on " : "", rules->link.device, rules->latency * 1e6,
                      rules->bandwidth / 1e9);
        if (*job_transport_reason())
            advise(self, "For RDMA: %s.", job_transport_reason());
    }
}

static bool tcp_is_paced(void)
{
    char name[16] = "";
    FILE *file = fopen("/proc/sys/net/ipv4/tcp_congestion_control", "re");
    bool is_bbr = file && fgets(name, sizeof name, file) && strncmp(name, "bbr", 3) == 0;
    if (file)
        fclose(file);
    return is_bbr;
}

static void examine_nodes(examination *self)
{
    resources has = team_resources(self->world->team);
    if (has.layout->nodes.count > 1 && job_policy()->link.kind == LINK_TCP &&
        communicator_most(self->world, tcp_is_paced()) > 0)
        advise(self, "TCP's BBR holds bursts back. Set net.ipv4.tcp_congestion_control=cubic.");
    if (has.layout->nodes.largest == 1) {
        print_finding(self, "Shared memory", "not needed, with one rank a node");
        return;
    }
    if (has.slot_limit)
        print_finding(self, "Shared memory", "yes, with slots of up to %sB",
                      size_text(has.slot_limit).text);
    else
        print_finding(self, "Shared memory", "no");
    if (has.slot_limit < USUAL_SLOT_LIMIT)
        advise(self, "Shared memory is %s. Unset COLL_POOL, and lift ulimit -f.",
               has.slot_limit ? "short" : "missing");
    print_finding(self, "Single copies", has.single_copy ? "yes" : "no");
    if (!has.single_copy)
        advise(self,
               "Long blocks are copied twice, since process_vm_readv is refused. If a node's ranks "
               "are in separate containers, give those one pid and user namespace.");
}

static bool share_a_processor(const locality *a, const locality *b)
{
    for (int word = 0; word < LOCALITY_CPU_WORDS; word++)
        if (a->cpus[word] & b->cpus[word])
            return true;
    return false;
}

static void examine_binding(examination *self)
{
    const layout *team = team_layout(self->world->team);
    int rank = self->world->rank, node = team->nodes.part_of[rank];
    const locality *mine = layout_locality(team, rank);
    enum { SHARES, SPANS_DOMAINS };
    double counts[] = {[SHARES] = 0, [SPANS_DOMAINS] = mine->numa == SPREAD};
    for (int i = 0; i < part_size(&team->nodes, node); i++) {
        int other = part_members(&team->nodes, node)[i];
        if (other != rank && share_a_processor(mine, layout_locality(team, other)))
            counts[SHARES] = 1;
    }
    communicator_combine(self->world, counts, LENGTH(counts), COLL_SUM);
    print_finding(self, "Binding",
                  "%.0f of %d ranks have cores of their own, and %.0f span NUMA domains",
                  team->size - counts[SHARES], team->size, counts[SPANS_DOMAINS]);
    if (team->crowded)
        advise(
            self,
            "A node has more ranks than cores for them. Start fewer, or give the job more cores.");
    else if (counts[SHARES] > 0 || (counts[SPANS_DOMAINS] > 0 && team->nodes.largest > 1))
        advise(self,
               "Bind each rank to cores of its own in one NUMA domain, as with --bind-to core or "
               "srun --cpu-bind=cores.");
}

void examine_job(examination *self)
{
    examine_mpi(self);
    examine_transport(self);
    examine_nodes(self);
    examine_binding(self);
    const char *table = job_settings()->table ? job_settings()->table : site_table();
    print_finding(self, "Table", "%s", table ? table : "none");
}
