// The names and categories of a trace's methods: a layer over the index that a query can change.
#pragma once
#include "parser/base/text.h"
#include "parser/mapping/renaming.h"
#include "parser/query/query.h"

struct index;

struct frame {
    const char *name; // "class.name", as it is shown.
    const char *signature;
    const char *source_file; // Such as "Cart.kt"; NULL if it is not known.
    enum category category;
    bool matches;              // The query's search.
    const char *unmarked_name; // The name without its [DEDUPED] mark; NULL if it has none.
};

// The name to match against packages and patterns.
static inline const char *frame_plain_name(const struct frame *frame)
{
    return frame->unmarked_name ? frame->unmarked_name : frame->name;
}

// Borrows its text from the index and the query.
struct frames {
    struct frame *items; // By the index's method numbers.
    uint32_t count;
    const uint32_t *same_as; // For each method, the first with the same frame; NULL if all differ.
    struct sampled_names *sampled_names; // Owned; NULL unless the trace's names are symbols.
    ARRAY(struct span) app_packages;
};

// What a mapping says about the trace's methods, for a query's `renaming`. See renaming_create().
MUST_CHECK struct renaming *index_rename_methods(const struct index *index, struct input mapping,
                                                 uint64_t max_unpacked_bytes, struct error *err);
MUST_CHECK struct renaming *index_rename_from(const struct index *index,
                                              struct mapping_source mapping, struct error *err);

// A mapping can give two methods one name, and then they are one frame.
static inline uint32_t frame_of_method(const struct frames *frames, uint32_t method)
{
    return frames->same_as ? frames->same_as[method] : method;
}

// Call frames_deinit() even if this fails.
MUST_CHECK bool frames_init(struct frames *frames, const struct index *index,
                            const struct query *query, struct error *err);
void frames_deinit(struct frames *frames);

// `method` is "class.name" for all overloads, or that with a signature for one.
bool frame_is_named(const char *method, const struct frame *frame);

// For each frame, whether `method` names it. The caller frees it.
MUST_CHECK bool *frames_named(const struct frames *frames, const char *method, struct error *err);

// Depends on the frame's text alone, so it is the same in every trace.
uint64_t frame_hash(const struct frame *frame);

// The key of a call path, from that of its parent (0 for none) and its last frame's hash.
uint64_t path_key(uint64_t parent_key, uint64_t hash);

// By name, then signature.
int frame_compare(const struct frame *a, const struct frame *b);
