// Reads each version of the binary profile format.
#include "parser/profile/records.h"

#include <stdio.h>

enum { MAGIC_BYTES = 4, HEADER_BYTES = 8, SECTION_ROW_BYTES = 16 };

bool profile_has_magic(struct span start)
{
    return start.length >= MAGIC_BYTES && (memcmp(start.start, "pro", MAGIC_BYTES) == 0 ||
                                           memcmp(start.start, "prm", MAGIC_BYTES) == 0);
}

static struct cursor profile_cursor(const void *bytes, size_t size, const char *place,
                                    struct error *err)
{
    return cursor_describing(bytes, size,
                             (struct cursor_source){"damaged_profile", "The profile", place, err});
}

static void read_001(struct profile_reader *reader, struct cursor *in)
{
    // Android 7 counts empty entries but leaves them out.
    for (size_t count = cursor_number(in, 2, "the count of entries");
         count-- && cursor_has_more(in);) {
        size_t key_bytes = cursor_number(in, 2, "an entry's header");
        size_t method_count = cursor_number(in, 2, "an entry's header");
        size_t class_count = cursor_number(in, 2, "an entry's header");
        struct profile_entry header = {.checksum = cursor_number(in, 4, "a checksum"),
                                       .method_id_count = NO_INDEX,
                                       .type_id_count = NO_INDEX};
        struct profile_entry *entry = profile_reader_read_entry(reader, in, key_bytes, header);
        if (!entry)
            return;
        while (method_count--)
            profile_reader_add_method(reader, in, entry, cursor_number(in, 2, "a method index"),
                                      METHOD_HOT);
        profile_reader_read_classes(reader, in, entry, class_count, &entry->classes);
    }
    cursor_expect_end(in);
}

struct entry_sizes {
    size_t class_count;
    size_t method_bytes;
};

static struct entry_sizes read_entry_header(struct profile_reader *reader, struct cursor *in)
{
    struct entry_sizes sizes;
    struct profile_entry header = {.method_id_count = NO_INDEX, .type_id_count = NO_INDEX};
    size_t key_bytes = cursor_number(in, 2, "an entry's header");
    sizes.class_count = cursor_number(in, 2, "an entry's header");
    sizes.method_bytes = cursor_number(in, 4, "an entry's header");
    header.checksum = cursor_number(in, 4, "a checksum");
    if (reader->profile->version >= 9)
        header.method_id_count = cursor_number(in, 4, "an entry's header");
    profile_reader_read_entry(reader, in, key_bytes, header);
    return sizes;
}

static void read_entry_data(struct profile_reader *reader, struct cursor *in, size_t number,
                            struct entry_sizes sizes)
{
    if (!cursor_ok(in))
        return;
    unsigned version = reader->profile->version;
    struct profile_entry *entry = &reader->profile->entries.items[number];
    struct cursor methods = cursor_part(in, sizes.method_bytes, "a list of hot methods");
    profile_reader_read_hot_methods(reader, &methods, entry);
    profile_reader_read_classes(reader, in, entry, sizes.class_count, &entry->classes);
    if (version >= 9)
        profile_reader_read_bitmap(reader, in, entry, version == 12 ? UINT16_MAX : RULE_FLAGS);
}

static void read_entries(struct profile_reader *reader, struct cursor *in)
{
    bool are_headers_first = reader->profile->version >= 10;
    CLEANUP(free_pointer)
    struct entry_sizes *sizes = allocate(reader->entry_count, sizeof *sizes, in->source.err);
    if (!sizes)
        return;
    for (size_t i = 0; i < reader->entry_count; i++) {
        sizes[i] = read_entry_header(reader, in);
        if (!are_headers_first)
            read_entry_data(reader, in, i, sizes[i]);
    }
    for (size_t i = 0; are_headers_first && i < reader->entry_count; i++)
        read_entry_data(reader, in, i, sizes[i]);
    cursor_expect_end(in);
}

static void read_009_to_012(struct profile_reader *reader, struct cursor *in)
{
    reader->entry_count =
        cursor_number(in, reader->profile->version == 12 ? 2 : 1, "the count of entries");
    size_t size = cursor_number(in, 4, "the inflated size");
    if (!profile_reader_check_size(reader, in, size))
        return;
    struct cursor packed =
        cursor_part(in, cursor_number(in, 4, "the compressed size"), "the zlib stream");
    cursor_expect_end(in);
    CLEANUP(free_pointer) uint8_t *bytes = cursor_inflate(&packed, size);
    if (!bytes)
        return;
    struct cursor body = profile_cursor(bytes, size, "its inflated body", in->source.err);
    read_entries(reader, &body);
}

static void read_dex_section(struct profile_reader *reader, struct cursor *in)
{
    for (size_t count = cursor_number(in, 2, "the count of entries"); count--;) {
        struct profile_entry header = {.checksum = cursor_number(in, 4, "a checksum")};
        header.type_id_count = cursor_number(in, 4, "an entry's header");
        header.method_id_count = cursor_number(in, 4, "an entry's header");
        profile_reader_read_entry(reader, in, cursor_number(in, 2, "an entry's header"), header);
    }
}

static void read_descriptor_section(struct profile *profile, struct cursor *in)
{
    size_t count = cursor_number(in, 2, "the count of descriptors");
    if (profile->extra_descriptors.count + count > UINT16_MAX)
        cursor_fail(in, "there are more descriptors than a type index can reach");
    while (count--) {
        struct span text = {.length = cursor_number(in, 2, "a descriptor's length")};
        text.start = (const char *)cursor_take(in, text.length, "a descriptor");
        uint32_t number =
            text.start ? string_set_add(&profile->text, text, in->source.err) : NO_INDEX;
        if (number == NO_INDEX || !array_push(&profile->extra_descriptors, in->source.err, number))
            return;
    }
}

