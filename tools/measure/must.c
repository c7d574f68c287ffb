#include "tools/measure/must.h"

#include "support/text/last_words.h"

#include <stdlib.h>

static void (*end_other_ranks)(void);

void abort_job_with(void (*end_ranks)(void))
{
    end_other_ranks = end_ranks;
}

void abort_job(void)
{
    if (end_other_ranks)
        end_other_ranks();
    _Exit(1);
}

void must(coll_status status)
{
    if (status == COLL_OK)
        return;
    say_last_words("%s", coll_error_message());
    abort_job();
}

void *needed(void *memory)
{
    if (memory)
        return memory;
    say_last_words("out of memory");
    abort_job();
}
