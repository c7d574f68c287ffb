/* Interns the two texts by which the report says what served a call, and why. runtime/planning/ and
 * the profile ask for them. Any thread may call served_by_for. */
#ifndef RUNTIME_STATE_SERVED_BY_H
#define RUNTIME_STATE_SERVED_BY_H

/* Both texts are padded with zeros, so that records can be compared as bytes. */
typedef struct served_by {
    char algorithm[96], why[160];
} served_by;

/* Equal texts give the same address, which is valid until served_by_forget_all. Never returns
 * NULL. */
const served_by *served_by_for(const char *algorithm_text, const char *why);
void served_by_forget_all(void);

#endif
