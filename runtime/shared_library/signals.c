/* UCX installs signal handlers when it is loaded, just before libcoll.so. Signals belong to the
 * program, so a constructor restores the earlier handlers. Only libcoll.so links this file. */

/* UCX 1.13 to 1.22 export this, though no public header declares it. It restores the handlers that
 * UCX found. */
void ucs_debug_disable_signals(void);

__attribute__((constructor)) static void give_signals_back(void)
{
    ucs_debug_disable_signals();
}
