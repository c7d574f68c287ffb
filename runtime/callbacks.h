/* coll_request_on_end, and the thread that runs its functions. The thread is not the helper, since
 * the program's functions may block. While a function is pending, the thread moves requests on, and
 * naps in between so as to leave the cores to the program. */
#ifndef RUNTIME_CALLBACKS_H
#define RUNTIME_CALLBACKS_H

#include <stdbool.h>

bool callbacks_run_on_this_thread(void);
/* coll_finalize stops the thread before it ends the job, which ends all requests. Afterwards it
 * runs the functions that are left. */
void callbacks_stop_thread(void);
void callbacks_run_rest(void);

#endif
