#include "tools/collrun/planning/hostlist.h"

#include "support/text/text.h"
#include "tools/collrun/base/host_name.h"
#include "tools/collrun/planning/options.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_NAME = 255, LARGEST_FILE_MIB = 64 };

typedef struct name_entry {
    const char *name;
    int host;
} name_entry;

static int compare_names(const void *a, const void *b)
{
    return strcasecmp(((const name_entry *)a)->name, ((const name_entry *)b)->name);
}

static bool is_ipv6(const char *text)
{
    struct in6_addr address;
    return inet_pton(AF_INET6, text, &address) == 1;
}

/* Names become a launcher's arguments, so none may pass for an option or mean anything to a shell.
 */
static void check_name(const char *name, const char *kind, const char *where)
{
    bool sound = *name && *name != '-' && strlen(name) <= LONGEST_NAME;
    for (const char *letter = name; *letter; letter++)
        sound &= isalnum((unsigned char)*letter) || strchr("._-", *letter);
    if (!sound && !is_ipv6(name))
        die(EXIT_USAGE, "%s: \"%.80s\" is no %s name", where, name, kind);
}

static listed_host *find_or_add(hostlist *list, const char *name)
{
    name_entry **found = tfind(&(name_entry){name, 0}, &list->by_name, compare_names);
    if (found)
        return &list->hosts[(*found)->host];
    name_entry *entry = allocate(1, sizeof *entry);
    *entry = (name_entry){text_of("%s", name), list->host_count};
    if (!tsearch(entry, &list->by_name, compare_names))
        die(EXIT_LAUNCH, "out of memory");
    list->hosts = with_room(list->hosts, list->host_count, sizeof *list->hosts);
    list->hosts[list->host_count] = (listed_host){.id = {entry->name, ""}};
    return &list->hosts[list->host_count++];
}

static void add_mention(hostlist *list, host id, int slots, int most, const char *where)
{
    check_name(id.name, "host", where);
    if (list->mention_count == MOST_RANKS)
        die(EXIT_USAGE, "%s: more than %d hosts", where, MOST_RANKS);
    listed_host *known = find_or_add(list, id.name);
    if (id.user) {
        check_name(id.user, "user", where);
        if (*known->id.user && strcmp(known->id.user, id.user) != 0)
            die(EXIT_USAGE, "%s: %s has two users, %s and %s", where, id.name, known->id.user,
                id.user);
        known->id.user = text_of("%s", id.user);
    }
    known->slots = fewer(known->slots + slots, MOST_RANKS);
    known->most = fewer(known->most + most, MOST_RANKS);
    list->mentions = with_room(list->mentions, list->mention_count, sizeof *list->mentions);
    list->mentions[list->mention_count++] = (mention){(int)(known - list->hosts), slots};
}

void hostlist_add(hostlist *list, const char *name, int slots, const char *where)
{
    add_mention(list, (host){name, NULL}, slots, MOST_RANKS, where);
}

int slots_parse(const char *text, const char *where)
{
    int slots = count_parse(text, 0);
    if (slots < 0)
        die(EXIT_USAGE, "%s: \"%.80s\" is no number of slots from 0 to %d", where, text,
            MOST_RANKS);
    return slots;
}

static void set_once(int *slots, const char *text, const char *where)
{
    if (*slots >= 0)
        die(EXIT_USAGE, "%s: the slots are given twice", where);
    *slots = slots_parse(text, where);
}

/* Takes "user@" and ":slots" off. An IPv6 address needs brackets to have slots. */
static host parse_host(char *word, int *slots, const char *where)
{
    char *at = strchr(word, '@'), *name = at ? at + 1 : word, *rest = name;
    if (at)
        *at = '\0';
    char *bracket = *name == '[' ? strchr(name, ']') : NULL;
    if (bracket && (bracket[1] == ':' || !bracket[1])) {
        name++;
        *bracket = '\0';
        rest = bracket + 1;
    }
    char *colon = is_ipv6(rest) ? NULL : strchr(rest, ':');
    if (colon) {
        *colon = '\0';
        set_once(slots, colon + 1, where);
    }
    return (host){name, at ? word : NULL};
}

