#include "server/http/resources/fields.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "parser/query/query.h"
#include "parser/results/trace_names.h"
#include "server/store/catalog/typed_text.h"

enum { MAX_FILE_NAME_BYTES = 255 };

static bool check_length(const struct settings *settings, const char *name, size_t bytes,
                         struct error *err)
{
    return bytes <= settings->max_field_bytes ||
           error_set(err, ERROR_TOO_LARGE, "field_too_large",
                     "The field '%.64s' is longer than the limit of %s. Shorten it, or ask the "
                     "server's operator to raise --max-field.",
                     name, format_size(settings->max_field_bytes).text);
}

bool fields_check_text(const struct settings *settings, const char *name, struct span value,
                       struct error *err)
{
    if (!check_length(settings, name, value.length, err))
        return false;
    bool is_text = text_is_utf8(value);
    // People paste bidirectional controls unawares, so those are only kept out of the outputs.
    for (size_t i = 0; is_text && i < value.length; i++)
        is_text =
            !text_control_length(value.start + i) || text_bidi_control_length(value.start + i);
    return is_text ||
           error_bad_field(err, "The field '%.64s' must be one line of UTF-8 text.", name);
}

static bool set_text(json_t *object, struct span key, struct span value, struct error *err)
{
    return json_object_setn_new(object, key.start, key.length,
                                json_stringn(value.start, value.length)) == 0 ||
           error_no_memory(err);
}

// `value` is a text, or null to remove the label. This takes its reference.
static bool set_label(json_t *labels, struct span key, json_t *value, struct error *err)
{
    json_auto_t *earlier = json_incref(json_object_getn(labels, key.start, key.length));
    if (json_object_setn_new(labels, key.start, key.length, value) != 0)
        return error_no_memory(err);
    return !json_is_string(earlier) || json_equal(earlier, value) ||
           error_bad_field(err, "The label '%.*s' has two values, '%.64s' and '%.64s'. Keep one.",
                           (int)min_u64(key.length, 64), key.start, json_string_value(earlier),
                           json_string_value(value));
}

static bool add_labels(json_t *fields, struct span text, struct error *err)
{
    if (!json_object_get(fields, "labels"))
        json_object_set_new(fields, "labels", json_object());
    for (struct typed_label label; typed_label_next(&text, &label);) {
        if (!label.key.length || !label.has_value)
            return error_bad_field(err, "A label is KEY=VALUE, such as branch=main; '%.*s' is not.",
                                   (int)min_u64(label.text.length, 64), label.text.start);
        if (!set_label(json_object_get(fields, "labels"), label.key,
                       json_stringn(label.value.start, label.value.length), err))
            return false;
    }
    return true;
}

// Like the parameter of a query, the field may repeat.
static bool add_app(json_t *fields, struct span packages, struct error *err)
{
    const char *earlier = json_string_value(json_object_get(fields, "app"));
    json_t *all = json_pack("s++%", earlier ? earlier : "", earlier ? "," : "", packages.start,
                            packages.length);
    return json_object_set_new(fields, "app", all) == 0 || error_no_memory(err);
}

bool fields_add_from_form(const struct settings *settings, json_t *fields, const char *name,
                          struct span value, struct error *err)
{
    bool is_label = strcmp(name, "label") == 0;
    bool is_app = strcmp(name, "app") == 0;
    if (!is_label && !is_app && strcmp(name, "title") != 0 && strcmp(name, "file_name") != 0 &&
        strcmp(name, "mapping") != 0 && strcmp(name, "recorded_at") != 0)
        return error_set(
            err, ERROR_USAGE, "unknown_field",
            "An upload has no field '%.64s'. Send the file as 'trace' (curl -F "
            "trace=@FILE), with 'title', 'label', 'app', 'mapping' and 'recorded_at' if you like.",
            name);
    if (!check_length(settings, name, value.length, err))
        return false;
    value = typed_text_trim(value);
    if (!value.length)
        return true;
    if (!fields_check_text(settings, name, value, err))
        return false;
    if (is_label)
        return add_labels(fields, value, err);
    return is_app ? add_app(fields, value, err) : set_text(fields, span_of(name), value, err);
}

json_t *fields_clean_file_name(const char *path)
{
    const char *name = file_name_of(path);
    char repaired[MAX_FILE_NAME_BYTES * TEXT_REPAIR_GROWTH + 1];
    uint64_t bad_bytes = 0;
    struct span start = {name, strnlen(name, MAX_FILE_NAME_BYTES)};
    repaired[text_repair(start, repaired, &bad_bytes)] = '\0';
    text_make_printable(repaired);
    return *repaired ? json_string(repaired) : NULL;
}

bool fields_add_file_name(json_t *fields, const char *path, struct error *err)
{
    json_auto_t *name = fields_clean_file_name(path);
    return !name || json_object_get(fields, "file_name") ||
           json_object_set(fields, "file_name", name) == 0 || error_no_memory(err);
}

bool fields_check_labels(const struct settings *settings, json_t *labels, bool allow_null,
                         struct error *err)
{
    if (!json_is_object(labels))
        return error_bad_field(err, "'labels' must be an object, such as {\"branch\": \"main\"}.");
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        if (!*key || strchr(key, '='))
            return error_bad_field(err, "The key of a label cannot be empty or hold '='.");
        if (allow_null && json_is_null(value))
            continue;
        if (!json_is_string(value))
            return error_bad_field(err, "The value of the label '%.64s' must be a string.", key);
        // A label counts as a form writes it, KEY=VALUE.
        if (!check_length(settings, "label", strlen(key) + 1 + json_string_length(value), err) ||
            !fields_check_text(settings, "label", span_of(key), err) ||
            !fields_check_text(settings, "label", span_of(json_string_value(value)), err))
            return false;
    }
    return true;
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
           error_bad_field(
               err, "'mapping' must be the id of a stored mapping, which has 32 hexadecimal "
                    "digits. Store one with curl -F mapping=@mapping.txt at /api/v1/mappings.");
}

