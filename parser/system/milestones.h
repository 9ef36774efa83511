// Finds an app's launches and frames among its sections, by Macrobenchmark's definitions.
#pragma once
#include "parser/system/app_events.h"

enum milestone_kind {
    MILESTONE_UI_FRAME,
    MILESTONE_DRAW,
    MILESTONE_FULLY_DRAWN,
    MILESTONE_BIND_APPLICATION,
    MILESTONE_ACTIVITY_START,
    MILESTONE_ACTIVITY_RESUME,
    MILESTONE_LAUNCH,
    MILESTONE_INTENT,
    MILESTONE_LAUNCH_KIND,
    MILESTONE_NONE,
};

// A finished section of nonzero length, or an instant of the last two kinds.
struct milestone {
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t id; // Of a frame; UINT64_MAX if it has none. For MILESTONE_LAUNCH_KIND, the kind.
    uint32_t thread_id;
    bool is_whole_frame;    // A UI frame that is outermost, and not the part after a resync.
    uint64_t latest_end_ns; // Of this one and those before it. Set by milestones_resolve().
};

typedef ARRAY(struct milestone) milestone_list;

// All zeros is an empty one.
struct milestones {
    milestone_list of[MILESTONE_NONE];
};

void milestones_deinit(struct milestones *milestones);

// Only draws are on RenderThread; the other sections count on a main thread.
enum milestone_kind milestone_of_section(struct span name);

// Adds the launches and the frames to the recording's tables. It reorders the kept timeline.
MUST_CHECK bool milestones_resolve(struct milestones *milestones, struct app_events *kept,
                                   struct error *err);
