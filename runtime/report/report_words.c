#include "runtime/report/report_words.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

/* A row is shown if it has this share of its table's time. */
#define LEAST_ROW_SHARE 0.01
/* A call site after a row's first is shown if it has this share of the row's time. */
#define LEAST_SITE_SHARE 0.1
enum { MOST_ROWS = 12 };
/* The calls other than collectives and MPI-IO get their line if they have this share of the run. */
#define LEAST_OTHER_SHARE 0.001
/* The verdict has a note if the comparison has covered a smaller share of the calls. */
#define ENOUGH_COVERAGE 0.9

#define FORMATTED(type, ...)                                                                       \
    type made;                                                                                     \
    if (snprintf(made.text, sizeof made.text, __VA_ARGS__) < 0)                                    \
        made.text[0] = '\0';                                                                       \
    return made

phrase printable(const char *text)
{
    phrase plain = {""};
    size_t length = strnlen(text, sizeof plain.text - 1);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    memcpy(plain.text, text, length);
    for (unsigned char *at = (unsigned char *)plain.text; *at; at++) {
        bool is_c1_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        if (is_c1_control)
            at[1] = '?';
        if (is_c1_control || *at < ' ' || *at == 0x7f)
            *at = '?';
    }
    return plain;
}

static phrase three_digits(double value, const char *unit)
{
    FORMATTED(phrase, "%.*f %s",
              value >= 99.95 || value == 0 ? 0
              : value >= 9.995             ? 1
                                           : 2,
              value, unit);
}

phrase seconds_text(double seconds)
{
    return seconds < 0                    ? (phrase){"-"}
           : seconds >= 1 || seconds == 0 ? three_digits(seconds, "s")
           : seconds >= 1e-3              ? three_digits(seconds * 1e3, "ms")
                                          : three_digits(seconds * 1e6, "us");
}

phrase share_text(double part, double whole)
{
    if (part < 0 || whole <= 0)
        return (phrase){"-"};
    double percent = 100 * part / whole;
    FORMATTED(phrase, "%.*f%%", percent < 9.95 && percent >= 0.05, percent);
}

phrase bytes_text(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double value = bytes;
    size_t unit = 0;
    for (; value >= 1024 && unit + 1 < LENGTH(units); unit++)
        value /= 1024;
    FORMATTED(phrase, "%.*f %s", value < 100 && value != floor(value), value, units[unit]);
}

phrase row_bytes_text(const report_row *row)
{
    if (row->bytes >= 0 || !row->call.max_bytes)
        return row->bytes >= 0 ? bytes_text((double)row->bytes) : (phrase){"-"};
    FORMATTED(phrase, "<=%s", bytes_text((double)row->call.max_bytes).text);
}

