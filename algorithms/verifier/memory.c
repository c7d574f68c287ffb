#include "algorithms/verifier/memory.h"

typedef struct reading {
    moment at;
    const struct reading *earlier;
} reading;

/* A buffer's stretches cover it without gaps. They form a list, and a search tree in which a hash
 * of the offset is the priority (a treap). */
typedef struct stretch {
    ptrdiff_t offset;
    value value;
    moment written; /* its time is 0 if no step has written the stretch */
    const reading *readings;
    struct stretch *next, *children[2];
} stretch;

value value_after(value whole, size_t bytes)
{
    whole.bytes -= bytes;
    whole.position += (ptrdiff_t)bytes;
    if (whole.content == ADDRESS && bytes)
        whole.content = UNDEFINED;
    return whole;
}

static uint64_t priority(const stretch *one)
{
    return hash_word(hash_word(1, (uint64_t)one->offset), 1);
}

static stretch *insert(stretch *root, stretch *added)
{
    if (!root)
        return added;
    int side = added->offset > root->offset;
    stretch *child = root->children[side] = insert(root->children[side], added);
    if (priority(child) <= priority(root))
        return root;
    root->children[side] = child->children[!side];
    child->children[!side] = root;
    return child;
}

static stretch *holding(const buffer *in, ptrdiff_t offset)
{
    stretch *found = NULL;
    for (stretch *one = in->root; one; one = one->children[one->offset <= offset])
        if (one->offset <= offset)
            found = one;
    return found;
}

/* The stretch that begins at the offset, made by a split if need be. NULL at the buffer's end. */
static stretch *beginning_at(arena *memory, buffer *in, ptrdiff_t offset)
{
    if (!in->root) {
        in->root = arena_take(memory, 1, sizeof(stretch));
        *in->root = (stretch){.offset = in->begin, .value.bytes = (size_t)(in->end - in->begin)};
    }
    stretch *whole = offset < in->end ? holding(in, offset) : NULL;
    if (!whole || whole->offset == offset)
        return whole;
    stretch *rest = arena_take(memory, 1, sizeof *rest);
    size_t before = (size_t)(offset - whole->offset);
    *rest = (stretch){offset, value_after(whole->value, before), whole->written, whole->readings,
                      whole->next};
    whole->value.bytes = before;
    whole->next = rest;
    in->root = insert(in->root, rest);
    return rest;
}

static bool is_over(moment access, viewpoint from)
{
    return access.time <= from.known[access.thread];
}

static const char *check_bounds(const buffer *in, ptrdiff_t offset, size_t bytes)
{
    if (!in || offset < in->begin || offset + (ptrdiff_t)bytes > in->end)
        return "it reaches outside its buffer";
    return in->gone ? "it touches the buffer of a rank that may have returned" : NULL;
}

static void append(arena *memory, values *list, value added)
{
    value *last = list->count ? &list->parts[list->count - 1] : NULL;
    if (last && last->content == added.content && last->content != ADDRESS &&
        last->term == added.term &&
        ((added.content != DATA && added.content != STAMP) ||
         last->position + (ptrdiff_t)last->bytes == added.position)) {
        last->bytes += added.bytes;
        return;
    }
    list->parts = arena_grow(memory, list->parts, list->count, sizeof added);
    list->parts[list->count++] = added;
}

bool buffer_peek(arena *memory, buffer *from, ptrdiff_t offset, size_t bytes, values *found)
{
    bool written = false;
    *found = (values){0};
    const stretch *end = beginning_at(memory, from, offset + (ptrdiff_t)bytes);
    for (const stretch *one = beginning_at(memory, from, offset); one && one != end;
         one = one->next) {
        append(memory, found, one->value);
        written |= one->written.time > 0;
    }
    return written;
}

const char *buffer_read(arena *memory, buffer *from, ptrdiff_t offset, size_t bytes,
                        viewpoint reader, values *found)
{
    const char *fault = check_bounds(from, offset, bytes);
    if (fault)
        return fault;
    *found = (values){0};
    const stretch *end = beginning_at(memory, from, offset + (ptrdiff_t)bytes);
    reading *mine = NULL;
    for (stretch *one = beginning_at(memory, from, offset); one && one != end; one = one->next) {
        if (!is_over(one->written, reader))
            return "it reads what may not be written yet";
        if (one->value.content == UNDEFINED && !reader.allows_padding)
            return "it reads what nobody has written";
        if (!mine || mine->earlier != one->readings) {
            mine = arena_take(memory, 1, sizeof *mine);
            *mine = (reading){reader.until, one->readings};
        }
        one->readings = mine;
        append(memory, found, one->value);
    }
    return NULL;
}

static const char *check_unused(const stretch *one, viewpoint writer)
{
    if (!is_over(one->written, writer))
        return "it writes what another step may be writing";
    for (const reading *read = one->readings; read; read = read->earlier)
        if (!is_over(read->at, writer))
            return "it writes what another step may still be reading";
    return NULL;
}

const char *buffer_write(arena *memory, buffer *to, ptrdiff_t offset, values written,
                         viewpoint writer)
{
    for (const value *part = written.parts; part < written.parts + written.count;
         offset += (ptrdiff_t)part++->bytes) {
        const char *fault = check_bounds(to, offset, part->bytes);
        if (fault || to->read_only)
            return fault ? fault : "it writes to an input";
        const stretch *end = beginning_at(memory, to, offset + (ptrdiff_t)part->bytes);
        for (stretch *one = beginning_at(memory, to, offset); one && one != end; one = one->next) {
            if ((fault = check_unused(one, writer)))
                return fault;
            size_t bytes = one->value.bytes;
            one->value = value_after(*part, (size_t)(one->offset - offset));
            one->value.bytes = bytes;
            one->written = writer.until;
            one->readings = NULL;
        }
    }
    return NULL;
}

const char *buffer_hand_back(buffer *owned, viewpoint owner)
{
    owned->gone = true;
    for (const stretch *one = holding(owned, owned->begin); one; one = one->next)
        if (check_unused(one, owner))
            return "it returns while another rank may still use its buffer";
    return NULL;
}

size_t buffer_written_bytes(const buffer *from)
{
    size_t bytes = 0;
    for (const stretch *one = holding(from, from->begin); one; one = one->next)
        bytes += one->written.time ? one->value.bytes : 0;
    return bytes;
}
