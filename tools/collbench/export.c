/* The results as JSON and CSV, with the same fields. */
#include "tools/collbench/collbench.h"

#include <jansson.h>

static const char *const figure_names[FIGURES] = {"latency_us", "noise_us", "avg_us",
                                                  "min_us",     "max_us",   "p50_us",
                                                  "p95_us",     "p99_us",   "overlap_percent"};

static int figures_of(const options *wanted)
{
    return wanted->form == BLOCKING ? OVERLAP : FIGURES;
}

void write_json(FILE *file, const options *wanted, const communicator *world, const results *all)
{
    json_t *list = json_array();
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (row->refusal)
            continue;
        json_t *entry =
            json_pack("{ss ss sI ss ss ss si sb}", "collective", collective_names[row->kind],
                      "form", form_names[wanted->form], "bytes", (json_int_t)row->bytes,
                      "algorithm", row->label.text, "ran", row->ran.text, "why", row->why.text,
                      "iterations", row->iterations, "right", !row->wrong);
        for (int i = 0; i < figures_of(wanted); i++)
            json_object_set_new(entry, figure_names[i], json_real(row->figures[i]));
        json_array_append_new(list, entry);
    }
    const layout *team = team_layout(world->team);
    json_t *root = needed(json_pack("{ss ss? si si sb so}", "libcoll", COLL_VERSION, "host",
                                    backend_host(), "ranks", team->size, "nodes", team->nodes.count,
                                    "crowded", team->crowded, "results", list));
    json_dumpf(root, file, JSON_INDENT(1) | JSON_REAL_PRECISION(5));
    fputc('\n', file);
    json_decref(root);
}

/* All texts in the CSV are libcoll's own names, which need no quotes. */
void write_csv(FILE *file, const options *wanted, const communicator *world, const results *all)
{
    fputs("collective,form,ranks,nodes,bytes,algorithm,ran,iterations,right", file);
    for (int i = 0; i < figures_of(wanted); i++)
        fprintf(file, ",%s", figure_names[i]);
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (row->refusal)
            continue;
        fprintf(file, "\n%s,%s,%d,%d,%zu,%s,%s,%d,%s", collective_names[row->kind],
                form_names[wanted->form], world->size, team_layout(world->team)->nodes.count,
                row->bytes, row->label.text, row->ran.text, row->iterations,
                row->wrong ? "false" : "true");
        for (int i = 0; i < figures_of(wanted); i++)
            fprintf(file, ",%.3f", row->figures[i]);
    }
    fputc('\n', file);
}
