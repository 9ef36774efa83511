// Where a .dm, an APK or an AAB keeps its profile, its code and its mapping.
#pragma once
#include "parser/base/text.h"
#include "parser/read/archive.h"

enum container { CONTAINER_NONE, CONTAINER_DM, CONTAINER_APK, CONTAINER_AAB, CONTAINER_COUNT };

extern const char *const container_names[CONTAINER_COUNT]; // NULL for none.

struct container_layout {
    enum container kind; // CONTAINER_NONE for any other zip.
    uint32_t profile;    // Indexes of zip entries, or NO_INDEX.
    uint32_t mapping;
    bool has_code;
};

struct container_layout container_survey(const struct archive *archive);

// Opens the AAB in `fd` and finds the entry that is its R8 mapping. Fails with ERROR_UNSUPPORTED
// for any other zip. The caller closes the result.
MUST_CHECK struct archive *container_open_mapping(int fd, uint64_t max_unpacked_bytes,
                                                  size_t *entry_out, struct error *err);

// "classes2.dex", or in an AAB "MODULE/dex/classes2.dex".
bool container_is_dex_entry(const char *name);

// Reads the whole input, gunzipped if need be, into a buffer that the caller frees. Past
// `max_bytes` it fails with ERROR_TOO_LARGE, and the message calls the input `what`.
MUST_CHECK char *input_read_whole(struct input input, size_t max_bytes, const char *what,
                                  struct span *bytes_out, struct error *err);
