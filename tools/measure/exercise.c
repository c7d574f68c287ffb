#include "tools/measure/exercise.h"

#include "algorithms/build.h"
#include "runtime/job/job.h"
#include "runtime/measuring/kinds.h"
#include "runtime/state/team_state.h"

#include <stdlib.h>

#define PAGE (4 * KIB)

int exercise_stencil(int ranks, int distances[MOST_STENCIL_EDGES])
{
    int width = 1, count = 0;
    while ((width + 1) * (width + 1) <= ranks)
        width++;
    const int wanted[MOST_STENCIL_EDGES] = {1, ranks - 1, width, ranks - width};
    for (int i = 0; i < MOST_STENCIL_EDGES; i++) {
        bool is_new = wanted[i] % ranks != 0;
        for (int j = 0; j < count; j++)
            is_new &= distances[j] != wanted[i];
        if (is_new)
            distances[count++] = wanted[i];
    }
    return count;
}

static size_t block_count(collective kind, int ranks)
{
    int distances[MOST_STENCIL_EDGES];
    return (size_t)(collective_runs_on_graph(kind) ? exercise_stencil(ranks, distances) : ranks);
}

size_t exercise_size(collective kind, size_t bytes)
{
    return kind == BARRIER ? 0 : collective_reduces(kind) ? round_up(bytes, sizeof(float)) : bytes;
}

size_t exercise_footprint(collective kind, size_t bytes, int ranks)
{
    return bytes * (collective_has_blocks(kind) ? block_count(kind, ranks) : 1);
}

static char *buffer_of(size_t bytes)
{
    size_t room = round_up(bytes + 1, PAGE);
    return memset(needed(aligned_alloc(PAGE, room)), 0, room);
}

exercise exercise_create(const communicator *members, collective kind, size_t bytes)
{
    size_t ranks = (size_t)members->size, blocks = block_count(kind, members->size);
    bool splits_input = collective_splits_input(kind) && !collective_sends_one_block(kind);
    bytes = exercise_size(kind, bytes);
    exercise task = {members,
                     kind,
                     bytes,
                     .count = collective_reduces(kind) ? bytes / sizeof(float) : bytes,
                     .input_bytes = kind == BCAST ? 0 : bytes * (splits_input ? blocks : 1),
                     .output_bytes = bytes * (collective_splits_output(kind) ? blocks : 1),
                     .counts = needed(calloc(2 * ranks, sizeof(size_t))),
                     .int_counts = needed(calloc(2 * ranks, sizeof(int))),
                     .types = needed(calloc(ranks, sizeof(coll_type)))};
    task.input = buffer_of(task.input_bytes);
    task.output = buffer_of(task.output_bytes);
    task.offsets = task.counts + ranks;
    task.int_offsets = task.int_counts + ranks;
    for (size_t rank = 0; collective_is_irregular(kind) && rank < blocks; rank++) {
        task.int_counts[rank] = (int)(task.counts[rank] = task.count);
        task.int_offsets[rank] = (int)(task.offsets[rank] = rank * task.count);
        task.types[rank] = COLL_BYTE;
    }
    return task;
}

void exercise_free(exercise *task)
{
    free(task->input);
    free(task->output);
    free(task->counts);
    free(task->int_counts);
    free(task->types);
}

workload exercise_workload(const exercise *task)
{
    workload work = {task->kind,
                     task->comm->size,
                     collective_hides_sizes(task->kind) ? 0 : task->bytes,
                     collective_reduces(task->kind) ? sizeof(float) : 1,
                     true,
                     team_resources(task->comm->team)};
    work.order = sum_order_of(&work, job_policy()->reproducible ? RANK_ORDER : PLACEMENT_ORDER);
    return work;
}

decision exercise_decide(const exercise *task, const policy *rules)
{
    const choice *preferred = task->comm->team->preferred;
    workload work = exercise_workload(task);
    steering steer = {0};
    if (!rules && preferred && choice_is_made(&preferred[task->kind]))
        steer.preferred = &preferred[task->kind];
    return decide(rules ? rules : job_policy(), &work, steer);
}

typedef struct region {
    void *start;
    size_t bytes;
} region;

