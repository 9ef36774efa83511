// Merges one binary profile into another. Each file numbers its own entries and extra descriptors,
// so those of the second profile are renumbered.
#include "parser/base/id_map.h"
#include "parser/profile/profile.h"

struct merger {
    struct profile *profile;
    const struct profile *other;
    struct id_map entry_of_key; // Both by numbers in the profile's `text`.
    struct id_map descriptor_of_text;
    uint32_t *new_entries; // Both by the numbers that `other` gives them.
    uint32_t *new_descriptors;
};

static void merger_deinit(struct merger *merger)
{
    id_map_deinit(&merger->entry_of_key);
    id_map_deinit(&merger->descriptor_of_text);
    free(merger->new_entries);
    free(merger->new_descriptors);
}

static bool merger_init(struct merger *merger, struct error *err)
{
    const struct profile *profile = merger->profile;
    merger->new_entries = allocate(merger->other->entries.count, sizeof(uint32_t), err);
    merger->new_descriptors =
        allocate(merger->other->extra_descriptors.count, sizeof(uint32_t), err);
    if (!merger->new_entries || !merger->new_descriptors)
        return false;
    for (uint32_t i = 0; i < profile->entries.count; i++)
        if (!id_map_at(&merger->entry_of_key, profile->entries.items[i].key, i, err))
            return false;
    for (uint32_t i = 0; i < profile->extra_descriptors.count; i++)
        if (!id_map_at(&merger->descriptor_of_text, profile->extra_descriptors.items[i], i, err))
            return false;
    return true;
}

static uint32_t copy_text(const struct merger *merger, uint32_t number, struct error *err)
{
    return string_set_add(&merger->profile->text, string_set_at(&merger->other->text, number), err);
}

static bool pair_descriptor(struct merger *merger, size_t number, struct error *err)
{
    struct profile *profile = merger->profile;
    uint32_t next = (uint32_t)profile->extra_descriptors.count;
    uint32_t text = copy_text(merger, merger->other->extra_descriptors.items[number], err);
    const uint32_t *found =
        text == NO_INDEX ? NULL : id_map_at(&merger->descriptor_of_text, text, next, err);
    if (!found)
        return false;
    merger->new_descriptors[number] = *found;
    return *found < next || array_push(&profile->extra_descriptors, err, text);
}

static bool check_same_dex(const char *key, const struct profile_entry *before,
                           const struct profile_entry *added, struct error *err)
{
    if (before->checksum != added->checksum)
        return error_set(
            err, ERROR_NO_MATCH, "another_build",
            "The profiles are of different builds: %.100s has the checksum 0x%08x here "
            "and 0x%08x in those before it.",
            key, added->checksum, before->checksum);
    bool has_same_methods = before->method_id_count == added->method_id_count;
    return (has_same_methods && before->type_id_count == added->type_id_count) ||
           error_set(err, ERROR_NO_MATCH, "another_build",
                     "The profiles are of different builds: %.100s has %u %s ids here and %u in "
                     "those before it.",
                     key, has_same_methods ? added->type_id_count : added->method_id_count,
                     has_same_methods ? "type" : "method",
                     has_same_methods ? before->type_id_count : before->method_id_count);
}

static bool pair_entry(struct merger *merger, size_t number, struct error *err)
{
    struct profile *profile = merger->profile;
    const struct profile_entry *added = &merger->other->entries.items[number];
    uint32_t next = (uint32_t)profile->entries.count;
    uint32_t key = copy_text(merger, added->key, err);
    const uint32_t *found =
        key == NO_INDEX ? NULL : id_map_at(&merger->entry_of_key, key, next, err);
    if (!found)
        return false;
    merger->new_entries[number] = *found;
    if (*found < next)
        return check_same_dex(profile_entry_key(merger->other, added),
                              &profile->entries.items[*found], added, err);
    unsigned max_count = profile->version < 12 ? UINT8_MAX : UINT16_MAX - (profile->version > 12);
    if (next >= max_count)
        return error_set(err, ERROR_TOO_LARGE, "profile_too_large",
                         "Together the profiles have more than %u entries, which is the most that "
                         "version %03u holds.",
                         max_count, profile->version);
    return array_push(&profile->entries, err,
                      (struct profile_entry){.key = key,
                                             .checksum = added->checksum,
                                             .method_id_count = added->method_id_count,
                                             .type_id_count = added->type_id_count});
}

