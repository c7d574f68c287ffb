#include "runtime/teams/observed_calls.h"

#include "runtime/calls/calls.h"
#include "runtime/measuring/measuring.h"
#include "runtime/waiting/waiting.h"

static block_sizes blocks_of(const coll_team *team, const operation *wanted)
{
    collective kind = wanted->collective;
    block_sizes sizes = {0};
    bool by_output = kind == ALLGATHERV || !wanted->input_blocks;
    const extent *blocks = by_output ? wanted->output_blocks : wanted->input_blocks;
    if (!collective_is_irregular(kind) || collective_has_root(kind))
        block_sizes_add(&sizes, wanted->bytes);
    else
        for (int i = 0; blocks && i < blocks_on_side(wanted->graph, by_output, team->size); i++)
            block_sizes_add(&sizes, blocks[i].bytes);
    return sizes;
}

static observation observation_of(coll_team *team, const operation *wanted)
{
    return (observation){.blocks = blocks_of(team, wanted),
                         .team = team,
                         .leads = team->rank == 0,
                         .is_root =
                             collective_has_root(wanted->collective) && wanted->root == team->rank};
}

observation *observed_call_begin(observation *own, coll_team *team, const operation *wanted,
                                 form how)
{
    const settings *asked = team->job->settings;
    observation *seen = observation_current();
    if (!settings_need_profile(asked) || (seen && seen->team != team))
        return NULL;
    if (!seen) {
        *own = observation_of(team, wanted);
        own->kind = call_kind_of(ledger_describe_team(team), wanted->collective, how, own->blocks);
        observation_begin(seen = own);
    }
    return seen;
}

void observed_call_end(observation *seen, const observation *own, coll_status status,
                       coll_request *const *request)
{
    if (!seen)
        return;
    if (request && status == COLL_OK)
        seen->copy = &(*request)->receipt;
    if (seen == own)
        observation_end(seen, status == COLL_OK || status == STATUS_FOR_HOST);
}

void observed_restart(coll_request *request)
{
    observation own = observation_of(request->team, &request->operation);
    own.blocks = request->receipt.blocks;
    bool is_seen =
        request->receipt.row && !request->team->has_outlived_job && !observation_current();
    if (is_seen)
        observation_begin_start(&own, &request->receipt);
    call_restart(request, measured_choice(request->team, &request->operation, PERSISTENT));
    if (is_seen)
        observation_end(&own, true);
}

void observed_progress(coll_request *request, bool blocks)
{
    observed_wait wait;
    wait.count = 0;
    observed_wait_add(&wait, &request->receipt);
    bool is_seen = observed_wait_begin(&wait);
    if (blocks)
        wait_for_request(request);
    else
        requests_progress();
    if (is_seen)
        observed_wait_end(&wait);
}
