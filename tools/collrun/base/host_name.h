/* This machine's host name, by which collrun recognises local hosts and words its messages. It is
 * read once, into a static buffer. */
#ifndef TOOLS_COLLRUN_BASE_HOST_NAME_H
#define TOOLS_COLLRUN_BASE_HOST_NAME_H

const char *local_host_name(void);

#endif
