/* A type map is the layout of an array of one datatype's elements. These functions copy between
 * that layout and the packed bytes, which are the data without holes. mpi/datatypes/ makes the
 * maps, and the executor copies by them. A map is immutable and reference-counted, and any thread
 * may use it. No copy allocates memory, or reads or writes a hole. */
#ifndef RUNTIME_DATATYPES_TYPE_MAP_H
#define RUNTIME_DATATYPES_TYPE_MAP_H

#include "runtime/datatypes/type_loop.h"
#include "runtime/kernels/kernel.h"

typedef struct type_map type_map;

/* `elements` is the address of element 0, and may be NULL if the map holds absolute addresses.
 * `offset` and `bytes` select any range of the packed bytes, over any number of elements. */
void type_map_pack(const type_map *type, const void *elements, size_t offset, size_t bytes,
                   void *packed);
void type_map_unpack(const type_map *type, void *elements, size_t offset, size_t bytes,
                     const void *packed);
/* Copies between two layouts that share no byte. A NULL type stands for contiguous memory. */
void type_map_copy(const type_map *to_type, void *to, size_t to_offset, const type_map *from_type,
                   const void *from, size_t from_offset, size_t bytes);

/* Take and drop a reference. Both accept NULL. */
void type_map_hold(const type_map *type);
void type_map_release(const type_map *type);

/* Makes a map of nonempty elements that lie `extent` apart. The caller keeps its reference to the
 * loop, and gets one to the map. Returns NULL if out of memory. */
const type_map *type_map_make(const type_loop *element, ptrdiff_t extent);
/* The map of the padded C struct for a MINLOC or MAXLOC pair whose packed form is `packed`. It is
 * never freed. Returns NULL for any other type. */
const type_map *type_map_of_pair(coll_type packed);
const type_loop *type_map_element(const type_map *type);

#endif
