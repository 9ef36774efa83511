// A query: which part of a trace to report on, and how. parameters.c has the table that fills it.
#pragma once
#include "parser/base/memory.h"
#include "parser/model/kinds.h"
#include "parser/query/source_links.h"

#include <stdint.h>

#define END_OF_TIME UINT64_MAX

#define DEFAULT_SEARCH_STEPS 100000

enum { MAX_APP_PACKAGES = 64 };

// What a comparison's rows are sorted by, of the measure that the method_order names.
enum change_column {
    COLUMN_SIZE, // Of the change, up or down.
    COLUMN_INCREASE,
    COLUMN_DECREASE,
    COLUMN_PERCENT,
    COLUMN_BASE,
    COLUMN_HEAD,
};

enum method_order {
    ORDER_SELF,
    ORDER_TOTAL,
    ORDER_CALLS,
    ORDER_NAME,
    ORDER_TRACES, // These three are for a merged set.
    ORDER_P50,
    ORDER_P90,
    ORDER_RELEVANCE, // The default of a comparison. `sort` has no word for it.
};

// A range whose times differ from trace to trace. launch_resolve_range() turns it into times.
enum named_range { RANGE_ALL, RANGE_STARTUP };

// What the viewer's timeline route answers with.
enum timeline_part { PART_CALLS, PART_ASYNCHRONOUS, PART_FRAMES, PART_STATES };

// Which match of the search a flame graph selects, seen from the selected path.
enum find_step { FIND_NONE, FIND_NEXT, FIND_PREVIOUS };

enum transform_kind {
    TRANSFORM_FOCUS,     // Keep only the method's calls and what they call.
    TRANSFORM_MERGE,     // Give the method's self time and callees to its caller.
    TRANSFORM_COLLAPSE,  // Count what the method calls as its self time.
    TRANSFORM_DROP,      // Leave out all time in and below the method.
    TRANSFORM_RECURSION, // Fold the method's calls inside itself into the outermost one.
};

extern const char *const transform_names[TRANSFORM_RECURSION + 1];

// A method is named "class.name", which means all overloads, or "class.name(signature)result".
struct transform {
    enum transform_kind kind;
    const char *method;
};

typedef ARRAY(struct transform) transform_list;
typedef ARRAY(uint64_t) key_list;

// A change counts only if it reaches both of these.
struct floors {
    uint64_t absolute;
    double percent;
};

// How large and how certain a change between two builds must be to count.
struct gate {
    double alpha; // The chance that the times of equal builds are called a regression.
    struct floors time;
    struct floors calls;
    bool allows_inconclusive;
};

// All strings are borrowed from the arguments that set them.
struct query {
    // The selection.
    text_list threads;  // Names, ids or "all". If empty, the report's default.
    enum source source; // Applied before all else; see index_for_query().
    enum clock_kind clock;
    enum named_range range;
    uint64_t from_ns;
    uint64_t to_ns;
    text_list apps;       // Each is a comma-separated list of packages.
    enum trace_mode mode; // MODE_UNKNOWN: as detected.
    uint64_t interval_ns; // 0: as detected, or chosen by the export.

    // Filters and transforms, which change the numbers.
    bool hide_idle;
    bool hide_assumed;
    uint32_t categories; // A bit for each category whose frames are kept; 0 keeps all.
    transform_list transforms;
    const char *search;

    // Tables.
    enum method_order order;
    enum change_column change_column;
    const char *by_label; // The key by which a merged set's method is broken down.
    uint64_t limit;       // 0: all rows.
    uint64_t offset;
    const char *method;
    const char *locate; // A method whose place in the table is wanted.

    struct gate gate;

    // Pictures.
    uint64_t width_px;
    uint64_t left_ns;
    uint64_t right_ns;
    uint64_t top_row;
    uint64_t row_count;
    enum timeline_part part;
    bool tracks;
    bool inverted;
    bool unfolded;
    const char *callers_of;
    uint64_t selected_key; // 0: none.
    key_list open_keys;
    enum find_step find;
    enum theme theme;
    const char *title;
    uint64_t max_page_bytes;

    // Not parameters.
    const char *page_code; // What the format html has before its data: the viewer, as markup.
    // Ends each background thread's calls at its last record, even if the thread was still alive. A
    // parked worker's time after that shows only how long the recording ran.
    bool trims_workers;
    uint32_t search_step_limit; // The most steps that matching `search` may take on one name.
    struct source_links source_links;
    const struct renaming
        *renaming; // From index_rename_methods() on the same index, or NULL. Borrowed.
};

void query_init(struct query *query);
void query_deinit(struct query *query);

static inline bool query_has_range(const struct query *query)
{
    return query->range != RANGE_ALL || query->from_ns > 0 || query->to_ns != END_OF_TIME;
}

// The same selection with whole stacks, as findings need them. It borrows from `query`.
static inline struct query query_without_filters(const struct query *query)
{
    struct query whole = *query;
    whole.categories = 0;
    whole.transforms = (transform_list){0};
    whole.search = NULL;
    return whole;
}

static inline bool order_is_by_spread(enum method_order order)
{
    return order >= ORDER_TRACES && order <= ORDER_P90;
}

static inline bool query_needs_set(const struct query *query)
{
    return order_is_by_spread(query->order) || query->by_label;
}

// The `apps` as one comma-separated list, which may be empty. The caller frees it.
MUST_CHECK char *query_join_apps(const struct query *query, struct error *err);

// Sets one parameter by its name in the HTTP API, for any report. Fails with ERROR_USAGE.
MUST_CHECK bool query_set(struct query *query, const char *name, const char *value,
                          struct error *err);
