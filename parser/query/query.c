#include "parser/query/query.h"

#include "parser/base/text.h"
#include "parser/base/units.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_TRANSFORMS = 64, MAX_REPEATS = 4096, MAX_PATTERN_BYTES = 1024 };

static const char *const order_names[] = {"self", "total", "calls", "name"};
static const char *const transform_names[] = {"focus", "merge", "collapse", "drop", "recursion"};

void query_init(struct query *query)
{
    *query = (struct query){
        .to_ns = END_OF_TIME,
        .limit = 50,
        .width_px = 1500,
        .right_ns = END_OF_TIME,
        .row_count = 512,
        .search_step_limit = 100000,
    };
}

void query_deinit(struct query *query)
{
    free(query->threads.items);
    free(query->apps.items);
    free(query->transforms.items);
    free(query->open_keys.items);
}

// One parameter on its way in.
struct given {
    const struct parameter_spec *spec;
    const char *value;
    struct query *query;
    struct error *err;
};

struct parameter_spec {
    const char *name;
    bool (*take)(struct given given);
    size_t field; // The offset in the query, for a `take` that several parameters share.
    uint64_t min; // Of a number.
    uint64_t max;
};

static void *field_of(struct given given)
{
    return (char *)given.query + given.spec->field;
}

static bool refuse_part(struct given given, struct span part, const char *wanted)
{
    return error_set(given.err, ERROR_USAGE, "bad_parameter", "%s must be %s, not '%.*s'.",
                     given.spec->name, wanted, part.length < 80 ? (int)part.length : 80,
                     part.start);
}

static bool refuse(struct given given, const char *wanted)
{
    return refuse_part(given, span_of(given.value), wanted);
}

static bool read_number(struct given given, uint64_t *value_out)
{
    const struct parameter_spec *spec = given.spec;
    uint64_t value;
    if (span_to_u64(span_of(given.value), 10, &value) && value >= spec->min && value <= spec->max) {
        *value_out = value;
        return true;
    }
    char wanted[80] = "a whole number, 0 or more";
    if (spec->max != UINT64_MAX)
        (void)snprintf(wanted, sizeof wanted, "a whole number from %" PRIu64 " to %" PRIu64,
                       spec->min, spec->max);
    return refuse(given, wanted);
}

static bool take_number(struct given given)
{
    return read_number(given, field_of(given));
}

static bool take_duration(struct given given)
{
    return parse_duration(given.value, field_of(given)) ||
           refuse(given, "a time with a unit, such as 1.5s, 20ms or 100us");
}

static bool take_interval(struct given given)
{
    return take_duration(given) && (given.query->interval_ns || refuse(given, "more than zero"));
}

static bool take_flag(struct given given)
{
    bool *flag = field_of(given);
    *flag = strcmp(given.value, "true") == 0 || strcmp(given.value, "1") == 0;
    return *flag || strcmp(given.value, "false") == 0 || strcmp(given.value, "0") == 0 ||
           refuse(given, "true or false");
}

// An empty text counts as none.
static bool take_text(struct given given)
{
    *(const char **)field_of(given) = *given.value ? given.value : NULL;
    return true;
}

static bool take_search(struct given given)
{
    if (strlen(given.value) > MAX_PATTERN_BYTES)
        return error_set(given.err, ERROR_USAGE, "bad_pattern",
                         "A search can be at most %d bytes long.", MAX_PATTERN_BYTES);
    return take_text(given);
}

// The position of `word` in `names`, from `first` on; -1, with an error, if it is not there.
static int choose(struct given given, struct span word, const char *const *names, int first,
                  int count)
{
    char wanted[160] = "";
    for (int i = first; i < count; i++) {
        if (span_equals(word, names[i]))
            return i;
        const char *joint = i + 1 < count ? ", " : " or ";
        size_t used = strlen(wanted);
        (void)snprintf(wanted + used, sizeof wanted - used, "%s%s", used ? joint : "", names[i]);
    }
    refuse_part(given, word, wanted);
    return -1;
}

// Sets an enum field from its table of names.
#define take_choice(given, names, first, field)                                                    \
    ({                                                                                             \
        int choice = choose(given, span_of((given).value), names, first, (int)COUNT_OF(names));    \
        (field) = choice < 0 ? (field) : (__typeof__(field))choice;                                \
        choice >= 0;                                                                               \
    })

static bool take_clock(struct given given)
{
    return take_choice(given, clock_names, CLOCK_WALL, given.query->clock);
}

static bool take_mode(struct given given)
{
    return take_choice(given, mode_names, MODE_SAMPLED, given.query->mode);
}

static bool take_order(struct given given)
{
    return take_choice(given, order_names, 0, given.query->order);
}

