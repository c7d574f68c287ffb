/* Summaries of timings that a few disturbed samples do not move, for the measuring tools. They sort
 * the array in place, and need at least one value. */
#ifndef TOOLS_MEASURE_STATISTICS_H
#define TOOLS_MEASURE_STATISTICS_H

#include <stddef.h>

double percentile(double *values, size_t count, double percent);
double median(double *values, size_t count);
/* Half the width of the median's 95% confidence interval, from the quartiles. */
double median_noise(double *values, size_t count);

#endif
