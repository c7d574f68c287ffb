/* What served a call and why, in the report's words. */
#ifndef RUNTIME_STATE_SERVED_BY_H
#define RUNTIME_STATE_SERVED_BY_H

/* Padded with zeros. */
typedef struct served_by {
    char algorithm[96], why[160];
} served_by;

/* Equal texts give the same address, which lasts until the next function. Never NULL. */
const served_by *served_by_for(const char *algorithm_text, const char *why);
void served_by_forget_all(void);

#endif
