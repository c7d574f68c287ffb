/* Suppresses UCX's warnings and errors, which it would write to stdout on every rank. The job's
 * start uses this while it tries a step that has a fallback, and the shim while it tears down after
 * a failure. There is one state for the whole process, so holds must not nest or overlap. */
#ifndef TRANSPORT_NETWORK_UCX_LOG_H
#define TRANSPORT_NETWORK_UCX_LOG_H

#include <stdbool.h>

/* Starts suppressing. This also hides the messages of a host MPI that uses UCX, so avoid calling
 * the host meanwhile. */
void ucx_log_hold(void);
/* Stops suppressing. Returns the first suppressed message, or NULL. The text is valid until the
 * next ucx_log_hold. */
const char *ucx_log_release(void);

/* While muting is allowed, a thread may drop the messages of its own calls into UCX. Allow and
 * disallow it in pairs, and not during a hold. */
void ucx_log_allow_muting(bool allowed);
void ucx_log_mute_thread(bool muted);

#endif
