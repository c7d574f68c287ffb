#include "tools/collrun/planning/options.h"

#include "support/settings/site.h"
#include "support/text/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum flag_id {
    /* The options from here to FOLDER may differ between programs. */
    RANKS,
    EXPORT,
    LOCAL_VARIABLE,
    GLOBAL_VARIABLE,
    FOLDER,
    /* The remaining options apply to the whole job. */
    HOSTS,
    HOSTFILE,
    RANKS_PER_HOST,
    MAP,
    BIND,
    PRELOAD,
    HEAP,
    LABEL,
    TIMEOUT,
    HOST_TIMEOUT,
    LAUNCHER,
    LAUNCHER_EXEC,
    FANOUT,
    DRY_RUN,
    INFO,
    VERBOSE,
    VERSION,
    HELP,
    ALREADY_SO,
    FLAG_COUNT
} flag_id;

static const struct flag {
    const char *names[6]; /* each works after one dash or two */
    const char *value, *help;
} flags[FLAG_COUNT] = {
    [RANKS] = {{"-n", "-np"}, "N", "Ranks of the program (default: one a slot)"},
    [EXPORT] = {{"-x"}, "NAME[=VALUE]", "Sets a variable for the ranks"},
    [LOCAL_VARIABLE] = {{"-env"}, "NAME VALUE", "Sets it for this program alone"},
    [GLOBAL_VARIABLE] = {{"-genv"}, "NAME VALUE", "Sets it for all programs"},
    [FOLDER] = {{"--wdir", "-wd"}, "FOLDER", "Where the ranks run (default: here)"},
    [HOSTS] = {{"--hosts", "-H", "--host"}, "a:4,b:4", "Hosts and their slots"},
    [HOSTFILE] = {{"--hostfile", "-f", "-machinefile"}, "FILE", "A hostfile of Hydra or Open MPI"},
    [RANKS_PER_HOST] = {{"--ppn", "-N", "-npernode"}, "N", "Gives every host so many slots"},
    [MAP] = {{"--map-by"}, "slot|node|package|numa", "What consecutive ranks go round"},
    [BIND] = {{"--bind-to"}, "core|package|numa|none", "Default: an equal share of the cores"},
    [PRELOAD] = {{"--preload"}, NULL, "Puts libcoll behind the MPI that the program has"},
    [HEAP] = {{"--heap"}, NULL, "Puts the program's long blocks from malloc in shared memory"},
    [LABEL] = {{"--label", "-l", "-prepend-rank", "--tag-output"},
               NULL,
               "Starts each line of output with its rank"},
    [TIMEOUT] = {{"--timeout"}, "SECONDS", "Ends the job after this time"},
    [HOST_TIMEOUT] = {{"--host-timeout"}, "SECONDS", "Gives up on a silent host (default: 30)"},
    [LAUNCHER] = {{"--launcher", "-bootstrap"},
                  "NAME",
                  "fork, ssh, rsh, slurm, pbs, lsf, sge or manual"},
    [LAUNCHER_EXEC] = {{"--launcher-exec", "-bootstrap-exec"},
                       "COMMAND",
                       "Stands in for ssh, srun and so on"},
    [FANOUT] = {{"--fanout"}, "N", "The most hosts that one host logs in to (default: 32)"},
    [DRY_RUN] = {{"--dry-run"}, NULL, "Prints ranks, hosts, cores and remote commands"},
    [INFO] = {{"--info"}, NULL, "Prints the sources of hosts and the launchers, and the choice"},
    [VERBOSE] = {{"--verbose", "-v"}, NULL, "Tells of remote commands and counts messages"},
    [VERSION] = {{"--version", "-V"}, NULL, "Prints the version"},
    [HELP] = {{"--help", "-h"}, NULL, "Prints this"},
    [ALREADY_SO] = {{"--oversubscribe", "--allow-run-as-root", "-genvall", "-envall"},
                    NULL,
                    "Accepted; collrun does so anyway"},
};

typedef struct parser {
    options chosen;
    char **next;
    const char *flag; /* the current option, as it was typed */
    program current;
    words common_exports;
    const char *common_folder;
} parser;

int count_parse(const char *text, int least)
{
    char *rest;
    long count = strtol(text, &rest, 10);
    return isdigit((unsigned char)*text) && !*rest && count >= least && count <= MOST_RANKS
               ? (int)count
               : -1;
}

