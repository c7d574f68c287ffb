/* The search for the fastest choice, on a made-up network. That has the costs of the model, but
 * with another latency or bandwidth than the search is told. */
#include "algorithms/one_way.h"
#include "harness/random.h"
#include "tables.h"
#include "tuning/search.h"

#include <math.h>

enum { NODES = 16 };

typedef struct made_up_job {
    policy told, truth;
    layout *team;
    workload work;
    search search;
    uint64_t seed;
    double host_seconds;
    double gap; /* between two calls, in seconds */
    /* If `period` is set, one call in so many follows a longer gap, and takes three times as long.
     */
    unsigned period;
    double longer_gap;
    uint64_t calls;
    double elapsed, balance, in_calls;
} made_up_job;

static void begin(made_up_job *job, collective kind, size_t bytes, sum_order order)
{
    locality localities[NODES] = {0};
    for (int rank = 0; rank < NODES; rank++)
        localities[rank].node = (uint64_t)rank;
    *job = (made_up_job){.team = layout_create(localities, NULL, NODES), .seed = bytes};
    assert_int_equal(policy_load(&(settings){0}, NULL, false, &job->told), COLL_OK);
    policy_adopt_link(&job->told, (network_link){LINK_RDMA});
    job->truth = job->told;
    job->work = (workload){kind, NODES, bytes, 1, true, {job->team}};
    job->work.order = sum_order_of(&job->work, order);
    search_begin(&job->search, &job->work);
}

static void end(made_up_job *job)
{
    search_end(&job->search);
    layout_release(job->team);
    policy_free(&job->told);
}

static double cost_of(const made_up_job *job, choice_code code)
{
    if (code == HOST_CHOICE)
        return job->host_seconds;
    choice made = decide(&job->told, &job->work, (steering){.measured = code}).choice;
    assert_true(choice_keeps_order(&made, &job->work));
    return configuration_seconds(&job->truth, &made.configuration, &job->work);
}

/* The cheapest way is out of bounds if it makes the senders of a short call wait. The cheapest of
 * the others counts then. */
static double lowest_cost(const made_up_job *job)
{
    configuration best = configuration_cheapest(&job->truth, &job->work);
    if (configuration_flow(&best, &job->work) == FLOWS_ONE_WAY)
        return configuration_seconds(&job->truth, &best, &job->work);
    candidates all = {0};
    double seconds[MOST_CANDIDATES];
    candidates_add_basic(&all, &job->truth, &job->work);
    candidates_sort(&all, &job->truth, &job->work, seconds);
    int first = 0;
    while (configuration_flow(&all.choices[first].configuration, &job->work) != FLOWS_ONE_WAY)
        assert_true(++first < all.count);
    return seconds[first];
}

/* Returns the calls' mean times. */
static race_sample make_calls(made_up_job *job, choice_code code, unsigned count)
{
    double each = cost_of(job, code) * (1 + random_below(&job->seed, 100) / 2000.);
    uint64_t longer =
        job->period ? (job->calls + count) / job->period - job->calls / job->period : 0;
    double in_calls = (double)(count + 2 * longer) * each,
           elapsed = in_calls + count * job->gap + (double)longer * job->longer_gap;
    job->calls += count;
    job->in_calls += in_calls;
    job->elapsed += elapsed;
    return (race_sample){(float)(elapsed / fmax(count, 1)), (float)(in_calls / fmax(count, 1))};
}

