#include "parser/profile/profile.h"

#include "parser/base/units.h"

const char *const method_flag_names[METHOD_FLAG_COUNT] = {"hot",          "startup",
                                                          "post_startup", "32bit",
                                                          "64bit",        "sensitive_thread",
                                                          "am_startup",   "am_post_startup",
                                                          "boot",         "post_boot",
                                                          "bin0",         "bin1",
                                                          "bin2",         "bin3",
                                                          "bin4",         "bin5"};

const char *const site_kind_names[SITE_KIND_COUNT] = {"empty", "monomorphic", "polymorphic",
                                                      "megamorphic", "missing_types"};

void profile_deinit(struct profile *profile)
{
    for (size_t i = 0; i < profile->entries.count; i++) {
        struct profile_entry *entry = &profile->entries.items[i];
        free(entry->methods.items);
        free(entry->sites.items);
        free(entry->classes.items);
        free(entry->classes_not_preloaded.items);
    }
    free(profile->entries.items);
    free(profile->extra_descriptors.items);
    string_set_deinit(&profile->text);
}

bool profile_check_item_count(size_t count, struct error *err)
{
    return count <= MAX_PROFILE_ITEMS ||
           error_set(
               err, ERROR_TOO_LARGE, "profile_too_large",
               "There are more than %s methods, classes and inline caches, which is the limit.",
               format_count(MAX_PROFILE_ITEMS).text);
}

const char *profile_entry_annotation(const struct profile *profile,
                                     const struct profile_entry *entry)
{
    // Early versions write a secondary DEX file as "base.apk:classes2.dex", which is no annotation.
    const char *colon =
        profile->version > 5 ? strrchr(profile_entry_key(profile, entry), ':') : NULL;
    return colon ? colon + 1 : NULL;
}

static void site_raise_state(struct call_site *site, uint8_t state)
{
    if (state > site->state) {
        site->state = state;
        site->receiver_count = 0;
    }
}

static uint32_t receiver_rank(struct receiver receiver)
{
    return (uint32_t)receiver.entry << 16 | receiver.type;
}

void call_site_add_receiver(struct call_site *site, struct receiver receiver)
{
    size_t at = 0;
    while (at < site->receiver_count &&
           receiver_rank(site->receivers[at]) < receiver_rank(receiver))
        at++;
    if (at < site->receiver_count && receiver_rank(site->receivers[at]) == receiver_rank(receiver))
        return;
    if (site->receiver_count == MAX_RECEIVERS)
        site_raise_state(site, SITE_MEGAMORPHIC);
    if (site->state != SITE_LISTED)
        return;
    for (size_t i = site->receiver_count++; i > at; i--)
        site->receivers[i] = site->receivers[i - 1];
    site->receivers[at] = receiver;
}

enum site_kind call_site_kind(const struct call_site *site)
{
    if (site->state != SITE_LISTED)
        return site->state == SITE_MEGAMORPHIC ? KIND_MEGAMORPHIC : KIND_MISSING_TYPES;
    return (enum site_kind)min_u64(site->receiver_count, KIND_POLYMORPHIC);
}

// Compares type indexes, or methods, whose first field is their index.
static int compare_indexes(const void *a, const void *b)
{
    return compare_u64(load_u16(a), load_u16(b));
}

static int compare_sites(const void *left, const void *right)
{
    const struct call_site *a = left;
    const struct call_site *b = right;
    int order = compare_u64(a->method, b->method);
    return order ? order : compare_u64(a->dex_pc, b->dex_pc);
}

static void unite_methods(void *kept, const void *repeat)
{
    ((struct profile_method *)kept)->flags |= ((const struct profile_method *)repeat)->flags;
}

static void unite_sites(void *kept, const void *repeat)
{
    const struct call_site *other = repeat;
    site_raise_state(kept, other->state);
    for (size_t i = 0; i < other->receiver_count; i++)
        call_site_add_receiver(kept, other->receivers[i]);
}

// Returns how many items are left. `unite` may be NULL.
static size_t sort_and_unite(void *items, size_t count, size_t item_bytes,
                             int (*compare)(const void *, const void *),
                             void (*unite)(void *kept, const void *repeat))
{
    if (!count)
        return 0;
    qsort(items, count, item_bytes, compare);
    char *last = items;
    for (size_t i = 1; i < count; i++) {
        const char *item = (char *)items + i * item_bytes;
        if (compare(last, item) != 0)
            memmove(last += item_bytes, item, item_bytes);
        else if (unite)
            unite(last, item);
    }
    return (size_t)(last - (char *)items) / item_bytes + 1;
}

#define SORT_AND_UNITE(list, compare, unite)                                                       \
    ((list).count =                                                                                \
         sort_and_unite((list).items, (list).count, sizeof *(list).items, compare, unite))

void profile_normalise(struct profile *profile)
{
    for (size_t i = 0; i < profile->entries.count; i++) {
        struct profile_entry *entry = &profile->entries.items[i];
        SORT_AND_UNITE(entry->methods, compare_indexes, unite_methods);
        SORT_AND_UNITE(entry->sites, compare_sites, unite_sites);
        SORT_AND_UNITE(entry->classes, compare_indexes, NULL);
        SORT_AND_UNITE(entry->classes_not_preloaded, compare_indexes, NULL);
    }
}
