// What a user asks of a trace. The command line and the HTTP API both fill it with query_set().
#pragma once
#include "parser/base/memory.h"
#include "parser/model/kinds.h"

#include <stdint.h>

#define END_OF_TIME UINT64_MAX

enum { MAX_APP_PACKAGES = 64 };

enum method_order { ORDER_SELF, ORDER_TOTAL, ORDER_CALLS, ORDER_NAME };

enum transform_kind {
    TRANSFORM_FOCUS,     // Keep only the method's calls and what they call.
    TRANSFORM_MERGE,     // Give the method's self time and callees to its caller.
    TRANSFORM_COLLAPSE,  // Count what the method calls as its self time.
    TRANSFORM_DROP,      // Leave out all time in and below the method.
    TRANSFORM_RECURSION, // Fold the method's calls inside itself into the outermost one.
};

// A method is named "class.name", which means all overloads, or "class.name(signature)result".
struct transform {
    enum transform_kind kind;
    const char *method;
};

// All strings are borrowed from the caller of query_set().
struct query {
    // The selection.
    ARRAY(const char *) threads; // Names, ids or "all". None: the report's default.
    enum clock_kind clock;
    uint64_t from_ns;
    uint64_t to_ns;
    ARRAY(const char *) apps; // Each holds package names between commas.
    enum trace_mode mode;     // MODE_UNKNOWN: as detected.
    uint64_t interval_ns;     // 0: as detected, or chosen by the export.

    // Filters and transforms, which change the numbers.
    bool hide_idle;
    bool hide_assumed;
    uint32_t categories; // A bit for each category whose frames are kept; 0 keeps all.
    ARRAY(struct transform) transforms;
    const char *search;

    // Tables.
    enum method_order order;
    uint64_t limit; // 0: all rows.
    uint64_t offset;
    const char *method;

    // Pictures.
    uint64_t width_px;
    uint64_t left_ns;
    uint64_t right_ns;
    uint64_t top_row;
    uint64_t row_count;
    bool tracks;
    bool inverted;
    const char *callers_of;
    uint64_t selected_key; // 0: none.
    ARRAY(uint64_t) open_keys;
    bool unfolded;
    enum theme theme;
    const char *title;

    // Not parameters.
    uint32_t search_step_limit;      // The most steps that matching `search` may take on one name.
    const struct renaming *renaming; // From rename_methods() on the same index, or NULL. Borrowed.
};

void query_init(struct query *query);
void query_deinit(struct query *query);

static inline bool has_range(const struct query *query)
{
    return query->from_ns > 0 || query->to_ns != END_OF_TIME;
}

// Sets the parameter that the HTTP API calls `name`. Fails with ERROR_USAGE for a malformed value,
// and for an unknown name (with the code "unknown_parameter"), whatever its value.
MUST_CHECK bool query_set(struct query *query, const char *name, const char *value,
                          struct error *err);
