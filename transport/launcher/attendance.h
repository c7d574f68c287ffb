/* A proxy's count of who is in the barrier: each of its ranks and branches is one member. */
#ifndef TRANSPORT_LAUNCHER_ATTENDANCE_H
#define TRANSPORT_LAUNCHER_ATTENDANCE_H

typedef struct attendance {
    int members, waiting;
    int absent_rank; /* one that has ended and so can never come, or -1 */
} attendance;

#endif
