/* Turns the names in --algorithms into the rows of an exercise. */
#include "tools/collbench/collbench.h"

#include "runtime/job/job.h"
#include "tuning/candidates.h"

#include <stdlib.h>
#include <string.h>

enum { LIBCOLL, BUILTIN, ALL, VARIANTS, GROUPS };
static const char *const group_names[GROUPS] = {"libcoll", "builtin", "all", "variants"};

static coll_status check_name(const char *name, unsigned collectives)
{
    if (names_equal(name, "host") && !backend_host())
        return fail(COLL_ERROR_ARGUMENT,
                    "there is no MPI library here. Use an MPI's launcher, or --mpi");
    coll_status status = name_find(name, group_names, GROUPS) >= 0 ? COLL_OK : COLL_ERROR_ARGUMENT;
    for (collective kind = 0; status != COLL_OK && kind < COLLECTIVES; kind++)
        if (collectives & 1U << kind)
            status = choice_parse(kind, name, &(choice){0});
    return status == COLL_OK ? status
                             : choice_parse(collective_for_hints(collectives), name, &(choice){0});
}

coll_status lineup_check(const options *wanted)
{
    char *copy = needed(strdup(wanted->algorithms)), *rest = copy;
    coll_status status = COLL_OK;
    for (char *name; status == COLL_OK && (name = strsep(&rest, ","));)
        status = check_name(name, wanted->collectives);
    free(copy);
    return status;
}

static result *add_row(results *all, const exercise *task, const char *label, choice chosen)
{
    all->rows = needed(realloc(all->rows, (size_t)(all->count + 1) * sizeof *all->rows));
    result *row = &all->rows[all->count++];
    *row = (result){task->kind, task->bytes, .choice = chosen,
                    .refusal = batch_refusal(task, &chosen)};
    snprintf(row->label.text, sizeof row->label.text, "%s", label);
    decision made = exercise_decide(task, NULL);
    row->ran = choice_text(chosen.host ? &chosen : &made.choice);
    return row;
}

static void add_builtin(results *all, const exercise *task)
{
    policy rules;
    must(policy_load(&(settings){0}, NULL, false, &rules));
    policy_adopt_link(&rules, job_policy()->link);
    decision made = exercise_decide(task, &rules);
    add_row(all, task, group_names[BUILTIN], made.choice)->why = decision_why(&made);
    policy_free(&rules);
}

static void add_candidates(results *all, const exercise *task, bool with_variants)
{
    workload work = exercise_workload(task);
    /* The benchmark also shows the algorithms that have their own order of sums. */
    work.order = ANY_ORDER;
    candidates basic = {0};
    candidates_add_basic(&basic, job_policy(), &work);
    for (const choice *one = basic.choices; one < basic.choices + basic.count; one++) {
        candidates list = {{*one}, 1};
        if (with_variants)
            candidates_add_variants(&list, job_policy(), &work, one->configuration);
        for (int i = 0; i < list.count; i++)
            add_row(all, task, choice_text(&list.choices[i]).text, list.choices[i]);
    }
}

void lineup_add(const options *wanted, const exercise *task, results *all)
{
    char *copy = needed(strdup(wanted->algorithms)), *rest = copy;
    for (char *name; (name = strsep(&rest, ","));) {
        int group = name_find(name, group_names, GROUPS);
        choice chosen = {0};
        if (group == BUILTIN)
            add_builtin(all, task);
        else if (group == ALL || group == VARIANTS)
            add_candidates(all, task, group == VARIANTS);
        else if (group == LIBCOLL)
            add_row(all, task, group_names[LIBCOLL], chosen);
        else if (choice_parse(task->kind, name, &chosen) == COLL_OK)
            add_row(all, task, choice_text(&chosen).text, chosen);
    }
    free(copy);
}

void lineup_name_measured(const options *wanted, const exercise *task, result *rows, int count)
{
    decision made = exercise_decide_as_measured(task, wanted->form);
    for (result *row = rows; row < rows + count; row++) {
        if (!choice_is_made(&row->choice)) {
            row->ran = choice_text(&made.choice);
            row->why = decision_why(&made);
        }
    }
}
