/* The kinds of message that proxies send each other over control_channel.h. Each comment says what
 * the message's body or number holds. The values go over the network, so all hosts must run the
 * same version of collrun. */
#ifndef TOOLS_COLLRUN_CONTROL_PROTOCOL_H
#define TOOLS_COLLRUN_CONTROL_PROTOCOL_H

typedef enum message_kind {
    CONTROL_HEARTBEAT, /* in either direction: the sender is still alive */
    /* From a proxy to its parent. */
    CONTROL_HELLO,       /* the body is the sender's address */
    CONTROL_OUTPUT,      /* output records; the sender then waits for CONTROL_OUTPUT_TAKEN */
    CONTROL_INPUT_TAKEN, /* rank 0 is ready for more input */
    CONTROL_BARRIER,     /* the whole subtree waits; the body has the pairs that it has put */
    CONTROL_FAILURE,     /* the body is the text; the number is 256 * kind + status */
    CONTROL_DONE,        /* the whole subtree has ended */
    /* From a proxy to its branches. */
    CONTROL_OUTPUT_TAKEN,
    CONTROL_INPUT,   /* input for rank 0; an empty body marks its end */
    CONTROL_RELEASE, /* ends the barrier; the body has the pairs that all have put */
    CONTROL_SIGNAL,  /* send the ranks the signal with this number */
    CONTROL_END,     /* send the ranks this signal, and SIGKILL after the grace period */
    CONTROL_DISMISS, /* kill the ranks and exit now */
    /* In either direction, from proxy to proxy, until it reaches the host that the number names. */
    CONTROL_MODEX /* a request for a rank's PMIx data, or the reply */
} message_kind;

/* A neighbour is lost once this proxy has sent so many heartbeats without hearing from it. Counting
 * heartbeats instead of seconds leaves out any time in which the whole job was suspended. */
enum { HEARTBEATS_A_TIMEOUT = 10 };

#endif
