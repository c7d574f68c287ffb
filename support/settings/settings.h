/* The COLL_* settings. Each is declared once in setting_list, with its help text, and takes its
 * value from the environment or else from the site's file (site_settings.h). The job reads them
 * when it starts, and the tools read and list them too. Reading is local: the job compares the
 * `agreed` settings across ranks by their fingerprints. */
#ifndef SUPPORT_SETTINGS_SETTINGS_H
#define SUPPORT_SETTINGS_SETTINGS_H

#include "support/basics.h"
#include "support/status.h"

typedef enum transport_kind { TRANSPORT_AUTOMATIC, TRANSPORT_UCX, TRANSPORT_HOST } transport_kind;
typedef enum wait_mode { WAIT_AUTOMATIC, WAIT_SPIN, WAIT_YIELD, WAIT_SLEEP } wait_mode;

/* The parsed settings. A text is NULL when unset, and otherwise is not a copy: do not free it. */
typedef struct settings {
    const char *table, *algorithm, *disable;
    const char *report; /* "1" for stderr, or a file's name */
    size_t report_rows; /* the rows to print; 0 prints only the important ones */
    const char *tune;   /* the table file that COLL_TUNE writes */
    bool measure, compare, check, reproducible;
    bool host_buffers; /* the user says that no buffer is device memory */
    double timeout;    /* in seconds; 0 waits for ever */
    transport_kind transport;
    size_t pool; /* the bytes of a node's shared memory, or POOL_AUTOMATIC */
    const char *helper_cores;
    wait_mode wait;
} settings;

#define POOL_AUTOMATIC SIZE_MAX

/* Whether the program's calls are timed. */
static inline bool settings_need_profile(const settings *given)
{
    return given->report || given->compare || given->tune;
}

typedef struct setting {
    const char *name, *values, *help;
    bool (*parse)(const char *text, void *field);
    size_t field;
    bool agreed; /* must be the same on all ranks */
} setting;

extern const setting setting_list[];
extern const int setting_count;

/* Returns the user's or the site's value, or "1" for an unset switch that is on by default.
 * Otherwise returns NULL or an empty text. */
const char *setting_text_in_effect(const setting *entry);
/* Fails on a bad value, and on any fault in the site's file. */
coll_status settings_read(settings *values);
/* Returns the name of the user's variable that cancels the site's default for this setting, because
 * the two cannot be used together. NULL if there is none. */
const char *setting_overruling_site(const char *name);
/* Warns about each COLL_* variable that is not a setting. That is no error, since the variable may
 * be the program's own. Also warns if the site's "exclude" file cannot be read. */
void settings_print_warnings(void);
/* A hash of the setting's value, for comparing ranks. */
uint64_t setting_fingerprint(const setting *entry);
/* Picks the core for a node's index-th rank from a list such as "3,7", wrapping around. Returns -1
 * if the list is NULL or malformed. */
int core_list_pick(const char *list, int index);

#endif
