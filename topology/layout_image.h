/* An *image* is a copy of a layout that several processes can map, each at its own address. When a
 * job starts, one rank of each node writes the world's layout into the node's directory, so that
 * the node keeps it once. The image must be completely written before any process reads it. */
#ifndef TOPOLOGY_LAYOUT_IMAGE_H
#define TOPOLOGY_LAYOUT_IMAGE_H

#include "topology/layout.h"

size_t layout_image_bytes(int size);
void layout_image_write(void *image, const layout *original);
/* Makes a layout whose arrays lie in the image, which must outlive it. Returns NULL without
 * memory. */
layout *layout_of_image(void *image, const locality *localities);

#endif
