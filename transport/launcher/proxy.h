/* A proxy runs one host's ranks and starts the proxies below it. What it tells its parent is summed
 * up for its whole subtree. The one on collrun's host is the head: it has the console for a parent,
 * and passes the verdict. */
#ifndef TRANSPORT_LAUNCHER_PROXY_H
#define TRANSPORT_LAUNCHER_PROXY_H

#include "transport/launcher/events.h"
#include "transport/launcher/mail.h"
#include "transport/launcher/options.h"
#include "transport/launcher/pmi_server.h"
#include "transport/launcher/verdict.h"

typedef enum letter_kind {
    LETTER_PULSE, /* either way: still here */
    /* Upwards. */
    LETTER_HELLO,       /* the sender's address */
    LETTER_OUTPUT,      /* records; the next wait for LETTER_OUTPUT_TAKEN */
    LETTER_INPUT_TAKEN, /* rank 0 is ready for more */
    LETTER_BARRIER,     /* the whole subtree waits; what it has put */
    LETTER_FAILURE,     /* its text; the number is 256 * kind + status */
    LETTER_DONE,        /* the whole subtree has ended */
    /* Downwards. */
    LETTER_OUTPUT_TAKEN,
    LETTER_INPUT,   /* for rank 0; nothing at its end */
    LETTER_RELEASE, /* of the barrier; what all have put */
    LETTER_SIGNAL,  /* the number is for the ranks */
    LETTER_END,     /* the same, and SIGKILL after the grace */
    LETTER_DISMISS  /* leave now */
} letter_kind;

/* A neighbour sends so many pulses in the time that it may be silent. Counting our own pulses, not
 * seconds, blames nobody for a time in which the whole job was suspended. */
enum { PULSES_A_TIMEOUT = 10 };

typedef struct proxy {
    brief orders;
    const options *chosen; /* the head's; otherwise NULL */
    struct ranks *ranks;
    struct branches *branches;
    mail *mail; /* NULL in a job on one host */
    pmi_server pmi;
    buffer output; /* records on their way up */
    verdict verdict;
    int signals;
    int upstream; /* the head's pipe to the console; another's channel from its parent */
    int input;    /* the head's pipe from the console */
    int parent_silence, letters_handled;
    double next_pulse, timeout_at;
    bool output_in_flight, input_in_flight, barrier_reported, done_reported;
    bool ending, cut_off;
    bool leaving; /* nobody above listens any more */
} proxy;

_Noreturn void proxy_run_head(const options *chosen, int input, int output);
/* `channel` is -1 if the brief came as a ticket. */
_Noreturn void proxy_run(const brief *orders, int channel);

/* For the proxy's parts. */
void proxy_report(proxy *self, failure_kind kind, int status, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* A line of collrun's own, in order with the ranks' output. */
void proxy_say(proxy *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool proxy_has_room_for_output(const proxy *self);
void proxy_input_taken(proxy *self);

#endif
