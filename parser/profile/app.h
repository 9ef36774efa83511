// The code of an app, which gives a binary profile its names.
#pragma once
#include "parser/profile/container.h"
#include "parser/profile/dex.h"
#include "parser/profile/profile.h"

enum { MAX_APP_DEX_BYTES = 512 << 20, MAX_APP_DEX_FILES = 1000 };

#define MAX_APP_UNPACKED_BYTES                                                                     \
    (UINT64_C(8) << 30) // Includes an AAB's mapping, which may be read twice.

// All zeros is an app without code.
struct app {
    ARRAY(struct dex) dexes;
    ARRAY(char *) buffers; // The memory that `dexes` point into.
    size_t dex_bytes;
    struct archive *bundle; // An AAB that holds a mapping, or NULL.
    size_t mapping_entry;
};

// Adds the DEX files of an APK or an AAB, or one bare DEX file. The caller still owns `fd`, but
// must not open it as another zip while the app is in use.
MUST_CHECK bool app_add(struct app *app, int fd, struct error *err);
void app_deinit(struct app *app);

// The mapping inside the AAB; `bundle` must not be NULL. Each call invalidates the previous result.
static inline struct input app_mapping(const struct app *app)
{
    return archive_input(app->bundle, app->mapping_entry);
}

// Finds the DEX file with the entry's checksum and method count, whatever its name. If there is
// none, the profile is from another build: this fails with ERROR_NO_MATCH and lists the checksums.
MUST_CHECK const struct dex *app_find_dex(const struct app *app, const struct profile *profile,
                                          const struct profile_entry *entry, struct error *err);
