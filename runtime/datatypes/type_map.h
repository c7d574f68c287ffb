/* The layout of an array's elements, and copies between it and their packed bytes.
 *
 * A map is immutable, and any thread may use it. No copy allocates, or reads or writes a hole. */
#ifndef RUNTIME_DATATYPES_TYPE_MAP_H
#define RUNTIME_DATATYPES_TYPE_MAP_H

#include "runtime/datatypes/type_loop.h"
#include "runtime/kernels/kernel.h"

typedef struct type_map type_map;

/* `elements` is the address of element 0, and may be NULL if the map holds addresses. `offset` and
 * `bytes` are any stretch of the packed stream, over any number of elements. */
void type_map_pack(const type_map *type, const void *elements, size_t offset, size_t bytes,
                   void *packed);
void type_map_unpack(const type_map *type, void *elements, size_t offset, size_t bytes,
                     const void *packed);
/* Between two layouts that share no byte. A type is NULL for dense memory. */
void type_map_copy(const type_map *to_type, void *to, size_t to_offset, const type_map *from_type,
                   const void *from, size_t from_offset, size_t bytes);

/* Both take NULL too. */
void type_map_hold(const type_map *type);
void type_map_release(const type_map *type);

/* For elements that are not empty and lie `extent` apart. The caller keeps its reference to the
 * loop, and gets one to the map. NULL without memory. */
const type_map *type_map_make(const type_loop *element, ptrdiff_t extent);
/* The padded struct whose packed form is that pair type, in a map that is never freed. NULL for any
 * other type. */
const type_map *type_map_of_pair(coll_type packed);
const type_loop *type_map_element(const type_map *type);

#endif
