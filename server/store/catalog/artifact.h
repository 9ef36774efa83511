// The files of an app's build that are stored beside traces: R8 mappings and compilation profiles.
#pragma once
#include "parser/base/memory.h"
#include "server/store/base/content_id.h"

#include <jansson.h>

enum artifact_kind { ARTIFACT_MAPPING, ARTIFACT_PROFILE, ARTIFACT_KIND_COUNT };

// As the API and the catalog call them.
extern const char *const artifact_kind_names[ARTIFACT_KIND_COUNT];
extern const char *const artifact_not_found_codes[ARTIFACT_KIND_COUNT];

// Owns what it points to. All zeros is an empty one.
struct artifact {
    struct content_id id;
    enum artifact_kind kind;
    char *file_name; // May be NULL.
    json_t *summary; // An object with the few facts that a list shows.
    uint64_t size_bytes;
    uint64_t uploaded_at_ms;
};

struct artifact_page {
    ARRAY(struct artifact) artifacts;
    uint64_t total; // Of all pages.
};

void artifact_deinit(struct artifact *artifact);
void artifact_page_deinit(struct artifact_page *page);

// Fills `err` and returns false.
bool error_no_such_artifact(struct error *err, enum artifact_kind kind, const char *id);
