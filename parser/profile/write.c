// Writes the binary form as ART does: no empty records, and no gaps between sections.
#include "parser/base/units.h"
#include "parser/profile/profile.h"

#include <zlib.h>

enum { MAX_SECTIONS = 5, SECTION_TABLE_OFFSET = 12, SECTION_ROW_BYTES = 16 };

// `err` starts as ERROR_NONE, and keeps the first failure.
struct encoder {
    const struct profile *profile;
    ARRAY(uint8_t) bytes;
    struct error *err;
};

static void encoder_deinit(struct encoder *out)
{
    free(out->bytes.items);
}

static bool encoder_ok(const struct encoder *out)
{
    return out->err->kind == ERROR_NONE;
}

// Appends `count` zeroed bytes and returns them; NULL on failure.
static uint8_t *put_zeros(struct encoder *out, uint64_t count)
{
    size_t max_bytes = max_profile_bytes(out->profile->version);
    if (encoder_ok(out) && out->bytes.count + count > max_bytes)
        error_set(out->err, ERROR_TOO_LARGE, "profile_too_large",
                  "The profile would hold more than %s bytes, which ART refuses.",
                  format_count(max_bytes).text);
    if (!encoder_ok(out) || !array_reserve(&out->bytes, count + 1, out->err))
        return NULL;
    uint8_t *space = memset(out->bytes.items + out->bytes.count, 0, count);
    out->bytes.count += count;
    return space;
}

static void put_bytes(struct encoder *out, const void *bytes, size_t count)
{
    uint8_t *space = put_zeros(out, count);
    if (space)
        memcpy(space, bytes, count);
}

static void put_number(struct encoder *out, size_t width, uint64_t value)
{
    if (value >> 8 * width && encoder_ok(out))
        error_set(out->err, ERROR_TOO_LARGE, "profile_too_large",
                  "The profile would have a list of %s items, which version %03u cannot hold.",
                  format_count(value).text, out->profile->version);
    put_bytes(out, &value, width);
}

// Fills in a 32-bit field that was left at `offset`.
static void patch_number(struct encoder *out, size_t offset, size_t value)
{
    if (encoder_ok(out))
        memcpy(out->bytes.items + offset, &value, sizeof(uint32_t));
}

static void put_text(struct encoder *out, uint32_t number)
{
    struct span text = string_set_at(&out->profile->text, number);
    put_number(out, 2, text.length);
    put_bytes(out, text.start, text.length);
}

static void put_receiver_groups(struct encoder *out, const struct call_site *site)
{
    const struct receiver *receivers = site->receivers;
    size_t group_count = 0;
    for (size_t i = 0; i < site->receiver_count; i++)
        group_count += !i || receivers[i].entry != receivers[i - 1].entry;
    put_number(out, 1, group_count);
    for (size_t at = 0, end = 0; at < site->receiver_count;) {
        while (end < site->receiver_count && receivers[end].entry == receivers[at].entry)
            end++;
        put_number(out, out->profile->version == 12 ? 2 : 1, receivers[at].entry);
        put_number(out, 1, end - at);
        while (at < end)
            put_number(out, 2, receivers[at++].type);
    }
}

static void put_site(struct encoder *out, const struct call_site *site)
{
    put_number(out, 2, site->dex_pc);
    if (site->state != SITE_LISTED) {
        put_number(out, 1, site->state == SITE_MEGAMORPHIC ? MARK_MEGAMORPHIC : MARK_MISSING_TYPES);
    } else if (out->profile->version < 15) {
        put_receiver_groups(out, site);
    } else {
        put_number(out, 1, site->receiver_count);
        for (size_t i = 0; i < site->receiver_count; i++)
            put_number(out, 2,
                       (uint16_t)(site->receivers[i].type - (i ? site->receivers[i - 1].type : 0)));
    }
}

