/* collinfo explain: the decision for a call, under the settings and tables of this environment. */
#include "algorithms/build.h"
#include "algorithms/registry.h"
#include "support/settings/site.h"
#include "tools/collinfo/collinfo.h"
#include "tuning/candidates.h"
#include "tuning/table_write.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_rule(const source *from, collective kind)
{
    for (int i = 0; from->ground == GROUND_RULE && i < from->table->rule_count[kind]; i++) {
        if (from->table->rules[kind][i].number != from->rule)
            continue;
        json_t *object = rule_json(kind, &from->table->rules[kind][i]);
        fputs("Rule:    ", stdout);
        json_dumpf(object, stdout, 0);
        putchar('\n');
        json_decref(object);
    }
}

/* Says why the first matching rule that names this algorithm did not decide. Empty if there is no
 * such rule. */
static phrase later_rule(const policy *rules, const workload *work, const algorithm *loser)
{
    phrase text = {""};
    for (const table *from = rules->tables; !*text.text && from < rules->tables + TABLES; from++) {
        for (int i = 0; !*text.text && i < from->rule_count[work->collective]; i++) {
            const rule *entry = &from->rules[work->collective][i];
            if (entry->choice.configuration.algorithm != loser ||
                !rule_matches(entry, work, rules->link.kind))
                continue;
            const char *refusal = configuration_refusal(&entry->choice.configuration, work);
            snprintf(text.text, sizeof text.text, "%.40s rule %d names it, but %s",
                     basename(from->name), entry->number, refusal ? refusal : "comes later");
        }
    }
    return text;
}

static void print_loser(const policy *rules, const workload *work, const decision *made,
                        const algorithm *loser)
{
    configuration how = {.algorithm = loser};
    const char *refusal = configuration_refusal(&how, work);
    if (refusal) {
        printf("  %-20s%12s  %s\n", loser->name, "-", refusal);
        return;
    }
    how = configuration_complete(rules, how, work);
    double seconds = configuration_seconds(rules, &how, work);
    printf("  %-20s%12.1f  ", loser->name, seconds * 1e6);
    phrase later = later_rule(rules, work, loser);
    if (made->source.ground == GROUND_COST && !configuration_keeps_order(&how, work))
        puts("it adds in another order");
    else if (made->source.ground == GROUND_COST)
        puts(seconds > configuration_seconds(rules, &made->choice.configuration, work)
                 ? "it costs more"
                 : "it is not clearly cheaper");
    else if (made->source.ground != GROUND_RULE)
        puts("the setting goes first");
    else
        puts(*later.text ? later.text : "no matching rule names it");
}

static void print_short_list(const policy *rules, const workload *work, choice first)
{
    candidates list = {{first}, 1};
    candidates_add_likeliest(&list, rules, work);
    for (int i = 1, shown = 0; i < list.count; i++)
        if (choice_suits_short_bcast(&list.choices[i], work) &&
            !choice_holds_senders_up(&list.choices[i], &first, work, &list.lacks_memory))
            printf("%-9s%s\n", shown++ ? "" : "Tries:", choice_text(&list.choices[i]).text);
}

static void explain(const policy *rules, const model_team *team, collective kind, bool measures)
{
    workload modelled = model_workload(team, kind);
    modelled.order = sum_order_of(&modelled, rules->reproducible ? RANK_ORDER : PLACEMENT_ORDER);
    const workload *work = &modelled;
    decision made = decide(rules, work, (steering){0});
    printf("Call:    %s of %zu bytes on %d ranks (%d x %d)%s\n", collective_names[kind],
           work->bytes, work->ranks, team->nodes, team->ranks_per_node,
           team->crowded ? ", crowded" : "");
    printf("Choice:  %s\nReason:  %s\n", choice_text(&made.choice).text, decision_why(&made).text);
    print_rule(&made.source, kind);
    if (measures && made.source.ground == GROUND_COST && work->ranks > 1)
        print_short_list(rules, work, made.choice);
    if (team->nodes > 1)
        printf("\nAt a latency of %g us and %g GB/s, the cost model expects (us):\n",
               rules->latency * 1e6, rules->bandwidth / 1e9);
    else
        puts("\nThe cost model expects (us):");
    const algorithm *winner = made.choice.configuration.algorithm;
    if (winner)
        printf("  %-20s%12.1f  chosen\n", winner->name,
               configuration_seconds(rules, &made.choice.configuration, work) * 1e6);
    for (const registration *entry = NULL; (entry = registry_next(kind, entry));)
        if (entry->algorithm != winner)
            print_loser(rules, work, &made, entry->algorithm);
    if (team->ranks_per_node > 1)
        print_node_prices(rules, work, &made.choice.configuration);
}

static int explain_in_environment(const model_team *team, collective kind)
{
    settings given;
    policy rules;
    if (settings_read(&given) != COLL_OK ||
        policy_load(&given, team->no_mpi ? NULL : site_table(), !team->no_mpi, &rules) != COLL_OK)
        return complain(EXIT_FAULT);
    policy_adopt_link(&rules, (network_link){team->tcp ? LINK_TCP : LINK_RDMA});
    explain(&rules, team, kind, given.measure);
    policy_free(&rules);
    return 0;
}

int explain_choice(int argc, char **argv)
{
    model_team team = {.nodes = 1, .ranks_per_node = 2, .bytes = 8};
    collective kind = 0;
    coll_status status = model_team_read(argc, argv, &team);
    if (status == COLL_OK)
        status = argc - optind == 1
                     ? collective_parse(argv[optind], &kind)
                     : fail(COLL_ERROR_ARGUMENT, "name one collective, as in collinfo explain "
                                                 "allreduce --bytes 64K --nodes 16 --ppn 32");
    int code = status == COLL_OK ? explain_in_environment(&team, kind) : complain(EXIT_USAGE);
    model_team_free(&team);
    return code;
}
