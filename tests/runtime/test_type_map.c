/* Type maps against a plain list of where each byte lies. */
#include "harness/random.h"
#include "harness/unit.h"
#include "runtime/datatypes/type_map.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HOLE = 0xee, MOST_BYTES = 6000 };

/* A loop, and the place of each of its bytes. No two share a place, and all lie in [low, high). */
typedef struct layout {
    type_loop loop;
    ptrdiff_t *places, low, high;
    size_t bytes;
} layout;

static uint64_t seed;

static size_t below(size_t limit)
{
    return (size_t)random_below(&seed, limit);
}

static void *allocate(size_t bytes)
{
    void *memory = malloc(larger(bytes, 1));
    if (!memory)
        abort();
    return memory;
}

static void append_places(layout *all, const layout *part, ptrdiff_t offset)
{
    if (!part->bytes)
        return;
    if (!all->bytes || part->low + offset < all->low)
        all->low = part->low + offset;
    if (!all->bytes || part->high + offset > all->high)
        all->high = part->high + offset;
    for (size_t i = 0; i < part->bytes; i++)
        all->places[all->bytes++] = part->places[i] + offset;
}

static layout run_of(ptrdiff_t offset, size_t bytes)
{
    layout run = {type_loop_of_run(offset, bytes), allocate(bytes * sizeof(ptrdiff_t)), offset,
                  offset + (ptrdiff_t)bytes, bytes};
    for (size_t i = 0; i < bytes; i++)
        run.places[i] = offset + (ptrdiff_t)i;
    return run;
}

static layout repeated(layout inner, size_t count, ptrdiff_t stride)
{
    layout all = {type_loop_repeat(inner.loop, count, stride),
                  allocate(count * inner.bytes * sizeof(ptrdiff_t))};
    for (size_t i = 0; i < count; i++)
        append_places(&all, &inner, (ptrdiff_t)i * stride);
    free(inner.places);
    return all;
}

static void discard(layout *gone)
{
    type_loop_release(&gone->loop);
    free(gone->places);
}

static ptrdiff_t random_gap(void)
{
    return below(2) ? 0 : (ptrdiff_t)below(20);
}

static ptrdiff_t random_stride(const layout *inner)
{
    ptrdiff_t stride = inner->high - inner->low + random_gap();
    /* One that continues the inner loop. */
    ptrdiff_t onward = (ptrdiff_t)inner->loop.count * inner->loop.stride;
    if (!below(4) && labs(onward) >= stride)
        return onward;
    return below(5) ? stride : -stride;
}

static layout random_layout(int depth, size_t most)
{
    if (depth == 0 || most < 4 || !below(6)) {
        size_t bytes = below(3) ? 4 * below(9) : below(below(4) ? 70 : 1500);
        return run_of((ptrdiff_t)below(40) - 20, smaller(bytes, most));
    }
    size_t count = below(30) ? 1 + below(smaller(most, below(3) ? 5 : 40)) : 0;
    layout inner = random_layout(depth - 1, most / larger(count, 1));
    if (below(2))
        return repeated(inner, count, random_stride(&inner));

    type_builder builder = {0};
    layout all = {.places = allocate(most * sizeof(ptrdiff_t))};
    bool alike = below(2), forwards = below(2);
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t offset = forwards || below(2) ? all.high - inner.low + random_gap()
                                                : all.low - inner.high - random_gap();
        type_builder_add(&builder, &inner.loop, offset);
        append_places(&all, &inner, offset);
        if (!alike) {
            discard(&inner);
            inner = random_layout(depth - 1, most / count);
        }
    }
    discard(&inner);
    all.loop = type_builder_finish(&builder);
    return all;
}

/* Elements in memory of their own. */
typedef struct array {
    const type_map *map;
    layout all;
    unsigned char *memory;
    size_t span;
    void *elements;
} array;

static array array_of(layout element, size_t count, ptrdiff_t extent)
{
    array made = {type_map_make(&element.loop, extent)};
    assert_int_equal(type_loop_bytes(&element.loop), element.bytes);
    made.all = repeated(element, count, extent);
    made.span = (size_t)(made.all.high - made.all.low);
    made.memory = allocate(made.span);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    made.elements = (void *)((uintptr_t)made.memory - (uintptr_t)made.all.low);
    return made;
}

static array random_array(void)
{
    layout element;
    while (!(element = random_layout((int)below(5), MOST_BYTES)).bytes)
        discard(&element);
    return array_of(element, 1 + below(2 * (size_t)MOST_BYTES / element.bytes),
                    random_stride(&element));
}

static void array_free(array *gone)
{
    type_map_release(gone->map);
    discard(&gone->all);
    free(gone->memory);
}

static unsigned char *byte_at(const array *of, size_t position)
{
    return &of->memory[of->all.places[position] - of->all.low];
}

static void fill(array *source)
{
    for (size_t i = 0; i < source->span; i++)
        source->memory[i] = (unsigned char)(hash_word(seed, i) % HOLE);
}

