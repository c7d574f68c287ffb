/* The watchdogs' own line to each other. It is apart from the job's shim, so that it works while
 * that is stuck or belongs to the host, and it outlives the death of a peer. Any thread may send;
 * one receives. */
#ifndef RUNTIME_DIAGNOSIS_HOTLINE_H
#define RUNTIME_DIAGNOSIS_HOTLINE_H

#include "runtime/state.h"

typedef enum memo_kind { MEMO_QUESTION, MEMO_ANSWER, MEMO_VERDICT, MEMO_FAILURE } memo_kind;

typedef struct memo {
    memo_kind kind;
    uint32_t team;            /* the receiver's number for the team */
    uint32_t reply_team;      /* the sender's */
    int32_t rank, addressee;  /* the sender's and the receiver's, in the team */
    uint32_t calls;           /* how many the sender has begun on the team */
    bool asking;              /* the sender is asking round about this team too */
    char text[MESSAGE_BYTES]; /* why the team ends; in an answer, where else the sender waits */
} memo;

/* All ranks call it together. */
coll_status hotline_open(void);
void hotline_close(void);
/* It may be lost. */
void hotline_send(int job_rank, const memo *sent);
bool hotline_is_sending(void);
/* Returns false if nothing has come. */
bool hotline_receive(memo *received, int *job_rank);

#endif
