/* The shared heap, through its own functions. */
#include "harness/random.h"
#include "harness/unit.h"
#include "heap/process_heap.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct block {
    unsigned char *memory;
    size_t bytes;
    unsigned char mark;
} block;

static bool is_filled(const unsigned char *memory, size_t bytes, unsigned char mark)
{
    return !bytes || (memory[0] == mark && memcmp(memory, memory + 1, bytes - 1) == 0);
}

static size_t bytes_in_memory(void)
{
    struct stat about;
    assert_int_equal(fstat(process_heap()->file, &about), 0);
    return (size_t)about.st_blocks * 512;
}

TEST(blocks_keep_their_data_their_alignment_and_their_zeros)
{
    shared_heap *heap = process_heap();
    block blocks[64] = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 4000; step++) {
        block *one = &blocks[random_below(&seed, LENGTH(blocks))];
        size_t bytes = 1 + (size_t)random_below(&seed, 4 * KIB << random_below(&seed, 9));
        assert_true(is_filled(one->memory, one->bytes, one->mark));
        if (!one->memory) {
            size_t alignment = (size_t)1 << random_below(&seed, 19);
            bool zeroed = random_below(&seed, 2);
            assert_non_null(one->memory = heap_allocate(heap, bytes, alignment, zeroed));
            assert_int_equal((uintptr_t)one->memory % larger(alignment, CACHE_LINE), 0);
            assert_true(!zeroed || is_filled(one->memory, bytes, 0));
        } else if (random_below(&seed, 2) && heap_resize(heap, one->memory, bytes)) {
            assert_true(is_filled(one->memory, smaller(bytes, one->bytes), one->mark));
        } else {
            heap_free(heap, one->memory);
            *one = (block){0};
            continue;
        }
        assert_true(heap_holds(heap, one->memory + bytes - 1) &&
                    heap_block_bytes(heap, one->memory) >= bytes);
        memset(one->memory, one->mark = (unsigned char)(1 + step % 255), one->bytes = bytes);
    }
    for (block *one = blocks; one < blocks + LENGTH(blocks); one++)
        if (one->memory)
            heap_free(heap, one->memory);
    /* At most 64 MiB were in use at once, so a heap that reuses its pages stays well within this.
     */
    assert_true(heap->reach < 128 * MIB);
}

TEST(memory_is_taken_on_first_use_and_returns_to_the_system)
{
    size_t before = bytes_in_memory();
    unsigned char *memory = heap_allocate(process_heap(), 200 * MIB, 1, true);
    assert_true(memory && bytes_in_memory() == before);
    memset(memory, 1, 200 * MIB);
    assert_true(bytes_in_memory() >= 200 * MIB);
    heap_free(process_heap(), memory);
    assert_true(bytes_in_memory() <= 65 * MIB);
    assert_true(
        is_filled(memory = heap_allocate(process_heap(), 200 * MIB, 1, true), 200 * MIB, 0));
    heap_free(process_heap(), memory);
}

TEST(a_forked_child_has_a_copy_as_of_the_fork)
{
    shared_heap *heap = process_heap();
    unsigned char *data = heap_allocate(heap, MIB, 1, false),
                  *unused = heap_allocate(heap, 300 * MIB, 1, true);
    int go[2], status = 0;
    assert_int_equal(pipe(go), 0);
    memset(data, 1, MIB);
    size_t before = bytes_in_memory();
    pid_t child = fork();
    if (child == 0) {
        char byte;
        bool is_right = read(go[0], &byte, 1) == 1 && is_filled(data, MIB, 1) && !unused[200 * MIB];
        memset(data, 3, MIB);
        heap_free(heap, data);
        heap_free(heap, unused);
        _exit(!is_right || heap_allocate(heap, MIB, 1, false));
    }
    memset(data, 2, MIB);
    assert_int_equal(write(go[1], "", 1), 1);
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_true(is_filled(data, MIB, 2) && bytes_in_memory() == before);
    heap_free(heap, data);
    heap_free(heap, unused);
}

TEST(what_the_machine_cannot_hold_is_left_to_private_memory)
{
    assert_null(heap_allocate(process_heap(), SIZE_MAX, 1, false));
    assert_null(heap_allocate(process_heap(), MIB, (size_t)1 << 62, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_data_their_alignment_and_their_zeros),
        cmocka_unit_test(memory_is_taken_on_first_use_and_returns_to_the_system),
        cmocka_unit_test(a_forked_child_has_a_copy_as_of_the_fork),
        cmocka_unit_test(what_the_machine_cannot_hold_is_left_to_private_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
