#include "tuning/choice.h"

#include "algorithms/registry.h"

#include <stdio.h>
#include <string.h>

const char *const parameter_names[PARAMETERS] = {"network", "method", "radix", "segment", "copy"};

coll_status collective_parse(const char *name, collective *kind)
{
    int found = name_find(name, collective_names, COLLECTIVES);
    if (found < 0)
        return fail(COLL_ERROR_SETTING, "no collective \"%s\". %s", name,
                    name_hint(name, collective_names, COLLECTIVES).text);
    *kind = (collective)found;
    return COLL_OK;
}

coll_status choice_of_name(collective kind, const char *name, choice *chosen)
{
    *chosen = (choice){.configuration.algorithm = registry_find(kind, name),
                       .host = names_equal(name, "host")};
    if (choice_is_made(chosen))
        return COLL_OK;
    const char *names[MOST_NAMES];
    int count = registry_names(kind, names);
    names[count++] = "host";
    return fail(COLL_ERROR_SETTING, "no algorithm \"%s\" for %s. %s", name, collective_names[kind],
                name_hint(name, names, count).text);
}

static coll_status set_network(collective kind, configuration *how, const char *name)
{
    choice network;
    coll_status status = choice_of_name(kind, name, &network);
    if (status != COLL_OK)
        return status;
    if (network.host || network.configuration.algorithm->hierarchy)
        return fail(COLL_ERROR_SETTING, "\"%s\" cannot be the network algorithm", name);
    how->network = network.configuration.algorithm;
    return COLL_OK;
}

static coll_status set_method(collective kind, configuration *how, const char *name)
{
    const char *names[METHODS];
    int count = 0;
    for (method each = 0; each < METHODS; each++) {
        if (!algorithm_has_method(how->algorithm, each))
            continue;
        names[count++] = method_names[each];
        if (names_equal(name, method_names[each])) {
            how->method = each;
            return COLL_OK;
        }
    }
    return fail(COLL_ERROR_SETTING, "no method \"%s\" for %s. %s", name, collective_names[kind],
                name_hint(name, names, count).text);
}

static coll_status set_copy(configuration *how, const char *name)
{
    int way = name_find(name, copy_names, COPY_WAYS);
    how->copy = (copy_way)more(way, 0);
    return way >= 0 ? COLL_OK
                    : fail(COLL_ERROR_SETTING, "no way to copy \"%s\". %s", name,
                           name_hint(name, copy_names, COPY_WAYS).text);
}

static bool takes(collective kind, const choice *chosen, int parameter)
{
    const algorithm *taker = chosen->configuration.algorithm;
    if (chosen->host)
        return false;
    if (parameter == PARAMETER_SEGMENT)
        return kind != BARRIER;
    if (parameter == PARAMETER_COPY)
        return taker->writes_slots && kind != BARRIER;
    return parameter == PARAMETER_RADIX ? taker->takes_radix : taker->hierarchy != NULL;
}

coll_status choice_set(collective kind, choice *chosen, int parameter, const char *value)
{
    configuration *how = &chosen->configuration;
    if (!takes(kind, chosen, parameter))
        return fail(COLL_ERROR_SETTING, "%s takes no %s for %s",
                    chosen->host ? "host" : how->algorithm->name, parameter_names[parameter],
                    collective_names[kind]);
    if (parameter == PARAMETER_NETWORK)
        return set_network(kind, how, value);
    if (parameter == PARAMETER_METHOD)
        return set_method(kind, how, value);
    if (parameter == PARAMETER_COPY)
        return set_copy(how, value);

    size_t number = 0;
    bool read = size_parse(value, &number);
    if (parameter == PARAMETER_SEGMENT) {
        how->segment = number;
        return read && number >= 1 && number <= 1024 * MIB
                   ? COLL_OK
                   : fail(COLL_ERROR_SETTING, "segment %s: expected a size from 1 to 1G", value);
    }
    how->radix = (int)smaller(number, MOST_RADIX);
    return read && number >= 2 && number <= MOST_RADIX
               ? COLL_OK
               : fail(COLL_ERROR_SETTING, "radix %s: expected a number from 2 to %d", value,
                      MOST_RADIX);
}

coll_status choice_parse(collective kind, const char *text, choice *chosen)
{
    phrase copy;
    if (snprintf(copy.text, sizeof copy.text, "%s", text) >= (int)sizeof copy.text)
        return fail(COLL_ERROR_SETTING,
                    "an algorithm with its parameters is at most %zu characters long",
                    sizeof copy.text - 1);
    char *rest = copy.text;
    coll_status status = choice_of_name(kind, strsep(&rest, "/"), chosen);
    while (status == COLL_OK && rest) {
        char *value = strsep(&rest, "/");
        const char *name = strsep(&value, "=");
        int parameter = name_find(name, parameter_names, PARAMETERS);
        if (parameter < 0)
            return fail(COLL_ERROR_SETTING, "no parameter \"%s\". %s", name,
                        name_hint(name, parameter_names, PARAMETERS).text);
        if (!value)
            return fail(COLL_ERROR_SETTING, "expected %s=VALUE", name);
        status = choice_set(kind, chosen, parameter, value);
    }
    return status;
}

static void append(phrase *text, int parameter, const char *value)
{
    size_t used = strlen(text->text);
    snprintf(text->text + used, sizeof text->text - used, "/%s=%.32s", parameter_names[parameter],
             value);
}

phrase choice_text(const choice *chosen)
{
    const configuration *how = &chosen->configuration;
    phrase text, radix;
    snprintf(text.text, sizeof text.text, "%s", chosen->host ? "host" : how->algorithm->name);
    snprintf(radix.text, sizeof radix.text, "%d", how->radix);
    if (how->method)
        append(&text, PARAMETER_METHOD, method_names[how->method]);
    if (how->network)
        append(&text, PARAMETER_NETWORK, how->network->name);
    if (how->radix)
        append(&text, PARAMETER_RADIX, radix.text);
    if (how->segment)
        append(&text, PARAMETER_SEGMENT, size_text(how->segment).text);
    if (how->copy)
        append(&text, PARAMETER_COPY, copy_names[how->copy]);
    return text;
}
