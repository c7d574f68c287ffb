#include "mpi/layer/staging.h"

#include "mpi/layer/errors.h"
#include "mpi/layer/packing.h"

#include <stdlib.h>

char *staging_reserve(staging *stage, size_t bytes, size_t pieces)
{
    piece *grown = reallocarray(stage->pieces, stage->count + pieces, sizeof *grown);
    if (!grown)
        return NULL;
    stage->pieces = grown;
    return stage->memory[stage->memory[0] != NULL] = malloc(larger(bytes, 1));
}

int staging_hold_types(staging *stage)
{
    MPI_Datatype original = MPI_DATATYPE_NULL, copy = MPI_DATATYPE_NULL;
    for (size_t i = 0; i < stage->count; i++) {
        piece *part = &stage->pieces[i];
        if (part->type.dense || part->type.element)
            continue;
        if (part->type.handle != original) {
            original = part->type.handle;
            /* MPI_Type_dup would run the user's attribute callbacks. */
            if (PMPI_Type_contiguous(1, original, &copy) != MPI_SUCCESS)
                return no_memory();
            PMPI_Type_commit(&copy);
            part->owns_type = true;
        }
        part->type.handle = copy;
    }
    return MPI_SUCCESS;
}

int staging_pack(const staging *stage)
{
    int error = MPI_SUCCESS;
    for (size_t i = 0; !error && i < stage->count; i++) {
        const piece *part = &stage->pieces[i];
        if (part->read)
            error = elements_pack(part->address, part->count, &part->type, part->packed);
    }
    return error;
}

int staging_unpack(const staging *stage)
{
    int error = MPI_SUCCESS;
    for (size_t i = 0; !error && i < stage->count; i++) {
        const piece *part = &stage->pieces[i];
        if (part->written)
            error = elements_unpack(part->packed, part->address, part->count, &part->type);
    }
    return error;
}

void staging_free(staging *stage)
{
    for (size_t i = 0; i < stage->count; i++)
        if (stage->pieces[i].owns_type)
            PMPI_Type_free(&stage->pieces[i].type.handle);
    free(stage->pieces);
    free(stage->memory[0]);
    free(stage->memory[1]);
    *stage = (staging){0};
}
