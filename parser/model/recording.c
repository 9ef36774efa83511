#include "parser/model/recording.h"

#include "parser/base/digits.h"

enum { MAX_PROPERTIES = 1000 };

void recording_deinit(struct recording *recording)
{
    system_tables_deinit(&recording->system);
    free(recording->text.items);
    free(recording->property_values.items);
    free(recording->thread_table.items);
    id_map_deinit(&recording->methods);
    id_map_deinit(&recording->threads);
    id_map_deinit(&recording->whole_thread_ids);
    string_set_deinit(&recording->property_keys);
}

static bool append(struct recording *recording, struct span text, char terminator,
                   struct error *err)
{
    if (!array_reserve(&recording->text, text.length * TEXT_REPAIR_GROWTH + 1, err))
        return false;
    recording->text.count += text_repair(text, recording->text.items + recording->text.count,
                                         &recording->warnings[WARNING_BAD_TEXT]);
    recording->text.items[recording->text.count++] = terminator;
    uint64_t max_bytes = min_u64(recording->limits.max_name_bytes, INT32_MAX);
    return recording->text.count <= max_bytes || error_too_many_name_bytes(err, max_bytes);
}

static bool point_at(struct id_map *map, uint64_t id, size_t offset, struct error *err)
{
    uint32_t *value = id_map_at(map, id, NO_INDEX, err);
    if (value)
        *value = (uint32_t)offset;
    return value != NULL;
}

// The method's name began at `start`, with its class if it has one.
static bool end_method(struct recording *recording, uint64_t id, size_t start,
                       const struct method_columns *method, struct error *err)
{
    return append(recording, method->name, '\0', err) &&
           append(recording, method->signature, '\0', err) &&
           append(recording, method->source_file, '\0', err) &&
           point_at(&recording->methods, id, start, err) &&
           limit_check_count(recording->methods.entries.count, recording->limits.max_methods,
                             "methods", err);
}

bool recording_name_method(struct recording *recording, uint64_t id,
                           const struct method_columns *method, struct error *err)
{
    size_t start = recording->text.count;
    if (!append(recording, method->owner, '.', err))
        return false;
    // Dalvik writes class names with slashes.
    const char *end = recording->text.items + recording->text.count;
    for (char *at = recording->text.items + start; (at = memchr(at, '/', (size_t)(end - at)));)
        *at = '.';
    return end_method(recording, id, start, method, err);
}

bool recording_name_frame(struct recording *recording, uint64_t id, struct span name,
                          struct span signature, struct error *err)
{
    const struct method_columns frame = {span_of(""), name, signature, span_of("")};
    return end_method(recording, id, recording->text.count, &frame, err);
}

bool recording_name_thread(struct recording *recording, uint32_t id, struct span name,
                           struct error *err)
{
    size_t start = recording->text.count;
    return append(recording, name, '\0', err) && point_at(&recording->threads, id, start, err) &&
           limit_check_count(recording->threads.entries.count, recording->limits.max_threads,
                             "threads", err);
}

bool recording_set_property(struct recording *recording, struct span key, struct span value,
                            struct error *err)
{
    size_t start = recording->text.count;
    if (!append(recording, key, '\0', err))
        return false;
    uint32_t number =
        string_set_add(&recording->property_keys, span_of(recording->text.items + start), err);
    if (number == NO_INDEX || !limit_check_count(number + 1, MAX_PROPERTIES, "properties", err))
        return false;
    if (number == recording->property_values.count &&
        !array_push(&recording->property_values, err, 0))
        return false;
    recording->property_values.items[number] = (uint32_t)recording->text.count;
    return append(recording, value, '\0', err);
}

bool recording_set_number(struct recording *recording, const char *key, uint64_t value,
                          struct error *err)
{
    char digits[MAX_NUMBER_BYTES];
    struct span text = {digits, (size_t)(put_u64(digits, value) - digits)};
    return recording_set_property(recording, span_of(key), text, err);
}

const char *recording_property(const struct recording *recording, const char *key)
{
    uint32_t number = string_set_find(&recording->property_keys, span_of(key));
    return number == NO_INDEX ? ""
                              : recording->text.items + recording->property_values.items[number];
}

bool recording_number(const struct recording *recording, const char *key, uint64_t *value_out)
{
    return span_to_u64(span_of(recording_property(recording, key)), 10, value_out);
}
