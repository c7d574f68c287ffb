#include "mpi/datatypes/predefined.h"

#include <limits.h>

predefined_type predefined_types[(1 << TYPE_BITS) + MOST_TYPES];
predefined_op predefined_ops[(1 << OP_BITS) + MOST_OPS];

/* Families of types, in which the size that the host reports picks the member. Values below these
 * are plain coll_types. */
enum { SIGNED = TYPES, UNSIGNED, REAL, COMPLEX, TWO_REALS, LONG_PAIR, FAMILIES, LOGICAL };

static coll_type member_of(int family, size_t bytes)
{
    static const coll_type members[FAMILIES - TYPES][5] = {
        [SIGNED - TYPES] = {COLL_INT8, COLL_INT16, COLL_INT32, COLL_INT64, TYPE_INT128},
        [UNSIGNED - TYPES] = {COLL_UINT8, COLL_UINT16, COLL_UINT32, COLL_UINT64},
        [REAL - TYPES] = {COLL_FLOAT, COLL_DOUBLE, TYPE_QUAD},
        [COMPLEX - TYPES] = {COLL_FLOAT_COMPLEX, COLL_DOUBLE_COMPLEX, TYPE_QUAD_COMPLEX},
        [TWO_REALS - TYPES] = {TYPE_TWO_FLOATS, TYPE_TWO_DOUBLES},
        [LONG_PAIR - TYPES] = {COLL_INT32_PAIR, TYPE_PACKED_INT64_PAIR}};
    if (family < TYPES)
        return type_bytes(family) == bytes ? family : 0;
    for (size_t i = 0; i < LENGTH(members[0]); i++) {
        coll_type member = members[family - TYPES][i];
        if (member && type_bytes(member) == bytes)
            return member;
    }
    return 0;
}

static void add_type(MPI_Datatype handle, int family)
{
    int bytes;
    MPI_Aint lower, extent;
    if (handle == MPI_DATATYPE_NULL || PMPI_Type_size(handle, &bytes) != MPI_SUCCESS ||
        PMPI_Type_get_extent(handle, &lower, &extent) != MPI_SUCCESS)
        return;
    coll_type element = member_of(family == LOGICAL ? SIGNED : family, (size_t)bytes);
    const type_map *map = bytes == extent ? NULL : type_map_of_pair(element);
    if (!element || (bytes != extent && !map))
        return;
    predefined_type *place = predefined_type_of(handle);
    place->type = (datatype){.handle = handle,
                             .bytes = (size_t)bytes,
                             .extent = extent,
                             .dense = !map,
                             .contiguous = !map || type_loop_is_run(type_map_element(map)),
                             .element = element,
                             .map = map};
    place->is_logical = family == LOGICAL;
    for (coll_op op = 1; op < OPS; op++)
        if (!place->is_logical || op < COLL_LAND || op > COLL_LXOR)
            place->reductions[op] = reduction_predefined(element, op);
}

