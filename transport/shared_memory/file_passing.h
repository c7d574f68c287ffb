/* Passes a node's anonymous files, the pool and the directory, to its other ranks.
 * runtime/job/meeting.c does so when the job starts. Most ranks open the files through /proc. A
 * rank in other namespaces gets them over a Unix socket, which is abstract or lies in /dev/shm or
 * /tmp. Nothing here blocks, so the caller must see to it that all requests come before
 * file_server_finish. */
#ifndef TRANSPORT_SHARED_MEMORY_FILE_PASSING_H
#define TRANSPORT_SHARED_MEMORY_FILE_PASSING_H

#include "support/basics.h"

enum { NODE_FILES = 2, SOCKET_PLACES = 3 };

/* What a rank needs in order to request the files. Any process can see the socket's name, so a
 * request must also carry the secret. */
typedef struct file_offer {
    uint64_t name, secret;
} file_offer;

typedef struct file_server {
    file_offer offer;
    int sockets[SOCKET_PLACES];
} file_server;

/* Returns a hash of the user id and of the pid, user and IPC namespaces. Processes with equal
 * hashes can name each other by pid, and share UCX's segments. */
uint32_t namespaces_of_process(void);
/* Opens a descriptor of another process in the same namespaces. Returns -1 on failure. */
int file_open_of(int pid, int file);

void file_server_open(file_server *server);
/* Answers the requests that have arrived so far, without waiting, and closes the server. */
void file_server_finish(file_server *server, const int files[NODE_FILES]);
/* Returns a socket for file_receive, or -1 if the server cannot be reached. */
int file_request(file_offer offer);
/* Polls for the server's answer. If it has come, fills in `files`, closes the socket and returns
 * true. A file that was not sent is -1. */
bool file_receive(int socket, int files[NODE_FILES]);

#endif
