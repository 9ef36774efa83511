// What a profile holds, as flat lists with names.
#pragma once
#include "parser/profile/app.h"
#include "parser/profile/names.h"
#include "parser/profile/profile_file.h"

struct listed {
    uint32_t name;  // In the listing's `names`; NO_INDEX without the app's code.
    uint32_t entry; // `entry` and `index` are NO_INDEX in a text profile.
    uint32_t index;
    uint16_t flags;
    bool is_method;
};

struct listed_site {
    uint32_t method; // In `items`.
    const struct call_site *site;
    uint32_t receiver_names[MAX_RECEIVERS];
};

// Borrows the file.
struct listing {
    const struct profile_file *file;
    bool is_named;
    bool has_bad_mapping; // listing_init() failed while it was reading the mapping.
    struct names names;
    ARRAY(struct listed) items; // Entry by entry, its methods and then its classes.
    ARRAY(struct listed_site) sites;
};

// Lists a binary profile with names from the app's DEX files, if there are any, and with original
// names from `mapping`, unless that is NULL. Text rules are listed as written if there is no app.
// With an app, the list is the methods and classes that they match, as in a Gradle build.
// Call listing_deinit() even if this fails.
MUST_CHECK bool listing_init(struct listing *listing, const struct profile_file *file,
                             const struct app *app, const struct input *mapping, struct error *err);
void listing_deinit(struct listing *listing);

// Fails with ERROR_NO_MATCH and advice if it has no names.
MUST_CHECK bool listing_check_named(const struct listing *listing, struct error *err);