phrase call_name(const report_call *call)
{
    FORMATTED(phrase, "%s%s%s", strcmp(call->form, "nonblocking") == 0 ? "i" : "",
              printable(call->collective).text,
              strcmp(call->form, "persistent") == 0 ? "_init" : "");
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

static phrase counted(int count, const char *noun)
{
    FORMATTED(phrase, "%d %s%s", count, noun, plural(count));
}

phrase communicator_name(const report_call *call)
{
    if (!call->ranks)
        return call->communicator[0] ? printable(call->communicator) : (phrase){"-"};
    FORMATTED(phrase, "%s (%s%s%s)", printable(call->communicator).text,
              counted(call->ranks, "rank").text, call->nodes ? ", " : "",
              call->nodes ? counted(call->nodes, "node").text : "");
}

sentence site_text(const report_row *row, size_t index)
{
    const json_t *site = json_array_get(row->sites, index);
    const char *at = json_string_value(json_object_get(site, "at")),
               *caller = json_string_value(json_object_get(site, "called_from"));
    double share = json_number_value(json_object_get(site, "share"));
    if (!at || (index && share < LEAST_SITE_SHARE))
        return (sentence){""};
    /* The time since the last sample is charged to no site. */
    bool is_alone = json_array_size(row->sites) == 1;
    FORMATTED(sentence, "%s%sat %s%s%s", is_alone ? "" : share_text(share, 1).text,
              is_alone ? "" : " ", printable(at).text, caller ? ", called from " : "",
              caller ? printable(caller).text : "");
}

const char *const io_headings[IO_COLUMNS] = {"time",   "of run", "calls", "a call",
                                             "in all", "rate",   "MPI-IO"};

static phrase rate_text(double bytes_per_second)
{
    FORMATTED(phrase, "%s/s", bytes_text(bytes_per_second).text);
}

static phrase count_text(json_int_t count)
{
    FORMATTED(phrase, "%lld", count);
}

phrase io_cell(const report *read, const report_io_row *row, int column)
{
    const phrase none = {"-"},
                 cells[IO_COLUMNS] = {
                     seconds_text(row->seconds),
                     share_text(row->seconds, read->run_seconds),
                     count_text(row->calls),
                     row->bytes && row->calls
                         ? bytes_text(round((double)row->bytes / (double)row->calls))
                         : none,
                     row->bytes ? bytes_text((double)row->bytes) : none,
                     row->bytes_per_second >= 0 ? rate_text(row->bytes_per_second) : none,
                     printable(row->function)};
    return cells[column];
}

static sentence time_line(const report *read)
{
    phrase waiting = share_text(read->waiting_seconds, fmax(read->collective_seconds, 1e-12));
    if (read->run_seconds < 0) {
        FORMATTED(sentence, "%s spent %s in libcoll's collectives, and %s of that waiting",
                  printable(read->program).text, seconds_text(read->collective_seconds).text,
                  waiting.text);
    }
    FORMATTED(sentence, "%s ran %s: %s in collectives (%s), and %s of that waiting for late ranks",
              printable(read->program).text, seconds_text(read->run_seconds).text,
              share_text(read->collective_seconds, read->run_seconds).text,
              seconds_text(read->collective_seconds).text, waiting.text);
}

static sentence unfinished_line(const report *read)
{
    static const char start[] = "the job had not ended, so this is what rank 0 knew";
    if (!read->last_call.collective && read->last_io) {
        FORMATTED(sentence, "%s. It had been in %s for %s", start, printable(read->last_io).text,
                  seconds_text(read->last_call_seconds).text);
    }
    if (!read->last_call.collective) {
        FORMATTED(sentence, "%s", start);
    }
    FORMATTED(sentence, "%s. It had been in %s on %s for %s", start,
              call_name(&read->last_call).text, communicator_name(&read->last_call).text,
              seconds_text(read->last_call_seconds).text);
}

static sentence io_line(const report *read)
{
    FORMATTED(sentence, "%s of the run in MPI-IO (%s), which read and wrote %s",
              share_text(read->io_seconds, read->run_seconds).text,
              seconds_text(read->io_seconds).text, bytes_text(read->io_bytes).text);
}

/* Adds to the end of a sentence, as far as there is room. */
__attribute__((format(printf, 2, 3))) static void append(sentence *to, const char *format, ...)
{
    size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
}

static sentence other_line(const report *read)
{
    static const char *const names[OTHER_GROUPS] = {"point-to-point", "waits and tests",
                                                    "one-sided", "making communicators"};
    double all = report_other_seconds(read);
    sentence line = {""};
    append(&line, "%s of the run in other MPI calls (%s)", share_text(all, read->run_seconds).text,
           seconds_text(all).text);
    const char *separator = ":";
    for (other_group group = 0; group < OTHER_GROUPS; group++)
        if (read->other_seconds[group] >= LEAST_ROW_SHARE * all) {
            append(&line, "%s %s %s", separator, names[group],
                   seconds_text(read->other_seconds[group]).text);
            separator = ",";
        }
    return line;
}

static phrase rivals_calls_note(const report *read)
{
    if (!read->rivals_calls)
        return (phrase){""};
    FORMATTED(phrase, ", and gave %s%lld to the MPI library on purpose, for COLL_COMPARE",
              read->rivals_calls == read->calls - read->served_calls ? "the other " : "",
              read->rivals_calls);
}

static sentence served_line(const report *read)
{
    FORMATTED(sentence,
              "served %lld of %lld collective calls of %s%s; ranks: %d, nodes: %d, transport: %s",
              read->served_calls, read->calls, printable(read->program).text,
              rivals_calls_note(read).text, read->ranks, read->nodes,
              printable(read->transport).text);
}

static sentence one_rank_line(const report *read)
{
    FORMATTED(sentence, "besides those, %lld call%s on communicators of one rank took %s",
              read->one_rank_calls, plural((double)read->one_rank_calls),
              seconds_text(read->one_rank_seconds).text);
}

static sentence late_line(const report *read)
{
    if (read->late.seconds < 0) {
        FORMATTED(sentence, "rank %d (%s) was most often last", read->late.rank,
                  printable(read->late.host).text);
    }
    FORMATTED(sentence, "rank %d (%s) was late: it kept others waiting for %s, %s of the run",
              read->late.rank, printable(read->late.host).text,
              seconds_text(read->late.seconds).text,
              share_text(read->late.seconds, read->run_seconds).text);
}

/* The time, less waiting, of the calls that libcoll_heap.so could speed up: those long enough for
 * libcoll to read their buffers in place, among ranks that share nodes. */
static double seconds_for_heap(const report *read)
{
    double seconds = 0;
    for (const report_row *row = read->rows; row < read->rows + read->row_count; row++)
        if (row->bytes >= 8 * (json_int_t)KIB && row->call.ranks > row->call.nodes &&
            strcmp(row->algorithm, "host") != 0)
            seconds += row->seconds - fmax(0, row->waiting);
    return seconds;
}

static sentence heap_line(const report *read)
{
    FORMATTED(sentence,
              "%s of the run went to calls that preloading libcoll_heap.so could speed up",
              share_text(seconds_for_heap(read), read->run_seconds).text);
}

static sentence identity_line(const report *read)
{
    sentence line = {""};
    append(&line, "started %s", printable(read->started).text);
    const struct {
        const char *words, *fact;
    } parts[] = {{" by ", read->user},
                 {" as job ", read->batch_job},
                 {", with libcoll ", read->version},
                 {" behind ", read->mpi}};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (*parts[i].fact)
            append(&line, "%s%s", parts[i].words, printable(parts[i].fact).text);
    return line;
}

sentence report_opening(const report *read, size_t index)
{
    sentence (*const lines[])(const report *) = {
        time_line,
        read->is_unfinished ? unfinished_line : NULL,
        read->io_row_count ? io_line : NULL,
        report_other_seconds(read) > fmax(0, LEAST_OTHER_SHARE * read->run_seconds) ? other_line
                                                                                    : NULL,
        served_line,
        read->one_rank_calls ? one_rank_line : NULL,
        read->late.rank >= 0 ? late_line : NULL,
        read->could_share_buffers && seconds_for_heap(read) >= LEAST_ROW_SHARE * read->run_seconds
            ? heap_line
            : NULL,
        *read->started ? identity_line : NULL};
    for (size_t i = 0; i < LENGTH(lines); i++)
        if (lines[i] && index-- == 0)
            return lines[i](read);
    return (sentence){""};
}

static phrase coverage_note(const report *read)
{
    if (read->compared_share >= ENOUGH_COVERAGE)
        return (phrase){""};
    FORMATTED(phrase, ". Only %s of the calls came often enough to be compared",
              share_text(read->compared_share, 1).text);
}

static void append_not_compared(sentence *to, const report *read, const char *calls, double seconds)
{
    if (seconds > 0 && report_compares_in_part(read))
        append(to, "%s took %s of the run, and were not compared. ", calls,
               share_text(seconds, read->run_seconds).text);
}

sentence report_verdict(const report *read)
{
    bool has_host = strcmp(read->rival, "host") == 0, is_partial = report_compares_in_part(read);
    const char *own = has_host ? "libcoll" : "your tuning",
               *rival = has_host ? "the MPI library alone" : "the built-in choice";
    sentence verdict = {""};
    append_not_compared(&verdict, read, "Reductions, which COLL_REPRODUCIBLE keeps with libcoll,",
                        read->uncompared_reduction_seconds);
    append_not_compared(&verdict, read, "Persistent requests", read->uncompared_persistent_seconds);
    if (!read->saving_count) {
        append(&verdict, "%s call came often enough to compare %s with %s",
               is_partial ? "No other" : "no", own, rival);
        return verdict;
    }
    double size = fabs(read->saving.seconds), doubt = read->saving.uncertainty,
           whole = read->rival_run_seconds;
    append(&verdict, "%s%s %s %s +/- %s, or %s +/- %s of the %s that the run takes with %s%s%s",
           is_partial ? "In the other calls, " : "", own,
           read->saving.seconds >= 0 ? "saves" : "loses", seconds_text(size).text,
           seconds_text(doubt).text, share_text(size, whole).text, share_text(doubt, whole).text,
           seconds_text(whole).text, rival, size > doubt ? "" : ". That is within the noise",
           coverage_note(read).text);
    if (is_partial)
        append(&verdict, ". The whole job may gain much more or less");
    return verdict;
}

size_t report_rows_to_show(const report *read, size_t wanted)
{
    size_t count = 0;
    /* Rows without a time sort last, but are shown, since they may matter as much as any. */
    while (count < smaller(read->row_count, MOST_ROWS) &&
           (read->rows[count].seconds >= LEAST_ROW_SHARE * read->collective_seconds ||
            read->rows[count].seconds < 0))
        count++;
    return wanted ? smaller(wanted, read->row_count) : count;
}

size_t report_io_rows_to_show(const report *read, size_t wanted)
{
    size_t count = 0;
    while (count < smaller(read->io_row_count, MOST_ROWS) &&
           read->io_rows[count].seconds >= LEAST_ROW_SHARE * read->io_seconds)
        count++;
    return wanted ? smaller(wanted, read->io_row_count) : count;
}

size_t report_savings_to_show(const report *read, size_t wanted)
{
    size_t count = 0;
    while (count < smaller(read->saving_count, MOST_ROWS) &&
           fabs(read->savings[count].seconds) >= 2 * LEAST_ROW_SHARE * fabs(read->savings->seconds))
        count++;
    return wanted ? smaller(wanted, read->saving_count) : count;
}
