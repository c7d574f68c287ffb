/* Finds out which rank came last to each call. Every rank notes its own arrivals, and a team
 * exchanges its notes in batches, by a nonblocking allreduce that holds no rank up. observation.c
 * makes the notes. All ranks of a team must note the same calls, in the same order. */
#ifndef RUNTIME_PROFILE_RECORDING_ARRIVALS_H
#define RUNTIME_PROFILE_RECORDING_ARRIVALS_H

#include "runtime/profile/recording/comparison.h"
#include "runtime/profile/recording/lateness.h"

typedef struct call_note {
    ledger_row *row;
    arrival own;
    blocked_time blocked;
    boundary boundary;
} call_note;

/* Makes room for the note of a call that all of the team's ranks will note. If there is no memory
 * for it, this breaks the team and returns false. */
bool arrivals_prepare(coll_team *team);

/* Notes this rank's arrival, and records in *noted where the note lies. The caller of this and the
 * next two functions holds the ledger's lock. */
call_note *arrivals_note(coll_team *team, call_kind kind, bool is_root, nanoseconds now,
                         receipt *noted);
/* Takes back the team's last note, for a call that was refused, perhaps on this rank alone. */
void arrivals_withdraw(coll_team *team);
/* The note that a receipt names, or NULL once its batch has been entered in the ledger. */
call_note *arrivals_find(const receipt *noted);

/* Starts exchanging the team's notes so far. All members must do so after the same call. */
void arrivals_compare(coll_team *team);
/* Starts exchanging the notes of every live team, at the job's end. */
void arrivals_compare_all(void);
/* Enters in the ledger the batches that were kept open for waits still to come. */
void arrivals_settle(void);

void arrivals_forget_team(coll_team *team);
void arrivals_close(void);

#endif