/* The budget is 0.8% of the run, as the runtime gives it, and the advance if there is one. */
static void run_until(made_up_job *job, uint64_t calls, double advance)
{
    while (job->search.calls < calls) {
        const search_round *round = &job->search.next;
        round_times times = {.review_seconds = 5 * job->truth.latency};
        race_sample *sample = times.samples;
        make_calls(job, job->search.best, round->rest);
        for (const search_run *run = round->runs; run < round->runs + round->run_count; run++) {
            double before = job->in_calls;
            make_calls(job, run->choice, run->untimed_calls);
            for (int i = 0; i < run->samples; i++)
                *sample++ = make_calls(job, run->choice, round->stride);
            times.trial_seconds += run->entrant ? job->in_calls - before : 0;
        }
        job->in_calls += times.review_seconds;
        times.budget = job->elapsed / 125 + job->balance;
        times.first_budget = fmax(times.budget, advance);
        search_review_result result =
            search_review(&job->search, &job->told, &job->work, NULL, &times);
        assert_false(result.lacks_memory);
        job->balance += result.seconds_saved;
    }
}

TEST(it_settles_near_the_best_though_the_model_is_wrong_by_ten_times)
{
    const collective kinds[] = {ALLREDUCE, REDUCE,   BCAST,
                                ALLGATHER, ALLTOALL, REDUCE_SCATTER_BLOCK};
    int mended = 0;
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
        for (size_t bytes = 8; bytes <= MIB; bytes *= 8) {
            for (int error = 0; error < 4; error++) {
                made_up_job job;
                begin(&job, kinds[kind], bytes, ANY_ORDER);
                *(error & 1 ? &job.truth.latency : &job.truth.bandwidth) *= error & 2 ? 10 : 0.1;
                run_until(&job, 500, 1);
                double found = cost_of(&job, job.search.best), best = lowest_cost(&job);
                if (found > 1.2 * best && !is_short_bcast(kinds[kind], bytes))
                    fail_msg("%s of %zu bytes, error %d: %g against %g",
                             collective_names[kinds[kind]], bytes, error, found, best);
                assert_true(found <= cost_of(&job, USUAL_CHOICE));
                mended += cost_of(&job, USUAL_CHOICE) > 1.5 * found;
                end(&job);
            }
        }
    }
    assert_true(mended >= 10);
}

/* Gives the job a host that is a third faster than its best algorithm. */
static void add_faster_host(made_up_job *job)
{
    job->told.has_host = true;
    job->host_seconds = 0.75 * lowest_cost(job);
}

/* As when a solver makes two or three sums in each step, or the root alternates. */
TEST(it_finds_a_gain_where_the_calls_of_a_loop_differ)
{
    for (size_t bytes = 8; bytes <= MIB; bytes *= 8) {
        for (unsigned period = 2; period <= 3; period++) {
            for (unsigned phase = 0; phase < period; phase++) {
                made_up_job job;
                begin(&job, ALLGATHER, bytes, ANY_ORDER);
                add_faster_host(&job);
                job.period = period;
                job.calls = phase;
                job.longer_gap = 2 * job.host_seconds;
                run_until(&job, 1000, 1);
                if (job.search.best != HOST_CHOICE)
                    fail_msg("%zu bytes, period %u, phase %u", bytes, period, phase);
                end(&job);
            }
        }
    }
}

/* The run is too short to have earned a budget. */
TEST(the_host_is_tried_on_the_advance_though_the_search_has_settled)
{
    made_up_job job;
    begin(&job, ALLGATHER, 8, ANY_ORDER);
    add_faster_host(&job);
    job.balance = -1;
    run_until(&job, 400, 1);
    assert_int_equal(job.search.best, HOST_CHOICE);
    end(&job);
}

/* cost_of checks each choice that is tried. */
TEST(no_trial_changes_the_order_of_a_sum)
{
    made_up_job job;
    begin(&job, ALLREDUCE, 4 * MIB, PLACEMENT_ORDER);
    run_until(&job, 2000, 1);
    assert_true(job.search.has_raced);
    end(&job);
}

