// Many traces as one. A set holds the sums of one selection over its traces, before any filter or
// transform, and each trace's own numbers in a few bytes for each node. So every later view, and
// its percentiles, come from the set alone, and a trace can be taken out again.
//
// Add traces, call merged_set_finish(), and then show it with merged_tree.h or merged_findings.h.
// A finished set is read-only, so threads may share it.
#pragma once
#include "parser/merge/member.h"
#include "parser/query/tree_merge.h"

#define SET_TOO_LARGE "set_too_large"

// What is taken from each trace.
enum set_content {
    SET_MAIN_THREAD, // Its call tree. The two differ only for a query that names no thread.
    SET_ALL_THREADS,
    SET_FINDINGS,
};

struct path_sums {
    uint64_t calls;
    struct times self;
    uint32_t uses;     // By the nodes of the summed traces.
    uint32_t app_uses; // By those of them that count its frame among the app's.
};

struct set_entry {
    struct set_member *member;
    bool is_summed;
};

struct merged_set {
    enum set_content content;
    uint64_t max_bytes;
    struct tree_merge merge;         // The frames and paths, without columns.
    ARRAY(struct path_sums) sums;    // By path.
    ARRAY(struct set_entry) entries; // Once finished, in the order of their ids.
    size_t member_bytes;
    size_t dropped_count; // The members that have left, whose paths may be unused now.

    // Set by merged_set_finish().
    struct setup setup; // That of most traces. All others are left out.
    size_t trace_count; // Without those that are left out.
};

// Adding a trace fails with ERROR_TOO_LARGE once the set takes more than `max_bytes`. A zeroed set
// may be passed to merged_set_deinit() too.
MUST_CHECK bool merged_set_init(struct merged_set *set, enum set_content content,
                                uint64_t max_bytes, struct error *err);
void merged_set_deinit(struct merged_set *set);

// Starts an empty set from a finished one of the same selection, without reading a trace: it takes
// over those of `names` that `earlier` has in the same version, and marks them in `is_taken`. It
// takes none if that would bring along more unused paths than it saves work.
MUST_CHECK bool merged_set_take_over(struct merged_set *set, const struct merged_set *earlier,
                                     const struct member_name *names, size_t count, bool *is_taken,
                                     struct error *err);

// Adds what the query selects, with `range=startup` found in this trace and with whole pools of
// threads. Filters and transforms are for the views. A trace that lacks the thread, the launch or
// the source is left out, which is no failure. After a failure the trace may be added again.
MUST_CHECK bool merged_set_add(struct merged_set *set, struct member_name name,
                               const struct index *index, const struct query *query,
                               struct error *err);

// Whether only one trace is to blame, so that a set can do without it.
bool error_is_fault_of_trace(const struct error *err);

// For a trace that failed with `err`. If the trace itself is at fault, this lists it as left out
// and succeeds. Any other failure, such as a busy server, stays in `err`.
MUST_CHECK bool merged_set_leave_out(struct merged_set *set, struct member_name name,
                                     struct error *err);

// Sums up the traces that have the most common setup. Fails if there is none.
MUST_CHECK bool merged_set_finish(struct merged_set *set, struct error *err);

// Whether a trace was left out because its stored file or mapping was missing or damaged. Such a
// trace is never taken over.
bool merged_set_has_unreadable_files(const struct merged_set *set);

size_t merged_set_bytes(const struct merged_set *set);
