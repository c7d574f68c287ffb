/* Symbolic memory: what each stretch of a buffer holds, and who has touched it when. Its size grows
 * with the steps that touch it, not with their bytes. */
#ifndef ALGORITHMS_VERIFIER_MEMORY_H
#define ALGORITHMS_VERIFIER_MEMORY_H

#include "algorithms/plan/plan.h"
#include "algorithms/verifier/terms.h"

typedef enum content { UNDEFINED, DATA, ZEROS, ADDRESS, STAMP } content;

/* DATA is `term` of the inputs from `position` on. An ADDRESS is that of `position` in `buffer`.
 * A STAMP is `term`'s, and its `position` is a hash of the lengths. */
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

/* A lane of a rank, at the step whose end also ends the access. */
typedef struct moment {
    int thread;
    uint32_t time;
} moment;

/* What a thread knows to be over: for each thread, the time up to which. */
typedef struct viewpoint {
    const uint32_t *known;
    moment until;
    bool allows_padding; /* it may pass on bytes that nobody wrote, where a block is below its bound
                          */
} viewpoint;

typedef struct buffer {
    ptrdiff_t begin, end;
    bool read_only, gone;
    struct stretch *root;
} buffer;

/* These return what is wrong with the access, or NULL. */
const char *buffer_read(arena *memory, buffer *from, ptrdiff_t offset, size_t bytes,
                        viewpoint reader, values *found);
const char *buffer_write(arena *memory, buffer *to, ptrdiff_t offset, values written,
                         viewpoint writer);
/* Its owner returns from the call, and may do anything to it. */
const char *buffer_hand_back(buffer *owned, viewpoint owner);

/* Without any check or trace. Returns whether any of it was written by a step. */
bool buffer_peek(arena *memory, buffer *from, ptrdiff_t offset, size_t bytes, values *found);
/* The bytes that steps have written. */
size_t buffer_written_bytes(const buffer *from);

/* The rest of a value after its first bytes. */
value value_after(value whole, size_t bytes);

#endif
