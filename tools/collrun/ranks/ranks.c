#include "tools/collrun/ranks/ranks.h"

#include "tools/collrun/base/job_clock.h"
#include "tools/collrun/planning/binding.h"
#include "tools/collrun/process/guard.h"
#include "tools/collrun/ranks/pmix_server.h"
#include "tools/collrun/ranks/rank_failure.h"
#include "tools/collrun/ranks/rank_output.h"
#include "tools/collrun/ranks/rank_requests.h"
#include "tools/collrun/ranks/rank_start.h"
#include "transport/bootstrap/pmi_wire.h"

#include <stdlib.h>
#include <unistd.h>

/* How long the children of ranks that have exited may go on writing. */
static const double linger_seconds = 1;

struct ranks {
    uplink *up;
    pmi_server *pmi;
    int pmix_news;
    int count, running;
    int input; /* the pipe to rank 0's stdin */
    buffer unread;
    double kill_at, linger_until;
    rank each[];
};

ranks *ranks_start(const launch *job, int host, pmi_server *pmi, uplink *up)
{
    int *numbers = allocate(job->size, sizeof *numbers);
    int count = ranks_on(job, host, numbers);
    ranks *all = allocate(1, sizeof *all + count * sizeof(rank));
    *all = (ranks){.up = up, .pmi = pmi, .pmix_news = -1, .count = count, .input = -1};
    hwloc_cpuset_t *processors = binding_plan(job->map, job->bind, count);
    const char *failure = NULL;
    if (count)
        all->pmix_news = pmix_serve(job, host, processors, &failure);
    if (failure)
        uplink_say(up, "PMIx does not start on %s (%s), so Open MPI programs cannot run there",
                   job->hosts[host].name, failure);
    bool starting = true;
    for (int i = 0; i < count; i++) {
        rank *child = &all->each[i];
        *child =
            (rank){.job = job,
                   .pmi = pmi,
                   .up = up,
                   .number = numbers[i],
                   .streams = {{child, -1, STDOUT_FILENO, {0}}, {child, -1, STDERR_FILENO, {0}}},
                   .link = -1};
        starting =
            starting && rank_start(child, i, count, processors ? processors[i] : NULL, &all->input);
        all->running += starting;
    }
    free(processors);
    free(numbers);
    return all;
}

static void take_news_of(rank *one, pmix_news news)
{
    if (news.kind == PMIX_NEWS_FENCE) {
        one->waits = true;
        one->awaits_first_fence = false;
    } else if (one->number != news.rank) {
        /* The library completes a fence among one host's ranks without telling the proxy. Once some
         * rank has left, that fence must be over. */
        one->awaits_first_fence &= news.kind != PMIX_NEWS_LEFT;
    } else if (news.kind == PMIX_NEWS_ABORTED) {
        rank_report_abort(one, news.exit_code);
    } else {
        one->joined = true;
        one->left = news.kind == PMIX_NEWS_LEFT;
        one->awaits_first_fence = !one->left;
    }
}

static void read_pmix_news(void *context)
{
    ranks *all = context;
    for (pmix_news news; pmix_take_news(&news, &all->pmi->fresh);)
        for (rank *one = all->each; one < all->each + all->count; one++)
            take_news_of(one, news);
}

static void write_input(void *context)
{
    ranks *all = context;
    if (!buffer_write(&all->unread, all->input))
        close_file(&all->input);
    else if (all->unread.used == 0)
        uplink_input_taken(all->up);
}

void ranks_feed(ranks *all, const void *data, size_t bytes)
{
    if (bytes == 0)
        close_file(&all->input);
    buffer_add(&all->unread, data, bytes);
}

void ranks_count(const ranks *all, barrier_count *count)
{
    count->members += all->count;
    for (const rank *one = all->each; one < all->each + all->count; one++) {
        count->waiting += one->waits;
        count->arriving += one->awaits_first_fence && one->process;
        if (!one->process && !one->waits && count->absent_rank < 0)
            count->absent_rank = one->number;
    }
}

void ranks_release(ranks *all, const char *pairs, size_t bytes)
{
    bool is_fence = pmix_release(pairs, bytes);
    for (rank *one = all->each; one < all->each + all->count; one++) {
        one->waits = false;
        if (is_fence)
            continue;
        buffer_print(&one->replies, PMI_BARRIER_OUT);
        rank_write_replies(one);
    }
}

void ranks_note_exit(ranks *all, pid_t process, int status)
{
    for (rank *one = all->each; one < all->each + all->count; one++) {
        if (one->process != process)
            continue;
        read_pmix_news(all);
        one->process = 0;
        if (one->link >= 0)
            rank_read_requests(one);
        stream_drain(&one->streams[0]);
        stream_drain(&one->streams[1]);
        rank_judge_exit(one, status);
        if (all->up->ending)
            kill(-process, SIGKILL);
        all->running--;
    }
}

void ranks_signal(ranks *all, int signal)
{
    for (const rank *one = all->each; one < all->each + all->count; one++)
        if (one->process && kill(-one->process, signal) != 0)
            kill(one->process, signal);
}

void ranks_end(ranks *all, int signal)
{
    ranks_signal(all, signal);
    ranks_signal(all, SIGCONT);
    job_clock_resume();
    all->kill_at = job_clock_now() + GRACE_SECONDS;
}

void ranks_tend(ranks *all)
{
    double now = job_clock_now();
    if (all->kill_at > 0 && now >= all->kill_at) {
        /* A rank that is stuck in the kernel would never be reaped, so none is waited for. */
        ranks_signal(all, SIGKILL);
        for (int i = 0; i < all->count; i++)
            all->each[i].process = 0;
        all->running = 0;
        all->kill_at = 0;
        all->linger_until = now;
    }
    if (all->running > 0)
        return;
    if (all->linger_until == 0)
        all->linger_until = now + (all->up->ending ? 0 : linger_seconds);
    for (int i = 0; i < 2 * all->count && now >= all->linger_until; i++) {
        stream_drain(&all->each[i / 2].streams[i % 2]);
        stream_close(&all->each[i / 2].streams[i % 2]);
    }
}

bool ranks_are_finished(const ranks *all)
{
    for (const rank *one = all->each; one < all->each + all->count; one++)
        if (one->process || one->streams[0].file >= 0 || one->streams[1].file >= 0)
            return false;
    return true;
}

void ranks_watch(ranks *all, events *round)
{
    for (rank *one = all->each; one < all->each + all->count; one++) {
        for (int i = 0; i < 2 && uplink_has_room_for_output(all->up); i++)
            events_watch(round, &one->streams[i].file, POLLIN, stream_read, &one->streams[i]);
        if (one->replies.used)
            events_watch(round, &one->link, POLLOUT, rank_write_replies, one);
        else
            events_watch(round, &one->link, POLLIN, rank_read_requests, one);
    }
    events_watch(round, &all->pmix_news, POLLIN, read_pmix_news, all);
    if (all->unread.used)
        events_watch(round, &all->input, POLLOUT, write_input, all);
    if (!ranks_are_finished(all)) {
        job_clock_watch(round, all->kill_at);
        job_clock_watch(round, all->linger_until);
    }
}