/* Checks that the stretch holds the bytes, and that nothing else was written. */
static void check_written(array *target, size_t offset, size_t bytes, const unsigned char *expected)
{
    size_t wrong = 0;
    for (size_t i = 0; i < bytes; i++) {
        wrong += *byte_at(target, offset + i) != expected[i];
        *byte_at(target, offset + i) = HOLE;
    }
    for (size_t i = 0; i < target->span; i++)
        wrong += target->memory[i] != HOLE;
    assert_int_equal(wrong, 0);
}

static unsigned char *stretch_of(const array *source, size_t offset, size_t bytes)
{
    unsigned char *packed = allocate(bytes);
    for (size_t i = 0; i < bytes; i++)
        packed[i] = *byte_at(source, offset + i);
    return packed;
}

static void check_stretch(array *data, size_t offset, size_t bytes)
{
    fill(data);
    unsigned char *expected = stretch_of(data, offset, bytes), *packed = allocate(bytes + 1);
    memset(packed, HOLE, bytes + 1);
    type_map_pack(data->map, data->elements, offset, bytes, packed);
    assert_true(memcmp(packed, expected, bytes) == 0 && packed[bytes] == HOLE);
    memset(data->memory, HOLE, data->span);
    type_map_unpack(data->map, data->elements, offset, bytes, expected);
    check_written(data, offset, bytes, expected);
    free(expected);
    free(packed);
}

static void check_stretches(array data)
{
    size_t all = data.all.bytes, offset = below(all);
    check_stretch(&data, 0, all);
    check_stretch(&data, 0, type_loop_bytes(type_map_element(data.map)));
    check_stretch(&data, offset, below(all - offset + 1));
    check_stretch(&data, offset, below(smaller(all - offset, 40)));
    array_free(&data);
}

TEST(any_stretch_of_a_random_map_moves_its_bytes_and_no_others)
{
    for (uint64_t round = 0; round < 1500; round++) {
        seed = round;
        check_stretches(random_array());
    }
}

TEST(blocks_of_every_length_move_in_loops_and_in_lists)
{
    for (size_t bytes = 1; bytes < 300; bytes++) {
        ptrdiff_t stride = (ptrdiff_t)bytes + 3;
        check_stretches(array_of(repeated(run_of(0, bytes), 11, stride), 2, 12 * stride));
        type_builder builder = {0};
        layout run = run_of(0, bytes), list = {.places = allocate(3 * bytes * sizeof(ptrdiff_t))};
        for (ptrdiff_t i = 0; i < 3; i++) {
            type_builder_add(&builder, &run.loop, i * i * stride);
            append_places(&list, &run, i * i * stride);
        }
        discard(&run);
        list.loop = type_builder_finish(&builder);
        check_stretches(array_of(list, 2, 5 * stride));
    }
}

TEST(the_columns_of_a_matrix_interleave)
{
    enum { ROWS = 130, COLUMNS = 37 };
    check_stretches(array_of(repeated(run_of(0, 8), ROWS, 8L * COLUMNS), COLUMNS, 8));
}

static void check_copy(array to, size_t to_offset, array from, size_t from_offset, size_t bytes)
{
    fill(&from);
    unsigned char *expected = stretch_of(&from, from_offset, bytes), *dense = allocate(bytes + 5);
    memset(to.memory, HOLE, to.span);
    type_map_copy(to.map, to.elements, to_offset, from.map, from.elements, from_offset, bytes);
    check_written(&to, to_offset, bytes, expected);
    type_map_copy(NULL, dense, 5, from.map, from.elements, from_offset, bytes);
    type_map_copy(to.map, to.elements, to_offset, NULL, dense, 5, bytes);
    check_written(&to, to_offset, bytes, expected);
    free(expected);
    free(dense);
    array_free(&to);
    array_free(&from);
}

TEST(copies_go_between_any_two_layouts)
{
    for (uint64_t round = 0; round < 900; round++) {
        bool alike = round % 3 == 0;
        seed = round;
        array to = random_array();
        seed = alike ? round : seed;
        array from = random_array();
        size_t to_offset = below(to.all.bytes) / 4;
        size_t from_offset = alike ? to_offset : below(from.all.bytes) / 4;
        check_copy(to, to_offset, from, from_offset,
                   smaller(to.all.bytes - to_offset, from.all.bytes - from_offset));
    }
    check_copy(array_of(run_of(0, 24), 400, 32), 7, array_of(run_of(8, 24), 400, -40), 31, 9000);
}

TEST(bytes_in_order_without_holes_are_one_run_however_they_were_built)
{
    for (seed = 0; seed < 3000;) {
        uint64_t round = seed;
        layout made = random_layout(3, 200);
        bool in_order = made.bytes > 0;
        for (size_t i = 1; i < made.bytes; i++)
            in_order &= made.places[i] == made.places[0] + (ptrdiff_t)i;
        assert_int_equal(type_loop_is_run(&made.loop), in_order);
        discard(&made);
        seed = round + 1;
    }
}

