// Tells a thread's message loop from the work that it hands out.
#pragma once
#include "parser/findings/scope.h"

// Watches all that is not the loop. A main thread on which no loop was recorded never returned to
// it; on any other, nothing is watched then. Call watch_deinit() even if this fails.
MUST_CHECK bool watch_outside_loop(struct watch *watch, const struct scope *scope,
                                   struct error *err);
