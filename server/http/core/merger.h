// What a server's merges and comparisons of traces share: slots, results and progress.
#pragma once
#include "parser/compare/comparison.h"
#include "server/http/core/settings.h"

// Two sets, read and judged. The comparison has neither a query nor rankings.
struct compared_sets {
    struct runs runs;
    struct comparison comparison;
};

struct merge_progress {
    uint64_t merge_count; // Running, or waiting for a slot. Each selection has its own merge.
    uint64_t done_count;  // Of traces, over those merges.
    uint64_t total_count;
};

struct running_merge {
    const char *choice; // Its set_choice's `url_query`, or a comparison's key. Borrowed.
    size_t total_count;
    atomic_size_t done_count;
    LIST_ENTRY(running_merge) link;
};

struct merger {
    struct slots slots;
    struct result_cache sets;          // Of `struct merged_set`.
    struct result_cache comparisons;   // Of `struct compared_sets`.
    atomic_uint_least64_t read_traces; // Any thread may read it.

    pthread_mutex_t mutex;
    LIST_HEAD(, running_merge) running;
};

// The merger must not be moved afterwards. A zeroed one may be deinitialised too.
void merger_init(struct merger *merger, const struct settings *settings);
void merger_deinit(struct merger *merger);

// Waits for a slot, and does the work in it at low priority. All the while, `merge` counts towards
// the progress of its choice.
MUST_CHECK bool merger_run(struct merger *merger, struct running_merge *merge,
                           bool (*work)(void *context, struct error *err), void *context,
                           struct error *err);

struct merge_progress merger_progress(struct merger *merger, const char *choice);
