#include "tools/collrun/planning/launch.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const program *program_of(const launch *job, int rank)
{
    const program *found = job->programs;
    for (; rank >= found->ranks; found++)
        rank -= found->ranks;
    return found;
}

int ranks_on(const launch *job, int host, int *ranks)
{
    int count = 0;
    for (int rank = 0; rank < job->size; rank++) {
        if (job->host_of[rank] == host && ranks)
            ranks[count] = rank;
        count += job->host_of[rank] == host;
    }
    return count;
}

/* One description of the format serves both ways: it packs into `packed`, or unpacks `rest`. */
typedef struct codec {
    buffer *packed;
    const char *rest;
    size_t left;
} codec;

static const char greeting[32] = "collrun " COLL_VERSION;

static void require(bool sound)
{
    if (!sound)
        die(EXIT_LAUNCH, "--proxy got no orders from a collrun " COLL_VERSION
                         ". Do all hosts have the same version?");
}

static void code_bytes(codec *way, void *data, size_t bytes)
{
    if (way->packed) {
        buffer_add(way->packed, data, bytes);
        return;
    }
    require(bytes <= way->left);
    memcpy(data, way->rest, bytes);
    way->rest += bytes;
    way->left -= bytes;
}

static int code_number(codec *way, int value)
{
    uint32_t portable = htonl(value);
    code_bytes(way, &portable, sizeof portable);
    return (int)ntohl(portable);
}

/* Codes the count, and when unpacking makes the array, with a zeroed element to spare. */
static void *code_array(codec *way, const void *array, int *count, size_t size)
{
    *count = code_number(way, *count);
    if (way->packed)
        return (void *)array;
    require(*count >= 0 && (size_t)*count <= way->left);
    return allocate(*count + 1, size);
}

static void code_text(codec *way, const char **text)
{
    int length = way->packed ? (int)strlen(*text) : 0;
    char *letters = code_array(way, *text, &length, 1);
    code_bytes(way, letters, length);
    *text = letters;
}

static void code_words(codec *way, words *list)
{
    list->at = code_array(way, list->at, &list->count, sizeof *list->at);
    for (int i = 0; i < list->count; i++)
        code_text(way, &list->at[i]);
}

static void code_launch(codec *way, launch *job)
{
    job->host_of = code_array(way, job->host_of, &job->size, sizeof *job->host_of);
    for (int rank = 0; rank < job->size; rank++)
        job->host_of[rank] = code_number(way, job->host_of[rank]);
    job->hosts = code_array(way, job->hosts, &job->host_count, sizeof *job->hosts);
    for (int i = 0; i < job->host_count; i++) {
        code_text(way, &job->hosts[i].name);
        code_text(way, &job->hosts[i].user);
    }
    job->programs = code_array(way, job->programs, &job->program_count, sizeof *job->programs);
    for (int i = 0; i < job->program_count; i++) {
        program *one = &job->programs[i];
        one->ranks = code_number(way, one->ranks);
        code_words(way, &one->command);
        code_words(way, &one->exports);
        code_text(way, &one->folder);
    }
    code_words(way, &job->environment);
    code_text(way, &job->preload);
    job->map = code_number(way, job->map);
    job->bind = code_number(way, job->bind);
    code_text(way, &job->launcher);
    code_text(way, &job->collrun_path);
    code_words(way, &job->launcher_command);
    job->fanout = code_number(way, job->fanout);
    job->host_timeout_ms = code_number(way, job->host_timeout_ms);
    job->id = code_number(way, job->id);
    job->interactive = code_number(way, job->interactive);
    code_bytes(way, job->key, sizeof job->key);
    code_bytes(way, job->fabric_key, sizeof job->fabric_key);
}

static void code_brief(codec *way, brief *orders)
{
    code_launch(way, &orders->job);
    orders->hosts.first = code_number(way, orders->hosts.first);
    orders->hosts.end = code_number(way, orders->hosts.end);
    orders->branch = code_number(way, orders->branch);
    buffer *address = &orders->parent_address;
    int length = (int)address->used;
    address->data = code_array(way, address->data, &length, 1);
    address->used = length;
    code_bytes(way, address->data, length);
}

buffer brief_pack(const brief *orders)
{
    brief copy = *orders;
    buffer body = {0}, whole = {0};
    code_brief(&(codec){.packed = &body}, &copy);
    buffer_add(&whole, greeting, sizeof greeting);
    code_number(&(codec){.packed = &whole}, (int)body.used);
    buffer_add(&whole, body.data, body.used);
    buffer_free(&body);
    return whole;
}

static bool read_exactly(int file, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t got = read(file, (char *)data + done, bytes - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? got : 0;
    }
    return true;
}

bool brief_read(int file, brief *orders)
{
    struct {
        char greeting[sizeof greeting];
        uint32_t length;
    } head;
    if (!read_exactly(file, &head, sizeof head))
        return false;
    require(memcmp(head.greeting, greeting, sizeof greeting) == 0);
    size_t length = ntohl(head.length);
    char *body = allocate(length, 1);
    bool whole = read_exactly(file, body, length);
    *orders = (brief){0};
    if (whole)
        code_brief(&(codec){.rest = body, .left = length}, orders);
    free(body);
    return whole;
}
