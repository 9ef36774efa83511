// The fuzz target for R8 and ProGuard mappings.
#pragma once
#include <stddef.h>
#include <stdint.h>

void save_mapping_seed(void);

// Renames a fixed list of methods and classes by the mapping in `bytes`.
void run_mapping(const uint8_t *bytes, size_t size);
