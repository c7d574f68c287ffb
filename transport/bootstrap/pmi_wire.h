/* Parses lines of the PMI-1 protocol, such as "cmd=put key=a value=b\n". libcoll's PMI clients and
 * collrun's server share it. The functions keep no state, and a field points into the parsed
 * line. */
#ifndef TRANSPORT_BOOTSTRAP_PMI_WIRE_H
#define TRANSPORT_BOOTSTRAP_PMI_WIRE_H

#include <stdbool.h>
#include <stddef.h>

/* collrun's key-value stores have names with this prefix. Such a store also answers "cmd=get_all
 * key=K" with the concatenated values of K-0, K-1 and so on, which saves each rank one round trip
 * for every other rank. */
#define PMI_COLLRUN_STORE "collrun-"

typedef struct pmi_field {
    const char *text; /* not NUL-terminated; NULL if the line lacks the field */
    int length;
} pmi_field;

/* Finds the value of the field `name`. The line must end with a newline or a NUL. */
pmi_field pmi_find(const char *line, const char *name);
bool pmi_says(const char *line, const char *name, const char *value);
int pmi_number(const char *line, const char *name, int otherwise);

#endif
