#include "server/http/resources/fields.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "parser/query/query.h"

enum { MAX_FILE_NAME_BYTES = 255 };

bool check_field_text(const struct settings *settings, const char *name, struct span value,
                      struct error *err)
{
    if (value.length > settings->max_field_bytes)
        return error_set(err, ERROR_TOO_LARGE, "field_too_large",
                         "The field '%.64s' is longer than the limit of %s. Shorten it, or raise "
                         "--max-field.",
                         name, format_size(settings->max_field_bytes).text);
    bool is_text = text_is_utf8(value);
    for (size_t i = 0; is_text && i < value.length; i++)
        is_text = !text_control_length(value.start + i);
    return is_text || error_set(err, ERROR_USAGE, "bad_field",
                                "The field '%.64s' must be one line of UTF-8 text.", name);
}

static bool set_text(json_t *object, struct span key, struct span value, struct error *err)
{
    return json_object_setn_new(object, key.start, key.length,
                                json_stringn(value.start, value.length)) == 0 ||
           error_no_memory(err);
}

static bool add_label(json_t *fields, struct span label, struct error *err)
{
    struct span value = label;
    struct span key = span_split(&value, '=');
    if (!key.length || key.length == label.length)
        return error_set(err, ERROR_USAGE, "bad_field",
                         "A label is KEY=VALUE, as in -F label=branch=main; '%.*s' is not.",
                         (int)min_u64(label.length, 64), label.start);
    if (!json_object_get(fields, "labels"))
        json_object_set_new(fields, "labels", json_object());
    return set_text(json_object_get(fields, "labels"), key, value, err);
}

// Like the parameter of a query, the field may repeat.
static bool add_app(json_t *fields, struct span packages, struct error *err)
{
    const char *earlier = json_string_value(json_object_get(fields, "app"));
    json_t *all = json_pack("s++%", earlier ? earlier : "", earlier ? "," : "", packages.start,
                            packages.length);
    return json_object_set_new(fields, "app", all) == 0 || error_no_memory(err);
}

bool add_form_field(const struct settings *settings, json_t *fields, const char *name,
                    struct span value, struct error *err)
{
    bool is_label = strcmp(name, "label") == 0;
    bool is_app = strcmp(name, "app") == 0;
    if (!is_label && !is_app && strcmp(name, "title") != 0 && strcmp(name, "file_name") != 0 &&
        strcmp(name, "mapping") != 0)
        return error_set(err, ERROR_USAGE, "unknown_field",
                         "An upload has no field '%.64s'. Send the file as 'trace' (curl -F "
                         "trace=@FILE), with 'title', 'label', 'app' and 'mapping' if you like.",
                         name);
    if (!value.length)
        return true;
    if (!check_field_text(settings, name, value, err))
        return false;
    if (is_label)
        return add_label(fields, value, err);
    return is_app ? add_app(fields, value, err) : set_text(fields, span_of(name), value, err);
}

json_t *repaired_file_name(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    char repaired[MAX_FILE_NAME_BYTES * TEXT_REPAIR_GROWTH + 1];
    uint64_t bad_bytes = 0;
    struct span start = {name, strnlen(name, MAX_FILE_NAME_BYTES)};
    repaired[text_repair(start, repaired, &bad_bytes)] = '\0';
    text_make_printable(repaired);
    return *repaired ? json_string(repaired) : NULL;
}

bool add_file_name(json_t *fields, const char *path, struct error *err)
{
    json_auto_t *name = repaired_file_name(path);
    return !name || json_object_get(fields, "file_name") ||
           json_object_set(fields, "file_name", name) == 0 || error_no_memory(err);
}

bool check_labels(const struct settings *settings, json_t *labels, bool allow_null,
                  struct error *err)
{
    if (!json_is_object(labels))
        return error_set(err, ERROR_USAGE, "bad_field",
                         "'labels' must be an object, such as {\"branch\": \"main\"}.");
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        if (!*key || strchr(key, '='))
            return error_set(err, ERROR_USAGE, "bad_field",
                             "The key of a label cannot be empty or hold '='.");
        if (allow_null && json_is_null(value))
            continue;
        if (!json_is_string(value))
            return error_set(err, ERROR_USAGE, "bad_field",
                             "The value of the label '%.64s' must be a string.", key);
        if (!check_field_text(settings, "label", span_of(key), err) ||
            !check_field_text(settings, "label", span_of(json_string_value(value)), err))
            return false;
    }
    return true;
}

// Null becomes "", which clears what is stored.
static bool read_text(const struct settings *settings, const char *name, const json_t *value,
                      const char **text_out, struct error *err)
{
    *text_out = json_is_null(value) ? "" : json_string_value(value);
    if (!*text_out)
        return error_set(err, ERROR_USAGE, "bad_field", "'%s' must be a string or null.", name);
    return check_field_text(settings, name, span_of(*text_out), err);
}

// A stored value that queries refuse would make the trace impossible to open.
static bool check_app(const char *packages, struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    return !*packages || query_set(&query, "app", packages, err);
}

// An empty text passes too.
static bool check_mapping_id(const char *text, struct error *err)
{
    struct content_id id;
    return !*text || content_id_parse(span_of(text), &id) ||
           error_set(err, ERROR_USAGE, "bad_field",
                     "'mapping' must be the id of a stored mapping, which has 32 hexadecimal "
                     "digits. Store one with curl -F mapping=@mapping.txt at /api/v1/mappings.");
}

static bool read_change(const struct settings *settings, const char *name, json_t *value,
                        struct entry_changes *changes, struct error *err)
{
    if (strcmp(name, "title") == 0)
        return read_text(settings, name, value, &changes->title, err);
    if (strcmp(name, "file_name") == 0)
        return read_text(settings, name, value, &changes->file_name, err);
    if (strcmp(name, "app") == 0)
        return read_text(settings, name, value, &changes->app, err) && check_app(changes->app, err);
    if (strcmp(name, "mapping") == 0)
        return read_text(settings, name, value, &changes->mapping, err) &&
               check_mapping_id(changes->mapping, err);
    if (strcmp(name, "labels") == 0) {
        changes->labels = value;
        return check_labels(settings, value, true, err);
    }
    if (strcmp(name, "pinned") == 0) {
        changes->pin = json_is_true(value) ? PIN_SET : PIN_CLEAR;
        return json_is_boolean(value) ||
               error_set(err, ERROR_USAGE, "bad_field", "'pinned' must be true or false.");
    }
    return error_set(
        err, ERROR_USAGE, "unknown_field",
        "'%.64s' cannot be changed; title, labels, app, mapping, pinned and file_name can.", name);
}

bool read_changes(const struct settings *settings, json_t *fields,
                  struct entry_changes *changes_out, struct error *err)
{
    struct entry_changes changes = {.max_labels = settings->max_labels};
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at))
        if (!read_change(settings, json_object_iter_key(at), json_object_iter_value(at), &changes,
                         err))
            return false;
    *changes_out = changes;
    return true;
}
