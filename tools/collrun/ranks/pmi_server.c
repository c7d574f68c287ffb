#include "tools/collrun/ranks/pmi_server.h"

#include "tools/collrun/planning/placement.h"
#include "transport/bootstrap/pmi_wire.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_VALUE = 1024 };

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

static size_t pair_bytes(const char *pair)
{
    size_t key = strlen(pair) + 1;
    return key + strlen(pair + key) + 1;
}

void pmi_learn(pmi_server *server, const char *pairs, size_t bytes)
{
    for (size_t at = 0, length; at < bytes; at += length) {
        length = pair_bytes(pairs + at);
        char *pair = memcpy(allocate(length, 1), pairs + at, length);
        char **place = tsearch(pair, &server->cache, compare_keys);
        if (!place)
            die(EXIT_LAUNCH, "out of memory");
        if (*place != pair)
            free(*place);
        *place = pair;
    }
}

static const char *look_up(const pmi_server *server, const char *key)
{
    char **found = tfind(key, &server->cache, compare_keys);
    return found ? *found + strlen(key) + 1 : NULL;
}

static void put(pmi_server *server, const char *request, buffer *reply)
{
    pmi_field key = pmi_find(request, "key"), value = pmi_find(request, "value");
    if (!key.length || !value.text) {
        buffer_print(reply, "cmd=put_result rc=-1 msg=needs_key_and_value\n");
        return;
    }
    size_t start = server->fresh.used;
    buffer_add(&server->fresh, key.text, key.length);
    buffer_add(&server->fresh, "", 1);
    buffer_add(&server->fresh, value.text, value.length);
    buffer_add(&server->fresh, "", 1);
    pmi_learn(server, server->fresh.data + start, server->fresh.used - start);
    buffer_print(reply, "cmd=put_result rc=0 msg=success\n");
}

static bool add_value(const pmi_server *server, const char *key, buffer *values)
{
    if (strcmp(key, "PMI_process_mapping") == 0) {
        /* A mapping that is too long is withheld. MPICH then compares host names. */
        char *mapping = process_mapping(server->job);
        bool fits = strlen(mapping) < LONGEST_VALUE - 64;
        buffer_print(values, "%s", mapping);
        free(mapping);
        return fits;
    }
    const char *value = look_up(server, key);
    if (value)
        buffer_add(values, value, strlen(value));
    return value;
}

static void get(const pmi_server *server, const char *request, bool of_all_ranks, buffer *reply)
{
    pmi_field name = pmi_find(request, "key");
    buffer values = {0};
    bool found = name.length;
    for (int rank = 0; found && rank < (of_all_ranks ? server->job->size : 1); rank++) {
        char *key = of_all_ranks ? text_of("%.*s-%d", name.length, name.text, rank)
                                 : text_of("%.*s", name.length, name.text);
        found = add_value(server, key, &values);
        free(key);
    }
    if (found)
        buffer_print(reply, "cmd=get_result rc=0 msg=success value=%s\n", values.data);
    else
        buffer_print(reply, "cmd=get_result rc=-1 msg=key_not_found value=unknown\n");
    buffer_free(&values);
}

/* Answers a request to the name service with an error that the program can handle. Returns false
 * for any other request. */
static bool decline_naming(const char *request, buffer *reply)
{
    static const char *const services[][2] = {{"publish_name", "publish_result"},
                                              {"unpublish_name", "unpublish_result"},
                                              {"lookup_name", "lookup_result"}};
    for (size_t i = 0; i < LENGTH(services); i++)
        if (pmi_says(request, "cmd", services[i][0])) {
            buffer_print(reply, "cmd=%s rc=1 msg=collrun_has_no_name_service\n", services[i][1]);
            return true;
        }
    return false;
}

pmi_event pmi_serve(pmi_server *server, int rank, const char *request, buffer *reply)
{
    const launch *job = server->job;
    if (pmi_says(request, "cmd", "get") || pmi_says(request, "cmd", "get_all"))
        get(server, request, pmi_says(request, "cmd", "get_all"), reply);
    else if (pmi_says(request, "cmd", "put"))
        put(server, request, reply);
    else if (pmi_says(request, "cmd", "barrier_in"))
        return PMI_WAITS;
    else if (pmi_says(request, "cmd", "init") && pmi_says(request, "pmi_version", "1")) {
        buffer_print(reply, "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n");
        return PMI_JOINED;
    } else if (pmi_says(request, "cmd", "get_maxes"))
        buffer_print(reply, "cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=%d\n",
                     LONGEST_VALUE);
    else if (pmi_says(request, "cmd", "get_my_kvsname"))
        buffer_print(reply, "cmd=my_kvsname kvsname=" PMI_COLLRUN_STORE "%d\n", job->id);
    else if (pmi_says(request, "cmd", "get_appnum"))
        buffer_print(reply, "cmd=appnum appnum=%td\n", program_of(job, rank) - job->programs);
    else if (pmi_says(request, "cmd", "get_universe_size"))
        buffer_print(reply, "cmd=universe_size size=%d\n", job->size);
    else if (pmi_says(request, "cmd", "finalize")) {
        buffer_print(reply, "cmd=finalize_ack\n");
        return PMI_LEFT;
    } else if (pmi_says(request, "cmd", "abort"))
        return PMI_ABORTED;
    else if (!decline_naming(request, reply))
        return PMI_UNKNOWN;
    return PMI_NOTHING;
}
