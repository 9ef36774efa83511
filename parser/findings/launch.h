// Finds the app's launch in a trace, which is what `range=startup` selects.
//
// The launch is the first chain of activities with no input event before or between them, and less
// than a second from one's resume to the next one's launch. Any other activity is a navigation.
// A system trace says where Macrobenchmark's launch starts and ends, and then that is the launch.
#pragma once
#include "parser/findings/call_search.h"

enum { MAX_LAUNCH_ACTIVITIES = 16 };

// A trampoline that finishes in onCreate() is never resumed, and a hot start has only the resume.
struct launch_activity {
    struct call_span launch;
    struct call_span resume;
};

struct launch {
    bool is_found;    // The trace holds at least one phase of a launch.
    bool is_complete; // It also holds the end of the first frame.
    // 0 if the launch was under way when the recording began.
    uint64_t start_ns;
    // The end of the first frame that draws after the last activity, or else of the last phase.
    uint64_t end_ns;

    const struct system_launch *system; // Borrowed from the index; NULL if it has none.
    const struct system_frame *shown;   // The frame that ends `system`, or NULL.

    struct call_span bind_application;
    struct call_span content_providers;
    struct call_span application_create;
    struct launch_activity activities[MAX_LAUNCH_ACTIVITIES];
    size_t activity_count;
    struct call_span first_frame;
};

// Searches the whole of the main thread, whatever threads and range the query has. The index must
// have its timeline. Of a system trace's launches, it takes the first that ends after the query's
// `from_ns`, or else the last.
MUST_CHECK bool launch_find(const struct index *index, const struct query *query,
                            struct launch *launch_out, struct error *err);

// If the query asks for `range=startup`, narrows its `from_ns` and `to_ns` to this trace's launch.
// Fails with ERROR_NO_MATCH if there is none.
MUST_CHECK bool launch_narrow_range(const struct launch *launch, const struct index *index,
                                    struct query *query, struct error *err);

// The same, but it finds the launch itself, and only if the query asks for it.
MUST_CHECK bool launch_resolve_range(const struct index *index, struct query *query,
                                     struct error *err);

// The set of a thread's frames. Where a sampler ran several together, it splits them again.
MUST_CHECK bool call_set_init_frames(struct call_set *set, const struct selection *selection,
                                     struct error *err);
