#include "tools/collrun/planning/placement.h"

#include "tools/collrun/base/host_name.h"

#include <stdlib.h>

static void give_each_host(hostlist *list, int slots)
{
    list->mention_count = 0;
    for (int i = 0; i < list->host_count; i++)
        if (list->hosts[i].slots > 0) {
            list->hosts[i].slots = slots;
            list->mentions[list->mention_count++] = (mention){i, slots};
        }
}

static int job_size(launch *job, const hostlist *list)
{
    long slots = 0, most = 0, size = 0;
    for (const listed_host *one = list->hosts; one < list->hosts + list->host_count; one++) {
        slots += fewer(one->slots, one->most);
        most += one->slots ? one->most : 0;
    }
    for (program *one = job->programs; one < job->programs + job->program_count; one++) {
        if (one->ranks == 0 && job->program_count > 1)
            die(EXIT_USAGE, "with several programs, each needs its own -n");
        size += one->ranks ? one->ranks : slots;
    }
    if (size > MOST_RANKS)
        die(EXIT_USAGE, "%ld ranks are more than the %d that collrun can start", size, MOST_RANKS);
    if (size > most)
        die(EXIT_USAGE, "%ld ranks are more than the %ld that max_slots allows", size, most);
    if (job->program_count == 1)
        job->programs[0].ranks = (int)size;
    return (int)size;
}

typedef struct dealer {
    launch *job;
    const hostlist *list;
    int *taken, *number; /* by listed host: its ranks so far, and its number in the job */
    int next_rank;
} dealer;

static void deal(dealer *cards, int listed, int ranks)
{
    launch *job = cards->job;
    const listed_host *target = &cards->list->hosts[listed];
    for (; ranks > 0 && cards->next_rank < job->size && cards->taken[listed] < target->most;
         ranks--) {
        if (cards->taken[listed]++ == 0) {
            cards->number[listed] = job->host_count++;
            job->hosts[cards->number[listed]] = target->id;
        }
        job->host_of[cards->next_rank++] = cards->number[listed];
    }
}

/* Uses every slot once, going round the hosts with one rank for each. */
static void deal_round_hosts(dealer *cards)
{
    const hostlist *list = cards->list;
    bool slots_left = true;
    for (int slot = 0; slots_left && cards->next_rank < cards->job->size; slot++) {
        slots_left = false;
        for (int i = 0; i < list->host_count; i++) {
            deal(cards, i, slot < list->hosts[i].slots);
            slots_left |= slot + 1 < list->hosts[i].slots;
        }
    }
}

void place_ranks(launch *job, hostlist list, int ranks_per_host)
{
    if (ranks_per_host)
        give_each_host(&list, ranks_per_host);
    job->size = job_size(job, &list);
    job->host_of = allocate(job->size, sizeof *job->host_of);
    job->hosts = allocate(list.host_count + 1, sizeof *job->hosts);
    job->hosts[0] = (host){local_host_name(), ""};
    job->host_count = 1;
    dealer cards = {job, &list, allocate(list.host_count, sizeof(int)),
                    allocate(list.host_count, sizeof(int)), 0};
    while (cards.next_rank < job->size)
        if (job->map == MAP_NODE)
            deal_round_hosts(&cards);
        else
            for (int i = 0; i < list.mention_count; i++)
                deal(&cards, list.mentions[i].host, list.mentions[i].slots);
    free(cards.taken);
    free(cards.number);
}

void keep_local_ranks(launch *job)
{
    int *renumbered = allocate(job->host_count, sizeof *renumbered), kept = 1;
    for (int i = 1; i < job->host_count; i++)
        if (!host_is_local(job->hosts[i])) {
            renumbered[i] = kept;
            job->hosts[kept++] = job->hosts[i];
        }
    job->host_count = kept;
    for (int rank = 0; rank < job->size; rank++)
        job->host_of[rank] = renumbered[job->host_of[rank]];
    free(renumbered);
}

bool all_hosts_are_local(const launch *job)
{
    for (int i = 1; i < job->host_count; i++)
        if (!host_is_local(job->hosts[i]))
            return false;
    return true;
}

/* The length of the shortest start of the sequence that, repeated, gives all of it. */
static int period_of(const int *values, int count)
{
    int *border = allocate(count, sizeof *border);
    for (int i = 1, matched = 0; i < count; i++) {
        while (matched > 0 && values[i] != values[matched])
            matched = border[matched - 1];
        matched += values[i] == values[matched];
        border[i] = matched;
    }
    int period = count - border[count - 1];
    free(border);
    return period;
}

static int run_length(const int *values, int from, int end, int value)
{
    int length = 0;
    while (from + length < end && values[from + length] == value)
        length++;
    return length;
}

char *process_mapping(const launch *job)
{
    /* MPICH wants nodes numbered without gaps, and repeats the blocks until it has all ranks. */
    int *number = allocate(job->host_count, sizeof *number), nodes = 0;
    int *node = allocate(job->size, sizeof *node);
    for (int rank = 0; rank < job->size; rank++) {
        if (!number[job->host_of[rank]])
            number[job->host_of[rank]] = ++nodes;
        node[rank] = number[job->host_of[rank]] - 1;
    }
    buffer text = {0};
    buffer_print(&text, "(vector");
    for (int rank = 0, end = period_of(node, job->size); rank < end;) {
        int first = node[rank], each = run_length(node, rank, end, first), count = 0;
        for (; run_length(node, rank, end, first + count) == each; rank += each)
            count++;
        buffer_print(&text, ",(%d,%d,%d)", first, count, each);
    }
    buffer_print(&text, ")");
    free(number);
    free(node);
    return text.data;
}
