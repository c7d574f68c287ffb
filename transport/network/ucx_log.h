/* UCX writes its warnings and errors to stdout, on every rank. While libcoll tries something that
 * it can do without, they are held back. */
#ifndef TRANSPORT_NETWORK_UCX_LOG_H
#define TRANSPORT_NETWORK_UCX_LOG_H

/* Holds for the whole process, so the host MPI should not be kept busy meanwhile. */
void ucx_log_hold(void);
/* Returns the first message since ucx_log_hold, or NULL. It lasts until the next hold. */
const char *ucx_log_release(void);

#endif
