/* A *choice* says who serves a call: one of libcoll's configurations, or the host MPI. This part
 * parses and prints choices as users spell them in settings, tables and tool options: "ring",
 * "two_level/network=ring/segment=64K" or "host". A choice is a plain value that owns no memory. */
#ifndef TUNING_CHOICE_H
#define TUNING_CHOICE_H

#include "algorithms/call/algorithm.h"
#include "support/text/text.h"

typedef struct choice {
    configuration configuration;
    bool host;
} choice;

enum { MOST_RADIX = 1024 };
enum {
    PARAMETER_NETWORK,
    PARAMETER_METHOD,
    PARAMETER_RADIX,
    PARAMETER_SEGMENT,
    PARAMETER_COPY,
    PARAMETERS
};
extern const char *const parameter_names[PARAMETERS];

static inline bool choice_is_made(const choice *chosen)
{
    return chosen->host || chosen->configuration.algorithm;
}

static inline bool choice_keeps_order(const choice *chosen, const workload *work)
{
    return chosen->host ? work->order == ANY_ORDER
                        : configuration_keeps_order(&chosen->configuration, work);
}

/* The four parsing functions fail with COLL_ERROR_SETTING. The caller should prefix the message
 * with the setting or rule that the text came from. */
coll_status collective_parse(const char *name, collective *kind);
coll_status choice_of_name(collective kind, const char *name, choice *chosen);
coll_status choice_set(collective kind, choice *chosen, int parameter, const char *value);
coll_status choice_parse(collective kind, const char *text, choice *chosen);

/* Formats a choice in the form that choice_parse reads. */
phrase choice_text(const choice *chosen);

#endif
