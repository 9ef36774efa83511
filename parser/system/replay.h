// Replays an app's sorted events: sections and methods become enters and exits, with the
// scheduler's running time as their CPU clock, and the rest fills the recording's system tables.
// Samples are left to the caller.
#pragma once
#include "parser/model/thread_queues.h"
#include "parser/system/app_events.h"

// The frames that it names have ids below 2^32.
MUST_CHECK bool replay_app_events(struct app_events *kept, struct thread_queues *queues,
                                  struct error *err);