static bool take_theme(struct given given)
{
    return take_choice(given, theme_names, 0, given.query->theme);
}

static bool has_room(struct given given, size_t count, size_t max)
{
    return count < max || error_set(given.err, ERROR_USAGE, "bad_parameter",
                                    "%s can be given at most %zu times.", given.spec->name, max);
}

static bool take_thread(struct given given)
{
    return has_room(given, given.query->threads.count, MAX_REPEATS) &&
           array_push(&given.query->threads, given.err, given.value);
}

static bool take_apps(struct given given)
{
    struct query *query = given.query;
    if (!array_push(&query->apps, given.err, given.value))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < query->apps.count; i++)
        for (struct span rest = span_of(query->apps.items[i]); rest.length; count++)
            span_split(&rest, ',');
    return count <= MAX_APP_PACKAGES ||
           error_set(given.err, ERROR_USAGE, "bad_parameter", "Name at most %d app packages.",
                     MAX_APP_PACKAGES);
}

static bool take_categories(struct given given)
{
    for (struct span rest = span_of(given.value); rest.length;) {
        struct span word = span_trim(span_split(&rest, ','));
        int category = choose(given, word, category_names, 0, CATEGORY_COUNT);
        if (category < 0)
            return false;
        given.query->categories |= 1U << category;
    }
    return true;
}

static bool take_transform(struct given given)
{
    struct span method = span_of(given.value);
    struct span word = span_split(&method, ':');
    if (!method.length)
        return refuse(given, "KIND:METHOD, such as focus:android.view.View.draw");
    int kind = choose(given, word, transform_names, 0, (int)COUNT_OF(transform_names));
    return kind >= 0 && has_room(given, given.query->transforms.count, MAX_TRANSFORMS) &&
           array_push(&given.query->transforms, given.err,
                      (struct transform){(enum transform_kind)kind, method.start});
}

static bool take_open_key(struct given given)
{
    uint64_t key = 0;
    return read_number(given, &key) && has_room(given, given.query->open_keys.count, MAX_REPEATS) &&
           array_push(&given.query->open_keys, given.err, key);
}

#define FIELD(name) .field = offsetof(struct query, name)

static const struct parameter_spec parameters[] = {
    // The selection.
    {"thread", .take = take_thread},
    {"clock", .take = take_clock},
    {"from_ns", take_number, FIELD(from_ns), .max = UINT64_MAX},
    {"to_ns", take_number, FIELD(to_ns), .max = UINT64_MAX},
    {"from", take_duration, FIELD(from_ns)},
    {"to", take_duration, FIELD(to_ns)},
    {"app", .take = take_apps},
    {"mode", .take = take_mode},
    {"interval", take_interval, FIELD(interval_ns)},
    // Filters and transforms.
    {"hide_idle", take_flag, FIELD(hide_idle)},
    {"hide_assumed", take_flag, FIELD(hide_assumed)},
    {"category", .take = take_categories},
    {"transform", .take = take_transform},
    {"search", take_search, FIELD(search)},
    // Tables.
    {"sort", .take = take_order},
    {"limit", take_number, FIELD(limit), .max = UINT64_MAX},
    {"offset", take_number, FIELD(offset), .max = UINT64_MAX},
    {"method", take_text, FIELD(method)},
    // Pictures.
    {"width", take_number, FIELD(width_px), .max = 16384},
    {"left_ns", take_number, FIELD(left_ns), .max = UINT64_MAX},
    {"right_ns", take_number, FIELD(right_ns), .max = UINT64_MAX},
    {"top_row", take_number, FIELD(top_row), .max = INT32_MAX},
    {"rows", take_number, FIELD(row_count), .min = 1, .max = 4096},
    {"tracks", take_flag, FIELD(tracks)},
    {"inverted", take_flag, FIELD(inverted)},
    {"callers_of", take_text, FIELD(callers_of)},
    {"select", take_number, FIELD(selected_key), .max = UINT64_MAX},
    {"open", take_open_key, .max = UINT64_MAX},
    {"unfolded", take_flag, FIELD(unfolded)},
    {"theme", .take = take_theme},
    {"title", take_text, FIELD(title)},
};

bool query_set(struct query *query, const char *name, const char *value, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        if (strcmp(name, parameters[i].name) != 0)
            continue;
        struct given given = {&parameters[i], value ? value : "", query, err};
        return text_is_utf8(span_of(given.value)) ? given.spec->take(given)
                                                  : refuse(given, "UTF-8 text");
    }
    return error_set(err, ERROR_USAGE, "unknown_parameter", "There is no parameter '%.80s'.", name);
}
