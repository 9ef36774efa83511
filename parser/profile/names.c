#include "parser/profile/names.h"

#include "parser/base/units.h"
#include "parser/model/limits.h"

enum { MAX_NAME_BYTES = 512 << 20 };

void names_deinit(struct names *names)
{
    string_set_deinit(&names->text);
    free(names->originals.items);
}

bool names_check_size(uint64_t *total_bytes, struct span descriptor, struct error *err)
{
    *total_bytes += descriptor.length;
    return *total_bytes <= MAX_NAME_BYTES ||
           error_set(err, ERROR_TOO_LARGE, "app_too_large",
                     "The names of the methods and classes are longer than %s together, which is "
                     "the limit.",
                     format_size(MAX_NAME_BYTES).text);
}

bool names_take(struct names *names, struct text_buffer *buffer, uint32_t *number_out,
                struct error *err)
{
    struct span text;
    if (!text_result(buffer, &text, err) || !names_check_size(&names->added_bytes, text, err))
        return false;
    text_clear(buffer);
    *number_out = string_set_add(&names->text, text, err);
    return *number_out != NO_INDEX;
}

static size_t count_dimensions(struct span descriptor)
{
    return strspn(descriptor.start, "[");
}

// Whether the descriptor names a class, a method of one, or an array of one.
static bool has_class(struct span descriptor)
{
    return descriptor.start[count_dimensions(descriptor)] == 'L';
}

// Appends the descriptor's name as a mapping writes it, and returns its signature, which points
// into the descriptor.
static const char *append_symbol(struct text_buffer *out, struct span descriptor)
{
    size_t dimensions = count_dimensions(descriptor);
    struct descriptor parts = descriptor_split(span_after(descriptor, dimensions));
    descriptor_append_java_type(out, parts.owner);
    if (!parts.is_method)
        return NULL;
    text_append(out, span_of("."));
    text_append(out, parts.name);
    return parts.name.start + parts.name.length;
}

static struct renaming *rename_all(const struct names *names, struct input mapping,
                                   struct error *err)
{
    uint32_t count = (uint32_t)names->text.starts.count;
    CLEANUP(free_pointer) struct symbol *symbols = allocate(count, sizeof *symbols, err);
    CLEANUP(free_pointer) uint32_t *numbers = allocate(count, sizeof *numbers, err);
    CLEANUP(names_deinit) struct names dotted = {0};
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    if (!symbols || !numbers)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        symbols[i].signature = append_symbol(&buffer, names_dex_name(names, i));
        if (!names_take(&dotted, &buffer, &numbers[i], err))
            return NULL;
    }
    for (uint32_t i = 0; i < count; i++)
        symbols[i].name = names_dex_name(&dotted, numbers[i]).start;
    return renaming_create(mapping, DEFAULT_TRACE_LIMITS.max_unpacked_bytes, symbols, count, err);
}

static bool add_originals(struct names *names, const struct renaming *renaming, struct error *err)
{
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    for (uint32_t i = 0; i < renaming->count; i++) {
        struct span own = names_dex_name(names, i);
        uint32_t original = i;
        if (has_class(own)) {
            text_append(&buffer, (struct span){own.start, count_dimensions(own)});
            descriptor_append(&buffer, renaming->symbols[i]);
            if (!names_take(names, &buffer, &original, err))
                return false;
        }
        if (!array_push(&names->originals, err, original))
            return false;
    }
    names->warnings = renaming_warnings(renaming);
    return true;
}

bool names_apply_mapping(struct names *names, struct input mapping, struct error *err)
{
    struct renaming *renaming = rename_all(names, mapping, err);
    bool was_applied = renaming && add_originals(names, renaming, err);
    renaming_destroy(renaming);
    return was_applied;
}
