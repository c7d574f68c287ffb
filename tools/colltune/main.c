/* colltune: measures an allocation and writes its table. */
#include "runtime/job/job.h"
#include "runtime/teams/spare_teams.h"
#include "support/system/whole_file.h"
#include "support/text/output.h"
#include "tools/colltune/colltune.h"
#include "tools/common/table_merge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Shares of the tuning time. The rest is for the races. */
#define FIT_SHARE 0.01
#define NODE_SHARE 0.03
#define CONFIRM_SHARE 0.25
#define GAIN_SHARE 0.08
#define SPARE_SHARE 0.03

static const char usage[] =
    "usage: colltune --output FILE [OPTION...]     (under collrun or an MPI's launcher)\n"
    "       colltune --output FILE --merge OLDER NEWER...\n"
    "  -o, --output FILE         the table. It is replaced at the end, and only by a whole one\n"
    "      --seconds S           the most time to take (120)\n"
    "      --from REPORT         tunes the calls that a program's report shows to matter\n"
    "      --collectives LIST    such as allreduce,bcast (all)\n"
    "  -m, --message-size SIZES  MIN:MAX:FACTOR, or a list (4:4M:4)\n"
    "      --mpi NAME            openmpi, mpich or none, where the launcher does not tell\n"
    "An interrupted run goes on from FILE.partial when it is started again.\n";

enum { SECONDS = 1, COLLECTIVE_LIST, MPI, MERGE, FROM };
static const struct option long_options[] = {{"output", 1, 0, 'o'},
                                             {"seconds", 1, 0, SECONDS},
                                             {"collectives", 1, 0, COLLECTIVE_LIST},
                                             {"message-size", 1, 0, 'm'},
                                             {"mpi", 1, 0, MPI},
                                             {"merge", 0, 0, MERGE},
                                             {"from", 1, 0, FROM},
                                             {0}};

static coll_status read_option(int letter, const char *value, void *context)
{
    options *wanted = context;
    switch (letter) {
    case SECONDS:
        return argument_seconds(value, &wanted->seconds);
    case COLLECTIVE_LIST:
        return argument_collectives(value, &wanted->collectives);
    case FROM:
        wanted->from = value;
        return COLL_OK;
    case 'm':
        wanted->has_sizes = true;
        return sizes_parse(value, &wanted->sizes);
    case MPI:
        return mpi_parse(value, &wanted->mpi);
    case MERGE:
        wanted->merge = true;
        return COLL_OK;
    default:
        wanted->output = value;
        return COLL_OK;
    }
}

static coll_status read_options(int argc, char **argv, options *wanted)
{
    *wanted = (options){.seconds = 120};
    sizes_parse("4:4M:4", &wanted->sizes);
    coll_status status = arguments_read(argc, argv, long_options, usage, read_option, wanted);
    if (!wanted->collectives || wanted->collectives == ALL_COLLECTIVES)
        wanted->collectives = ALL_DENSE_COLLECTIVES;
    if (status != COLL_OK)
        return status;
    if (wanted->collectives & ~ALL_DENSE_COLLECTIVES)
        return fail(COLL_ERROR_ARGUMENT,
                    "the best neighbourhood algorithm depends on the program's graph, so colltune "
                    "leaves them out. Time the program with COLL_ALGORITHM=combining");
    if (!wanted->output)
        return fail(COLL_ERROR_ARGUMENT, "name the table to write, as in --output site.json");
    if (wanted->merge && optind == argc)
        return fail(COLL_ERROR_ARGUMENT, "--merge needs the tables to merge");
    if (!wanted->merge && optind < argc)
        return fail(COLL_ERROR_ARGUMENT, "unexpected \"%s\"; --help lists the options",
                    argv[optind]);
    if (!course_is_modest(BCAST, wanted->sizes.sizes[wanted->sizes.count - 1], 1))
        return fail(COLL_ERROR_ARGUMENT, "-m: colltune takes sizes up to 64M");
    return COLL_OK;
}

static int merge(char *const *paths, int count, const char *output)
{
    json_t *merged = NULL;
    bool done =
        table_merge(paths, count, &merged) == COLL_OK && table_write(merged, output) == COLL_OK;
    if (!done)
        say("%s", coll_error_message());
    json_decref(merged);
    return !done;
}

