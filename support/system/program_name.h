/* Finds the name by which a user knows the running program, from /proc/self/cmdline. The profile
 * and the site's exclusion list use it. This code is also compiled into the preloaded library, so
 * it must use only libc. */
#ifndef SUPPORT_SYSTEM_PROGRAM_NAME_H
#define SUPPORT_SYSTEM_PROGRAM_NAME_H

#include "support/system/file_path.h"
#include "support/text/text.h"

/* Returns the name of the executable or, under Python, of the script or module, without its
 * folder. */
phrase program_name(void);
/* Like program_name, for a given command line whose words each end with a zero byte. */
phrase program_name_in(const char *words, size_t bytes);
/* Returns Python's script or module as the command line spells it. Empty for any other program. */
file_path program_script(void);

#endif
