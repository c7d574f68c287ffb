/* Summaries that a few disturbed samples do not move. They sort their arguments. */
#ifndef TOOLS_MEASURE_STATISTICS_H
#define TOOLS_MEASURE_STATISTICS_H

#include <stddef.h>

double percentile(double *values, size_t count, double percent);
double median(double *values, size_t count);
/* Half the width of the median's 95% confidence interval, from the quartiles. */
double median_noise(double *values, size_t count);

#endif
