#include "runtime/execution/summing.h"

#include "runtime/execution/user_memory.h"

enum {
    ROOM_BYTES = 16384,
    LONGEST_PIECE = 1024,
    DEEPEST_STACK = 64,
    FETCHED_AHEAD = 2,
    MOST_SOURCES = 64
};

/* A user's operation gets longer pieces, since each costs a call into the program. */
#define USERS_PIECE (32 * KIB)

typedef struct summer {
    execution *active;
    const lane *mine;
    const step *first, *sum;
    const reduction *how;
    const float_form *in_float; /* set if 16-bit floats are widened to float on the stack */
    char *room;                 /* a buffer for each level of the stack, and one to spare */
    size_t level_bytes, piece;
    bool is_plain; /* the summands are used where they lie */
} summer;

static ALWAYS_INLINE char *level(const summer *self, int index)
{
    return self->room + (size_t)index * self->level_bytes;
}

/* Returns a piece of a summand, which it packs or widens into a level of the stack if need be. */
static ALWAYS_INLINE const char *load(const summer *self, const step *one, size_t done,
                                      size_t bytes, int depth)
{
    if (self->is_plain && one->from_base)
        return address_at(self->mine->bases[one->from_base], one->from.offset + (ptrdiff_t)done);
    region from = region_at(self->active, self->mine, one->from, one->bytes);
    const char *data = address_at(from.address, (ptrdiff_t)done);
    if (from.type) {
        char *packed = level(self, self->in_float ? self->sum->depth : depth);
        type_map_pack(from.type, from.address, from.offset + done, bytes, packed);
        data = packed;
    }
    if (!self->in_float)
        return data;
    self->in_float->widen(level(self, depth), data, bytes / self->how->element);
    return level(self, depth);
}

/* Prefetches a summand's piece. The pieces are too short, and too many, for the hardware
 * prefetcher. */
static ALWAYS_INLINE void fetch_ahead(const summer *self, const step *one, size_t done)
{
    if (one >= self->sum) {
        one -= self->sum->peer;
        done += self->piece;
    }
    if (one->from.space != SPACE_SLOT || done >= one->bytes)
        return;
    const char *data = one->from_base ? self->mine->bases[one->from_base] + one->from.offset
                                      : lane_address(self->active, self->mine, one->from);
    for (size_t end = smaller(one->bytes, done + self->piece); done < end; done += CACHE_LINE)
        __builtin_prefetch(data + done, 0, 2);
}

static ALWAYS_INLINE void add(const summer *self, char *out, const char *left, const char *right,
                              size_t bytes)
{
    if (self->in_float)
        self->in_float->kernel(out, left, right, bytes / self->how->element * sizeof(float));
    else if (self->how->kernel)
        self->how->kernel(out, left, right, bytes);
    else
        reduction_call_user(self->how, out, left, right, bytes, level(self, self->sum->depth));
}

static ALWAYS_INLINE void add_piece(const summer *self, region out, size_t done, size_t bytes)
{
    const char *stack[DEEPEST_STACK];
    int depth = 0;
    /* A user's operation writes its result before it has read its left operand. */
    bool writes_directly = !out.type && !self->in_float && self->how->kernel;
    for (const step *one = self->first; one < self->sum; one++) {
        if (one->bytes > self->piece / 2)
            fetch_ahead(self, one + FETCHED_AHEAD, done);
        const char *top = load(self, one, done, bytes, depth);
        for (int left = one->additions; left > 0 && depth > 0; left--) {
            char *result = --depth == 0 && one + 1 == self->sum && writes_directly
                               ? out.address + done
                               : level(self, depth);
            add(self, result, stack[depth], top, bytes);
            top = result;
        }
        stack[depth++] = top;
    }
    if (writes_directly)
        return;
    char *total = level(self, self->in_float ? 1 : 0);
    if (self->in_float)
        self->in_float->narrow(total, level(self, 0), bytes / self->how->element);
    type_map_copy(out.type, out.address, out.offset + done, NULL, total, 0, bytes);
}

