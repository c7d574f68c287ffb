/* This machine's name. */
#ifndef TOOLS_COLLRUN_BASE_HOST_NAME_H
#define TOOLS_COLLRUN_BASE_HOST_NAME_H

const char *local_host_name(void);

#endif
