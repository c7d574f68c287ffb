#include "transport/bootstrap/pmi_wire.h"

#include <stdlib.h>
#include <string.h>

pmi_field pmi_find(const char *line, const char *name)
{
    size_t named = strlen(name);
    for (line += strspn(line, " "); *line && *line != '\n'; line += strspn(line, " ")) {
        size_t length = strcspn(line, " \n");
        if (strncmp(line, name, named) == 0 && line[named] == '=')
            return (pmi_field){line + named + 1, (int)(length - named - 1)};
        line += length;
    }
    return (pmi_field){0};
}

bool pmi_says(const char *line, const char *name, const char *value)
{
    pmi_field field = pmi_find(line, name);
    return field.text && (size_t)field.length == strlen(value) &&
           memcmp(field.text, value, field.length) == 0;
}

int pmi_number(const char *line, const char *name, int otherwise)
{
    pmi_field field = pmi_find(line, name);
    return field.length ? (int)strtol(field.text, NULL, 10) : otherwise;
}
