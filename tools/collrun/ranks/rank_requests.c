#include "tools/collrun/ranks/rank_requests.h"

#include "tools/collrun/process/guard.h"
#include "tools/collrun/ranks/rank_failure.h"
#include "tools/collrun/ranks/rank_output.h"
#include "tools/collrun/ranks/rank_start.h"
#include "transport/bootstrap/pmi_wire.h"

#include <string.h>

void rank_write_replies(void *context)
{
    rank *asker = context;
    if (!buffer_write(&asker->replies, asker->link))
        buffer_drop(&asker->replies, asker->replies.used);
}

void rank_report_abort(rank *asker, int code)
{
    asker->aborted = true;
    stream_drain(&asker->streams[0]);
    stream_drain(&asker->streams[1]);
    rank_report(asker, FAILURE_SECONDARY, code && code % 256 == 0 ? 1 : code & 255,
                text_of("aborted the job with code %d", code));
}

static void answer(rank *asker, const char *request)
{
    if (pmi_says(request, "cmd", "unstarted")) {
        rank_report_unstarted(asker, request);
        return;
    }
    switch (pmi_serve(asker->pmi, asker->number, request, &asker->replies)) {
    case PMI_JOINED:
        asker->joined = true;
        asker->left = false;
        break;
    case PMI_WAITS:
        asker->waits = true;
        break;
    case PMI_LEFT:
        asker->left = true;
        break;
    case PMI_ABORTED:
        rank_report_abort(asker, pmi_number(request, "exitcode", 1));
        break;
    case PMI_UNKNOWN:
        rank_report(
            asker, FAILURE_PRIMARY, 1,
            text_of("asked for \"%.60s\", but collrun serves only PMI-1 and PMIx, without spawning",
                    request));
        break;
    case PMI_NOTHING:
        break;
    }
}

void rank_read_requests(void *context)
{
    rank *asker = context;
    buffer *text = &asker->requests;
    if (buffer_read(text, asker->link) < 0 || text->used > LONGEST_LINE) {
        close_file(&asker->link);
        return;
    }
    for (char *end; text->used && (end = memchr(text->data, '\n', text->used));) {
        *end = '\0';
        answer(asker, text->data);
        buffer_drop(text, end + 1 - text->data);
    }
    rank_write_replies(asker);
}