/* Makes "a : 4" and "slots = 4" one word each. */
static void close_gaps(char *text)
{
    char *kept = text;
    for (const char *letter = text; *letter; letter++) {
        char next = letter[strspn(letter, " \t")];
        bool by_sign = next == ':' || next == '=' || (kept > text && strchr(":=", kept[-1]));
        if (isblank((unsigned char)*letter) && by_sign)
            letter += strspn(letter, " \t") - 1;
        else if (isblank((unsigned char)*letter)) {
            letter += strspn(letter, " \t") - 1;
            *kept++ = ' ';
        } else
            *kept++ = *letter;
    }
    *kept = '\0';
}

void hostlist_add_entry(hostlist *list, char *entry, const char *where)
{
    static const char *const keys[] = {"slots", "count", "cpu", "max_slots", "user", "username"};
    enum { MAX_SLOTS = 3 };
    close_gaps(entry);
    words parts = words_split(entry, " ");
    int slots = -1, most = -1;
    host id = parts.count ? parse_host((char *)parts.at[0], &slots, where) : (host){"", NULL};
    for (int i = 1; i < parts.count; i++) {
        char *value = (char *)parts.at[i];
        const char *name = strsep(&value, "=");
        int key = name_find(name, keys, LENGTH(keys));
        if (!value && isdigit((unsigned char)*name))
            set_once(&slots, name, where);
        else if (!value)
            die(EXIT_USAGE, "%s: \"%.80s\" follows the host. Write HOST, HOST:4 or HOST slots=4",
                where, name);
        else if (key < 0)
            die(EXIT_USAGE, "%s: no field \"%.80s\". %s", where, name,
                name_hint(name, keys, LENGTH(keys)).text);
        else if (key <= MAX_SLOTS)
            set_once(key == MAX_SLOTS ? &most : &slots, value, where);
        else
            id.user = value;
    }
    free(parts.at);
    if (most >= 0 && slots > most)
        die(EXIT_USAGE, "%s: %d slots are more than max_slots=%d", where, slots, most);
    slots = slots >= 0 ? slots : most >= 0 ? most : 1;
    add_mention(list, id, slots, most >= 0 ? most : MOST_RANKS, where);
}

static char *read_text(const char *file)
{
    buffer text = {0};
    buffer_add(&text, "", 0);
    int source = open(file, O_RDONLY | O_CLOEXEC);
    if (source >= 0) {
        for (errno = 0; buffer_read(&text, source) >= 0; errno = 0)
            if (text.used > LARGEST_FILE_MIB * MIB)
                die(EXIT_USAGE, "%s: a hostfile may have %d MiB at most", file, LARGEST_FILE_MIB);
    }
    if (errno)
        die(EXIT_USAGE, "%s: cannot read the hostfile: %s", file, strerror(errno));
    close(source);
    if (strlen(text.data) != text.used)
        die(EXIT_USAGE, "%s: the hostfile is UTF-16 or not text. Save it as UTF-8", file);
    return text.data;
}

void hostlist_read(hostlist *list, const char *file,
                   void (*add_line)(hostlist *list, char *line, const char *where))
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *text = read_text(file), *line = text;
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    for (int number = 1; *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        line[strcspn(line, "#\r\n")] = '\0';
        if (line[strspn(line, " \t")]) {
            char *where = text_of("%s:%d", file, number);
            add_line(list, line, where);
            free(where);
        }
        line = next;
    }
    free(text);
    if (list->host_count == 0)
        die(EXIT_USAGE, "%s: the hostfile names no host", file);
}

static bool is_short_for(const char *name, const char *full)
{
    size_t length = strlen(name);
    return strncasecmp(name, full, length) == 0 && (!full[length] || full[length] == '.');
}

bool host_is_local(host id)
{
    static const char *const loopback[] = {"localhost", "127.0.0.1", "::1"};
    return !*id.user &&
           (name_find(id.name, loopback, LENGTH(loopback)) >= 0 ||
            is_short_for(id.name, local_host_name()) || is_short_for(local_host_name(), id.name));
}
