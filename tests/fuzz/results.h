// The target for benchmark results. An input is a result file, which is compared with the seed.
#pragma once
#include <stddef.h>
#include <stdint.h>

void save_results_seeds(void);
void run_results(const uint8_t *bytes, size_t size);
