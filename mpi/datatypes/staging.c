#include "mpi/datatypes/staging.h"

#include "mpi/datatypes/packing.h"
#include "mpi/host/errors.h"

#include <stdlib.h>

char *staging_reserve(staging *staged, size_t bytes, size_t pieces)
{
    piece *grown = reallocarray(staged->pieces, staged->count + pieces, sizeof *grown);
    if (!grown)
        return NULL;
    staged->pieces = grown;
    return staged->memory[staged->memory[0] != NULL] = malloc(larger(bytes, 1));
}

int staging_hold_types(staging *staged)
{
    MPI_Datatype original = MPI_DATATYPE_NULL, copy = MPI_DATATYPE_NULL;
    for (size_t i = 0; i < staged->count; i++) {
        piece *part = &staged->pieces[i];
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

int staging_pack(const staging *staged)
{
    int error = MPI_SUCCESS;
    for (size_t i = 0; !error && i < staged->count; i++) {
        const piece *part = &staged->pieces[i];
        if (part->read)
            error = elements_pack(part->address, part->count, &part->type, part->packed);
    }
    return error;
}

int staging_unpack(const staging *staged)
{
    int error = MPI_SUCCESS;
    for (size_t i = 0; !error && i < staged->count; i++) {
        const piece *part = &staged->pieces[i];
        if (part->written)
            error = elements_unpack(part->packed, part->address, part->count, &part->type);
    }
    return error;
}

void staging_free(staging *staged)
{
    for (size_t i = 0; i < staged->count; i++)
        if (staged->pieces[i].owns_type)
            PMPI_Type_free(&staged->pieces[i].type.handle);
    free(staged->pieces);
    free(staged->memory[0]);
    free(staged->memory[1]);
    *staged = (staging){0};
}