static coll_status check_job(tuner *self)
{
    if (self->world.size == 1)
        return fail(COLL_ERROR_ARGUMENT,
                    "one rank has nothing to tune. Start colltune as you start your jobs, "
                    "as in collrun -n 8 colltune --output site.json");
    if (job_settings()->disable || job_settings()->reproducible)
        return fail(
            COLL_ERROR_SETTING,
            "COLL_DISABLE, COLL_REPRODUCIBLE and I_MPI_CBWR rule choices out. Unset them to tune");
    if (job_settings()->compare || job_settings()->tune)
        return fail(COLL_ERROR_SETTING,
                    "COLL_COMPARE and COLL_TUNE would change what colltune times. Unset them");
    if (self->world.rank != 0)
        return COLL_OK;
    coll_status status = whole_file_check(self->wanted.output);
    return status == COLL_OK && self->wanted.from
               ? focus_read(self->wanted.from, self->wanted.collectives, &self->focus)
               : status;
}

/* The model is read back from the document, so that the races see what the table's users will. */
static void settle_model(tuner *self, json_t *document)
{
    table read = {.latency = json_number_value(json_object_get(document, "latency_us")) * 1e-6,
                  .bandwidth =
                      json_number_value(json_object_get(document, "bandwidth_gb_per_s")) * 1e9};
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        read.node.of[each] = json_number_value(json_object_get(document, figure_keys[each].name)) *
                             figure_keys[each].unit;
    communicator_share(&self->world, &read, sizeof read);
    self->fitted = self->builtin;
    policy_adopt_figures(&self->fitted, &read);
    /* The runtime fills in what a configuration leaves open by its own model. */
    job_policy()->latency = self->fitted.latency;
    job_policy()->bandwidth = self->fitted.bandwidth;
    memcpy(job_policy()->node, self->fitted.node, sizeof self->fitted.node);
    spare_teams_forget();
}

static json_t *three_digits(double value)
{
    phrase text;
    snprintf(text.text, sizeof text.text, "%.3g", value);
    return json_real(strtod(text.text, NULL));
}

static void measure_network(const tuner *self, json_t *document)
{
    double latency, bandwidth;
    fit_network(&self->world, fmin(1, FIT_SHARE * self->wanted.seconds), &latency, &bandwidth);
    if (!document)
        return;
    say("between nodes: latency %.1f us, bandwidth %.3g GB/s", latency * 1e6, bandwidth / 1e9);
    json_object_set_new(document, "latency_us", three_digits(latency * 1e6));
    json_object_set_new(document, "bandwidth_gb_per_s", three_digits(bandwidth / 1e9));
}

static void measure_node(const tuner *self, json_t *document)
{
    node_figures fit = fit_node(&self->world, fmin(4, NODE_SHARE * self->wanted.seconds));
    for (node_figure each = 0; document && each < NODE_FIGURES; each++) {
        double value = fit.of[each] / figure_keys[each].unit;
        if (value > 0) {
            say("inside a node: %s %.3g", figure_keys[each].name, value);
            json_object_set_new(document, figure_keys[each].name, three_digits(value));
        }
    }
}

/* One collective on one sub-team. */
typedef struct job_step {
    const scope *scope;
    collective kind;
    double weight;
} job_step;

static int list_steps(const tuner *self, const scope *scopes, int scope_count, job_step *steps)
{
    int count = 0;
    for (const scope *part = scopes; part < scopes + scope_count; part++)
        for (collective kind = 0; kind < COLLECTIVES; kind++) {
            double weight = self->focus.count
                                ? focus_weight(&self->focus, scopes, scope_count, part, kind)
                            : kind == BARRIER              ? 0.05 * part->share
                            : collective_hides_sizes(kind) ? 0.3 * part->share
                                                           : part->share;
            if (self->wanted.collectives & 1U << kind && weight > 0)
                steps[count++] = (job_step){part, kind, weight};
        }
    return count;
}

static double weight_of(const job_step *steps, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += steps[i].weight;
    return sum;
}

/* Returns what to tell the user. */
static phrase take_step(const tuner *self, const job_step *next, double end, json_t *document)
{
    phrase note = {""};
    communicator members =
        scope_communicator(&self->world, next->scope->nodes, next->scope->ranks_per_node);
    json_t *rules = json_array();
    if (members.size > 1) {
        rule measured =
            tune_collective(self, &members, next->kind, next->scope->bounds, end, rules);
        bool had_time = measured.least[BY_BYTES] < SIZE_MAX;
        if (document && had_time)
            progress_cover(document, next->kind, &measured);
        json_array_extend(json_object_get(document, "rules"), rules);
        const size_list *sizes = &self->sizes[next->kind];
        bool cut_short = measured.most[BY_BYTES] < sizes->sizes[sizes->count - 1];
        snprintf(note.text, sizeof note.text, "%s on %.50s: %zu rule%s%s%.20s",
                 collective_names[next->kind], communicator_text(&members).text,
                 json_array_size(rules), json_array_size(rules) == 1 ? "" : "s",
                 !had_time   ? ", for want of time"
                 : cut_short ? ", measured up to "
                             : "",
                 cut_short ? size_text(measured.most[BY_BYTES]).text : "");
    }
    json_decref(rules);
    backend_free(&members);
    return note;
}

