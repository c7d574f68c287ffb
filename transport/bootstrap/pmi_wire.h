/* PMI-1's lines, "cmd=put key=a value=b\n", for both of its ends. */
#ifndef TRANSPORT_BOOTSTRAP_PMI_WIRE_H
#define TRANSPORT_BOOTSTRAP_PMI_WIRE_H

#include <stdbool.h>
#include <stddef.h>

/* A store whose name starts so also answers "cmd=get_all key=K" with the values of K-0, K-1 and so
 * on, joined. That spares each rank one round trip for every other rank. */
#define PMI_COLLRUN_STORE "collrun-"

typedef struct pmi_field {
    const char *text; /* NULL where the line lacks the field; not terminated */
    int length;
} pmi_field;

/* The line ends with a newline or a NUL. */
pmi_field pmi_find(const char *line, const char *name);
bool pmi_says(const char *line, const char *name, const char *value);
int pmi_number(const char *line, const char *name, int otherwise);

#endif
