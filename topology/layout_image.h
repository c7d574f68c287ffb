/* A layout in memory that several processes share, each at another address. */
#ifndef TOPOLOGY_LAYOUT_IMAGE_H
#define TOPOLOGY_LAYOUT_IMAGE_H

#include "topology/layout.h"

size_t layout_image_bytes(int size);
void layout_image_write(void *image, const layout *original);
/* A layout whose arrays lie in the image, which must outlast it. NULL without memory. */
layout *layout_of_image(void *image, const locality *localities);

#endif