static void read_method_record(struct profile_reader *reader, struct cursor *in,
                               struct profile_entry *entry)
{
    struct cursor record =
        cursor_part(in, cursor_number(in, 4, "a record's size"), "a record of methods");
    uint32_t flags = cursor_number(&record, 2, "a record's flags");
    if (flags > RULE_FLAGS && !is_boot_version(reader->profile->version))
        cursor_fail(&record, "an app's profile has the flags 0x%x of a boot profile", flags);
    profile_reader_read_bitmap(reader, &record, entry, flags);
    if (flags & METHOD_HOT)
        profile_reader_read_hot_methods(reader, &record, entry);
    cursor_expect_end(&record);
}

static void read_section_content(struct profile_reader *reader, struct cursor *in, uint32_t type)
{
    struct profile *profile = reader->profile;
    if (type == PROFILE_DEX_FILES)
        read_dex_section(reader, in);
    if (type == PROFILE_EXTRA_DESCRIPTORS)
        read_descriptor_section(profile, in);
    while (type >= PROFILE_CLASSES && cursor_has_more(in)) {
        uint32_t number = cursor_number(in, 2, "an entry index");
        if (number >= profile->entries.count) {
            cursor_fail(in, "entry index %u is not below %zu", number, profile->entries.count);
            return;
        }
        struct profile_entry *entry = &profile->entries.items[number];
        if (type == PROFILE_METHODS)
            read_method_record(reader, in, entry);
        else
            profile_reader_read_classes(
                reader, in, entry, cursor_number(in, 2, "a count of classes"),
                type == PROFILE_CLASSES ? &entry->classes : &entry->classes_not_preloaded);
    }
    cursor_expect_end(in);
}

static void read_section(struct profile_reader *reader, struct cursor *table, size_t number)
{
    const uint8_t *row = cursor_take(table, SECTION_ROW_BYTES, "the table of sections");
    if (!row)
        return;
    uint32_t type = load_u32(row);
    size_t offset = load_u32(row + 4);
    size_t stored_bytes = load_u32(row + 8);
    size_t inflated_bytes = load_u32(row + 12);
    if ((type == PROFILE_DEX_FILES) != (number == 0))
        cursor_fail(table, "the first section, and no other, must list the DEX files");
    if (type > PROFILE_METHODS && type != PROFILE_CLASSES_NOT_PRELOADED)
        return;
    size_t file_bytes = (size_t)(table->end - table->start);
    if (offset + stored_bytes > file_bytes)
        cursor_fail(table, "section %zu ends at offset %zu, but the file has %zu bytes", number,
                    offset + stored_bytes, file_bytes);
    // Sections can overlap, so their stored size counts against the limit too.
    if (!profile_reader_check_size(reader, table, max_u64(inflated_bytes, stored_bytes)))
        return;

    struct cursor in =
        profile_cursor(table->start, offset + stored_bytes, "the file", table->source.err);
    cursor_take_up_to(&in, offset);
    CLEANUP(free_pointer)
    uint8_t *bytes = inflated_bytes ? cursor_inflate(&in, inflated_bytes) : NULL;
    char place[80];
    if (bytes) {
        (void)snprintf(place, sizeof place, "the section inflated from offset %zu", offset);
        in = profile_cursor(bytes, inflated_bytes, place, table->source.err);
    }
    read_section_content(reader, &in, type);
}

static void read_015_and_016(struct profile_reader *reader, struct cursor *in)
{
    size_t count = cursor_number(in, 4, "the count of sections");
    if (!count)
        cursor_fail(in, "there is no section");
    for (size_t i = 0; i < count && cursor_ok(in); i++)
        read_section(reader, in, i);
}

static bool read_version(struct cursor *in, unsigned *version_out)
{
    const char *header = (const char *)cursor_take(in, HEADER_BYTES, "the header");
    if (!header)
        return false;
    if (memcmp(header, "prm", MAGIC_BYTES) == 0)
        return error_set(
            in->source.err, ERROR_UNSUPPORTED, "not_a_profile",
            "This is a .profm file, which holds only a build's notes on a profile. Use "
            "the .prof file beside it.");
    uint64_t version = 0;
    if (memcmp(header, "pro", MAGIC_BYTES) != 0 || header[HEADER_BYTES - 1] ||
        !span_to_u64((struct span){header + MAGIC_BYTES, 3}, 10, &version))
        cursor_fail(in, "the header is not 'pro' and a version");
    *version_out = (unsigned)version;
    return cursor_ok(in);
}

bool profile_read(struct profile *profile, struct span bytes, struct error *err)
{
    if (!bytes.length)
        return true;
    err->kind = ERROR_NONE;
    struct profile_reader reader = {.profile = profile};
    struct cursor in = profile_cursor(bytes.start, bytes.length, "the file", err);
    if (!read_version(&in, &profile->version))
        return false;
    switch (profile->version) {
    case 1:
        read_001(&reader, &in);
        break;
    case 5:
        reader.entry_count = cursor_number(&in, 1, "the count of entries");
        read_entries(&reader, &in);
        break;
    case 9:
    case 10:
    case 12:
        read_009_to_012(&reader, &in);
        break;
    case 15:
    case 16:
        read_015_and_016(&reader, &in);
        break;
    default:
        return error_set(err, ERROR_UNSUPPORTED, "unsupported_version",
                         "This is a compilation profile of version %03u, which artflame does not "
                         "read. It reads 001, 005, 009, 010, 012, 015 and 016.",
                         profile->version);
    }
    profile_normalise(profile);
    return cursor_ok(&in);
}
