// The one door to all readers: unpacks a file, tells its layout and reads it.
#pragma once
#include "parser/model/event.h"
#include "parser/model/recording.h"
#include "parser/read/input.h"

// Sends the trace's events to `sink` and fills `recording` with all the rest.
MUST_CHECK bool read_trace(struct input input, struct recording *recording, struct event_sink sink,
                           struct error *err);

// Looks at the first bytes only. For any other kind of file it fails as read_trace() would.
MUST_CHECK bool check_starts_as_trace(struct input input, struct error *err);
