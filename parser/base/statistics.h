// Medians and percentiles. No value may be NaN.
#pragma once
#include <stddef.h>

// In ascending order.
void sort_doubles(double *values, size_t count);

// Sorts the values, of which there must be one or more. It interpolates, as Macrobenchmark does.
double percentile_of(double *values, size_t count, unsigned percent);

// The upper median of one or more values, without sorting them. It reorders them.
double select_median(double *values, size_t count);