static void put_hot_methods(struct encoder *out, const struct profile_entry *entry)
{
    uint16_t previous = 0;
    for (size_t i = 0, site = 0; i < entry->methods.count; i++) {
        struct profile_method method = entry->methods.items[i];
        if (!(method.flags & METHOD_HOT))
            continue;
        size_t end = site;
        while (end < entry->sites.count && entry->sites.items[end].method == method.index)
            end++;
        put_number(out, 2, (uint16_t)(method.index - previous));
        put_number(out, 2, end - site);
        while (site < end)
            put_site(out, &entry->sites.items[site++]);
        previous = method.index;
    }
}

static void put_bitmap(struct encoder *out, const struct profile_entry *entry, uint32_t flags)
{
    uint32_t planes = flags & ~(uint32_t)METHOD_HOT;
    uint64_t plane_bits = entry->method_id_count;
    uint8_t *bitmap = put_zeros(out, (plane_bits * (unsigned)__builtin_popcount(planes) + 7) / 8);
    for (size_t i = 0; bitmap && i < entry->methods.count; i++) {
        uint64_t bit = entry->methods.items[i].index;
        for (uint32_t rest = planes; rest; rest &= rest - 1, bit += plane_bits)
            if (entry->methods.items[i].flags & rest & -rest)
                bitmap[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
}

static void put_classes(struct encoder *out, const type_list *classes)
{
    for (size_t i = 0; i < classes->count; i++)
        put_number(out, 2, (uint16_t)(classes->items[i] - (i ? classes->items[i - 1] : 0)));
}

// Appends the zlib stream of what `content` holds from `start` to `end`.
static void put_deflated(struct encoder *out, const struct encoder *content, size_t start,
                         size_t end)
{
    uLongf size = compressBound(end - start);
    if (!encoder_ok(out) || !array_reserve(&out->bytes, size, out->err))
        return;
    const uint8_t *bytes = start < end ? content->bytes.items + start : NULL;
    if (compress(out->bytes.items + out->bytes.count, &size, bytes, end - start) == Z_OK)
        out->bytes.count += size;
    else
        error_no_memory(out->err);
}

static void put_010_body(struct encoder *out)
{
    const struct profile *profile = out->profile;
    for (size_t i = 0; i < profile->entries.count; i++) {
        const struct profile_entry *entry = &profile->entries.items[i];
        const char *key = profile_entry_key(profile, entry);
        put_number(out, 2, strlen(key));
        put_number(out, 2, entry->classes.count);
        put_number(out, 4, 0); // The size of its hot methods.
        put_number(out, 4, entry->checksum);
        put_number(out, 4, entry->method_id_count);
        put_bytes(out, key, strlen(key));
    }
    for (size_t i = 0, header_offset = 0; i < profile->entries.count; i++) {
        const struct profile_entry *entry = &profile->entries.items[i];
        size_t start = out->bytes.count;
        put_hot_methods(out, entry);
        patch_number(out, header_offset + 4, out->bytes.count - start);
        put_classes(out, &entry->classes);
        put_bitmap(out, entry, profile->version == 12 ? UINT16_MAX : RULE_FLAGS);
        header_offset += 16 + strlen(profile_entry_key(profile, entry));
    }
}

static void put_010_or_012(struct encoder *out, struct encoder *content)
{
    put_010_body(content);
    put_number(out, out->profile->version == 12 ? 2 : 1, out->profile->entries.count);
    put_number(out, 4, content->bytes.count);
    put_number(out, 4, 0);
    size_t start = out->bytes.count;
    put_deflated(out, content, 0, content->bytes.count);
    patch_number(out, start - 4, out->bytes.count - start);
}

static void put_method_record(struct encoder *out, const struct profile_entry *entry)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < entry->methods.count; i++)
        flags |= entry->methods.items[i].flags;
    put_number(out, 4, 0);
    size_t start = out->bytes.count;
    put_number(out, 2, flags);
    put_bitmap(out, entry, flags);
    put_hot_methods(out, entry);
    patch_number(out, start - 4, out->bytes.count - start);
}

