// Runs one piece of work on a thread of its own, beside another or alone.
#pragma once
#include "parser/base/error.h"

typedef bool work_function(void *context, struct error *err);

// Runs `own` here and `other` on a new thread, under the same cancel token, and waits for both. If
// both fail, the error is that of `own`, which may be NULL for nothing.
MUST_CHECK bool run_beside(work_function *own, work_function *other, void *context,
                           struct error *err);
