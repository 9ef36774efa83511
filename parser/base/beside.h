// Runs two pieces of work at once, for the few places where one core would keep the other waiting.
#pragma once
#include "parser/base/error.h"

typedef bool work_function(void *context, struct error *err);

// Runs `own` here and `other` on a new thread, under the same cancel token, and waits for both. If
// both fail, the error is that of `own`.
MUST_CHECK bool run_beside(work_function *own, work_function *other, void *context,
                           struct error *err);
