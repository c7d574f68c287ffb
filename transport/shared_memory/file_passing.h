/* Passing a node's anonymous files to its other ranks. Most open them through /proc. One in other
 * namespaces gets them over a Unix socket: an abstract one, or one in a folder that both see. */
#ifndef TRANSPORT_SHARED_MEMORY_FILE_PASSING_H
#define TRANSPORT_SHARED_MEMORY_FILE_PASSING_H

#include "support/basics.h"

enum { NODE_FILES = 2, SOCKET_PLACES = 3 };

/* What a rank needs to ask for the files. Anyone can see the socket's name, so there is a secret.
 */
typedef struct file_offer {
    uint64_t name, secret;
} file_offer;

typedef struct file_server {
    file_offer offer;
    int sockets[SOCKET_PLACES];
} file_server;

/* Equal in processes that can name each other by their ids, and share UCX's segments. */
uint32_t namespaces_of_process(void);
/* A file of a process in the same namespaces, or -1. */
int file_open_of(int pid, int file);

void file_server_open(file_server *server);
/* Answers all who have asked by now, without waiting, and closes the server. */
void file_server_finish(file_server *server, const int files[NODE_FILES]);
/* Returns a socket for file_receive, or -1 if the server cannot be reached. */
int file_request(file_offer offer);
/* Returns whether the answer is there, and then closes the socket. What it lacks is -1. */
bool file_receive(int socket, int files[NODE_FILES]);

#endif
