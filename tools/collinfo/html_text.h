/* Escapes text for the HTML page of collinfo report. The names in a report come from users'
 * programs, so report_page.c and report_pictures.c must write every such text through put_text. */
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
