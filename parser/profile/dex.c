#include "parser/profile/dex.h"

#include "parser/base/cursor.h"

enum {
    HEADER_BYTES = 0x70,
    CONTAINER_HEADER_BYTES = 0x78,
    ID_BYTES = 4,
    PROTO_BYTES = 12,
    METHOD_BYTES = 8,
    CLASS_DEF_BYTES = 32,
    MAX_METHOD_IDS = 65536,
    MAX_PARAMETERS = 255,
    ACCESS_NATIVE = 0x100,
};

static bool error_bad_dex(struct error *err, const struct dex *dex, uint64_t offset,
                          const char *cause)
{
    return error_set(err, ERROR_DAMAGED, "damaged_dex",
                     "%.150s is damaged at offset %llu: %s. Copy or build the app again.",
                     dex->name, (unsigned long long)offset, cause);
}

bool dex_has_magic(struct span start)
{
    return span_starts_with(start, "dex\n");
}

static bool read_table(const struct dex *dex, size_t field, size_t item_bytes,
                       struct dex_table *table_out, struct error *err)
{
    *table_out = (struct dex_table){load_u32(dex->bytes + field), load_u32(dex->bytes + field + 4)};
    return table_out->offset + (uint64_t)table_out->count * item_bytes <= dex->size ||
           error_bad_dex(err, dex, field, "a table ends outside the file");
}

bool dex_init(struct dex *dex, const char *name, struct span bytes, size_t header_offset,
              struct error *err)
{
    *dex = (struct dex){.name = name, .bytes = (const uint8_t *)bytes.start, .size = bytes.length};
    size_t at = header_offset;
    if (at + HEADER_BYTES > dex->size)
        return error_bad_dex(err, dex, at, "the header is cut off");
    if (!dex_has_magic((struct span){bytes.start + at, HEADER_BYTES}))
        return error_bad_dex(err, dex, at, "this is not the start of a DEX file");
    if (load_u32(dex->bytes + at + 0x28) != 0x12345678)
        return error_bad_dex(err, dex, at + 0x28, "the byte order mark is wrong");
    size_t file_bytes = load_u32(dex->bytes + at + 0x20);
    if (file_bytes < HEADER_BYTES || at + file_bytes > dex->size)
        return error_bad_dex(err, dex, at + 0x20, "the file is not as long as its header says");
    if (load_u32(dex->bytes + at + 0x24) >= CONTAINER_HEADER_BYTES && at + file_bytes < dex->size)
        dex->next_header = at + file_bytes;
    return read_table(dex, at + 0x38, ID_BYTES, &dex->strings, err) &&
           read_table(dex, at + 0x40, ID_BYTES, &dex->types, err) &&
           read_table(dex, at + 0x48, PROTO_BYTES, &dex->protos, err) &&
           read_table(dex, at + 0x58, METHOD_BYTES, &dex->methods, err) &&
           read_table(dex, at + 0x60, CLASS_DEF_BYTES, &dex->class_defs, err) &&
           (dex->methods.count <= MAX_METHOD_IDS ||
            error_bad_dex(err, dex, at + 0x58, "there are more than 65,536 method ids"));
}

// A cursor at `offset`, or at the file's end if that comes first.
static struct cursor dex_cursor(const struct dex *dex, size_t offset, struct error *err)
{
    err->kind = ERROR_NONE;
    struct cursor in = cursor_describing(
        dex->bytes, dex->size, (struct cursor_source){"damaged_dex", dex->name, "the file", err});
    cursor_take_up_to(&in, offset);
    return in;
}

// Finds the item of `table` whose index was read at `field`.
static bool find_item(const struct dex *dex, struct dex_table table, size_t item_bytes,
                      uint32_t index, size_t field, size_t *offset_out, struct error *err)
{
    *offset_out = table.offset + index * item_bytes;
    return index < table.count ||
           error_bad_dex(err, dex, field, "an index is past its table's end");
}

static bool is_surrogate(const uint8_t *at, const uint8_t *end, uint8_t half)
{
    return end - at >= 3 && at[0] == 0xed && (at[1] & 0xf0) == half;
}

// text_append() joins surrogate pairs, but would take a lone surrogate for three bad bytes.
static void append_modified_utf8(struct text_buffer *out, const uint8_t *start, const uint8_t *end)
{
    for (const uint8_t *at = start; (at = memchr(at, 0xed, (size_t)(end - at)));) {
        bool is_high = is_surrogate(at, end, 0xa0);
        if (is_high && is_surrogate(at + 3, end, 0xb0)) {
            at += 6;
        } else if (is_high || is_surrogate(at, end, 0xb0)) {
            text_append(out, (struct span){(const char *)start, (size_t)(at - start)});
            text_append(out, span_of(REPLACEMENT_CHARACTER));
            start = at += 3;
        } else {
            at++;
        }
    }
    text_append(out, (struct span){(const char *)start, (size_t)(end - start)});
}

// Appends the string whose index stands at `field`.
static bool append_string(const struct dex *dex, size_t field, struct text_buffer *out,
                          struct error *err)
{
    size_t id;
    if (!find_item(dex, dex->strings, ID_BYTES, load_u32(dex->bytes + field), field, &id, err))
        return false;
    struct cursor in = dex_cursor(dex, load_u32(dex->bytes + id), err);
    if (!cursor_left(&in))
        return error_bad_dex(err, dex, id, "a string starts outside the file");
    cursor_uleb128(&in, "a string's length");
    size_t max_bytes = saturating_sub(MAX_DESCRIPTOR_BYTES, out->bytes.count);
    const uint8_t *end = memchr(in.at, 0, min_u64(cursor_left(&in), max_bytes));
    if (!end || !cursor_ok(&in)) {
        cursor_fail(&in, "a name does not end within the file or 64 KiB");
        return false;
    }
    append_modified_utf8(out, in.at, end);
    return true;
}

