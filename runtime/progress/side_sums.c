#include "runtime/progress/side_sums.h"

#include "algorithms/catalogue.h"
#include "runtime/execution/executor.h"
#include "runtime/execution/private_memory.h"
#include "runtime/state/team_failure.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { RADIX = 4 };

typedef enum phase { ADDING, AGREEING, OVER, FAILED } phase;

struct side_sum {
    side_sum *next;
    coll_team *team; /* held while the sum is unfinished */
    team_transport transport;
    phase phase;
    int64_t calls, promise, agreed_call;
    operation operations[OVER];
    program programs[OVER];
    execution execution;
    int64_t values[];
};

atomic_int unfinished_side_sums;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list, and the sums in it */
static side_sum *unfinished;

static void begin_phase(side_sum *sum, uint64_t serial)
{
    execution_prepare(&sum->execution, &sum->transport, &sum->programs[sum->phase],
                      &sum->operations[sum->phase], (call_mark){.digest = serial});
    execution_begin(&sum->execution);
}

/* How many calls ahead a rank's promise lies. Each call advances the second phase by at least one
 * message, so a rank seldom has to wait. */
static int calls_to_agree(const coll_team *team)
{
    return 2 * rounds_to_reach(team->size, RADIX) + 2;
}

static bool advance(side_sum *sum)
{
    execution *active = &sum->execution;
    bool moved = false;
    for (; sum->phase < OVER && execution_advance(active, 0); moved = true) {
        if (++sum->phase == AGREEING) {
            sum->agreed_call = sum->promise = sum->calls + calls_to_agree(sum->team);
            begin_phase(sum, active->mark.digest);
        }
    }
    if (active->fault.kind) {
        team_break_from(sum->team, sum->team->job->hooks->explain_fault(sum->team, active),
                        sum->team->history.calls);
        execution_abandon(active);
        sum->phase = FAILED;
    }
    return moved || active->moved;
}

/* The team's last release frees its sums, so it must come after their last use. */
static void finish(side_sum **link)
{
    side_sum *sum = *link;
    *link = sum->next;
    unfinished_side_sums--;
    team_release(sum->team);
}

static bool advance_all(void)
{
    shim *network = unfinished ? unfinished->transport.shim : NULL;
    bool moved = network && network->progress(network, NULL);
    for (side_sum **link = &unfinished; *link;) {
        moved |= advance(*link);
        if ((*link)->phase >= OVER)
            finish(link);
        else
            link = &(*link)->next;
    }
    return moved;
}

bool side_sums_progress(void)
{
    if (!side_sums_are_active() || pthread_mutex_trylock(&lock) != 0)
        return false;
    bool moved = advance_all();
    pthread_mutex_unlock(&lock);
    return moved;
}

static void set_up_transport(side_sum *sum, uint32_t *room)
{
    const team_transport *own = &sum->team->transport;
    uint32_t offset = own->shim->teams / 2;
    sum->transport = (team_transport){own->rank,
                                      own->local_rank,
                                      own->layout,
                                      .shim = own->shim,
                                      .traffic = own->traffic,
                                      .window = 1,
                                      .number = own->number + offset,
                                      .debts = room};
    sum->transport.numbers = own->numbers ? room + sum->team->size : NULL;
    for (int rank = 0; own->numbers && rank < sum->team->size; rank++)
        sum->transport.numbers[rank] = own->numbers[rank] + offset;
}

side_sum *side_sum_start(coll_team *team, const int64_t *values, size_t count)
{
    size_t bytes =
        sizeof(side_sum) + count * sizeof *values + 2 * (size_t)team->size * sizeof(uint32_t);
    side_sum *sum = (side_sum *)private_memory_allocate(bytes);
    if (!sum)
        return NULL;
    memset(sum, 0, bytes);
    sum->team = team;
    set_up_transport(sum, (uint32_t *)(sum->values + count));
    memcpy(sum->values, values, count * sizeof *values);
    sum->operations[ADDING] = (operation){ALLREDUCE, .in_place = true, .output = sum->values,
                                          .bytes = count * sizeof *values,
                                          .reduction = reduction_predefined(COLL_INT64, COLL_SUM)};
    sum->operations[AGREEING] = (operation){
        ALLREDUCE, .in_place = true, .output = &sum->agreed_call, .bytes = sizeof sum->agreed_call,
        .reduction = reduction_predefined(COLL_INT64, COLL_MAX)};
    recipe tree = {{&allreduce_binomial, .radix = RADIX}, {team->transport.layout}};
    for (phase each = ADDING; each < OVER; each++) {
        if (!(sum->programs[each] = program_build(&tree, &sum->operations[each], team->rank))
                 .plan) {
            side_sum_free(sum);
            return NULL;
        }
    }
    begin_phase(sum, ++team->measuring.side_sums);
    team_hold(team);
    pthread_mutex_lock(&lock);
    sum->next = unfinished;
    unfinished = sum;
    unfinished_side_sums++;
    advance_all();
    pthread_mutex_unlock(&lock);
    return sum;
}

void side_sum_count_call(side_sum *sum)
{
    pthread_mutex_lock(&lock);
    sum->calls++;
    pthread_mutex_unlock(&lock);
}

bool side_sum_holds_back(side_sum *sum)
{
    pthread_mutex_lock(&lock);
    advance_all();
    bool holds = sum->phase == AGREEING && sum->calls >= sum->promise;
    pthread_mutex_unlock(&lock);
    return holds;
}

const int64_t *side_sum_totals(side_sum *sum)
{
    pthread_mutex_lock(&lock);
    bool is_due = sum->phase == OVER && sum->calls == sum->agreed_call;
    pthread_mutex_unlock(&lock);
    return is_due ? sum->values : NULL;
}

bool side_sum_has_lost_member(side_sum *sum)
{
    enum { MOST_PEERS = 16 };
    int peers[MOST_PEERS], count = 0;
    shim *network = sum->transport.shim;
    lane *mine = sum->execution.lanes;
    pthread_mutex_lock(&lock);
    for (unsigned batch = 0; sum->phase < OVER && batch < LANE_BATCHES; batch++)
        if (mine->open_batches >> batch & 1)
            count += network->awaited_peers(network, &mine->batches[batch].transfers, peers + count,
                                            MOST_PEERS - count);
    pthread_mutex_unlock(&lock);
    while (count-- > 0)
        if (sum->team->job->hooks->has_failed(sum->team, peers[count]))
            return true;
    return false;
}

void side_sum_free(side_sum *sum)
{
    if (!sum)
        return;
    for (phase each = ADDING; each < OVER; each++)
        free(sum->programs[each].plan);
    private_memory_free(sum->transport.spare_memory);
    /* The network may still be reading the values of an abandoned sum. */
    if (sum->phase == FAILED)
        private_memory_retire((char *)sum);
    else
        private_memory_free((char *)sum);
}

void side_sums_abandon_all(void)
{
    pthread_mutex_lock(&lock);
    while (unfinished) {
        execution_abandon(&unfinished->execution);
        unfinished->phase = FAILED;
        finish(&unfinished);
    }
    pthread_mutex_unlock(&lock);
}
