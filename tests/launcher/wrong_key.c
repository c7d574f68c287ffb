/* Two mailboxes write to a third, one of them with a key that is off by a bit. Prints what the
 * third is handed, up to the other's long last letter. */
#include "transport/launcher/mail.h"

#include <stdio.h>
#include <string.h>

enum { STRANGER = 1, MEMBER = 2, LONG_LETTER = 3 << 20 };

static void print_letter(void *last_has_come, int peer, letter received)
{
    printf("from %d: %.20s\n", peer, (const char *)received.body);
    *(bool *)last_has_come = received.bytes == LONG_LETTER;
}

static void send_text(mail *box, const char *text, size_t bytes)
{
    static char body[LONG_LETTER];
    snprintf(body, sizeof body, "%s", text);
    mail_send(box, PARENT, (letter){.body = body, .bytes = bytes});
}

static void deliver_for(mail **boxes, double seconds)
{
    bool over = false;
    for (double end = seconds_now() + seconds; !over && seconds_now() < end;)
        for (int i = 0; i <= MEMBER; i++)
            mail_deliver(boxes[i], print_letter, &over);
}

int main(int count, char **arguments)
{
    /* With an argument the stranger has the key too, which shows that its letters do get there. */
    (void)arguments;
    unsigned char key[KEY_BYTES] = {1, 2, 3}, other[KEY_BYTES] = {1, 2, 3};
    other[KEY_BYTES - 1] = count == 1;
    mail *boxes[] = {mail_open(key, 0, 2), mail_open(other, STRANGER, 0),
                     mail_open(key, MEMBER, 0)};
    buffer address = mail_address(boxes[0]);
    for (int i = STRANGER; i <= MEMBER; i++)
        mail_introduce(boxes[i], PARENT, address.data, address.used);
    send_text(boxes[STRANGER], "stranger", 20);
    deliver_for(boxes, 0.2);
    send_text(boxes[MEMBER], "first", 20);
    send_text(boxes[MEMBER], "last", LONG_LETTER);
    deliver_for(boxes, 100);
    quit(0);
}
