#include "server/store/catalog/stored_file.h"

#include "parser/index/format.h"

#include <inttypes.h>
#include <stdio.h>

void stored_file_deinit(struct stored_file *file)
{
    free(file->title);
    free(file->file_name);
    free(file->app);
    json_decref(file->labels);
    json_decref(file->other_labels);
    json_decref(file->summary);
    json_decref(file->matched_mapping);
    *file = (struct stored_file){0};
}

void file_list_deinit(struct file_list *list)
{
    for (size_t i = 0; i < list->files.count; i++)
        stored_file_deinit(&list->files.items[i]);
    free(list->files.items);
    *list = (struct file_list){0};
}

bool stored_file_has_outdated_summary(const struct stored_file *file)
{
    return file->kind == &trace_kind && file->summary_version < INDEX_VERSION;
}

bool stored_file_has_moved(const struct stored_file *before, const struct stored_file *after)
{
    return before->kind && (!json_equal(before->labels, after->labels) ||
                            ((before->is_dated || after->is_dated) &&
                             before->recorded_at_ms != after->recorded_at_ms));
}

const char *stored_file_title(const struct stored_file *file, struct short_text *buffer)
{
    if (file->title || file->file_name)
        return file->title ? file->title : file->file_name;
    (void)snprintf(buffer->text, sizeof buffer->text, "%.*s", SHORT_ID_DIGITS, file->id.text);
    return buffer->text;
}

json_t *stored_file_fields(const struct stored_file *file)
{
    // clang-format off
    json_auto_t *all = json_pack("{s:s?, s:s?, s:O, s:O*, s:s?, s:s?, s:b, s:s}",
        "title", file->title,
        "file_name", file->file_name,
        "labels", file->labels,
        "other_labels", file->other_labels,
        "app", file->app,
        "mapping", file->mapping.text[0] && !file->has_mapping_by_labels ? file->mapping.text : NULL,
        "pinned", file->pinned,
        "recorded_at", format_timestamp(file->recorded_at_ms).text);
    // clang-format on
    json_auto_t *fields = json_object();
    for (const char *const *name = file->kind->fields; *name; name++)
        if (json_object_set(fields, *name, json_object_get(all, *name)) != 0)
            return NULL;
    return json_incref(fields);
}

// Gives each label a field of its own, and turns empty texts into null.
static json_t *flatten(json_t *fields)
{
    json_auto_t *flat = json_object();
    const char *name;
    json_t *value;
    json_object_foreach (fields, name, value) {
        bool is_empty = json_is_string(value) && !json_string_length(value);
        if (!json_is_object(value) && json_object_set(flat, name, is_empty ? json_null() : value))
            return NULL;
    }
    json_object_foreach (json_object_get(fields, "labels"), name, value) {
        json_auto_t *field = json_sprintf("labels.%s", name);
        if (json_object_set(flat, json_string_value(field), value) != 0)
            return NULL;
    }
    return json_incref(flat);
}

// The API shows a default for a missing title, and that is what a client sends back.
static bool is_shown_title(const struct stored_file *file, const char *field, const json_t *value)
{
    struct short_text buffer;
    return strcmp(field, "title") == 0 && json_is_string(value) &&
           strcmp(json_string_value(value), stored_file_title(file, &buffer)) == 0;
}

json_t *stored_file_differences(const struct stored_file *file, json_t *fields)
{
    json_auto_t *own_fields = stored_file_fields(file);
    json_auto_t *own = flatten(own_fields);
    json_auto_t *others = flatten(fields);
    json_auto_t *differences = own_fields && own && others ? json_array() : NULL;
    const char *field;
    json_t *sent;
    json_object_foreach (others, field, sent) {
        json_t *stored = json_object_get(own, field);
        stored = stored ? stored : json_null();
        if (json_equal(stored, sent) || is_shown_title(file, field, sent))
            continue;
        json_t *difference =
            json_pack("{s:s, s:O, s:O}", "field", field, "stored", stored, "sent", sent);
        if (json_array_append_new(differences, difference) != 0)
            return NULL;
    }
    return json_incref(differences);
}

bool stored_file_check_expected(const struct stored_file *file, json_t *expected, json_t *changes,
                                struct error *err)
{
    json_auto_t *differences = stored_file_differences(file, expected);
    json_auto_t *wanted = flatten(changes);
    if (!differences || !wanted)
        return error_no_memory(err);
    for (size_t i = 0; i < json_array_size(differences); i++) {
        json_t *difference = json_array_get(differences, i);
        const char *field = json_string_value(json_object_get(difference, "field"));
        json_t *stored = json_object_get(difference, "stored");
        if (json_equal(stored, json_object_get(wanted, field)))
            continue;
        CLEANUP(free_pointer) char *value = json_dumps(stored, JSON_ENCODE_ANY);
        return error_set(err, ERROR_CONFLICT, "edit_conflict",
                         "Someone else has set '%.80s' to %.160s, so nothing was changed. Read the "
                         "%s again, and then decide.",
                         field, value ? value : "another value", file->kind->noun);
    }
    return true;
}

bool stored_file_check_label_count(uint64_t count, uint64_t max_labels, struct error *err)
{
    return count <= max_labels ||
           error_set(err, ERROR_TOO_LARGE, "too_many_labels",
                     "That would make %" PRIu64 " labels, and the limit is %" PRIu64
                     ". Remove some, or ask the server's operator to raise --max-labels.",
                     count, max_labels);
}
