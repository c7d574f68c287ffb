/* The name by which a user knows the running program. The preloaded library has this too, so it
 * uses libc alone. */
#ifndef SUPPORT_SYSTEM_PROGRAM_NAME_H
#define SUPPORT_SYSTEM_PROGRAM_NAME_H

#include "support/system/file_path.h"
#include "support/text/text.h"

/* The executable's or, for Python, that of the script or module. It has no slash. */
phrase program_name(void);
/* The same for a command line whose words each end with a zero byte. */
phrase program_name_in(const char *words, size_t bytes);
/* Python's script or module as the command line spells it. Empty for any other program. */
file_path program_script(void);

#endif
