/* Names places in code, with elfutils' libdw. That is loaded only here, so that a job without a
 * report does not carry it. */
#ifndef RUNTIME_PROFILE_WRITING_SYMBOLS_H
#define RUNTIME_PROFILE_WRITING_SYMBOLS_H

#include "runtime/profile/recording/call_sites.h"

/* "solve (cg.c:120)" or "solve (libcg.so)", as far as the file's symbols go; else as the next. */
phrase code_place_name(const code_place *place);
/* "libcg.so+0x1a2b", which addr2line takes. It reads no file. */
phrase code_place_address(const code_place *place);
/* Closes the files that were read. */
void symbols_close(void);

#endif