TEST(a_regular_list_becomes_a_loop)
{
    type_builder builder = {0};
    type_loop word = type_loop_of_run(0, 4);
    for (ptrdiff_t i = 0; i < 300; i++)
        type_builder_add(&builder, &word, 16 + i / 3 * 40 + i % 3 * 4);
    type_loop all = type_builder_finish(&builder);
    assert_true(!all.body && all.offset == 16 && all.count == 100 && all.stride == 40 &&
                all.block == 12);
}

TEST(holes_are_not_read_and_a_map_may_hold_addresses)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 11 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 1; i < 11; i += 2)
        assert_int_equal(mprotect(pages + i * page, page, PROT_READ | PROT_WRITE), 0);
    char packed[5 * 300];
    for (size_t bytes = 1; bytes < 300; bytes++) {
        for (int at_end = 0; at_end < 2; at_end++) {
            char *first = at_end ? pages + 2 * page - bytes : pages + page;
            type_loop run = type_loop_of_run((ptrdiff_t)first, bytes);
            const type_map *map = type_map_make(&run, 2 * (ptrdiff_t)page);
            first[8 * page] = (char)bytes;
            type_map_pack(map, NULL, 0, 5 * bytes, packed);
            assert_int_equal(packed[4 * bytes], (char)bytes);
            type_map_unpack(map, NULL, 0, 5 * bytes, packed);
            type_map_release(map);
        }
    }
    munmap(pages, 11 * page);
}

TEST(a_part_that_is_used_twice_at_each_level_is_not_copied)
{
    /* Level k is level k-1, byte k, and level k-1 again: the ruler sequence, of 2^56 bytes. */
    enum { LEVELS = 56 };
    unsigned char numbers[LEVELS], packed[64];
    type_loop ruler = {0};
    for (int level = 0; level < LEVELS; level++) {
        numbers[level] = (unsigned char)level;
        type_builder builder = {0};
        type_loop byte = type_loop_of_run(level, 1);
        type_builder_add(&builder, &ruler, 0);
        type_builder_add(&builder, &byte, 0);
        type_builder_add(&builder, &ruler, 0);
        type_loop_release(&ruler);
        ruler = type_builder_finish(&builder);
    }
    const type_map *map = type_map_make(&ruler, 0);
    type_loop_release(&ruler);
    size_t offset = ((size_t)5 << 50) - 30;
    type_map_pack(map, numbers, offset, sizeof packed, packed);
    for (size_t i = 0; i < sizeof packed; i++)
        assert_int_equal(packed[i], __builtin_ctzl(offset + i + 1));
    type_map_release(map);
}

enum { DEPTH = 50000 };

/* Each level has a byte before the inner one and a byte behind it. Returns NULL if all is right. */
static void *pack_deep_nest(void *failure)
{
    static unsigned char spread[4 * DEPTH], packed[2 * DEPTH];
    type_loop nest = {0}, byte = type_loop_of_run(0, 1);
    for (ptrdiff_t level = 0; level < DEPTH; level++) {
        type_builder builder = {0};
        type_builder_add(&builder, &byte, 2 * (DEPTH - 1 - level));
        type_builder_add(&builder, &nest, 0);
        type_builder_add(&builder, &byte, 2 * (DEPTH + level) + level % 2);
        type_loop_release(&nest);
        nest = type_builder_finish(&builder);
    }
    for (size_t i = 0; i < sizeof spread; i++)
        spread[i] = (unsigned char)(i % 251);
    const type_map *map = type_map_make(&nest, 0);
    type_loop_release(&nest);
    type_map_pack(map, spread, 0, sizeof packed, packed);
    type_map_release(map);
    for (size_t i = 0; i < sizeof packed; i++)
        if (packed[i] != spread[2 * i + (i >= DEPTH ? (i - DEPTH) % 2 : 0)])
            return failure;
    return NULL;
}

TEST(deep_nesting_needs_little_stack)
{
    pthread_attr_t small;
    pthread_t thread;
    void *result = &small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 * KIB);
    assert_int_equal(pthread_create(&thread, &small, pack_deep_nest, result), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&small);
    assert_null(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_stretch_of_a_random_map_moves_its_bytes_and_no_others),
        cmocka_unit_test(blocks_of_every_length_move_in_loops_and_in_lists),
        cmocka_unit_test(the_columns_of_a_matrix_interleave),
        cmocka_unit_test(copies_go_between_any_two_layouts),
        cmocka_unit_test(bytes_in_order_without_holes_are_one_run_however_they_were_built),
        cmocka_unit_test(a_regular_list_becomes_a_loop),
        cmocka_unit_test(holes_are_not_read_and_a_map_may_hold_addresses),
        cmocka_unit_test(a_part_that_is_used_twice_at_each_level_is_not_copied),
        cmocka_unit_test(deep_nesting_needs_little_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
