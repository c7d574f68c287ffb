/* The verifier's symbolic memory: what each range of a buffer holds, and which thread has touched
 * it when. steps.c reads and writes it, and semantics.c fills and checks it. Its size grows with
 * the number of steps that touch it, not with their bytes. All of it lives in the proof's arena. */
#ifndef ALGORITHMS_VERIFIER_MEMORY_H
#define ALGORITHMS_VERIFIER_MEMORY_H

#include "algorithms/plan/plan.h"
#include "algorithms/verifier/terms.h"

typedef enum content { UNDEFINED, DATA, ZEROS, ADDRESS, STAMP } content;

/* What a range of bytes holds. DATA is the expression `term` over the inputs, from offset
 * `position` on. An ADDRESS points to `position` in `buffer`. A STAMP was written by the rank of
 * `term`, and its `position` is a hash of the lengths. */
typedef struct value {
    size_t bytes;
    ptrdiff_t position;
    const term *term;
    struct buffer *buffer;
    content content;
} value;

typedef struct values {
    value *parts;
    size_t count;
} values;

/* When an access ends: a thread, which is one lane of one rank, and the time of one of its
 * steps. */
typedef struct moment {
    int thread;
    uint32_t time;
} moment;

/* The thread that makes an access. `known` is its vector clock: for each thread, the time up to
 * which its steps are known to be over. `until` is when this access ends. */
typedef struct viewpoint {
    const uint32_t *known;
    moment until;
    /* it may read unwritten bytes, as it does where a block is shorter than its bound */
    bool allows_padding;
} viewpoint;

typedef struct buffer {
    ptrdiff_t begin, end;
    bool read_only, gone;
    struct stretch *root;
} buffer;

/* buffer_read and buffer_write return what is wrong with the access, or NULL. */
const char *buffer_read(arena *memory, buffer *from, ptrdiff_t offset, size_t bytes,
                        viewpoint reader, values *found);
const char *buffer_write(arena *memory, buffer *to, ptrdiff_t offset, values written,
                         viewpoint writer);
/* Records that the buffer's owner returns from the call, and may then do anything to it. Returns
 * what is wrong with that, or NULL. */
const char *buffer_hand_back(buffer *owned, viewpoint owner);

/* Reads a range without checking or recording the access. Returns whether a step has written any of
 * it. */
bool buffer_peek(arena *memory, buffer *from, ptrdiff_t offset, size_t bytes, values *found);
/* Returns the number of bytes that steps have written. */
size_t buffer_written_bytes(const buffer *from);

/* Returns the rest of a value after its first `bytes`. */
value value_after(value whole, size_t bytes);

#endif