static void put_entry_record(struct encoder *out, enum profile_section type, size_t number)
{
    const struct profile_entry *entry = &out->profile->entries.items[number];
    const type_list *classes =
        type == PROFILE_CLASSES ? &entry->classes : &entry->classes_not_preloaded;
    if (type == PROFILE_DEX_FILES) {
        put_number(out, 4, entry->checksum);
        put_number(out, 4, entry->type_id_count);
        put_number(out, 4, entry->method_id_count);
        put_text(out, entry->key);
    } else if (type == PROFILE_METHODS && entry->methods.count) {
        put_number(out, 2, number);
        put_method_record(out, entry);
    } else if (type != PROFILE_METHODS && classes->count) {
        put_number(out, 2, number);
        put_number(out, 2, classes->count);
        put_classes(out, classes);
    }
}

static void put_section(struct encoder *out, enum profile_section type)
{
    const struct profile *profile = out->profile;
    if (type == PROFILE_EXTRA_DESCRIPTORS) {
        if (profile->extra_descriptors.count)
            put_number(out, 2, profile->extra_descriptors.count);
        for (size_t i = 0; i < profile->extra_descriptors.count; i++)
            put_text(out, profile->extra_descriptors.items[i]);
        return;
    }
    if (type == PROFILE_DEX_FILES)
        put_number(out, 2, profile->entries.count);
    for (size_t i = 0; i < profile->entries.count; i++)
        put_entry_record(out, type, i);
}

static void put_015_or_016(struct encoder *out, struct encoder *content)
{
    static const enum profile_section types[MAX_SECTIONS] = {
        PROFILE_DEX_FILES, PROFILE_EXTRA_DESCRIPTORS, PROFILE_CLASSES,
        PROFILE_CLASSES_NOT_PRELOADED, PROFILE_METHODS};
    size_t starts[MAX_SECTIONS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < MAX_SECTIONS; i++) {
        put_section(content, types[i]);
        starts[i + 1] = content->bytes.count;
        count += starts[i + 1] > starts[i];
    }
    put_number(out, 4, count);
    put_zeros(out, count * SECTION_ROW_BYTES);
    for (size_t i = 0, row = SECTION_TABLE_OFFSET; i < MAX_SECTIONS && encoder_ok(out); i++) {
        size_t size = starts[i + 1] - starts[i];
        size_t offset = out->bytes.count;
        if (!size)
            continue;
        if (types[i] == PROFILE_DEX_FILES)
            put_bytes(out, content->bytes.items, size);
        else
            put_deflated(out, content, starts[i], starts[i + 1]);
        patch_number(out, row, types[i]);
        patch_number(out, row + 4, offset);
        patch_number(out, row + 8, out->bytes.count - offset);
        patch_number(out, row + 12, types[i] == PROFILE_DEX_FILES ? 0 : size);
        row += SECTION_ROW_BYTES;
    }
}

bool profile_write(const struct profile *profile, struct writer *out, struct error *err)
{
    unsigned version = profile->version;
    if (!version)
        return true;
    if (version < 10)
        return error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                         "artflame reads version %03u but writes only 010, 012, 015 and 016. To "
                         "combine older profiles, join the output of 'artflame profile rules'.",
                         version);
    err->kind = ERROR_NONE;
    CLEANUP(encoder_deinit) struct encoder file = {.profile = profile, .err = err};
    CLEANUP(encoder_deinit) struct encoder content = {.profile = profile, .err = err};
    const char header[] = {'p', 'r', 'o', 0, '0', '1', (char)('0' + version % 10), 0};
    put_bytes(&file, header, sizeof header);
    if (version < 15)
        put_010_or_012(&file, &content);
    else
        put_015_or_016(&file, &content);
    if (encoder_ok(&file))
        write_bytes(out, file.bytes.items, file.bytes.count);
    return encoder_ok(&file);
}
