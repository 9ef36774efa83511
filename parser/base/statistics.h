// Medians and percentiles. No value may be NaN.
#pragma once
#include <stddef.h>
#include <stdint.h>

// In ascending order.
void sort_doubles(double *values, size_t count);

// Sorts the values, of which there must be one or more. It interpolates, as Macrobenchmark does.
double percentile_of(double *values, size_t count, unsigned percent);

// The upper median of one or more values, without sorting them. It reorders them.
double select_median(double *values, size_t count);

// Moves the value of this rank to its place in sorted order, with none greater before it and none
// smaller after it.
void select_rank(uint64_t *values, size_t count, size_t rank);
