/* The name by which a user knows the running program. */
#ifndef SUPPORT_PROGRAM_NAME_H
#define SUPPORT_PROGRAM_NAME_H

#include "support/text.h"

/* The executable's or, for Python, that of the script or module. It has no slash. */
phrase program_name(void);
/* The same for a command line whose words each end with a zero byte. */
phrase program_name_in(const char *words, size_t bytes);

#endif
