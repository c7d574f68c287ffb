#include "tuning/choice_code.h"

#include "algorithms/registry.h"

/* The bit fields of a code. An algorithm is stored as its position, from 1, among the registry's
 * algorithms for the collective. */
typedef union fields {
    struct {
        unsigned special : 2, algorithm : 4, network : 4, method : 4, radix : 5, segment_bits : 5,
            copy : 2;
    };
    choice_code code;
} fields;

static unsigned number_of(collective kind, const algorithm *wanted)
{
    unsigned number = 1;
    for (const registration *entry = NULL; (entry = registry_next(kind, entry)); number++)
        if (wanted && names_equal(entry->algorithm->name, wanted->name))
            return number;
    return 0;
}

static const algorithm *algorithm_at(collective kind, unsigned number)
{
    const registration *entry = NULL;
    while (number-- > 0)
        entry = registry_next(kind, entry);
    return entry ? entry->algorithm : NULL;
}

choice_code choice_encode(collective kind, const choice *chosen)
{
    const configuration *how = &chosen->configuration;
    if (chosen->host)
        return HOST_CHOICE;
    if (how->radix > 31 || how->segment & (how->segment - 1))
        return USUAL_CHOICE;
    fields packed = {.code = 0};
    packed.algorithm = number_of(kind, how->algorithm) & 15;
    packed.network = number_of(kind, how->network) & 15;
    packed.method = how->method & 15;
    packed.radix = (unsigned)how->radix & 31;
    packed.segment_bits = (unsigned)__builtin_ffsll((long long)how->segment) & 31;
    packed.copy = how->copy & 3;
    return packed.code;
}

choice choice_decode(collective kind, choice_code code)
{
    fields packed = {.code = code};
    return (choice){{algorithm_at(kind, packed.algorithm), algorithm_at(kind, packed.network),
                     (method)packed.method, packed.radix, (size_t)1 << packed.segment_bits >> 1,
                     (copy_way)packed.copy},
                    code == HOST_CHOICE};
}
