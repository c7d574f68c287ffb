/* Two control channels write to a third, one of them with a key that is off by a bit. Prints what
 * the third is handed, up to the other's long last message. */
#include "tools/collrun/control/control_channel.h"

#include <stdio.h>
#include <string.h>

enum { STRANGER = 1, MEMBER = 2, LONG_MESSAGE = 3 << 20 };

static void print_message(void *last_has_come, int peer, message received)
{
    printf("from %d: %.20s\n", peer, (const char *)received.body);
    *(bool *)last_has_come = peer == STRANGER || received.bytes == LONG_MESSAGE;
}

static void send_text(control_channel *channel, const char *text, size_t bytes)
{
    static char body[LONG_MESSAGE];
    snprintf(body, sizeof body, "%s", text);
    control_channel_send(channel, PARENT, (message){.body = body, .bytes = bytes});
}

static void deliver_for(control_channel **channels, double seconds)
{
    bool over = false;
    for (double end = seconds_now() + seconds; !over && seconds_now() < end;)
        for (int i = 0; i <= MEMBER; i++)
            control_channel_deliver(channels[i], print_message, &over);
}

int main(int count, char **arguments)
{
    /* With an argument the stranger has the key too, which shows that its messages do get there. */
    (void)arguments;
    unsigned char key[KEY_BYTES] = {1, 2, 3}, other[KEY_BYTES] = {1, 2, 3};
    other[KEY_BYTES - 1] = count == 1;
    control_channel *channels[] = {control_channel_open(key, 0, 2),
                                   control_channel_open(other, STRANGER, 0),
                                   control_channel_open(key, MEMBER, 0)};
    buffer address = control_channel_address(channels[0]);
    for (int i = STRANGER; i <= MEMBER; i++)
        control_channel_introduce(channels[i], PARENT, address.data, address.used);
    send_text(channels[STRANGER], "stranger", 20);
    deliver_for(channels, count == 1 ? 0.2 : 100);
    send_text(channels[MEMBER], "first", 20);
    send_text(channels[MEMBER], "last", LONG_MESSAGE);
    deliver_for(channels, 100);
    quit(0);
}
