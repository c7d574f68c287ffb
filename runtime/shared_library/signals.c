/* UCX takes signals as it loads, just before libcoll.so. They are the program's, so they go back.
 */

/* UCX 1.13 to 1.22 export this, though no public header declares it. It restores the handlers that
 * UCX found. */
void ucs_debug_disable_signals(void);

__attribute__((constructor)) static void give_signals_back(void)
{
    ucs_debug_disable_signals();
}
