/* The figures of a node, as tables spell them. */
#ifndef TUNING_FIGURES_H
#define TUNING_FIGURES_H

#include "algorithms/figures.h"

typedef struct figure_key {
    const char *name;
    double unit;  /* in seconds, or in bytes a second */
    double usual; /* in that unit, for when no table knows better */
} figure_key;

extern const figure_key figure_keys[FIGURES];

#endif
