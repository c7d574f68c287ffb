/* What a proxy passes towards the user: output, failures, and rank 0's readiness for input. Each
 * proxy has one uplink, to which its ranks and branches report, from its event loop. The root keeps
 * these for the console; any other proxy sends them to its parent. */
#ifndef TOOLS_COLLRUN_CONTROL_UPLINK_H
#define TOOLS_COLLRUN_CONTROL_UPLINK_H

#include "tools/collrun/control/control_channel.h"
#include "tools/collrun/control/failure.h"
#include "tools/collrun/control/protocol.h"

/* Starts zeroed but for is_root. */
typedef struct uplink {
    bool is_root;             /* the parent is the console, and not another proxy */
    control_channel *control; /* NULL in a job on one host */
    buffer output;            /* records that have not gone up yet */
    job_failure failure;
    bool output_in_flight, input_in_flight;
    bool ending;  /* the job is being ended, so further failures are ignored */
    bool leaving; /* the parent no longer listens; implies `ending` */
} uplink;

/* The root must not call these two functions, as it has no parent proxy. Output waits until the
 * parent has taken the last piece, unless `out_of_turn` is set. */
void uplink_send(uplink *up, message content);
void uplink_send_output(uplink *up, bool out_of_turn);

void uplink_report(uplink *up, failure_kind kind, int status, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Prints a line of collrun's own, in order with the ranks' output. */
void uplink_say(uplink *up, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool uplink_has_room_for_output(const uplink *up);
void uplink_input_taken(uplink *up);

#endif