TEST(it_costs_under_one_percent_where_nothing_is_to_be_gained)
{
    for (size_t bytes = 8; bytes <= MIB; bytes *= 8) {
        for (uint64_t calls = 100; calls <= 100000; calls *= 10) {
            made_up_job job;
            begin(&job, ALLTOALL, bytes, ANY_ORDER);
            job.gap = 100e-6;
            run_until(&job, calls, 0);
            /* The noise adds up to 5% to the calls. */
            double lost = job.in_calls - (double)job.search.calls * lowest_cost(&job) * 1.05;
            if (lost > job.elapsed / 100)
                fail_msg("%zu bytes, %ju calls: %g s of %g", bytes, (uintmax_t)calls, lost,
                         job.elapsed);
            assert_true(calls < 100000 || job.search.has_raced);
            end(&job);
        }
    }
}

TEST(calls_that_cost_no_real_time_are_left_alone)
{
    made_up_job job;
    begin(&job, ALLREDUCE, 8, ANY_ORDER);
    job.gap = 1;
    run_until(&job, 100000, 1);
    assert_false(job.search.has_raced);
    end(&job);
}

TEST(it_looks_again_when_times_drift)
{
    made_up_job job;
    begin(&job, ALLREDUCE, 16 * KIB, ANY_ORDER);
    job.truth.latency *= 10;
    run_until(&job, 600, 1);
    job.truth.latency /= 10;
    job.truth.bandwidth /= 100;
    assert_true(cost_of(&job, job.search.best) > 1.5 * lowest_cost(&job));
    uint64_t searched_at = job.search.calls_at_search;
    while (job.search.calls_at_search == searched_at)
        run_until(&job, job.search.calls + 1, 0);
    run_until(&job, job.search.calls + 20000, 0);
    assert_true(cost_of(&job, job.search.best) < 1.2 * lowest_cost(&job));
    end(&job);
}

/* COLL_TUNE writes a rule only for a known gain. */
TEST(a_winner_that_survives_a_drift_keeps_its_gain)
{
    int winners = 0;
    for (size_t bytes = 512; bytes <= 64 * KIB; bytes *= 2) {
        made_up_job job;
        begin(&job, ALLREDUCE, bytes, ANY_ORDER);
        job.truth.bandwidth /= 100;
        run_until(&job, 600, 1);
        job.truth.latency *= 3;
        job.truth.bandwidth /= 3;
        uint64_t searched_at = job.search.calls_at_search;
        while (job.search.calls_at_search == searched_at || !job.search.has_raced)
            run_until(&job, job.search.calls + 1, 0);
        double gain = cost_of(&job, USUAL_CHOICE) / cost_of(&job, job.search.best);
        assert_true(fabs(job.search.gain / gain - 1) < 0.15);
        winners += gain > 1.5;
        end(&job);
    }
    assert_true(winners > 0);
}

TEST(each_candidate_comes_back_from_its_code)
{
    for (collective kind = 0; kind <= ALLTOALLW; kind++) {
        made_up_job job;
        begin(&job, kind, 64 * KIB, ANY_ORDER);
        candidates list = {0};
        candidates_add_basic(&list, &job.told, &job.work);
        for (int i = 0, basic = list.count; i < basic; i++)
            candidates_add_variants(&list, &job.told, &job.work, list.choices[i].configuration);
        assert_true(list.count > 0);
        for (const choice *one = list.choices; one < list.choices + list.count; one++) {
            choice back = choice_decode(kind, choice_encode(kind, one));
            assert_string_equal(choice_text(&back).text, choice_text(one).text);
        }
        end(&job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_settles_near_the_best_though_the_model_is_wrong_by_ten_times),
        cmocka_unit_test(it_finds_a_gain_where_the_calls_of_a_loop_differ),
        cmocka_unit_test(the_host_is_tried_on_the_advance_though_the_search_has_settled),
        cmocka_unit_test(no_trial_changes_the_order_of_a_sum),
        cmocka_unit_test(it_costs_under_one_percent_where_nothing_is_to_be_gained),
        cmocka_unit_test(calls_that_cost_no_real_time_are_left_alone),
        cmocka_unit_test(it_looks_again_when_times_drift),
        cmocka_unit_test(a_winner_that_survives_a_drift_keeps_its_gain),
        cmocka_unit_test(each_candidate_comes_back_from_its_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
