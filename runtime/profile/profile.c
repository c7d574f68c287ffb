#include "runtime/profile/profile.h"

#include "runtime/profile/recording/arrivals.h"
#include "runtime/profile/writing/report_file.h"
#include "runtime/profile/writing/tuned_table.h"
#include "runtime/report/report_text.h"
#include "runtime/waiting/helper.h"
#include "support/system/float_mode.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

/* Rank 0 writes snapshots of its report, so that a job that is killed leaves one. The pause between
 * two is the age of the run over SNAPSHOT_AGE_PART, which spares a site's file system, and at least
 * SNAPSHOT_COST_PART times what the last one cost. */
enum { SNAPSHOT_AGE_PART = 20, SNAPSHOT_COST_PART = 400 };
#define SHORTEST_PAUSE (100 * MILLISECOND)
#define LONGEST_PAUSE (30 * SECOND)

static struct {
    job_identity job; /* its `world` is NULL while the profile is closed */
    report_file file;
    char table[2 * PATH_MAX];
    nanoseconds ended_at;
    bool has_concluded;
    pthread_t thread;
    bool has_thread;
    sem_t stop;
} profile;

static const settings *asked(void)
{
    return profile.job.world->job->settings;
}

static bool reports_to_file(void)
{
    return asked()->report && strcmp(asked()->report, "1") != 0;
}

static json_t *own_document(nanoseconds now)
{
    summary own;
    json_t *document = summary_take(&own, profile.job.world, now) == COLL_OK
                           ? document_of(&own, &profile.job, false)
                           : NULL;
    summary_close(&own);
    return document;
}

static nanoseconds thread_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * SECOND + used.tv_nsec;
}

static bool is_stopped_within(nanoseconds pause)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    pause += now.tv_nsec;
    return sem_timedwait(&profile.stop,
                         &(struct timespec){now.tv_sec + pause / SECOND, pause % SECOND}) == 0;
}

static void *write_snapshots(void *unused)
{
    float_mode_reset();
    for (nanoseconds pause = SHORTEST_PAUSE;;) {
        if (is_stopped_within(pause))
            return unused;
        nanoseconds used_before = thread_time(), now = clock_now();
        json_t *document = own_document(now);
        if (document)
            report_file_write(&profile.file, document);
        json_decref(document);
        pause = later(earlier((now - ledger.opened_at) / SNAPSHOT_AGE_PART, LONGEST_PAUSE),
                      later(SHORTEST_PAUSE, SNAPSHOT_COST_PART * (thread_time() - used_before)));
    }
}

static void stop_snapshots(void)
{
    if (!profile.has_thread)
        return;
    sem_post(&profile.stop);
    pthread_join(profile.thread, NULL);
    profile.has_thread = false;
}

static void open_files(void)
{
    if (reports_to_file()) {
        json_t *first = own_document(clock_now());
        report_file_claim(&profile.file, asked()->report, &profile.job, first);
        json_decref(first);
        profile.has_thread = profile.file.is_claimed && sem_init(&profile.stop, false, 0) == 0 &&
                             thread_start(&profile.thread, write_snapshots, "libcoll report");
    }
    /* Make the table's path absolute, since the program may change its directory. */
    const char *tune = asked()->tune;
    char folder[PATH_MAX];
    if (tune && tune[0] != '/' && getcwd(folder, sizeof folder))
        snprintf(profile.table, sizeof profile.table, "%s/%s", folder, tune);
    else if (tune)
        snprintf(profile.table, sizeof profile.table, "%s", tune);
}

coll_status profile_open(coll_team *world, const char *mpi)
{
    coll_status status = clock_agree(world);
    if (status == COLL_OK && !lateness_open(world->size))
        status = fail_for_memory();
    if (status != COLL_OK)
        return status;
    profile.job = job_identify(world, mpi);
    profile.ended_at = 0;
    profile.has_concluded = false;
    call_sites_open();
    ledger_open();
    if (world->rank == 0)
        open_files();
    return COLL_OK;
}

void profile_end_run(void)
{
    if (!profile.ended_at)
        profile.ended_at = clock_now();
}

static void print(json_t *document, bool with_calls)
{
    report read;
    if (report_of_document(document, &read) != COLL_OK) {
        say("the report is lost: %s", coll_error_message());
        return;
    }
    report_printer to = {stderr, "libcoll: ", asked()->report_rows, "COLL_REPORT_ROWS=all"};
    if (with_calls)
        report_print_calls(&read, &to);
    report_print_comparison(&read, &to);
    report_free(&read);
}

static void publish(json_t *document)
{
    bool is_saved = document && reports_to_file() && report_file_write(&profile.file, document);
    if (document && reports_to_file() && !is_saved)
        say("COLL_REPORT: cannot write %s (%s), so here it is:", profile.file.path,
            strerror(errno));
    bool prints_calls = asked()->report && !is_saved;
    if (!document)
        say("the report is lost: out of memory");
    else if (prints_calls || asked()->compare)
        print(document, prints_calls);
    json_decref(document);
}

coll_status profile_conclude(coll_team *world)
{
    stop_snapshots();
    arrivals_settle();
    float_mode programs = float_mode_reset();
    summary all;
    coll_status status = summary_take(&all, world, profile.ended_at);
    if (status == COLL_OK)
        status = summary_gather(&all, world);
    if ((profile.has_concluded = status == COLL_OK) && world->rank == 0) {
        if (asked()->report || asked()->compare)
            publish(document_of(&all, &profile.job, true));
        if (asked()->tune)
            tuned_table_update(profile.table, all.rules.records, all.rules.count,
                               profile.job.world->job->policy->link.kind);
    }
    summary_close(&all);
    float_mode_restore(&programs);
    return status;
}

void profile_close(void)
{
    stop_snapshots();
    if (profile.job.world && profile.job.world->rank == 0 && asked()->report &&
        !profile.has_concluded) {
        char failure[MESSAGE_BYTES];
        memcpy(failure, coll_error_message(), sizeof failure);
        float_mode programs = float_mode_reset();
        publish(own_document(clock_now()));
        float_mode_restore(&programs);
        explain_failure("%s", failure);
    }
    profile.job.world = NULL;
    arrivals_close();
    comparison_close();
    host_calls_close();
    lateness_close();
    call_sites_close();
    ledger_close();
    served_by_forget_all();
}
