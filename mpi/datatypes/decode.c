#include "mpi/datatypes/decode.h"

#include "mpi/datatypes/combiners.h"
#include "mpi/datatypes/predefined.h"
#include "mpi/datatypes/probe.h"
#include "mpi/datatypes/type_cache.h"
#include "mpi/host/errors.h"

#include <stdlib.h>

/* A constructor whose inner types are being read. The stack of these is on the heap, since types
 * may be nested to any depth. */
typedef struct level {
    struct level *outer;
    MPI_Datatype handle;
    size_t bytes;
    ptrdiff_t extent;
    contents made;
    size_t next;         /* the index of the next inner type to read */
    type_builder fields; /* a struct's fields so far */
    type_loop element;   /* the result for any other constructor, once its inner type is read */
    MPI_Count arguments[];
} level;

typedef struct decoder {
    level *top;
    type_loop element; /* the outermost type's loop, once decoding ends */
    ptrdiff_t extent;
} decoder;

static bool is_struct(const level *at)
{
    return at->made.counts.combiner == MPI_COMBINER_STRUCT;
}

/* Hands a type that has been read to the constructor that uses it. */
static int deliver(decoder *work, type_loop element, ptrdiff_t extent)
{
    level *top = work->top;
    if (element.failed)
        return no_memory();
    if (!top)
        *work = (decoder){NULL, element, extent};
    else if (is_struct(top))
        struct_add_field(&top->made, top->next++, element, extent, &top->fields);
    else
        top->next++, top->element = combiner_apply(&top->made, element, extent);
    return MPI_SUCCESS;
}

static int deliver_probed(decoder *work, MPI_Datatype handle, size_t bytes, ptrdiff_t extent)
{
    type_loop element;
    int error = datatype_probe(handle, bytes, &element);
    return error ? error : deliver(work, element, extent);
}

static int push(decoder *work, MPI_Datatype handle, const envelope *counts, size_t bytes,
                ptrdiff_t extent)
{
    level *inner = malloc(sizeof *inner + contents_bytes(counts));
    if (!inner)
        return no_memory();
    *inner = (level){.outer = work->top, .handle = handle, .bytes = bytes, .extent = extent};
    int error = contents_get(&inner->made, handle, counts, inner->arguments);
    if (error)
        free(inner);
    else
        work->top = inner;
    return error;
}

static type_loop pop(decoder *work)
{
    level *top = work->top;
    type_loop element = is_struct(top) ? type_builder_finish(&top->fields) : top->element;
    work->top = top->outer;
    contents_release(&top->made);
    free(top);
    return element;
}

static bool is_predefined(int combiner)
{
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
           combiner == MPI_COMBINER_F90_INTEGER || combiner == MPI_COMBINER_F90_COMPLEX;
}

/* Delivers the type if it can be described at once, and otherwise pushes a level for it. */
static int enter(decoder *work, MPI_Datatype handle)
{
    const datatype *known = &predefined_type_of(handle)->type;
    if (!known->handle)
        known = work->top && host_mpi.shares_inner_types ? type_cache_get(handle) : NULL;
    if (known)
        return deliver(work,
                       known->map ? type_loop_share(type_map_element(known->map))
                                  : type_loop_of_run(known->start, known->bytes),
                       known->extent);

    MPI_Count bytes = -1, lower, extent;
    if (PMPI_Type_size_x(handle, &bytes) != MPI_SUCCESS || bytes < 0)
        return fail(MPI_ERR_TYPE, "a collective was given a datatype that is not valid");
    PMPI_Type_get_extent_x(handle, &lower, &extent);
    envelope counts = envelope_of(handle);
    if (bytes == 0 || (is_predefined(counts.combiner) && bytes == extent))
        return deliver(work, type_loop_of_run(0, (size_t)bytes), extent);
    /* Types without a known constructor are probed. They include the pairs of
     * MPI_Type_get_value_index, whose padding only the host knows. */
    return combiner_is_known_constructor(counts.combiner)
               ? push(work, handle, &counts, (size_t)bytes, extent)
               : deliver_probed(work, handle, (size_t)bytes, extent);
}

static int leave(decoder *work)
{
    MPI_Datatype handle = work->top->handle;
    size_t bytes = work->top->bytes;
    ptrdiff_t extent = work->top->extent;
    type_loop element = pop(work);
    /* Hosts differ on arguments that MPI leaves open, such as an undistributed dimension of a
     * darray with several processes. */
    if (!element.failed && type_loop_bytes(&element) != bytes) {
        type_loop_release(&element);
        return deliver_probed(work, handle, bytes, extent);
    }
    /* Cache inner types, or a type that is used twice at each level would be read 2^levels
     * times. */
    if (host_mpi.shares_inner_types && work->top && !element.failed &&
        !type_cache_put(handle, &element, extent)) {
        type_loop_release(&element);
        return no_memory();
    }
    return deliver(work, element, extent);
}

int datatype_decode(MPI_Datatype handle, type_loop *element, ptrdiff_t *extent)
{
    decoder work = {0};
    int error = enter(&work, handle);
    for (level *top; !error && (top = work.top);) {
        if (top->next == (size_t)top->made.counts.types)
            error = leave(&work);
        else if (is_struct(top) && !struct_field_length(&top->made, top->next))
            top->next++;
        else
            error = enter(&work, top->made.types[top->next]);
    }
    while (work.top) {
        type_loop unfinished = pop(&work);
        type_loop_release(&unfinished);
    }
    *element = work.element;
    *extent = work.extent;
    return error;
}
