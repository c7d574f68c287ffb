/* What a node's ranks know of the job's other ranks, kept once. One of them, the keeper, appends
 * entries to an anonymous file, and the others map each and wait until it is written. A rank that
 * cannot share keeps a directory of its own. */
#ifndef TRANSPORT_SHARED_MEMORY_DIRECTORY_H
#define TRANSPORT_SHARED_MEMORY_DIRECTORY_H

#include "support/basics.h"

enum { MOST_ENTRIES = 24 };

typedef struct directory_entry {
    char *memory;
    size_t offset, bytes;
    bool lasts;
} directory_entry;

typedef struct directory {
    bool is_keeper;
    int file;
    struct directory_header *header; /* NULL if it is not shared */
    int count;
    directory_entry entries[MOST_ENTRIES];
} directory;

/* Makes a directory that this rank keeps. Others can join it if its header is set. */
void directory_create(directory *own, bool shared);
/* Trades it for the one in the keeper's file, which it takes over. If that fails, it stays. */
void directory_join(directory *own, int theirs);
void directory_close(directory *own);

/* All who share it add the same entries in the same order. NULL without memory. The keeper writes
 * the entry and then publishes it, also a NULL one. */
void *directory_add(directory *own, size_t bytes, bool lasts);
void directory_publish(directory *own, bool written);
/* For the others. `meanwhile` is called now and then. Returns whether the keeper could write it. */
bool directory_await(directory *own, void (*meanwhile)(void *context), void *context);
/* Once no rank of the node reads them any more. */
void directory_drop_passing_entries(directory *own);

#endif
