#include "parser/profile/dex.h"

#include "parser/base/numbers.h"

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

bool is_dex_file(struct span start)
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
    if (!is_dex_file((struct span){bytes.start + at, HEADER_BYTES}))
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

// Reads a ULEB128 at `*at`, and moves past it.
static bool read_varying(const struct dex *dex, size_t *at, uint32_t *value_out, struct error *err)
{
    *value_out = 0;
    for (size_t i = 0; i < 5 && *at + i < dex->size; i++) {
        *value_out |= (uint32_t)(dex->bytes[*at + i] & 0x7f) << 7 * i;
        if (dex->bytes[*at + i] < 0x80) {
            *at += i + 1;
            return true;
        }
    }
    return error_bad_dex(err, dex, *at, "a number does not end");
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
    size_t at = load_u32(dex->bytes + id);
    if (at >= dex->size)
        return error_bad_dex(err, dex, id, "a string starts outside the file");
    uint32_t utf16_length;
    if (!read_varying(dex, &at, &utf16_length, err))
        return false;
    size_t room = excess_u64(MAX_DESCRIPTOR_BYTES, out->bytes.count);
    const uint8_t *end = memchr(dex->bytes + at, 0, min_u64(dex->size - at, room));
    if (!end)
        return error_bad_dex(err, dex, at, "a name does not end within the file or 64 KiB");
    append_modified_utf8(out, dex->bytes + at, end);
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

static bool mark_methods(const struct dex *dex, size_t *at, uint32_t count, uint8_t *definitions,
                         struct error *err)
{
    for (uint64_t method = 0; count--;) {
        size_t field = *at;
        uint32_t step;
        uint32_t access;
        uint32_t code_offset;
        if (!read_varying(dex, at, &step, err) || !read_varying(dex, at, &access, err) ||
            !read_varying(dex, at, &code_offset, err))
            return false;
        method += step;
        if (method >= dex->methods.count)
            return error_bad_dex(err, dex, field, "an index is past its table's end");
        definitions[method] = access & ACCESS_NATIVE ? DEFINED_NATIVE : DEFINED;
    }
    return true;
}

// A class's data is four counts, then its static and instance fields, and its direct and virtual
// methods.
static bool mark_class(const struct dex *dex, size_t *at, uint8_t *definitions, struct error *err)
{
    uint32_t counts[4];
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (!read_varying(dex, at, &counts[i], err))
            return false;
    uint32_t skipped;
    for (uint64_t numbers = 2 * ((uint64_t)counts[0] + counts[1]); numbers--;)
        if (!read_varying(dex, at, &skipped, err))
            return false;
    return mark_methods(dex, at, counts[2], definitions, err) &&
           mark_methods(dex, at, counts[3], definitions, err);
}

static bool mark_classes(const struct dex *dex, uint8_t *definitions, struct error *err)
{
    uint64_t read_bytes = 0;
    for (size_t i = 0; i < dex->class_defs.count; i++) {
        size_t field = dex->class_defs.offset + i * CLASS_DEF_BYTES + 24;
        size_t start = load_u32(dex->bytes + field);
        size_t at = start;
        if (start >= dex->size)
            return error_bad_dex(err, dex, field, "a class's data starts outside the file");
        if (start && !mark_class(dex, &at, definitions, err))
            return false;
        read_bytes += at - start;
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
