#include "mpi/calls/call.h"

#include "runtime/profile/recording/observation.h"

call_settings all_calls;

int call_hand_to_host(const char *reason)
{
    observation_refuse(reason);
    return FOR_HOST;
}
