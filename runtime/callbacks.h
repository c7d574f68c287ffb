/* Implements coll_request_on_end, with a thread that runs the program's functions one at a time. It
 * is not the helper thread, since those functions may block. The thread starts when a function
 * first has to wait for its request. While any is pending, the thread advances requests and
 * messages, and naps in between so as to leave the cores to the program. Only coll_finalize calls
 * the functions below. */
#ifndef RUNTIME_CALLBACKS_H
#define RUNTIME_CALLBACKS_H

#include <stdbool.h>

bool callbacks_run_on_this_thread(void);
/* coll_finalize calls callbacks_stop_thread, then ends the job and with it all requests, and then
 * calls callbacks_run_rest to run the functions that are left. */
void callbacks_stop_thread(void);
void callbacks_run_rest(void);

#endif
