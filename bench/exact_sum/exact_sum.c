/* Times the local part of the exact sum of a million doubles, beside a plain sum and a plain dot
 * product: as a C loop gives them, and vectorised by reordering. */
#include <coll/coll.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { COUNT = 1000000, ROUNDS = 60, LANES = 32 };

static double values[COUNT], factors[COUNT];
static volatile double result;

static double in_order(const double *by)
{
    double sum = 0;
    for (int i = 0; !by && i < COUNT; i++)
        sum += values[i];
    for (int i = 0; by && i < COUNT; i++)
        sum += values[i] * by[i];
    return sum;
}

static double vectorised(const double *by)
{
    double sums[LANES] = {0}, sum = 0;
    for (int i = 0; !by && i < COUNT; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += values[i + lane];
    for (int i = 0; by && i < COUNT; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += values[i + lane] * by[i + lane];
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

static double exactly(const double *by)
{
    coll_exact total = {{0}};
    coll_exact_add(&total, values, by, COUNT);
    return coll_exact_round(&total);
}

static double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

int main(void)
{
    double (*const ways[])(const double *) = {in_order, vectorised, exactly};
    const int decades[] = {1, 12, 30, 200};
    puts("                         in order  vectorised       exact  (least ms)");
    for (int row = 0; row < 8; row++) {
        for (int i = 0; i < COUNT; i++) {
            values[i] = (drand48() - 0.5) * pow(10, (drand48() - 0.5) * decades[row % 4]);
            factors[i] = drand48();
        }
        double least[3] = {INFINITY, INFINITY, INFINITY};
        for (int round = 0; round < 3 * ROUNDS; round++) {
            double start = milliseconds_now();
            result = ways[round % 3](row < 4 ? NULL : factors);
            least[round % 3] = fmin(least[round % 3], milliseconds_now() - start);
        }
        printf("%-8s %3d decades %12.2f%12.2f%12.2f\n", row < 4 ? "values" : "products",
               decades[row % 4], least[0], least[1], least[2]);
    }
    return 0;
}
