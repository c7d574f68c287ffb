/* Ranks note when they come to each call, and compare their notes in batches. A comparison runs
 * behind the program's calls, and holds no rank up. */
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

/* Before a call that all of the team's ranks will note. Returns false if it cannot be noted, which
 * breaks the team. */
bool arrivals_prepare(coll_team *team);

/* These three are under the ledger's lock. The first fills in the receipt's place. */
call_note *arrivals_note(coll_team *team, call_kind kind, bool is_root, nanoseconds now,
                         receipt *noted);
/* Of a call that was refused, perhaps on this rank alone. */
void arrivals_withdraw(coll_team *team);
/* NULL once the note has gone into the ledger. */
call_note *arrivals_find(const receipt *noted);

/* Starts comparing the calls noted so far. All members do so, after the same call of the team's. */
void arrivals_compare(coll_team *team);
/* The same for every live team, at the job's end. */
void arrivals_compare_all(void);
/* Enters the compared notes that were kept for waits still to come. */
void arrivals_settle(void);

void arrivals_forget_team(coll_team *team);
void arrivals_close(void);

#endif
