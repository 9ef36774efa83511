// What the source files of this folder share.
#pragma once
#include "server/store/history/tables.h"
#include "server/store/trends/trends.h"

// A filter as SQL, in filter.c. All zeros is an empty one.
struct series_selection {
    char *condition;         // On the table `series`.
    char *project_condition; // Only its part about the project.
    long long since_ms;
    long long until_ms; // The first one outside.
    long long now_ms;
    uint64_t total;
    uint64_t stopped_total;
};

MUST_CHECK bool series_selection_init(struct series_selection *selection, struct sql *sql,
                                      const struct series_filter *filter, struct error *err);
void series_selection_deinit(struct series_selection *selection);

// The rest is in series.c.

// The columns that name a series. Series that only their device's hardware or a profiler tell apart
// have a twin.
#define SERIES_NAME_COLUMNS                                                                        \
    "series.id, series.project, series.branch, series.device, series.benchmark, series.metric,"    \
    " series.unit, series.hardware, series.profiler, (SELECT min(hardware) FROM series AS twin"    \
    "  WHERE twin.benchmark = series.benchmark AND twin.metric = series.metric"                    \
    "  AND twin.device = series.device AND twin.project = series.project"                          \
    "  AND twin.branch = series.branch AND twin.hardware <> series.hardware)"

enum { SERIES_NAME_COLUMN_COUNT = 10 };

// Fills in the names from a row that starts with those columns. `trends` keeps the texts.
MUST_CHECK bool series_read_names(struct trends *trends, const struct rows *rows, size_t row,
                                  struct trend_series *series_out, struct error *err);

// Reads a page of series, with at most their `newest_builds`.
MUST_CHECK bool series_read_page(struct sql *sql, const struct series_selection *selection,
                                 struct series_page page, uint64_t newest_builds,
                                 struct trends *trends_out, struct error *err);
