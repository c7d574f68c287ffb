#include "mpi/datatypes/staging.h"

#include "mpi/datatypes/packing.h"

#include <stdlib.h>

char *staging_reserve(staging *staged, size_t bytes, size_t pieces)
{
    piece *grown = reallocarray(staged->pieces, staged->count + pieces, sizeof *grown);
    if (!grown)
        return NULL;
    staged->pieces = grown;
    return staged->memory[staged->memory[0] != NULL] = malloc(larger(bytes, 1));
}

void staging_hold_types(staging *staged)
{
    for (size_t i = 0; i < staged->count; i++) {
        type_map_hold(staged->pieces[i].type.map);
        staged->pieces[i].holds_map = true;
    }
}

void staging_pack(const staging *staged)
{
    for (size_t i = 0; i < staged->count; i++) {
        const piece *part = &staged->pieces[i];
        if (part->read)
            elements_pack(part->address, part->count, &part->type, part->packed);
    }
}

void staging_unpack(const staging *staged)
{
    for (size_t i = 0; i < staged->count; i++) {
        const piece *part = &staged->pieces[i];
        if (part->written)
            elements_unpack(part->packed, part->address, part->count, &part->type);
    }
}

void staging_free(staging *staged)
{
    for (size_t i = 0; i < staged->count; i++)
        if (staged->pieces[i].holds_map)
            type_map_release(staged->pieces[i].type.map);
    free(staged->pieces);
    free(staged->memory[0]);
    free(staged->memory[1]);
    *staged = (staging){0};
}
