#include "support/text/text.h"

#include "support/basics.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char units[] = "KMGT";

bool size_parse(const char *text, size_t *bytes)
{
    text += strspn(text, " \t");
    if (!isdigit((unsigned char)*text))
        return false;
    char *rest;
    errno = 0;
    size_t value = strtoull(text, &rest, 10), scale = 1;
    rest += strspn(rest, " \t");
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        scale <<= 10 * (unit - units + 1);
        rest += strncasecmp(rest + 1, "ib", 2) == 0 ? 2 : 1;
    }
    rest += toupper((unsigned char)*rest) == 'B';
    rest += strspn(rest, " \t\r\n");
    return !errno && !*rest && !__builtin_mul_overflow(value, scale, bytes);
}

phrase size_text(size_t bytes)
{
    int unit = -1;
    for (; bytes && bytes % 1024 == 0 && units[unit + 1]; unit++)
        bytes /= 1024;
    phrase size;
    snprintf(size.text, sizeof size.text, "%zu%.*s", bytes, unit >= 0, units + more(unit, 0));
    return size;
}

static int plain(char letter)
{
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

bool names_equal(const char *a, const char *b)
{
    for (; *a && plain(*a) == plain(*b); a++)
        b++;
    return plain(*a) == plain(*b);
}

int name_find(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (names_equal(name, names[i]))
            return i;
    return -1;
}

enum { LONGEST_NAME = 40 };

static int edit_distance(const char *a, const char *b)
{
    int length = (int)strnlen(b, LONGEST_NAME), row[LONGEST_NAME + 1];
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST_NAME && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + (plain(a[i]) != plain(b[j - 1]));
            diagonal = row[j];
            row[j] = fewer(replaced, fewer(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

int name_nearest(const char *name, const char *const *names, int count)
{
    int nearest = -1, least = 3 + (int)strnlen(name, LONGEST_NAME) / 8;
    for (int i = 0; i < count; i++) {
        int distance = edit_distance(name, names[i]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

/* Adds one item to a list; once there is no room, adds "..." and returns false. */
static bool append_item(phrase *list, bool first, const char *item)
{
    size_t used = strlen(list->text), room = sizeof list->text - used;
    bool fits = strlen(item) + sizeof ", , ...." < room;
    snprintf(list->text + used, room, "%s%s", first ? " " : ", ", fits ? item : "...");
    return fits;
}

phrase name_hint(const char *name, const char *const *names, int count)
{
    phrase hint = {"Choose from"};
    int nearest = name_nearest(name, names, count);
    if (nearest >= 0) {
        snprintf(hint.text, sizeof hint.text, "Did you mean \"%s\"?", names[nearest]);
        return hint;
    }
    for (int i = 0; i < count; i++)
        if (!append_item(&hint, i == 0, names[i]))
            return hint;
    hint.text[strlen(hint.text)] = '.';
    return hint;
}

phrase ranks_text(const bool *included, int size)
{
    int count = 0;
    for (int rank = 0; rank < size; rank++)
        count += included[rank];
    phrase ranks = count == 1 ? (phrase){"rank"} : (phrase){"ranks"};
    for (int first = 0, listed = 0; first < size; first++) {
        if (!included[first])
            continue;
        int last = first;
        while (last + 1 < size && included[last + 1])
            last++;
        char run[32];
        if (last > first)
            snprintf(run, sizeof run, "%d-%d", first, last);
        else
            snprintf(run, sizeof run, "%d", first);
        if (!append_item(&ranks, listed++ == 0, run))
            break;
        first = last;
    }
    return ranks;
}
