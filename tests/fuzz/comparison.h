// The target for comparisons. An input is a trace, then one byte for each of twelve runs, then one
// that chooses the query and how many of the runs are the base's.
#pragma once
#include <stddef.h>
#include <stdint.h>

void save_comparison_seeds(void);
void run_comparison(const uint8_t *bytes, size_t size);