// Rewrites the time in the one form that replies have, so that equal times are equal texts.
static bool normalise_date(json_t *value, struct error *err)
{
    uint64_t ms = 0;
    if (!json_string_length(value))
        return true;
    if (parse_timestamp("recorded_at", json_string_value(value), &ms, err))
        return json_string_set(value, format_timestamp(ms).text) == 0 || error_no_memory(err);
    struct error cause = *err;
    return error_bad_field(err, "%s", cause.message);
}

// A stored key may have spaces around it. So a null removes its key as it is written, and a value
// for such a key replaces that label with the trimmed one.
static bool trim_labels(json_t *labels, struct error *err)
{
    json_auto_t *typed = json_copy(labels);
    if (!typed)
        return error_no_memory(err);
    const char *key;
    json_t *value;
    json_object_foreach (typed, key, value)
        if (json_is_string(value) && json_object_set_new(labels, key, json_null()) != 0)
            return error_no_memory(err);
    json_object_foreach (typed, key, value) {
        if (!json_is_string(value))
            continue;
        struct span text = typed_text_trim(span_of(json_string_value(value)));
        if (!set_label(labels, typed_text_trim(span_of(key)), json_stringn(text.start, text.length),
                       err))
            return false;
    }
    return true;
}

static bool check_label_sets(const struct settings *settings, json_t *sets, struct error *err)
{
    bool is_valid = json_is_array(sets);
    for (size_t i = 0; i < json_array_size(sets); i++)
        is_valid &= json_object_size(json_array_get(sets, i)) > 0;
    if (!is_valid)
        return error_bad_field(err, "'other_labels' must be an array of objects that each have a "
                                    "label, such as [{\"version\": \"4.2.1\"}], or [] for none.");
    for (size_t i = 0; i < json_array_size(sets); i++) {
        json_t *labels = json_array_get(sets, i);
        if (!fields_check_labels(settings, labels, false, err) || !trim_labels(labels, err))
            return false;
        const char *key;
        json_t *value;
        void *next;
        json_object_foreach_safe(labels, next, key, value) if (json_is_null(value))
            json_object_del(labels, key);
        if (!fields_check_labels(settings, labels, false, err))
            return false;
    }
    return true;
}

// Trims a text, and puts one comma between packages.
static bool tidy_text(const char *name, json_t *value, struct error *err)
{
    struct span rest = typed_text_trim(span_of(json_string_value(value)));
    size_t capacity = rest.length + 1;
    CLEANUP(free_pointer) char *text = allocate(capacity, 1, err);
    if (!text)
        return false;
    if (strcmp(name, "app") != 0)
        memcpy(text, rest.start, rest.length);
    else
        for (struct span word; (word = typed_text_next_word(&rest)).length;)
            text_join_within(text, capacity, ",", "%.*s", (int)word.length, word.start);
    return json_string_set(value, text) == 0 || error_no_memory(err);
}

static bool check_field_name(const struct file_kind *kind, const char *name, struct error *err)
{
    if (file_kind_has_field(kind, name))
        return true;
    char names[128] = "";
    for (const char *const *field = kind->fields; *field; field++)
        text_join(names, ", ", "%s", *field);
    return error_set(err, ERROR_USAGE, "unknown_field", "'%.64s' cannot be set on a %s, only: %s.",
                     name, kind->noun, names);
}

static bool check_field_value(const struct settings *settings, const char *name, json_t *value,
                              struct error *err)
{
    if (strcmp(name, "labels") == 0)
        return (!json_is_object(value) || trim_labels(value, err)) &&
               fields_check_labels(settings, value, true, err);
    if (strcmp(name, "other_labels") == 0)
        return check_label_sets(settings, value, err);
    if (strcmp(name, "pinned") == 0)
        return json_is_boolean(value) || error_bad_field(err, "'pinned' must be true or false.");
    if (json_is_string(value) && !tidy_text(name, value, err))
        return false;
    const char *text = json_is_null(value) ? "" : json_string_value(value);
    if (!text)
        return error_bad_field(err, "'%s' must be a string or null.", name);
    return fields_check_text(settings, name, span_of(text), err) &&
           (strcmp(name, "app") != 0 || check_app(text, err)) &&
           (strcmp(name, "recorded_at") != 0 || normalise_date(value, err)) &&
           (strcmp(name, "mapping") != 0 || check_mapping_id(text, err));
}

bool fields_check(const struct settings *settings, const struct file_kind *kind, json_t *fields,
                  struct error *err)
{
    const char *name;
    json_t *value;
    json_object_foreach (fields, name, value)
        if (!check_field_name(kind, name, err) || !check_field_value(settings, name, value, err))
            return false;
    return true;
}

bool fields_check_expected(const struct file_kind *kind, json_t *expected, struct error *err)
{
    const char *name;
    json_t *value;
    bool is_valid = json_is_object(expected);
    json_object_foreach (expected, name, value) {
        if (!check_field_name(kind, name, err) ||
            (strcmp(name, "recorded_at") == 0 && !normalise_date(value, err)))
            return false;
        is_valid &= json_is_object(value) == (strcmp(name, "labels") == 0);
    }
    return is_valid ||
           error_bad_field(err, "'expected' must be an object of fields as you last saw them, such "
                                "as {\"title\": \"Old\", \"labels\": {\"build\": \"41\"}}.");
}
