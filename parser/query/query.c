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
    const char *name;
    const char *value;
    struct error *err;
};

static bool refuse(struct given given, const char *wanted)
{
    return error_set(given.err, ERROR_USAGE, "bad_parameter", "%s must be %s, not '%.80s'.",
                     given.name, wanted, given.value);
}

static bool take_number(struct given given, uint64_t min, uint64_t max, uint64_t *value_out)
{
    uint64_t value;
    if (span_to_u64(span_of(given.value), 10, &value) && value >= min && value <= max) {
        *value_out = value;
        return true;
    }
    char wanted[80] = "a whole number, 0 or more";
    if (max != UINT64_MAX)
        (void)snprintf(wanted, sizeof wanted, "a whole number from %" PRIu64 " to %" PRIu64, min,
                       max);
    return refuse(given, wanted);
}

static bool take_duration(struct given given, uint64_t *ns_out)
{
    return parse_duration(given.value, ns_out) ||
           refuse(given, "a time with a unit, such as 1.5s, 20ms or 100us");
}

static bool take_flag(struct given given, bool *flag_out)
{
    *flag_out = strcmp(given.value, "true") == 0 || strcmp(given.value, "1") == 0;
    return *flag_out || strcmp(given.value, "false") == 0 || strcmp(given.value, "0") == 0 ||
           refuse(given, "true or false");
}

// An empty text counts as none.
static bool take_text(struct given given, const char **text_out)
{
    *text_out = *given.value ? given.value : NULL;
    return true;
}

// The position of `word` in `names`, from `first` on; -1, with an error, if it is not there.
static int choose(struct given given, struct span word, const char *const *names, int first,
                  int count)
{
    char wanted[160] = "";
    for (int i = first; i < count; i++) {
        if (span_equals(word, names[i]))
            return i;
        size_t used = strlen(wanted);
        (void)snprintf(wanted + used, sizeof wanted - used, "%s%s",
                       i == first      ? ""
                       : i + 1 < count ? ", "
                                       : " or ",
                       names[i]);
    }
    refuse(given, wanted);
    return -1;
}

// Sets an enum field from its table of names.
#define take_choice(given, names, first, field)                                                    \
    ({                                                                                             \
        int choice = choose(given, span_of((given).value), names, first, (int)COUNT_OF(names));    \
        (field) = choice < 0 ? (field) : (__typeof__(field))choice;                                \
        choice >= 0;                                                                               \
    })

static bool has_room(struct given given, size_t count, size_t max)
{
    return count < max || error_set(given.err, ERROR_USAGE, "bad_parameter",
                                    "%s can be given at most %zu times.", given.name, max);
}

