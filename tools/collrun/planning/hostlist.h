/* Parses hosts and their slots, as --hosts and hostfiles spell them, for sources.c and slurm.c. A
 * slot is room for one rank. A host may be listed several times, and each such "mention" is kept in
 * order, since placement follows them. Bad input ends collrun. */
#ifndef TOOLS_COLLRUN_PLANNING_HOSTLIST_H
#define TOOLS_COLLRUN_PLANNING_HOSTLIST_H

#include "tools/collrun/planning/launch.h"

typedef struct listed_host {
    host id;
    int slots; /* the sum over all its mentions */
    int most;  /* the most ranks; MOST_RANKS unless the hostfile limits it */
} listed_host;

typedef struct mention {
    int host, slots;
} mention;

/* Starts zeroed. */
typedef struct hostlist {
    listed_host *hosts;
    int host_count;
    mention *mentions; /* in the order given */
    int mention_count;
    void *by_name;
} hostlist;

/* `where` is for messages: "hosts.txt:3" or "SLURM_JOB_NODELIST". */
void hostlist_add(hostlist *list, const char *name, int slots, const char *where);
/* Adds an entry such as "a:4", "me@a", "a slots=4 max_slots=8" or "a 4". */
void hostlist_add_entry(hostlist *list, char *entry, const char *where);
/* Reads a hostfile, and calls `add_line` for each line that holds more than a comment. */
void hostlist_read(hostlist *list, const char *file,
                   void (*add_line)(hostlist *list, char *line, const char *where));
int slots_parse(const char *text, const char *where);

bool host_is_local(host id);

#endif
