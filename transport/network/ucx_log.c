#include "transport/network/ucx_log.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <ucs/debug/log_def.h>

static char first[320];
static atomic_bool taken, written; /* UCX's own thread logs too */

static _Thread_local bool is_muted;

static bool is_complaint(ucs_log_level_t level)
{
    return level == UCS_LOG_LEVEL_ERROR || level == UCS_LOG_LEVEL_WARN;
}

__attribute__((format(printf, 6, 0))) static ucs_log_func_rc_t
hold(const char *file, unsigned line, const char *function, ucs_log_level_t level,
     const ucs_log_component_config_t *component, const char *format, va_list arguments)
{
    (void)file, (void)line, (void)function, (void)component;
    if (!is_complaint(level))
        return UCS_LOG_FUNC_RC_CONTINUE;
    if (!atomic_exchange(&taken, true))
        written = vsnprintf(first, sizeof first, format, arguments) > 0;
    return UCS_LOG_FUNC_RC_STOP;
}

void ucx_log_hold(void)
{
    written = taken = false;
    ucs_log_push_handler(hold);
}

const char *ucx_log_release(void)
{
    ucs_log_pop_handler();
    return written ? first : NULL;
}

static ucs_log_func_rc_t drop_if_muted(const char *file, unsigned line, const char *function,
                                       ucs_log_level_t level,
                                       const ucs_log_component_config_t *component,
                                       const char *format, va_list arguments)
{
    (void)file, (void)line, (void)function, (void)component, (void)format, (void)arguments;
    return is_muted && is_complaint(level) ? UCS_LOG_FUNC_RC_STOP : UCS_LOG_FUNC_RC_CONTINUE;
}

void ucx_log_allow_muting(bool allowed)
{
    if (allowed)
        ucs_log_push_handler(drop_if_muted);
    else
        ucs_log_pop_handler();
}

void ucx_log_mute_thread(bool muted)
{
    is_muted = muted;
}
