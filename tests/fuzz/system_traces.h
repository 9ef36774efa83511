// The targets for Perfetto and atrace files.
#pragma once
#include <stddef.h>
#include <stdint.h>

void save_perfetto_seeds(void);
void save_atrace_seeds(void);
void run_system_trace(const uint8_t *bytes, size_t size);
