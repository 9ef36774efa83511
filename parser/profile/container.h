// Where a .dm, an APK or an AAB keeps its profile, its code and its mapping.
#pragma once
#include "parser/base/text.h"
#include "parser/read/archive.h"

enum container { CONTAINER_NONE, CONTAINER_DM, CONTAINER_APK, CONTAINER_AAB, CONTAINER_COUNT };

extern const char *const container_names[CONTAINER_COUNT]; // NULL for none.

struct container_layout {
    enum container kind; // CONTAINER_NONE for any other zip.
    uint32_t profile;    // Numbers of entries, or NONE.
    uint32_t mapping;
    bool has_code;
};

struct container_layout survey_container(const struct archive *archive);

// "classes2.dex", or in an AAB "MODULE/dex/classes2.dex".
bool is_dex_entry(const char *name);

// All of an input, unpacked if it is gzipped, in a buffer for the caller to free. Past `max_bytes`
// it fails with ERROR_TOO_LARGE, and calls the input `what`.
MUST_CHECK char *read_whole(struct input input, size_t max_bytes, const char *what,
                            struct span *bytes_out, struct error *err);