/* Whether the summands from this one on begin with (a + b) + (c + d). */
static ALWAYS_INLINE bool begins_four(const step *one, const step *sum)
{
    return sum - one >= 4 && one[0].additions == 0 && one[1].additions == 1 &&
           one[2].additions == 0 && one[3].additions >= 2;
}

/* Like add_piece, for dense summands of a type with a four-way kernel. It adds four at a time, so
 * that their partial sums stay in registers. */
static ALWAYS_INLINE void add_piece_by_fours(const summer *self, const char *const *sources,
                                             char *out, size_t done, size_t bytes)
{
    const char *stack[DEEPEST_STACK];
    int depth = 0;
    for (const step *one = self->first; one < self->sum; one++) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): each has a source
        const char *const *next = sources + (one - self->first), *top = *next + done;
        int left = one->additions;
        if (begins_four(one, self->sum)) {
            left = (one += 3)->additions - 2;
            char *result = depth == 0 && one + 1 == self->sum ? out : level(self, depth);
            self->how->of_four(
                result, (const char *[]){top, next[1] + done, next[2] + done, next[3] + done},
                bytes);
            top = result;
        }
        for (; left > 0 && depth > 0; left--) {
            char *result = --depth == 0 && one + 1 == self->sum ? out : level(self, depth);
            self->how->kernel(result, stack[depth], top, bytes);
            top = result;
        }
        stack[depth++] = top;
    }
}

/* The first lines of all summands are prefetched at once, so that their misses overlap. From there
 * on, the hardware prefetcher follows four streams by itself. */
static void add_by_fours(const summer *self, char *out)
{
    enum { FETCHED_FIRST = 4 * CACHE_LINE };
    const char *sources[MOST_SOURCES];
    size_t bytes = self->sum->bytes,
           piece =
               self->sum->peer == 4 && begins_four(self->first, self->sum) ? bytes : self->piece;
    for (int i = 0; i < self->sum->peer; i++) {
        sources[i] = load(self, self->first + i, 0, bytes, 0);
        for (size_t line = 0; line < smaller(bytes, FETCHED_FIRST); line += CACHE_LINE)
            __builtin_prefetch(sources[i] + line);
    }
    for (size_t done = 0; done < bytes; done += piece)
        add_piece_by_fours(self, sources, out + done, done, smaller(piece, bytes - done));
}

bool add_summands(execution *active, const lane *mine, const step *sum)
{
    _Alignas(CACHE_LINE) char room[ROOM_BYTES];
    const reduction *how = active->operation->reduction;
    summer self = {active, mine, sum - sum->peer,
                   sum,    how,  active->program->recipe.is_reproducible ? NULL : how->in_float,
                   room};
    self.is_plain = active->mode == DENSE_MODE && !self.in_float;
    bool takes_fours = self.is_plain && how->of_four && sum->peer <= MOST_SOURCES;
    size_t levels = sum->depth + 1U, growth = self.in_float ? sizeof(float) / how->element : 1;
    self.level_bytes =
        how->kernel ? smaller(takes_fours ? ROOM_BYTES : LONGEST_PIECE,
                              round_down(ROOM_BYTES / levels, CACHE_LINE))
                    : round_up(larger(smaller(sum->bytes, USERS_PIECE), how->element), CACHE_LINE);
    self.piece = self.level_bytes / growth;
    if (self.piece < sum->bytes)
        self.piece = round_down(self.piece, how->element);
    if (!how->kernel && !(self.room = execution_spare_room(active, levels * self.level_bytes)))
        return false;
    region out = region_at(active, mine, sum->to, sum->bytes);
    if (takes_fours)
        add_by_fours(&self, out.address);
    else
        for (size_t done = 0; done < sum->bytes; done += self.piece)
            add_piece(&self, out, done, smaller(self.piece, sum->bytes - done));
    return true;
}
