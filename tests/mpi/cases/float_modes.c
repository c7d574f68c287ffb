/* The caller's floating-point mode. */
#include "mpi/cases/cases.h"

#include <fenv.h>
#include <float.h>
#include <unistd.h>

/* The early rank starts first, so it cannot add at the start. Then it either stays out of MPI, and
 * leaves the adding to the helper thread, or it waits in another mode. For two ranks. */
static void sum_in_mode(int mode, int early, bool stays_out)
{
    const double terms[2][2] = {{1, 1}, {1e-20, -1e-20}};
    volatile double sums[2] = {0};
    int later_mode = mode == FE_UPWARD ? FE_DOWNWARD : FE_UPWARD;
    MPI_Request request;
    if (rank != early)
        await_go(early);
    fesetround(mode);
    MPI_Iallreduce(terms[rank], (double *)sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    fesetround(later_mode);
    if (rank == early)
        send_go(1 - early);
    while (rank == early && stays_out && sums[0] < 1)
        usleep(100);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    /* fegetround() may not look at the unit that adds doubles. */
    volatile double tiny = 1e-20;
    CHECK(fegetround() == later_mode && (1 + tiny > 1) == (later_mode == FE_UPWARD));
    fesetround(FE_TONEAREST);
    CHECK(sums[0] == (mode == FE_UPWARD ? 1 + DBL_EPSILON : 1));
    CHECK(sums[1] == (mode == FE_DOWNWARD ? 1 - DBL_EPSILON / 2 : 1));
}

CASE(sums_round_as_their_caller_does)
{
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
    for (size_t i = 0; i < LENGTH(modes); i++)
        for (int early = 0; early < 2; early++) {
            sum_in_mode(modes[i], early, true);
            sum_in_mode(modes[i], early, false);
        }
}

/* As gfortran's -ffpe-trap=invalid,zero,overflow. These two go around other cases. */
enum { FAULTS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };
static int traps;

CASE(enable_traps)
{
    feclearexcept(FAULTS);
    feenableexcept(FAULTS);
    traps = fegetexcept();
}

CASE(traps_are_kept_and_no_flag_is_raised)
{
    CHECK(fegetexcept() == traps && !fetestexcept(FAULTS));
}
