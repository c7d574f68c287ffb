#include "tools/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(double *values, size_t count, double percent)
{
    qsort(values, count, sizeof *values, ascending);
    double place = percent / 100 * (double)(count - 1), below = values[(size_t)place];
    return below + (values[(size_t)ceil(place)] - below) * (place - floor(place));
}

double median(double *values, size_t count)
{
    return percentile(values, count, 50);
}

double median_noise(double *values, size_t count)
{
    /* The factor is 1.96 standard errors of a normal sample's median, in interquartile ranges. */
    return 1.82 * (percentile(values, count, 75) - percentile(values, count, 25)) /
           sqrt((double)count);
}