static bool take_apps(struct given given, struct query *query)
{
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

static bool take_categories(struct given given, struct query *query)
{
    for (struct span rest = span_of(given.value); rest.length;) {
        int category = choose(given, span_split(&rest, ','), category_names, 0, CATEGORY_COUNT);
        if (category < 0)
            return false;
        query->categories |= 1U << category;
    }
    return true;
}

static bool take_transform(struct given given, struct query *query)
{
    struct span method = span_of(given.value);
    struct span word = span_split(&method, ':');
    if (!method.length)
        return refuse(given, "KIND:METHOD, such as focus:android.view.View.draw");
    int kind = choose(given, word, transform_names, 0, (int)COUNT_OF(transform_names));
    return kind >= 0 && has_room(given, query->transforms.count, MAX_TRANSFORMS) &&
           array_push(&query->transforms, given.err,
                      (struct transform){(enum transform_kind)kind, method.start});
}

static bool take_open_key(struct given given, struct query *query)
{
    uint64_t key = 0;
    return take_number(given, 0, UINT64_MAX, &key) &&
           has_room(given, query->open_keys.count, MAX_REPEATS) &&
           array_push(&query->open_keys, given.err, key);
}

static bool take_interval(struct given given, struct query *query)
{
    return take_duration(given, &query->interval_ns) &&
           (query->interval_ns || refuse(given, "more than zero"));
}

static bool take_search(struct given given, struct query *query)
{
    if (strlen(given.value) > MAX_PATTERN_BYTES)
        return error_set(given.err, ERROR_USAGE, "bad_pattern",
                         "A search can be at most %d bytes long.", MAX_PATTERN_BYTES);
    return take_text(given, &query->search);
}

#define FIELD(name) offsetof(struct query, name)

// The parameters that only set one field of a plain type.
static const struct plain_parameter {
    const char *name;
    enum { NUMBER, DURATION, FLAG, TEXT } type;
    size_t field;
    uint64_t min;
    uint64_t max;
} plain_parameters[] = {
    {"from_ns", NUMBER, FIELD(from_ns), 0, UINT64_MAX},
    {"to_ns", NUMBER, FIELD(to_ns), 0, UINT64_MAX},
    {"from", DURATION, FIELD(from_ns), 0, 0},
    {"to", DURATION, FIELD(to_ns), 0, 0},
    {"hide_idle", FLAG, FIELD(hide_idle), 0, 0},
    {"hide_assumed", FLAG, FIELD(hide_assumed), 0, 0},
    {"limit", NUMBER, FIELD(limit), 0, UINT64_MAX},
    {"offset", NUMBER, FIELD(offset), 0, UINT64_MAX},
    {"method", TEXT, FIELD(method), 0, 0},
    {"width", NUMBER, FIELD(width_px), 0, 16384},
    {"left_ns", NUMBER, FIELD(left_ns), 0, UINT64_MAX},
    {"right_ns", NUMBER, FIELD(right_ns), 0, UINT64_MAX},
    {"top_row", NUMBER, FIELD(top_row), 0, INT32_MAX},
    {"rows", NUMBER, FIELD(row_count), 1, 4096},
    {"tracks", FLAG, FIELD(tracks), 0, 0},
    {"inverted", FLAG, FIELD(inverted), 0, 0},
    {"callers_of", TEXT, FIELD(callers_of), 0, 0},
    {"select", NUMBER, FIELD(selected_key), 0, UINT64_MAX},
    {"unfolded", FLAG, FIELD(unfolded), 0, 0},
    {"title", TEXT, FIELD(title), 0, 0},
};

static bool take_plain(struct given given, struct query *query)
{
    for (size_t i = 0; i < COUNT_OF(plain_parameters); i++) {
        const struct plain_parameter *parameter = &plain_parameters[i];
        if (strcmp(given.name, parameter->name) != 0)
            continue;
        void *field = (char *)query + parameter->field;
        switch (parameter->type) {
        case NUMBER:
            return take_number(given, parameter->min, parameter->max, field);
        case DURATION:
            return take_duration(given, field);
        case FLAG:
            return take_flag(given, field);
        case TEXT:
            return take_text(given, field);
        }
    }
    return error_set(given.err, ERROR_USAGE, "unknown_parameter", "There is no parameter '%.80s'.",
                     given.name);
}

bool query_set(struct query *query, const char *name, const char *value, struct error *err)
{
    struct given given = {name, value ? value : "", err};
    if (!text_is_utf8(span_of(given.value)))
        return refuse(given, "UTF-8 text");
    if (strcmp(name, "thread") == 0)
        return has_room(given, query->threads.count, MAX_REPEATS) &&
               array_push(&query->threads, err, given.value);
    if (strcmp(name, "app") == 0)
        return take_apps(given, query);
    if (strcmp(name, "clock") == 0)
        return take_choice(given, clock_names, CLOCK_WALL, query->clock);
    if (strcmp(name, "mode") == 0)
        return take_choice(given, mode_names, MODE_SAMPLED, query->mode);
    if (strcmp(name, "sort") == 0)
        return take_choice(given, order_names, 0, query->order);
    if (strcmp(name, "theme") == 0)
        return take_choice(given, theme_names, 0, query->theme);
    if (strcmp(name, "interval") == 0)
        return take_interval(given, query);
    if (strcmp(name, "category") == 0)
        return take_categories(given, query);
    if (strcmp(name, "transform") == 0)
        return take_transform(given, query);
    if (strcmp(name, "search") == 0)
        return take_search(given, query);
    if (strcmp(name, "open") == 0)
        return take_open_key(given, query);
    return take_plain(given, query);
}
