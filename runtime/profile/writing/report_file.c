#include "runtime/profile/writing/report_file.h"

#include "runtime/report/json_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DUMP_FLAGS = JSON_INDENT(1) | JSON_REAL_PRECISION(6), MOST_STEPS = 1000000 };

/* Fills in the pattern, and returns whether it has %j. A path that is too long is cut, and then
 * cannot be opened. */
static bool expand(const char *pattern, const job_identity *job, char *path, size_t room)
{
    phrase id = job->batch_job;
    if (!id.text[0])
        snprintf(id.text, sizeof id.text, "%d", getpid());
    bool has_id = false;
    size_t used = 0;
    for (; *pattern && used < room; pattern++) {
        char code = pattern[0] == '%' && pattern[1] && strchr("jp%", pattern[1]) ? *++pattern : '%';
        has_id |= code == 'j';
        used += (size_t)snprintf(path + used, room - used, "%s",
                                 code == 'j'   ? id.text
                                 : code == 'p' ? job->program.text
                                               : (char[]){*pattern, '\0'});
    }
    return has_id;
}

/* Names the file of a batch job's step: "run.json" for the first, "run-2.json" for the second, and
 * so on. */
static void name_step(char *path, const char *first, int step)
{
    const char *name = basename(first), *dot = strrchr(name, '.'),
               *ending = dot && dot > name ? dot : name + strlen(name);
    char number[16] = "";
    if (step > 1)
        snprintf(number, sizeof number, "-%d", step);
    snprintf(path, PATH_MAX, "%.*s%s%s", (int)(ending - first), first, number, ending);
}

static bool is_from_this_job(FILE *stream, const job_identity *job)
{
    json_t *old;
    if (!job->batch_job.text[0] || json_file_read(stream, &old) != COLL_OK)
        return false;
    json_t *id = json_text(job->batch_job.text);
    bool is_same = json_equal(json_object_get(old, "job"), id);
    json_decref(id);
    json_decref(old);
    return is_same;
}

typedef enum claim { CLAIMED, TAKEN, NOT_TO_CLAIM } claim;

/* Makes the file this job's, unless another step has it. A lock orders steps that start at once,
 * where the file system has locks. */
static claim try_to_claim(const char *path, bool must_be_new, const job_identity *job,
                          const json_t *first)
{
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return NOT_TO_CLAIM;
    FILE *stream = fopen(path, must_be_new ? "wxe" : "a+e");
    if (!stream)
        return errno == EEXIST ? TAKEN : NOT_TO_CLAIM;
    flock(fileno(stream), LOCK_EX);
    claim outcome = !must_be_new && is_from_this_job(stream, job) ? TAKEN : CLAIMED;
    rewind(stream);
    if (outcome == CLAIMED && ftruncate(fileno(stream), 0) == 0)
        json_dumpf(first, stream, DUMP_FLAGS);
    fclose(stream);
    return outcome;
}

void report_file_claim(report_file *file, const char *pattern, const job_identity *job,
                       const json_t *first)
{
    char wanted[PATH_MAX] = "", real[PATH_MAX];
    bool has_id = expand(pattern, job, wanted, sizeof wanted);
    /* Never claim /dev/stdout and its kin. They may lead to a plain file, which the program writes
     * to as well. */
    bool is_stream = strncmp(wanted, "/dev/std", strlen("/dev/std")) == 0 ||
                     strncmp(wanted, "/dev/fd/", strlen("/dev/fd/")) == 0;
    claim outcome = TAKEN;
    for (int step = 1; outcome == TAKEN && step < MOST_STEPS; step++) {
        name_step(file->path, wanted, step);
        outcome = is_stream ? NOT_TO_CLAIM : try_to_claim(file->path, has_id, job, first);
    }
    /* Keep the real path, since the program may change its directory, and since renaming must not
     * replace a link. */
    if ((file->is_claimed = outcome == CLAIMED && realpath(file->path, real)))
        memcpy(file->path, real, sizeof real);
}

static bool dump(const json_t *document, FILE *stream)
{
    bool is_written = stream && json_dumpf(document, stream, DUMP_FLAGS) == 0;
    return stream && fclose(stream) == 0 && is_written;
}

bool report_file_write(const report_file *file, const json_t *document)
{
    char beside[PATH_MAX + 32];
    snprintf(beside, sizeof beside, "%s.%d.new", file->path, getpid());
    struct stat old;
    FILE *stream = file->is_claimed ? fopen(beside, "wxe") : NULL;
    /* Write in place if no file can be made beside it: a user may be allowed to write the file, but
     * not its folder. */
    if (!stream)
        return dump(document, fopen(file->path, "we"));
    if (stat(file->path, &old) == 0)
        fchmod(fileno(stream), old.st_mode & 07777);
    if (dump(document, stream) && rename(beside, file->path) == 0)
        return true;
    int error = errno;
    unlink(beside);
    errno = error;
    return false;
}
