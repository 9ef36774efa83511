// Why a benchmark got worse: a comparison of its traces of one kind. It never changes a verdict.
#pragma once
#include "parser/compare/comparison.h"
#include "parser/compare/metric_changes.h"

enum { MAX_EXPLAINING_TRACES = 10 }; // On each side.

// It must not move once in use.
struct explanation {
    struct measurement_key key; // Of the benchmark's worst metric; borrowed.
    bool is_profiled;           // Its traces are method traces or stack samples, not system traces.
    struct query query;         // For runs_add_trace(). It borrows from the user's query.
    bool chose_all_threads;     // The user named none, and the benchmark does not run on main.

    struct runs runs;             // The caller initialises and fills it.
    struct comparison comparison; // It has a meaning if `is_compared` and there is no `failure`.
    bool is_compared;
    struct error failure; // Its kind is ERROR_NONE unless the traces could not be compared.
    char *page_query;     // NULL, or what follows "/compare?" to show these traces; owned.
};

void explanation_init(struct explanation *explanation, const struct metric_change *change,
                      bool is_profiled, const struct query *query);
void explanation_deinit(struct explanation *explanation);

bool explanation_is_of(const struct explanation *explanation, const char *device,
                       const char *benchmark);

// Compares the runs, if `were_added`. Otherwise `err` says why they were not. Where the traces are
// at fault, that becomes the explanation's `failure` and this succeeds.
MUST_CHECK bool explanation_finish(struct explanation *explanation, bool were_added,
                                   struct error *err);
