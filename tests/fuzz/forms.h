// The fuzz target for upload forms. Its input is a Content-Type on one line, and then a body.
#pragma once
#include <stddef.h>
#include <stdint.h>

void save_form_seeds(void);
void run_form(const uint8_t *bytes, size_t size);
