// An index file, mapped for queries. It never changes, so threads may share it.
#pragma once
#include "parser/base/error.h"

struct index;

// Maps and checks the index in `fd`, which the caller may close afterwards. A stale or damaged one
// fails with ERROR_BAD_INDEX. The timeline is checked as it is read, so queries can fail that way
// too.
MUST_CHECK struct index *index_open(int fd, struct error *err);
void index_close(struct index *index); // Accepts NULL.