static bool append_type(const struct dex *dex, uint32_t type, size_t field, struct text_buffer *out,
                        struct error *err)
{
    size_t id;
    return find_item(dex, dex->types, ID_BYTES, type, field, &id, err) &&
           append_string(dex, id, out, err);
}

static bool check_profile_index(const struct dex *dex, struct dex_table table, uint32_t index,
                                const char *what, struct error *err)
{
    return index < table.count ||
           error_set(err, ERROR_DAMAGED, "damaged_profile",
                     "The profile lists %s %u, but %.150s has only %u. Copy or build it again.",
                     what, index, dex->name, table.count);
}

bool dex_append_type(const struct dex *dex, uint32_t type, struct text_buffer *out,
                     struct error *err)
{
    return check_profile_index(dex, dex->types, type, "type", err) &&
           append_string(dex, dex->types.offset + (size_t)type * ID_BYTES, out, err);
}

bool dex_append_class_def(const struct dex *dex, uint32_t class_def, struct text_buffer *out,
                          struct error *err)
{
    size_t at = dex->class_defs.offset + (size_t)class_def * CLASS_DEF_BYTES;
    return check_profile_index(dex, dex->class_defs, class_def, "class", err) &&
           append_type(dex, load_u32(dex->bytes + at), at, out, err);
}

// Appends the types of the list whose offset stands at `field`.
static bool append_parameters(const struct dex *dex, size_t field, struct text_buffer *out,
                              struct error *err)
{
    size_t list = load_u32(dex->bytes + field);
    if (!list)
        return true;
    if (list + 4 > dex->size)
        return error_bad_dex(err, dex, field, "a list of parameters starts outside the file");
    size_t count = load_u32(dex->bytes + list);
    size_t end = list + 4 + 2 * count;
    if (count > MAX_PARAMETERS || end > dex->size)
        return error_bad_dex(err, dex, list, "a list of parameters is too long");
    for (size_t at = list + 4; at < end; at += 2)
        if (!append_type(dex, load_u16(dex->bytes + at), at, out, err))
            return false;
    return true;
}

bool dex_append_method(const struct dex *dex, uint32_t method, struct text_buffer *out,
                       struct error *err)
{
    size_t id = dex->methods.offset + (size_t)method * METHOD_BYTES;
    size_t proto;
    if (!check_profile_index(dex, dex->methods, method, "method", err) ||
        !find_item(dex, dex->protos, PROTO_BYTES, load_u16(dex->bytes + id + 2), id + 2, &proto,
                   err) ||
        !append_type(dex, load_u16(dex->bytes + id), id, out, err))
        return false;
    text_append(out, span_of("->"));
    if (!append_string(dex, id + 4, out, err))
        return false;
    text_append(out, span_of("("));
    if (!append_parameters(dex, proto + 8, out, err))
        return false;
    text_append(out, span_of(")"));
    return append_type(dex, load_u32(dex->bytes + proto + 4), proto + 4, out, err);
}

static void mark_methods(const struct dex *dex, struct cursor *in, uint64_t count,
                         uint8_t *definitions)
{
    for (uint64_t method = 0; count-- && cursor_ok(in);) {
        method += (uint32_t)cursor_uleb128(in, "a method's index");
        if (method >= dex->methods.count)
            cursor_fail(in, "an index is past its table's end");
        bool is_native = cursor_uleb128(in, "a method's flags") & ACCESS_NATIVE;
        cursor_uleb128(in, "a method's offset");
        if (cursor_ok(in))
            definitions[method] = is_native ? DEFINED_NATIVE : DEFINED;
    }
}

// A class's data is four counts, then its static and instance fields, and its direct and virtual
// methods.
static void mark_class(const struct dex *dex, struct cursor *in, uint8_t *definitions)
{
    uint32_t counts[4];
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        counts[i] = (uint32_t)cursor_uleb128(in, "a count of members");
    for (uint64_t numbers = 2 * ((uint64_t)counts[0] + counts[1]); numbers-- && cursor_ok(in);)
        cursor_uleb128(in, "a field");
    mark_methods(dex, in, counts[2], definitions);
    mark_methods(dex, in, counts[3], definitions);
}

static bool mark_classes(const struct dex *dex, uint8_t *definitions, struct error *err)
{
    uint64_t read_bytes = 0;
    for (size_t i = 0; i < dex->class_defs.count; i++) {
        size_t field = dex->class_defs.offset + i * CLASS_DEF_BYTES + 24;
        size_t start = load_u32(dex->bytes + field);
        if (start >= dex->size)
            return error_bad_dex(err, dex, field, "a class's data starts outside the file");
        struct cursor in = dex_cursor(dex, start, err);
        if (start)
            mark_class(dex, &in, definitions);
        if (!cursor_ok(&in))
            return false;
        read_bytes += dex->size - start - cursor_left(&in);
        if (read_bytes > dex->size)
            return error_bad_dex(err, dex, field, "the data of several classes overlap");
    }
    return true;
}

uint8_t *dex_definitions(const struct dex *dex, struct error *err)
{
    uint8_t *definitions = allocate(dex->methods.count, 1, err);
    if (!definitions || mark_classes(dex, definitions, err))
        return definitions;
    free(definitions);
    return NULL;
}
