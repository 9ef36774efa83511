// An ART compilation profile in binary form: indexes into DEX files, without names.
#pragma once
#include "parser/base/string_set.h"
#include "parser/base/writer.h"

enum {
    METHOD_HOT = 1,
    METHOD_STARTUP = 2,
    METHOD_POST_STARTUP = 4,
    RULE_FLAGS = 7, // Those that text rules can express. The rest are only in boot profiles.
    RULE_FLAG_COUNT = 3,
    METHOD_FLAG_COUNT = 16,
    MAX_RECEIVERS = 4,
    MAX_PROFILE_ITEMS = 4000000,      // Methods, classes and inline caches together.
    MAX_APP_PROFILE_BYTES = 15000000, // Inflated. This and the next are ART's own limits.
    MAX_BOOT_PROFILE_BYTES = 100000000,
};

extern const char *const method_flag_names[METHOD_FLAG_COUNT];

struct profile_method {
    uint16_t index;
    uint16_t flags;
};

// When two profiles are merged, the higher state wins.
enum site_state { SITE_LISTED, SITE_MEGAMORPHIC, SITE_MISSING_TYPES };

// A file stores these values in place of the number of receivers.
enum { MARK_MISSING_TYPES = 6, MARK_MEGAMORPHIC = 7 };

struct receiver {
    uint16_t entry; // The profile entry whose DEX file `type` is an index into.
    uint16_t type;
};

// An inline cache: the receiver classes that ART saw at one call site.
struct call_site {
    uint16_t method;
    uint16_t dex_pc;
    uint8_t state;
    uint8_t receiver_count;                   // 0 unless the state is SITE_LISTED.
    struct receiver receivers[MAX_RECEIVERS]; // Ascending.
};

enum site_kind {
    KIND_EMPTY,
    KIND_MONOMORPHIC,
    KIND_POLYMORPHIC,
    KIND_MEGAMORPHIC,
    KIND_MISSING_TYPES,
    SITE_KIND_COUNT,
};

extern const char *const site_kind_names[SITE_KIND_COUNT];

// Type indexes; in version 001, class_def indexes. An index of `type_id_count` or more refers to
// one of the profile's extra descriptors.
typedef ARRAY(uint16_t) type_list;

// What a profile says about one DEX file. After profile_normalise(), each list is ascending and has
// no repeats.
struct profile_entry {
    uint32_t key; // In the profile's `text`. Valid UTF-8.
    uint32_t checksum;
    uint32_t method_id_count; // NO_INDEX before version 009.
    uint32_t type_id_count;   // NO_INDEX before version 015.
    ARRAY(struct profile_method) methods;
    ARRAY(struct call_site) sites;
    type_list classes;
    type_list classes_not_preloaded;
};

struct profile {
    unsigned version; // Such as 10 for "010"; 0 in an empty file.
    ARRAY(struct profile_entry) entries;
    ARRAY(uint32_t) extra_descriptors; // In `text`, as modified UTF-8.
    struct string_set text;
};

void profile_deinit(struct profile *profile);

// Checks the magic bytes. A .profm file passes too, so that profile_read() can say what it is.
bool profile_has_magic(struct span start);

// Fills an empty profile from a file's bytes.
MUST_CHECK bool profile_read(struct profile *profile, struct span bytes, struct error *err);

// Writes version 010, 012, 015 or 016, or nothing for an empty file. The caller finishes `out`.
MUST_CHECK bool profile_write(const struct profile *profile, struct writer *out, struct error *err);

// Adds `other` by ART's rules. After a failure, the only valid call on `profile` is
// profile_deinit().
MUST_CHECK bool profile_merge(struct profile *profile, const struct profile *other,
                              struct error *err);

// Sorts the lists of each entry, and merges duplicate items.
void profile_normalise(struct profile *profile);

// False, with ERROR_TOO_LARGE, past MAX_PROFILE_ITEMS.
MUST_CHECK bool profile_check_item_count(size_t count, struct error *err);

// A fifth distinct receiver makes the site megamorphic.
void call_site_add_receiver(struct call_site *site, struct receiver receiver);
enum site_kind call_site_kind(const struct call_site *site);

static inline bool is_boot_version(unsigned version)
{
    return version == 12 || version == 16;
}

static inline size_t max_profile_bytes(unsigned version)
{
    return is_boot_version(version) ? MAX_BOOT_PROFILE_BYTES : MAX_APP_PROFILE_BYTES;
}

static inline const char *profile_entry_key(const struct profile *profile,
                                            const struct profile_entry *entry)
{
    return string_set_at(&profile->text, entry->key).start;
}

// The package that produced the entry's samples, or NULL.
const char *profile_entry_annotation(const struct profile *profile,
                                     const struct profile_entry *entry);

// The kinds of section in versions 015 and 016.
enum profile_section {
    PROFILE_DEX_FILES = 0,
    PROFILE_EXTRA_DESCRIPTORS = 1,
    PROFILE_CLASSES = 2,
    PROFILE_METHODS = 3,
    PROFILE_CLASSES_NOT_PRELOADED = 5,
};