static void add_types(void)
{
    const struct {
        MPI_Datatype handle;
        int family;
    } types[] = {
        /* The most used types come first, so that their lookups meet no collision. */
        {MPI_DOUBLE, COLL_DOUBLE},
        {MPI_INT, SIGNED},
        {MPI_FLOAT, COLL_FLOAT},
        {MPI_BYTE, COLL_BYTE},
        {MPI_LONG, SIGNED},
        {MPI_LONG_LONG, SIGNED},
        {MPI_CHAR, CHAR_MIN < 0 ? SIGNED : UNSIGNED},
        {MPI_SIGNED_CHAR, SIGNED},
        {MPI_SHORT, SIGNED},
        {MPI_INT8_T, SIGNED},
        {MPI_INT16_T, SIGNED},
        {MPI_INT32_T, SIGNED},
        {MPI_INT64_T, SIGNED},
        {MPI_AINT, SIGNED},
        {MPI_OFFSET, SIGNED},
        {MPI_COUNT, SIGNED},
        {MPI_WCHAR, SIGNED},
        {MPI_UNSIGNED_CHAR, UNSIGNED},
        {MPI_UNSIGNED_SHORT, UNSIGNED},
        {MPI_UNSIGNED, UNSIGNED},
        {MPI_UNSIGNED_LONG, UNSIGNED},
        {MPI_UNSIGNED_LONG_LONG, UNSIGNED},
        {MPI_UINT8_T, UNSIGNED},
        {MPI_UINT16_T, UNSIGNED},
        {MPI_UINT32_T, UNSIGNED},
        {MPI_UINT64_T, UNSIGNED},
        {MPI_PACKED, COLL_BYTE},
        {MPI_C_BOOL, COLL_BOOL},
        {MPI_CXX_BOOL, COLL_BOOL},
        {MPI_LONG_DOUBLE, COLL_LONG_DOUBLE},
        {MPI_C_FLOAT_COMPLEX, COMPLEX},
        {MPI_C_DOUBLE_COMPLEX, COMPLEX},
        {MPI_C_LONG_DOUBLE_COMPLEX, COLL_LONG_DOUBLE_COMPLEX},
        {MPI_CXX_FLOAT_COMPLEX, COMPLEX},
        {MPI_CXX_DOUBLE_COMPLEX, COMPLEX},
        {MPI_CXX_LONG_DOUBLE_COMPLEX, COLL_LONG_DOUBLE_COMPLEX},
        {MPI_2INT, COLL_INT32_PAIR},
        {MPI_FLOAT_INT, COLL_FLOAT_PAIR},
        {MPI_DOUBLE_INT, TYPE_PACKED_DOUBLE_PAIR},
        {MPI_LONG_INT, LONG_PAIR},
        {MPI_SHORT_INT, TYPE_PACKED_INT16_PAIR},
        {MPI_LONG_DOUBLE_INT, TYPE_PACKED_LONG_DOUBLE_PAIR},
        {MPI_CHARACTER, SIGNED},
        {MPI_LOGICAL, LOGICAL},
        {MPI_INTEGER, SIGNED},
        {MPI_REAL, REAL},
        {MPI_DOUBLE_PRECISION, REAL},
        {MPI_COMPLEX, COMPLEX},
        {MPI_DOUBLE_COMPLEX, COMPLEX},
        {MPI_2INTEGER, COLL_INT32_PAIR},
        {MPI_2REAL, TWO_REALS},
        {MPI_2DOUBLE_PRECISION, TWO_REALS},
        {MPI_INTEGER1, SIGNED},
        {MPI_INTEGER2, SIGNED},
        {MPI_INTEGER4, SIGNED},
        {MPI_INTEGER8, SIGNED},
        {MPI_REAL4, REAL},
        {MPI_REAL8, REAL},
        {MPI_COMPLEX8, COMPLEX},
        {MPI_COMPLEX16, COMPLEX},
#ifdef MPI_INTEGER16
        {MPI_INTEGER16, SIGNED},
#endif
#ifdef MPI_REAL16
        {MPI_REAL16, REAL},
        {MPI_COMPLEX32, COMPLEX},
#endif
#ifdef MPI_LOGICAL8
        {MPI_LOGICAL1, LOGICAL},
        {MPI_LOGICAL2, LOGICAL},
        {MPI_LOGICAL4, LOGICAL},
        {MPI_LOGICAL8, LOGICAL},
#endif
#ifdef MPIX_C_FLOAT16
        {MPIX_C_FLOAT16, COLL_HALF},
#endif
    };
    _Static_assert(LENGTH(types) < MOST_TYPES, "a search must end at an empty place");
    for (size_t i = 0; i < LENGTH(types); i++)
        add_type(types[i].handle, types[i].family);
}

void predefined_start(void)
{
    const predefined_op ops[] = {{MPI_SUM, COLL_SUM},       {MPI_MAX, COLL_MAX},
                                 {MPI_MIN, COLL_MIN},       {MPI_PROD, COLL_PROD},
                                 {MPI_LAND, COLL_LAND},     {MPI_LOR, COLL_LOR},
                                 {MPI_LXOR, COLL_LXOR},     {MPI_BAND, COLL_BAND},
                                 {MPI_BOR, COLL_BOR},       {MPI_BXOR, COLL_BXOR},
                                 {MPI_MINLOC, COLL_MINLOC}, {MPI_MAXLOC, COLL_MAXLOC},
                                 {MPI_REPLACE, 0},          {MPI_NO_OP, 0}};
    for (size_t i = 0; i < LENGTH(ops); i++)
        *predefined_op_of(ops[i].handle) = ops[i];

    /* A host may lack a type that <mpi.h> names, and raises the error on one of these
     * communicators. */
    const MPI_Comm comms[] = {MPI_COMM_WORLD, MPI_COMM_SELF};
    MPI_Errhandler handlers[2];
    int count = host_mpi.all == MPI_COMM_WORLD ? 2 : 0;
    for (int i = 0; i < count; i++) {
        PMPI_Comm_get_errhandler(comms[i], &handlers[i]);
        PMPI_Comm_set_errhandler(comms[i], MPI_ERRORS_RETURN);
    }
    add_types();
    for (int i = 0; i < count; i++) {
        PMPI_Comm_set_errhandler(comms[i], handlers[i]);
        PMPI_Errhandler_free(&handlers[i]);
    }
}
