/* What a source of hosts, or a launcher, says when asked whether it can serve. */
#ifndef TRANSPORT_LAUNCHER_OFFER_H
#define TRANSPORT_LAUNCHER_OFFER_H

typedef struct offer {
    int priority; /* the highest wins; 0 if it cannot serve */
    const char *reason;
} offer;

#endif