static bool renumber_type(const struct merger *merger, const struct profile_entry *entry,
                          uint16_t *type, struct error *err)
{
    if (*type < entry->type_id_count)
        return true;
    uint32_t number = entry->type_id_count + merger->new_descriptors[*type - entry->type_id_count];
    *type = (uint16_t)number;
    return number < UINT16_MAX ||
           error_set(err, ERROR_TOO_LARGE, "profile_too_large",
                     "Together the profiles name more classes than a type index can reach.");
}

static bool add_classes(const struct merger *merger, const struct profile_entry *entry,
                        type_list *classes, const type_list *added, struct error *err)
{
    for (size_t i = 0; i < added->count; i++) {
        uint16_t type = added->items[i];
        if (!renumber_type(merger, entry, &type, err) || !array_push(classes, err, type))
            return false;
    }
    return true;
}

static bool add_site(const struct merger *merger, struct profile_entry *entry,
                     const struct call_site *added, struct error *err)
{
    struct call_site site = *added;
    site.receiver_count = 0;
    for (size_t i = 0; i < added->receiver_count; i++) {
        struct receiver receiver = added->receivers[i];
        receiver.entry = (uint16_t)merger->new_entries[receiver.entry];
        if (!renumber_type(merger, entry, &receiver.type, err))
            return false;
        call_site_add_receiver(&site, receiver);
    }
    return array_push(&entry->sites, err, site);
}

static bool add_entry_content(const struct merger *merger, size_t number, struct error *err)
{
    const struct profile_entry *added = &merger->other->entries.items[number];
    struct profile_entry *entry = &merger->profile->entries.items[merger->new_entries[number]];
    for (size_t i = 0; i < added->methods.count; i++)
        if (!array_push(&entry->methods, err, added->methods.items[i]))
            return false;
    for (size_t i = 0; i < added->sites.count; i++)
        if (!add_site(merger, entry, &added->sites.items[i], err))
            return false;
    return add_classes(merger, entry, &entry->classes, &added->classes, err) &&
           add_classes(merger, entry, &entry->classes_not_preloaded, &added->classes_not_preloaded,
                       err);
}

// Counts items as the reader does: a hot method that has other flags too counts twice.
static size_t count_items(const struct profile *profile)
{
    size_t count = 0;
    for (size_t i = 0; i < profile->entries.count; i++) {
        const struct profile_entry *entry = &profile->entries.items[i];
        count += 2 * entry->methods.count + entry->sites.count + entry->classes.count +
                 entry->classes_not_preloaded.count;
    }
    return count;
}

bool profile_merge(struct profile *profile, const struct profile *other, struct error *err)
{
    if (!other->version)
        return true;
    if (profile->version && profile->version != other->version)
        return error_set(err, ERROR_NO_MATCH, "another_version",
                         "This profile is of version %03u and those before it of %03u. Only "
                         "profiles of one version merge.",
                         other->version, profile->version);
    profile->version = other->version;
    CLEANUP(merger_deinit) struct merger merger = {.profile = profile, .other = other};
    if (!merger_init(&merger, err))
        return false;
    for (size_t i = 0; i < other->extra_descriptors.count; i++)
        if (!pair_descriptor(&merger, i, err))
            return false;
    for (size_t i = 0; i < other->entries.count; i++)
        if (!pair_entry(&merger, i, err))
            return false;
    for (size_t i = 0; i < other->entries.count; i++)
        if (!add_entry_content(&merger, i, err))
            return false;
    profile_normalise(profile);
    return profile_check_item_count(count_items(profile), err);
}
