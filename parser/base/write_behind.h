// Writes to a descriptor on a second thread, which takes the kernel's work off a busy one.
#pragma once
#include "parser/base/error.h"

#include <stddef.h>

struct write_behind;

// It borrows `fd`.
MUST_CHECK struct write_behind *write_behind_create(int fd, struct error *err);
void write_behind_destroy(struct write_behind *behind); // Accepts NULL.

// Copies at most WRITER_BUFFER_BYTES. It fails once an earlier write has.
bool write_behind_put(struct write_behind *behind, const void *bytes, size_t count,
                      struct error *err);

// Waits until all is written. Nothing can be put afterwards.
bool write_behind_finish(struct write_behind *behind, struct error *err);
