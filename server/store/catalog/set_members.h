// Finds the traces of a merged set. It reads only what merging needs, since there can be thousands.
#pragma once
#include "server/store/catalog/catalog.h"

struct listed_member {
    struct content_id id;
    struct content_id mapping; // The one that applies. Its text is empty if there is none.
    uint64_t recorded_at_ms;
    char *app;         // May be NULL.
    char *label_value; // Of the search's `label_key`; NULL if the trace lacks that label.
};

struct member_search {
    const struct file_filter *filter;
    const content_id_list *ids; // Unless it is empty, the traces must be among these.
    const char *label_key;      // May be NULL.
    bool wants_label_keys;
    uint64_t max_count;
};

// All zeros is an empty one.
struct member_list {
    ARRAY(struct listed_member) members; // In the order of their ids.
    uint64_t total;                      // If it is above `max_count`, no member is listed.
    json_t *label_keys;                  // If wanted: an array of those that any member has.
};

// Call member_list_deinit() even if this fails.
MUST_CHECK bool catalog_list_members(struct database *catalog, struct member_search search,
                                     struct member_list *list_out, struct error *err);
void member_list_deinit(struct member_list *list);

// NULL if the list has no such trace.
const struct listed_member *member_list_find(const struct member_list *list, const char *id);
