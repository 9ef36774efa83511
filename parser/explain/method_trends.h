// Turns the series of benchmarks into series of one method's time in their builds' traces.
#pragma once
#include "parser/index/index.h"
#include "parser/query/query.h"
#include "parser/trends/series.h"

enum { METHOD_TRACES_OF_A_BUILD = 5 }; // Of each profiler.

struct method_time {
    const struct trend_trace *trace;
    size_t series;
    size_t build;
    bool is_measured;
    bool has_run;
    double time_ms;
};

typedef ARRAY(struct method_time) method_time_list;

void method_time_list_deinit(method_time_list *times);

// Keeps one series of each benchmark, device, branch and project, and lists the traces to measure.
// If there are more than `max_traces`, each series gives its newest builds.
MUST_CHECK bool method_times_list(struct trends *trends, size_t max_traces,
                                  method_time_list *times_out, struct error *err);

// The total time of the query's `method`, on all threads unless the query names some.
MUST_CHECK bool method_time_measure(struct method_time *time, const struct index *index,
                                    const struct query *query, struct error *err);

// Gives each series the measured times as its runs, and finds its steps anew. A series takes the
// traces of the first profiler under which the method ran, and goes if there is none.
MUST_CHECK bool method_times_apply(const method_time_list *times, const char *method,
                                   struct trends *trends, struct error *err);

// Fills `err` with why no series is left, and returns false.
bool method_error_not_found(const method_time_list *times, const char *method, struct error *err);

// Which series have the method is known only in the end, so they are cut to a page then.
void method_trends_keep_page(struct trends *trends, uint64_t offset, uint64_t limit);
