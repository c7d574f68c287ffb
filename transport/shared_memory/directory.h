/* The directory keeps one copy, for each node, of the job-wide tables: localities, UCX addresses
 * and the world's layout. runtime/job/ fills it when the job starts, on one thread. One rank of the
 * node, the *keeper*, appends entries to an anonymous file. The others map each entry and wait
 * until it is written. A rank that cannot share the file keeps a private directory. */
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
    struct directory_header *header; /* NULL if the directory is private */
    int count;
    directory_entry entries[MOST_ENTRIES];
} directory;

/* Makes a directory with this rank as its keeper. Other ranks can join it if `header` is then
 * set. */
void directory_create(directory *own, bool shared);
/* Replaces this rank's directory by the one in the keeper's file, and takes ownership of the
 * descriptor `theirs`. On failure, the rank keeps its own directory. */
void directory_join(directory *own, int theirs);
void directory_close(directory *own);

/* Appends an entry, and returns its memory or NULL. All ranks that share the directory must add the
 * same entries in the same order. The keeper writes the entry and then calls directory_publish,
 * even if it got NULL. An entry that `lasts` stays until the directory is closed. */
void *directory_add(directory *own, size_t bytes, bool lasts);
void directory_publish(directory *own, bool written);
/* Blocks a rank other than the keeper until the newest entry is published, and calls `meanwhile`
 * about every millisecond. Returns whether the keeper could write all entries so far. */
bool directory_await(directory *own, void (*meanwhile)(void *context), void *context);
/* Frees the entries that were added without `lasts`. No rank of the node may still read them. */
void directory_drop_passing_entries(directory *own);

#endif