/* What this rank gives to a call. */
static region given(const exercise *task, int root)
{
    bool is_root = task->comm->rank == root;
    if (task->kind == BCAST)
        return (region){task->output, is_root ? task->bytes : 0};
    return (region){task->input,
                    is_root || !collective_scatters(task->kind) ? task->input_bytes : 0};
}

static region gotten(const exercise *task, int root)
{
    int rank = task->comm->rank;
    bool gets = task->kind == BCAST ? rank != root
                : task->kind == REDUCE || collective_gathers(task->kind)
                    ? rank == root
                    : task->kind != EXSCAN || rank > 0;
    return (region){task->output, gets ? task->output_bytes : 0};
}

void exercise_produce(const exercise *task, int root)
{
    static unsigned turn;
    region input = given(task, root);
    float *values = input.start, value = (float)(++turn % 64);
    for (size_t i = 0, count = divide_up(input.bytes, sizeof value); i < count; i++)
        values[i] = value;
}

void exercise_consume(const exercise *task, int root)
{
    region output = gotten(task, root);
    const volatile char *bytes = output.start;
    for (size_t i = 0; i < output.bytes; i += CACHE_LINE)
        (void)bytes[i];
}

/* Element i of a rank's input is pattern(i) + weight(rank), which floats add up without rounding.
 */
static unsigned pattern(size_t index, unsigned salt)
{
    return ((uint32_t)index + salt) * UINT32_C(0x9e3779b1) >> 25;
}

static unsigned weight(int rank)
{
    return (unsigned)rank % 127 + 1;
}

void exercise_pose(const exercise *task, int root, unsigned salt)
{
    memset(task->output, 0, task->output_bytes);
    region input = given(task, root);
    unsigned mine = weight(task->comm->rank);
    if (collective_reduces(task->kind))
        for (size_t i = 0; i < input.bytes / sizeof(float); i++)
            ((float *)input.start)[i] = (float)(int)(pattern(i, salt) + mine);
    else
        for (size_t i = 0; i < input.bytes; i++)
            ((uint8_t *)input.start)[i] = (uint8_t)(pattern(i, salt) + mine);
}

static bool holds_sums(const exercise *task, region output, size_t first, unsigned salt)
{
    int rank = task->comm->rank;
    int terms = task->kind == SCAN ? rank + 1 : task->kind == EXSCAN ? rank : task->comm->size;
    unsigned weights = 0, wrong = 0;
    for (int each = 0; each < terms; each++)
        weights += weight(each);
    for (size_t i = 0; i < output.bytes / sizeof(float); i++)
        wrong |= ((float *)output.start)[i] !=
                 (float)(int)((unsigned)terms * pattern(first + i, salt) + weights);
    return !wrong;
}

bool exercise_is_right(const exercise *task, int root, unsigned salt)
{
    region output = gotten(task, root);
    size_t first = collective_splits_input(task->kind) ? (size_t)task->comm->rank * task->count : 0;
    if (collective_reduces(task->kind))
        return holds_sums(task, output, first, salt);
    unsigned wrong = 0;
    for (size_t index = 0; index * task->bytes < output.bytes; index++) {
        const uint8_t *bytes = (uint8_t *)output.start + index * task->bytes;
        unsigned senders = weight(collective_splits_output(task->kind) ? (int)index : root);
        if (collective_runs_on_graph(task->kind)) {
            senders = weight(task->comm->team->graph->lists.peers[INCOMING][index]);
            first = collective_sends_one_block(task->kind) ? 0 : index * task->count;
        }
        for (size_t i = 0; i < task->bytes; i++)
            wrong |= bytes[i] != (uint8_t)(pattern(first + i, salt) + senders);
    }
    return !wrong;
}

decision exercise_decide_as_measured(const exercise *task, form how)
{
    const coll_team *team = task->comm->team;
    workload work = exercise_workload(task);
    steering steer = {0};
    const reduction *sum =
        collective_reduces(task->kind) ? reduction_predefined(COLL_FLOAT, COLL_SUM) : NULL;
    const measured_calls *calls =
        measured_calls_find(team, kind_of_length(task->kind, how, work.bytes, sum));
    steer.measured = calls ? calls->search.best : USUAL_CHOICE;
    return decide(job_policy(), &work, steer);
}
