// What the catalog knows about one trace.
#pragma once
#include "parser/base/memory.h"
#include "server/store/base/content_id.h"

#include <jansson.h>

// Owns what it points to. All zeros is an empty one.
struct entry {
    struct content_id id;
    char *title;               // NULL unless someone gave one.
    char *file_name;           // May be NULL.
    char *app;                 // NULL: guess the app's packages.
    json_t *labels;            // An object of strings.
    json_t *summary;           // The few facts about the trace that a list shows.
    struct content_id mapping; // Its text is empty if there is none.
    bool pinned;
    uint64_t size_bytes;
    uint64_t uploaded_at_ms;
};

struct entry_page {
    ARRAY(struct entry) entries;
    uint64_t total; // Of all pages.
};

void entry_deinit(struct entry *entry);
void entry_page_deinit(struct entry_page *page);

// Fails with ERROR_TOO_LARGE above the limit.
MUST_CHECK bool check_label_count(uint64_t count, uint64_t max_labels, struct error *err);
