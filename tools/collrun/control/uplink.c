#include "tools/collrun/control/uplink.h"

#include "support/status.h"
#include "tools/collrun/base/job_clock.h"
#include "tools/collrun/process/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void uplink_send(uplink *up, message content)
{
    if (!up->leaving)
        control_channel_send(up->control, PARENT, content);
}

void uplink_send_output(uplink *up, bool out_of_turn)
{
    if (up->output.used == 0 || (up->output_in_flight && !out_of_turn))
        return;
    uplink_send(up, (message){CONTROL_OUTPUT, 0, up->output.data, up->output.used});
    buffer_drop(&up->output, up->output.used);
    up->output_in_flight = true;
}

void uplink_report(uplink *up, failure_kind kind, int status, const char *format, ...)
{
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    failure news = {kind, status, text};
    if (up->ending)
        return;
    job_clock_resume(); /* a job that fails while suspended ends too */
    if (!job_failure_note(&up->failure, news, job_clock_now()) || up->is_root)
        return;
    uplink_send_output(up, true); /* a rank's last output goes before the report of its failure */
    uplink_send(up, (message){CONTROL_FAILURE, 256 * (int)kind + status, text, strlen(text)});
}

bool uplink_has_room_for_output(const uplink *up)
{
    return up->output.used < 256 * KIB;
}

void uplink_say(uplink *up, const char *format, ...)
{
    char text[4 * MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *line = text_of("collrun: %s\n", text);
    record_add(&up->output, NO_RANK, STDERR_FILENO, line, strlen(line));
    free(line);
}

void uplink_input_taken(uplink *up)
{
    up->input_in_flight = false;
    if (!up->is_root)
        uplink_send(up, (message){.kind = CONTROL_INPUT_TAKEN});
}
