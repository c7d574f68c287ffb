#include "tools/measure/world.h"

#include "tools/measure/backend.h"

#include <stdio.h>

bool world_open(communicator *world, coll_status so_far)
{
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s", coll_error_message());
    *world = backend_open();
    return communicator_succeeded(world, fail(so_far, "%s", message));
}
