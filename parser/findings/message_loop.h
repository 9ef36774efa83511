// Tells a thread's message loop from the work that it hands out.
#pragma once
#include "parser/findings/call_set.h"

// The set of all work between two returns to the loop, apart from frames, which have a finding of
// their own. A main thread on which no loop was recorded never returned to it; on any other thread
// the set is then empty. Call call_set_deinit() even if this fails.
MUST_CHECK bool call_set_init_stretches(struct call_set *set, const struct selection *selection,
                                        struct error *err);
