/* Stands in for pmix_server.c and pmix_modex.c where PMIx was not found at build time. */
#include "tools/collrun/ranks/pmix_modex.h"
#include "tools/collrun/ranks/pmix_server.h"

int pmix_serve(const launch *job, int host, hwloc_cpuset_t *processors, const char **failure)
{
    (void)job, (void)host, (void)processors, (void)failure;
    return -1;
}

words pmix_variables_of(int rank)
{
    (void)rank;
    return (words){0};
}

bool pmix_take_news(pmix_news *news, buffer *pairs)
{
    (void)news, (void)pairs;
    return false;
}

bool pmix_release(const char *pairs, size_t bytes)
{
    (void)pairs, (void)bytes;
    return false;
}

void pmix_stop(void)
{
}

void pmix_modex_watch(events *round)
{
    (void)round;
}

bool pmix_modex_take(int *host, buffer *message)
{
    (void)host, (void)message;
    return false;
}

void pmix_modex_receive(const void *message, size_t bytes)
{
    (void)message, (void)bytes;
}