static void print_help(void)
{
    puts("usage: collrun [OPTION...] PROGRAM [ARG...] [: [OPTION...] PROGRAM [ARG...]]...\n"
         "Starts a job on one machine or many.\n");
    for (const struct flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        for (int i = 0; flag->names[i]; i++)
            printf("%s%s", i ? ", " : "  ", flag->names[i]);
        printf(" %s\n        %s\n", flag->value ? flag->value : "", flag->help);
    }
}

static const char *undashed(const char *name)
{
    return name + 1 + (name[1] == '-');
}

static flag_id find_flag(const char *typed)
{
    words known = {0};
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        for (const char *const *name = flags[id].names; *name; name++)
            if (strcmp(undashed(typed), undashed(*name)) == 0)
                return id;
            else if (strlen(*name) > 3)
                words_add(&known, *name);
    int nearest = strlen(typed) > 3 ? name_nearest(typed, known.at, known.count) : -1;
    if (nearest >= 0)
        die(EXIT_USAGE, "no option %s. Did you mean %s?", typed, known.at[nearest]);
    die(EXIT_USAGE, "no option %s; collrun --help lists them", typed);
}

static const char *take_value(parser *line, flag_id id)
{
    if (!*line->next)
        die(EXIT_USAGE, "%s needs %s", line->flag, flags[id].value);
    return *line->next++;
}

static int as_count(const parser *line, const char *text)
{
    int count = count_parse(text, 1);
    if (count < 0)
        die(EXIT_USAGE, "%s %s: expected a number from 1 to %d", line->flag, text, MOST_RANKS);
    return count;
}

static double as_seconds(const parser *line, const char *text, double least, double most)
{
    char *rest;
    double seconds = strtod(text, &rest);
    if (rest == text || (*rest && !names_equal(rest, "s")) ||
        !(seconds >= least && seconds <= most))
        die(EXIT_USAGE, "%s %s: expected seconds from %g to %.0f", line->flag, text, least, most);
    return seconds;
}

static int as_choice(const parser *line, const char *text, const char *const names[4])
{
    int choice = name_find(names_equal(text, "socket") ? "package" : text, names, 4);
    if (choice < 0)
        die(EXIT_USAGE, "%s %s is unknown. %s", line->flag, text, name_hint(text, names, 4).text);
    return choice;
}

static const char *as_export(parser *line, flag_id id, const char *text)
{
    if (!*text || *text == '=')
        die(EXIT_USAGE, "%s needs %s", line->flag, flags[id].value);
    if (strchr(text, '='))
        return text;
    const char *value = id == EXPORT ? getenv(text) : take_value(line, id);
    if (!value)
        die(EXIT_USAGE, "-x %s: no such variable is set. Give a value: -x %s=VALUE", text, text);
    return text_of("%s=%s", text, value);
}

static const char *as_folder(const char *text)
{
    if (*text == '/')
        return text;
    /* Use the shell's name for the folder, with its links unresolved: other hosts may mount it
     * elsewhere under that name. */
    const char *here = get_current_dir_name();
    if (!here)
        die(EXIT_USAGE, "the current folder is gone. Change to another, or give --wdir");
    return *text ? text_of("%s/%s", here, text) : here;
}

static void add_preload(launch *job, const char *option, const char *library)
{
    const char *path = text_of("%s", installed_path(library).text);
    if (access(path, R_OK) != 0)
        die(EXIT_USAGE, "%s: there is no %s. This installation of libcoll lacks it", option, path);
    if (strpbrk(path, " :"))
        die(EXIT_USAGE, "%s: LD_PRELOAD cannot name %s, which has a blank or a colon", option,
            path);
    if (!strstr(job->preload, path))
        job->preload = *job->preload ? text_of("%s:%s", job->preload, path) : path;
}

