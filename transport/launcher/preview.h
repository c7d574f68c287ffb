/* What collrun would do: --info and --dry-run. */
#ifndef TRANSPORT_LAUNCHER_PREVIEW_H
#define TRANSPORT_LAUNCHER_PREVIEW_H

#include "transport/launcher/options.h"

/* Both need the ranks placed; a dry run also needs the launcher adopted. */
void print_info(const options *chosen);
void print_dry_run(const launch *job);

#endif
