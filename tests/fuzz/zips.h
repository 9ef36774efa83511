// The target for zips: of traces, and those that hold a profile or an app.
#pragma once
#include <stddef.h>
#include <stdint.h>

void save_zip_seeds(void);
void run_zip(const uint8_t *bytes, size_t size);
