/* Saves, switches and restores a thread's floating-point mode: its rounding, its treatment of
 * subnormal numbers, and its traps. Programs change the mode, and ranks may differ in it. So the
 * runtime resets it around libcoll's own arithmetic, and adopts the caller's mode when it runs a
 * request on another thread. Restore a mode on the thread that saved it. */
#ifndef SUPPORT_SYSTEM_FLOAT_MODE_H
#define SUPPORT_SYSTEM_FLOAT_MODE_H

#include <fenv.h>
#include <stdbool.h>
#include <string.h>

typedef struct float_mode {
    union {
        femode_t mode;
        char bytes[sizeof(femode_t)];
    };
    int raised; /* the exception flags that were set */
} float_mode;

static inline float_mode float_mode_now(void)
{
    float_mode now = {.bytes = {0}, .raised = FE_ALL_EXCEPT};
    fegetmode(&now.mode);
    return now;
}

/* Restores a saved mode, and clears the exception flags that were raised since. Otherwise Fortran
 * would report them at STOP, and the x87 would trap at its next instruction. */
static inline void float_mode_restore(const float_mode *saved)
{
    int raised = fetestexcept(FE_ALL_EXCEPT & ~saved->raised);
    if (raised)
        feclearexcept(raised);
    fesetmode(&saved->mode);
}

/* Switches to the default mode, for libcoll's own arithmetic, which must not trap and must give the
 * same results on all ranks. Returns the mode to restore. */
static inline float_mode float_mode_reset(void)
{
    float_mode saved = float_mode_now();
    saved.raised = fetestexcept(FE_ALL_EXCEPT);
    fesetmode(FE_DFL_MODE);
    return saved;
}

/* Switches to another thread's mode, but with traps off, since this thread may have blocked SIGFPE.
 * Returns whether the mode changed; if so, the caller must restore *saved. */
static inline bool float_mode_adopt(const float_mode *wanted, float_mode *saved)
{
    *saved = float_mode_now();
    if (memcmp(saved->bytes, wanted->bytes, sizeof saved->bytes) == 0)
        return false;
    saved->raised = fetestexcept(FE_ALL_EXCEPT);
    fesetmode(&wanted->mode);
    fedisableexcept(FE_ALL_EXCEPT);
    return true;
}

#endif
