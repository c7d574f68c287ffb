#ifndef TOOLS_COLLINFO_HTML_TEXT_H
#define TOOLS_COLLINFO_HTML_TEXT_H

#include <stdio.h>

/* Writes a user's text so that it stays text, in an element or an attribute. */
static inline void put_text(FILE *page, const char *text)
{
    for (; *text; text++)
        if (*text == '<' || *text == '>' || *text == '&' || *text == '"' || *text == '\'')
            fprintf(page, "&#%d;", *text);
        else
            fputc(*text, page);
}

#endif
