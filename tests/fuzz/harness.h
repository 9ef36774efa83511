// What all fuzz targets share. A check that fails stops the program.
#pragma once
#include "parser/base/text.h"
#include "parser/base/writer.h"

void require(bool succeeded, const struct error *err);

// The error must say that the input is of another format, damaged or too large.
void require_input_error(const struct error *err);

// Any error will do that has a message and does not blame the system.
void require_clear_refusal(bool succeeded, const struct error *err);

// What the finished writer holds must parse. `writer_name` is for the message.
void require_json(const char *writer_name, const struct writer *out);

// Into the folder FUZZ_SEEDS.
void save_seed(const void *bytes, size_t size);

// A file in memory, for the caller to close.
int descriptor_of(struct span bytes);
