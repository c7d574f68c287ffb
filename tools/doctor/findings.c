#include "tools/doctor/doctor.h"

#include <stdarg.h>
#include <stdio.h>

void print_finding(const examination *self, const char *topic, const char *format, ...)
{
    if (self->world->rank != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    printf("%-15s", topic);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void advise(examination *self, const char *format, ...)
{
    if (self->advice_count == MOST_ADVICE)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->advice[self->advice_count++], sizeof *self->advice, format, arguments);
    va_end(arguments);
}

void print_advice(const examination *self)
{
    if (self->world->rank != 0)
        return;
    puts(self->advice_count ? "\nTo change:" : "\nNothing to change.");
    for (int i = 0; i < self->advice_count; i++)
        printf("- %s\n", self->advice[i]);
}
