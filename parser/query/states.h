// What the scheduler says about a selection of a system trace: a thread's band of states, and how a
// section's time splits into them.
#pragma once
#include "parser/index/system.h"
#include "parser/query/timeline.h"

struct band_part {
    uint64_t start_ns;
    uint64_t end_ns;
    enum sched_state state;
    bool
        is_merged; // It stands for several narrow intervals, and has the state that lasted longest.
};

typedef ARRAY(struct band_part) state_band;

// Appends the thread's states that touch the view, in time order and not cut to it. There are at
// most two for each `min_ns` of the view, and for each 4096th of it.
MUST_CHECK bool state_band_fill(state_band *band, const struct index *index, uint32_t thread_id,
                                struct timeline_view view, struct error *err);

// Adds up the states of the selected threads over the selected range. If the query has a `method`
// or a `selected_key`, only the time inside that method or call path counts.
MUST_CHECK bool selection_state_times(const struct selection *selection,
                                      struct state_times *times_out, struct error *err);
