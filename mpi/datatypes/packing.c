#include "mpi/datatypes/packing.h"

#include <string.h>

void elements_pack(const void *address, size_t count, const datatype *type, void *packed)
{
    size_t bytes = count * type->bytes;
    if (type->map)
        type_map_pack(type->map, address, 0, bytes, packed);
    else if (bytes)
        memcpy(packed, address_at(address, type->start), bytes);
}

void elements_unpack(const void *packed, void *address, size_t count, const datatype *type)
{
    size_t bytes = count * type->bytes;
    if (type->map)
        type_map_unpack(type->map, address, 0, bytes, packed);
    else if (bytes)
        memcpy(address_at(address, type->start), packed, bytes);
}
