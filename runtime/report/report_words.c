#include "runtime/report/report_words.h"

#include <math.h>
#include <string.h>

/* A row matters with this share of the time in collectives, and a site with that of its row's. */
#define LEAST_ROW_SHARE 0.01
#define LEAST_SITE_SHARE 0.1
enum { MOST_ROWS = 12 };
/* A comparison that has covered less says so. */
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

phrase bytes_text(json_int_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024 && unit + 1 < LENGTH(units); unit++)
        value /= 1024;
    FORMATTED(phrase, "%.*f %s", value < 100 && value != floor(value), value, units[unit]);
}

phrase row_bytes_text(const report_row *row)
{
    if (row->bytes >= 0 || !row->call.max_bytes)
        return row->bytes >= 0 ? bytes_text(row->bytes) : (phrase){"-"};
    FORMATTED(phrase, "<=%s", bytes_text(row->call.max_bytes).text);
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
    if (!read->last_call.collective) {
        FORMATTED(sentence, "%s", start);
    }
    FORMATTED(sentence, "%s. It had been in %s on %s for %s", start,
              call_name(&read->last_call).text, communicator_name(&read->last_call).text,
              seconds_text(read->last_call_seconds).text);
}

static sentence served_line(const report *read)
{
    FORMATTED(sentence,
              "served %lld of %lld collective calls of %s; ranks: %d, nodes: %d, transport: %s",
              read->served_calls, read->calls, printable(read->program).text, read->ranks,
              read->nodes, printable(read->transport).text);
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

/* In calls that are long enough for libcoll to read the buffers in place, on ranks that share
 * nodes. */
static double seconds_for_heap(const report *read)
{
    double seconds = 0;
    for (const report_row *row = read->rows; row < read->rows + read->row_count; row++)
        if (row->bytes >= (json_int_t)(8 * KIB) && row->call.ranks > row->call.nodes &&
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

sentence report_opening(const report *read, size_t index)
{
    sentence (*const lines[])(const report *) = {
        time_line,
        read->is_unfinished ? unfinished_line : NULL,
        served_line,
        read->one_rank_calls ? one_rank_line : NULL,
        read->late.rank >= 0 ? late_line : NULL,
        read->could_share_buffers && seconds_for_heap(read) >= LEAST_ROW_SHARE * read->run_seconds
            ? heap_line
            : NULL};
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

sentence report_verdict(const report *read)
{
    bool has_host = strcmp(read->rival, "host") == 0;
    const char *own = has_host ? "libcoll" : "your tuning",
               *rival = has_host ? "the MPI library alone" : "the built-in choice";
    if (!read->saving_count) {
        FORMATTED(sentence, "no call came often enough to compare %s with %s", own, rival);
    }
    double size = fabs(read->saving.seconds), doubt = read->saving.uncertainty,
           whole = read->rival_run_seconds;
    FORMATTED(sentence, "%s %s %s +/- %s, or %s +/- %s of the %s that the run takes with %s%s%s",
              own, read->saving.seconds >= 0 ? "saves" : "loses", seconds_text(size).text,
              seconds_text(doubt).text, share_text(size, whole).text, share_text(doubt, whole).text,
              seconds_text(whole).text, rival, size > doubt ? "" : ". That is within the noise",
              coverage_note(read).text);
}

size_t report_rows_to_show(const report *read, size_t wanted)
{
    size_t count = 0;
    /* Rows without a time come last, and may matter as much as any. */
    while (count < smaller(read->row_count, MOST_ROWS) &&
           (read->rows[count].seconds >= LEAST_ROW_SHARE * read->collective_seconds ||
            read->rows[count].seconds < 0))
        count++;
    return wanted ? smaller(wanted, read->row_count) : count;
}

size_t report_savings_to_show(const report *read, size_t wanted)
{
    size_t count = 0;
    while (count < smaller(read->saving_count, MOST_ROWS) &&
           fabs(read->savings[count].seconds) >= 2 * LEAST_ROW_SHARE * fabs(read->savings->seconds))
        count++;
    return wanted ? smaller(wanted, read->saving_count) : count;
}