static bool conclude(const tuner *self, json_t *document)
{
    const communicator *world = &self->world;
    confirm_rules(self, document, communicator_clock(world) + CONFIRM_SHARE * self->wanted.seconds);
    if (!communicator_succeeded(world, document ? progress_finish(self, document) : COLL_OK))
        return false;
    bool is_worth_it =
        show_gain(self, document, communicator_clock(world) + GAIN_SHARE * self->wanted.seconds);
    size_t rules = json_array_size(json_object_get(document, "rules"));
    if (document && is_worth_it)
        printf("Wrote %zu rule%s. Use the table with COLL_TABLE=%s\n", rules, rules == 1 ? "" : "s",
               self->wanted.output);
    else if (document)
        printf("Wrote %zu rule%s to %s. The table is not worth using: libcoll does as well here "
               "without it\n",
               rules, rules == 1 ? "" : "s", self->wanted.output);
    return true;
}

static bool tune(tuner *self, json_t *document, int done)
{
    const communicator *world = &self->world;
    scope scopes[MOST_SCOPES];
    job_step steps[MOST_SCOPES * COLLECTIVES];
    int count = list_steps(self, scopes, scopes_of(team_layout(world->team), scopes), steps);
    done = more(0, fewer(done, count));
    double last_seconds = (CONFIRM_SHARE + GAIN_SHARE) * self->wanted.seconds;
    double end = communicator_clock(world) +
                 self->wanted.seconds * (1 - CONFIRM_SHARE - GAIN_SHARE - SPARE_SHARE) *
                     weight_of(steps + done, count - done) / weight_of(steps, count);
    if (!done && team_layout(world->team)->nodes.count > 1)
        measure_network(self, document);
    if (!done && team_layout(world->team)->nodes.largest > 1)
        measure_node(self, document);
    settle_model(self, document);

    for (double now = communicator_clock(world); done < count; done++) {
        double share = steps[done].weight / weight_of(steps + done, count - done);
        phrase note = take_step(self, &steps[done], now + share * (end - now), document);
        if (!communicator_succeeded(world,
                                    document ? progress_save(self, document, done + 1) : COLL_OK))
            return false;
        now = communicator_clock(world);
        if (document && *note.text)
            say("[%d/%d, %.0f s left] %s", done + 1, count, fmax(0, end - now) + last_seconds,
                note.text);
    }
    return conclude(self, document);
}

static int run(tuner *self)
{
    must(policy_load(&(settings){0}, NULL, backend_host() != NULL, &self->builtin));
    policy_adopt_link(&self->builtin, job_policy()->link);
    communicator_share(&self->world, &self->focus, sizeof self->focus);
    focus_apply(self);
    int done = 0;
    json_t *document = self->world.rank == 0 ? progress_open(self, &done) : NULL;
    communicator_share(&self->world, &done, sizeof done);
    bool tuned = tune(self, document, done);
    json_decref(document);
    policy_free(&self->builtin);
    return !tuned;
}

/* Setting a variable to "" undoes a site's default. The user's own values stay, for check_job to
 * refuse. */
static void undo_site_defaults(void)
{
    static const char *const names[] = {"COLL_DISABLE", "COLL_REPRODUCIBLE", "COLL_COMPARE",
                                        "COLL_TUNE"};
    for (size_t i = 0; i < LENGTH(names); i++)
        setenv(names[i], "", false);
}

int main(int argc, char **argv)
{
    say_as("colltune");
    static tuner self;
    coll_status status = read_options(argc, argv, &self.wanted);
    if (status == COLL_OK && self.wanted.merge)
        return merge(argv + optind, argc - optind, self.wanted.output);
    undo_site_defaults();
    if (status == COLL_OK)
        backend_select(self.wanted.mpi, argv);
    bool ready =
        world_open(&self.world, status) && communicator_succeeded(&self.world, check_job(&self));
    int code = ready ? run(&self) : EXIT_USAGE;
    backend_close();
    return output_finish(code);
}
