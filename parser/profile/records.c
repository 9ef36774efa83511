#include "parser/profile/records.h"

#include "parser/base/units.h"

bool profile_reader_check_size(struct profile_reader *reader, const struct cursor *in,
                               uint64_t bytes)
{
    size_t max_bytes = max_profile_bytes(reader->profile->version);
    reader->inflated_bytes += bytes;
    return cursor_ok(in) &&
           (reader->inflated_bytes <= max_bytes ||
            error_set(
                in->source.err, ERROR_TOO_LARGE, "profile_too_large",
                "At offset %zu, the profile declares %s bytes of content. The limit, which is "
                "ART's too, is %s.",
                (size_t)(in->field_start - in->start), format_count(reader->inflated_bytes).text,
                format_count(max_bytes).text));
}

static bool admit_item(struct profile_reader *reader, const struct cursor *in)
{
    return cursor_ok(in) && profile_check_item_count(++reader->item_count, in->source.err);
}

struct profile_entry *profile_reader_read_entry(struct profile_reader *reader, struct cursor *in,
                                                size_t key_bytes, struct profile_entry entry)
{
    struct profile *profile = reader->profile;
    size_t max_bytes = profile->version >= 15 ? 1024 : 4096;
    struct span key = {(const char *)cursor_take(in, key_bytes, "a DEX key"), key_bytes};
    if (!key.start)
        return NULL;
    if (!key_bytes || key_bytes > max_bytes)
        cursor_fail(in, "a DEX key has %zu bytes, not 1 to %zu", key_bytes, max_bytes);
    else if (!text_is_utf8(key))
        cursor_fail(in, "a DEX key is not text");
    if (!cursor_ok(in) ||
        (entry.key = string_set_add(&profile->text, key, in->source.err)) == NO_INDEX ||
        !array_push(&profile->entries, in->source.err, entry))
        return NULL;
    return &profile->entries.items[profile->entries.count - 1];
}

void profile_reader_add_method(struct profile_reader *reader, struct cursor *in,
                               struct profile_entry *entry, uint32_t index, uint32_t flags)
{
    uint32_t limit = (uint32_t)min_u64(entry->method_id_count, UINT16_MAX + 1);
    if (index >= limit)
        cursor_fail(in, "method index %u is not below %u", index, limit);
    if (admit_item(reader, in))
        (void)array_push(&entry->methods, in->source.err,
                         (struct profile_method){(uint16_t)index, (uint16_t)flags});
}

// Reads the next index of an ascending list. `previous` is NO_INDEX for the first.
static uint32_t read_index(const struct profile_reader *reader, struct cursor *in,
                           uint32_t previous, const char *field)
{
    unsigned version = reader->profile->version;
    uint32_t number = cursor_number(in, 2, field);
    if (version < 9 || previous == NO_INDEX)
        return number;
    if (!number && version >= 15)
        cursor_fail(in, "%s repeats the one before", field);
    return previous + number;
}

static uint16_t read_type(const struct profile_reader *reader, struct cursor *in,
                          const struct profile_entry *entry, uint32_t previous)
{
    uint32_t type = read_index(reader, in, previous, "a type index");
    uint64_t limit = min_u64(
        (uint64_t)entry->type_id_count + reader->profile->extra_descriptors.count, UINT16_MAX + 1);
    if (type >= limit)
        cursor_fail(in, "type index %u is not below %u", type, (uint32_t)limit);
    return (uint16_t)type;
}

void profile_reader_read_classes(struct profile_reader *reader, struct cursor *in,
                                 const struct profile_entry *entry, size_t count,
                                 type_list *classes)
{
    for (uint32_t type = NO_INDEX; count--;) {
        type = read_type(reader, in, entry, type);
        if (!admit_item(reader, in) || !array_push(classes, in->source.err, (uint16_t)type))
            return;
    }
}

// Up to version 012, receivers come in groups, by the entry whose DEX file names them.
static void read_receiver_groups(const struct profile_reader *reader, struct cursor *in,
                                 size_t group_count, struct call_site *site)
{
    while (group_count-- && cursor_ok(in)) {
        uint32_t owner =
            cursor_number(in, reader->profile->version == 12 ? 2 : 1, "an entry index");
        if (owner >= reader->entry_count)
            cursor_fail(in, "entry index %u is not below %zu", owner, reader->entry_count);
        for (size_t count = cursor_number(in, 1, "a count of receivers"); count--;) {
            uint32_t type = cursor_number(in, 2, "a type index");
            call_site_add_receiver(site, (struct receiver){(uint16_t)owner, (uint16_t)type});
        }
    }
}

static void read_receivers(const struct profile_reader *reader, struct cursor *in,
                           const struct profile_entry *entry, struct call_site *site)
{
    uint32_t count = cursor_number(in, 1, "a count of receivers");
    if (count == MARK_MISSING_TYPES || count == MARK_MEGAMORPHIC) {
        site->state = count == MARK_MEGAMORPHIC ? SITE_MEGAMORPHIC : SITE_MISSING_TYPES;
    } else if (reader->profile->version < 15) {
        read_receiver_groups(reader, in, count, site);
    } else if (count > MAX_RECEIVERS) {
        cursor_fail(in, "an inline cache has %u receivers, and %d is the most", count,
                    MAX_RECEIVERS);
    } else {
        uint16_t owner = (uint16_t)(entry - reader->profile->entries.items);
        for (uint32_t type = NO_INDEX; count--;) {
            type = read_type(reader, in, entry, type);
            call_site_add_receiver(site, (struct receiver){owner, (uint16_t)type});
        }
    }
}

void profile_reader_read_hot_methods(struct profile_reader *reader, struct cursor *in,
                                     struct profile_entry *entry)
{
    for (uint32_t method = NO_INDEX; cursor_has_more(in);) {
        method = read_index(reader, in, method, "a method index");
        profile_reader_add_method(reader, in, entry, method, METHOD_HOT);
        for (size_t count = cursor_number(in, 2, "a count of inline caches"); count--;) {
            struct call_site site = {.method = (uint16_t)method,
                                     .dex_pc = (uint16_t)cursor_number(in, 2, "an inline cache")};
            read_receivers(reader, in, entry, &site);
            if (!admit_item(reader, in) || !array_push(&entry->sites, in->source.err, site))
                return;
        }
    }
}

void profile_reader_read_bitmap(struct profile_reader *reader, struct cursor *in,
                                struct profile_entry *entry, uint32_t flags)
{
    uint32_t planes = flags & ~(uint32_t)METHOD_HOT;
    uint64_t plane_bits = entry->method_id_count;
    const uint8_t *bitmap = cursor_take(
        in, (plane_bits * (unsigned)__builtin_popcount(planes) + 7) / 8, "a bitmap of methods");
    for (uint32_t method = 0; bitmap && planes && method < plane_bits && cursor_ok(in); method++) {
        uint32_t found = 0;
        uint64_t bit = method;
        for (uint32_t rest = planes; rest; rest &= rest - 1, bit += plane_bits)
            if (bitmap[bit / 8] >> bit % 8 & 1)
                found |= rest & -rest;
        if (found)
            profile_reader_add_method(reader, in, entry, method, found);
    }
}
