/* Names the call sites of a report with elfutils' libdw, for document.c. The library is loaded on
 * first use, so that a job without a report does not carry it. Only one thread may use
 * code_place_name at a time. */
#ifndef RUNTIME_PROFILE_WRITING_SYMBOLS_H
#define RUNTIME_PROFILE_WRITING_SYMBOLS_H

#include "runtime/profile/recording/call_sites.h"

/* A place as "solve (cg.c:120)" or "solve (libcg.so)", as far as the file's symbols go. Without
 * symbols it gives what code_place_address does. */
phrase code_place_name(const code_place *place);
/* A place as "libcg.so+0x1a2b", which addr2line takes. This reads no file. */
phrase code_place_address(const code_place *place);
/* Closes the files that were read. */
void symbols_close(void);

#endif
