/* Tuning tables are JSON files of rules, in the format of docs/reference/tables.md. This part
 * reads them, and matches their rules against calls. The policy and the tools call it. A loaded
 * table is read-only, and is freed with table_free. Each rank loads its own copy, and the job
 * compares their fingerprints. */
#ifndef TUNING_TABLE_H
#define TUNING_TABLE_H

#include "topology/link.h"
#include "tuning/choice.h"
#include "tuning/figures.h"

#define TABLE_MOST_BYTES MIB
enum { TABLE_FORMAT = 1 };

typedef enum measure { BY_BYTES, BY_RANKS, BY_NODES, BY_RANKS_PER_NODE, MEASURES } measure;
extern const char *const measure_names[MEASURES];

/* A rule of the file, for one of the collectives that it names. */
typedef struct rule {
    int number; /* the rule's position in the file, from 1 */
    size_t least[MEASURES], most[MEASURES];
    bool if_crowded, if_uncrowded;
    link_kind link;
    choice choice;
} rule;

/* What a message between nodes costs besides its latency and its bytes. */
typedef struct message_costs {
    double send, receive; /* the seconds for which a message occupies a core */
    double rate;          /* the messages a second that a node's adapter can take */
} message_costs;

typedef struct table {
    char *name;                /* the table's name in error messages */
    double latency, bandwidth; /* seconds and bytes a second between nodes, or 0 where not given */
    message_costs messages;
    node_figures node; /* 0 where not given */
    rule *rules[COLLECTIVES];
    int rule_count[COLLECTIVES];
} table;

/* On failure the table is left empty, and the message names the file and the place in it. */
coll_status table_read(const char *path, table *loaded);
coll_status table_parse(const char *name, const char *text, size_t bytes, table *loaded);
/* For tools: like table_read and table_parse, but they also give the table's JSON, unless
 * `document` is NULL. The caller releases it with json_decref. */
struct json_t;
coll_status table_read_document(const char *path, table *loaded, struct json_t **document);
coll_status table_parse_document(const char *name, const char *text, size_t bytes, table *loaded,
                                 struct json_t **document);
/* Like table_read_document, but a missing or empty file gives an empty table, and leaves *document
 * alone. */
coll_status table_read_if_written(const char *path, table *loaded, struct json_t **document);
void table_free(table *loaded);

bool rule_matches(const rule *entry, const workload *work, link_kind link);
/* Returns a hash of the table's figures and rules, for checking that all ranks decide alike. */
uint64_t table_fingerprint(const table *loaded);

#endif
