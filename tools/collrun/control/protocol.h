/* The kinds of message between proxies. Their numbers go over the network. */
#ifndef TOOLS_COLLRUN_CONTROL_PROTOCOL_H
#define TOOLS_COLLRUN_CONTROL_PROTOCOL_H

typedef enum message_kind {
    CONTROL_HEARTBEAT, /* either way: still here */
    /* Upwards. */
    CONTROL_HELLO,       /* the sender's address */
    CONTROL_OUTPUT,      /* records; the next wait for CONTROL_OUTPUT_TAKEN */
    CONTROL_INPUT_TAKEN, /* rank 0 is ready for more */
    CONTROL_BARRIER,     /* the whole subtree waits; what it has put */
    CONTROL_FAILURE,     /* its text; the number is 256 * kind + status */
    CONTROL_DONE,        /* the whole subtree has ended */
    /* Downwards. */
    CONTROL_OUTPUT_TAKEN,
    CONTROL_INPUT,   /* for rank 0; nothing at its end */
    CONTROL_RELEASE, /* of the barrier; what all have put */
    CONTROL_SIGNAL,  /* the number is for the ranks */
    CONTROL_END,     /* the same, and SIGKILL after the grace */
    CONTROL_DISMISS, /* leave now */
    /* Either way, from proxy to proxy, until it reaches the host that the number names. */
    CONTROL_MODEX /* a request for a rank's PMIx data, or the reply */
} message_kind;

/* A neighbour is lost once this proxy has sent so many heartbeats without hearing from it. Counting
 * heartbeats instead of seconds leaves out any time in which the whole job was suspended. */
enum { HEARTBEATS_A_TIMEOUT = 10 };

#endif
