/* The COLL_* settings, from the environment or else from the site's file. */
#ifndef SUPPORT_SETTINGS_SETTINGS_H
#define SUPPORT_SETTINGS_SETTINGS_H

#include "support/basics.h"
#include "support/status.h"

typedef enum transport_kind { TRANSPORT_AUTOMATIC, TRANSPORT_UCX, TRANSPORT_HOST } transport_kind;
typedef enum wait_mode { WAIT_AUTOMATIC, WAIT_SPIN, WAIT_YIELD, WAIT_SLEEP } wait_mode;

/* Texts are NULL when unset. */
typedef struct settings {
    const char *table, *algorithm, *disable;
    const char *report; /* "1" for stderr, or a file's name */
    size_t report_rows; /* to print; 0 for those that matter */
    const char *tune;   /* a table's name */
    bool measure, compare, check, reproducible;
    bool host_buffers; /* the user says that no buffer is device memory */
    double timeout;    /* 0: wait for ever */
    transport_kind transport;
    size_t pool; /* a node's shared memory, or POOL_AUTOMATIC */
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

/* The user's or the site's value, or "1" for a switch that is on without one; or else NULL. */
const char *setting_text_in_effect(const setting *entry);
/* Fails on a bad value, and on any fault in the site's file. */
coll_status settings_read(settings *values);
/* The user's variable that cancels the site's default for this setting, since the two cannot be
 * used together; or NULL. */
const char *setting_overruling_site(const char *name);
/* Prints a line for each COLL_* variable that is no setting. It may be the program's own.
 * Also prints one if the site's "exclude" file cannot be read. */
void settings_print_warnings(void);
/* A hash of the setting's value, for comparing ranks. */
uint64_t setting_fingerprint(const setting *entry);
/* The core of a list such as "3,7" for a node's index-th rank, going round; -1 for no list. */
int core_list_pick(const char *list, int index);

#endif
