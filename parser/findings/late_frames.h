// The frames of a system trace that missed their deadlines by most, and why.
#pragma once
#include "parser/findings/heaviest.h"

enum { MAX_LATE_FRAMES = 5 };

struct late_frame {
    const struct system_frame *frame; // Borrowed from the index.
    // The thread that held the frame up. NULL if neither did, which leaves the GPU and the
    // compositor.
    const struct index_thread *thread;
    struct place place;         // The frame, and what delayed its start.
    struct heavy_section cause; // The largest on that thread.
};

struct late_frames {
    struct late_frame items[MAX_LATE_FRAMES]; // The worst first.
    size_t count;
    uint64_t frame_count;
    uint64_t late_count;
};

// Whether the frame starts in the selected range.
static inline bool query_holds_frame(const struct query *query, const struct system_frame *frame)
{
    return frame->ui_start_ns >= query->from_ns && frame->ui_start_ns < query->to_ns;
}

// Of the frames in the range that the selection's first thread has a part in. There are none unless
// its stacks are sections.
MUST_CHECK bool late_frames_init(struct late_frames *late, const struct selection *selection,
                                 struct error *err);