static void apply(parser *line, flag_id id, const char *value)
{
    static const char *const maps[] = {"slot", "node", "package", "numa"};
    static const char *const bindings[] = {"core", "package", "numa", "none"};
    options *chosen = &line->chosen;
    launch *job = &chosen->job;
    bool first = job->program_count == 0;
    switch (id) {
    case RANKS:
        line->current.ranks = as_count(line, value);
        break;
    case EXPORT:
    case LOCAL_VARIABLE:
    case GLOBAL_VARIABLE:
        words_add(id == GLOBAL_VARIABLE || (id == EXPORT && first) ? &line->common_exports
                                                                   : &line->current.exports,
                  as_export(line, id, value));
        break;
    case FOLDER:
        *(first ? &line->common_folder : &line->current.folder) = as_folder(value);
        break;
    case HOSTS:
        chosen->hosts = chosen->hosts ? text_of("%s,%s", chosen->hosts, value) : value;
        break;
    case HOSTFILE:
        chosen->hostfile = value;
        break;
    case RANKS_PER_HOST:
        chosen->ranks_per_host = as_count(line, value);
        break;
    case MAP:
        job->map = names_equal(value, "core") ? MAP_SLOT : as_choice(line, value, maps);
        break;
    case BIND:
        job->bind = BIND_CORE + as_choice(line, value, bindings);
        break;
    case PRELOAD:
        add_preload(job, "--preload", "lib/libcoll_mpi.so");
        break;
    case HEAP:
        add_preload(job, "--heap", "lib/libcoll_heap.so");
        break;
    case LABEL:
        chosen->label = true;
        break;
    case TIMEOUT:
        chosen->timeout = as_seconds(line, value, 0, 1e9);
        break;
    case HOST_TIMEOUT:
        job->host_timeout_ms = (int)(1000 * as_seconds(line, value, 1, 1e6));
        break;
    case LAUNCHER:
        job->launcher = value;
        break;
    case LAUNCHER_EXEC:
        chosen->launcher_exec = value;
        break;
    case FANOUT:
        job->fanout = as_count(line, value);
        break;
    case DRY_RUN:
        chosen->dry_run = true;
        break;
    case INFO:
        chosen->info = true;
        break;
    case VERBOSE:
        chosen->verbose = true;
        break;
    case VERSION:
        puts("collrun " COLL_VERSION);
        quit(0);
    case HELP:
        print_help();
        quit(0);
    default:
        break;
    }
}

static void parse_flag(parser *line, const char *word)
{
    /* -n4 is -n 4, and --ppn=4 is --ppn 4. */
    int length = word[1] == 'n' && isdigit((unsigned char)word[2]) ? 2 : (int)strcspn(word, "=");
    const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
    line->flag = text_of("%.*s", length, word);
    flag_id id = find_flag(line->flag);
    if (id >= HOSTS && line->chosen.job.program_count > 0)
        die(EXIT_USAGE, "%s is for the whole job, so it goes before the first program", line->flag);
    if (value && !flags[id].value)
        die(EXIT_USAGE, "%s takes no value", line->flag);
    apply(line, id, value ? value : flags[id].value ? take_value(line, id) : "");
}

static void parse_program(parser *line)
{
    line->current = (program){0};
    while (*line->next && **line->next == '-') {
        const char *word = *line->next++;
        if (strcmp(word, "--") == 0)
            break;
        parse_flag(line, word);
    }
    while (*line->next && strcmp(*line->next, ":") != 0)
        words_add(&line->current.command, *line->next++);
    launch *job = &line->chosen.job;
    if (line->current.command.count == 0 && !line->chosen.info)
        die(EXIT_USAGE, "no program to run%s. Try collrun -n 4 PROGRAM, or collrun --help",
            job->program_count ? " after \":\"" : "");
    job->programs = with_room(job->programs, job->program_count, sizeof *job->programs);
    job->programs[job->program_count++] = line->current;
}

static void inherit(program *child, const parser *line)
{
    words own = child->exports;
    child->exports = (words){0};
    for (int i = 0; i < line->common_exports.count; i++)
        words_add(&child->exports, line->common_exports.at[i]);
    for (int i = 0; i < own.count; i++)
        words_add(&child->exports, own.at[i]);
    free(own.at);
    if (!child->folder)
        child->folder = line->common_folder ? line->common_folder : as_folder("");
}

options options_parse(char **arguments)
{
    parser line = {.next = arguments,
                   .chosen.job = {.preload = "", .fanout = 32, .host_timeout_ms = 30000}};
    do
        parse_program(&line);
    while (*line.next++);
    if (line.chosen.hosts && line.chosen.hostfile)
        die(EXIT_USAGE, "give --hosts or --hostfile, not both");
    for (int i = 0; i < line.chosen.job.program_count; i++)
        inherit(&line.chosen.job.programs[i], &line);
    return line.chosen;
}
