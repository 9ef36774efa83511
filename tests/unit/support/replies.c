#include "tests/unit/support/replies.h"

#include <inttypes.h>
#include <stdio.h>

static void destroy_query(void *query)
{
    query_deinit(query);
    free(query);
}

struct query *try_query(const char *text)
{
    struct query *query = keep(calloc(1, sizeof *query), destroy_query);
    query_init(query);
    for (char *rest = keep(strdup(text), free); rest && *rest;) {
        char *value = strsep(&rest, "&");
        const char *name = strsep(&value, "=");
        if (!query_set(query, name, value ? value : "", &last_error))
            return NULL;
    }
    return query;
}

const char *try_report(const struct index *index, const struct report *report, const char *query)
{
    const struct query *parameters = try_query(query);
    CLEANUP(writer_deinit) struct writer out = {0};
    must(writer_init(&out, (struct writer_options){.fd = -1}, &last_error));
    if (!parameters || !report_write(report, index, parameters, &out, &last_error)) {
        must(last_error.kind == ERROR_BAD_INDEX || writer_offset(&out) == 0);
        return NULL;
    }
    must(writer_finish(&out, &last_error));
    return joined((struct span){out.memory.items, out.memory.count}, BYTES("")).start;
}

static const char *report_text(const struct index *index, const struct report *report,
                               const char *query)
{
    const char *text = try_report(index, report, query);
    expect(text, "%s?%s: %s", report->name, query, last_error.message);
    return text;
}

static void release_json(void *json)
{
    json_decref(json);
}

json_t *parsed(const char *text)
{
    json_error_t problem;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    expect(json, "%s in: %.500s", problem.text, text);
    return keep(json, release_json);
}

json_t *ask(const struct index *index, const struct report *report, const char *query)
{
    return parsed(report_text(index, report, query));
}

json_t *info(const struct index *index, const char *query)
{
    const struct query *parameters = try_query(query);
    must(parameters);
    return keep(report_info(index, parameters, &last_error), release_json);
}

const char *exported(const struct index *index, const char *format, const char *query)
{
    const struct report *report = report_find_export(format, &last_error);
    must(report);
    return report_text(index, report, query);
}

struct error query_refusal(const struct index *index, const struct report *report,
                           const char *query)
{
    expect(!try_report(index, report, query), "%s?%s was answered", report->name, query);
    return last_error;
}

json_t *at(json_t *json, const char *path)
{
    for (struct span rest = span_of(path); rest.length;) {
        struct span key = span_split(&rest, '.');
        uint64_t number;
        json = span_to_u64(key, 10, &number) ? json_array_get(json, number)
                                             : json_object_getn(json, key.start, key.length);
    }
    expect(json, "the reply has no %s", path);
    return json;
}

const char *json_at(json_t *json, const char *path)
{
    size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12);
    char *text = keep(json_dumps(at(json, path), flags), free);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return text;
}

const char *string_at(json_t *json, const char *path)
{
    const char *text = json_string_value(at(json, path));
    expect(text, "%s is no string", path);
    return text;
}

int64_t integer_at(json_t *json, const char *path)
{
    expect(json_is_integer(at(json, path)), "%s is no integer", path);
    return json_integer_value(at(json, path));
}

int64_t cell(json_t *table, const char *column, size_t row)
{
    json_t *values = at(table, column);
    if (json_is_null(values))
        return -1;
    expect(json_is_integer(json_array_get(values, row)), "%s has no integer in row %zu", column,
           row);
    return json_integer_value(json_array_get(values, row));
}

static const char *short_name(const char *name)
{
    must(name);
    return text_starts_with(name, "t.") ? name + 2 : name;
}

const char *frame_name(json_t *reply, int64_t frame)
{
    return short_name(json_string_value(json_array_get(at(reply, "frames.name"), (size_t)frame)));
}

static const char *micros(int64_t ns)
{
    return text_of("%.12g", (double)ns / 1000);
}

static const char *calls_text(int64_t count)
{
    return count < 0 ? "" : text_of(" x%" PRId64, count);
}

static int64_t self_ns(json_t *reply, size_t node)
{
    int64_t wall_ns = cell(at(reply, "nodes"), "self_wall_ns", node);
    int64_t cpu_ns = cell(at(reply, "nodes"), "self_cpu_ns", node);
    const char *clock = string_at(reply, "clock");
    if (strcmp(clock, "waiting") == 0)
        return wall_ns - cpu_ns;
    return strcmp(clock, "wall") == 0 ? wall_ns : cpu_ns;
}

const char *tree(const struct index *index, const char *query)
{
    json_t *reply = ask(index, &flame_report, query);
    json_t *nodes = at(reply, "nodes");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(at(nodes, "frame")); i++) {
        int64_t frame = cell(nodes, "frame", i);
        int64_t flags = cell(nodes, "flags", i);
        const char *width = micros(cell(nodes, "width_ns", i));
        const char *line =
            frame < 0 ? text_of("(%d more) %s", (int)cell(nodes, "children", i), width)
                      : text_of("%s %s %s%s%s%s%s", frame_name(reply, frame), width,
                                micros(self_ns(reply, i)), calls_text(cell(nodes, "calls", i)),
                                flags & 1 ? " began-before" : "", flags & 2 ? " unfinished" : "",
                                flags & 4 ? " assumed" : "");
        text = text_of("%s%*s%s\n", text, 2 * (int)cell(nodes, "depth", i), "", line);
    }
    return text;
}

const char *rows_text(json_t *rows)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        text = text_of("%s%s %s %s%s\n", text, short_name(string_at(row, "name")),
                       micros(integer_at(row, "total_ns")), micros(integer_at(row, "self_ns")),
                       calls_text(json_is_null(at(row, "calls")) ? -1 : integer_at(row, "calls")));
    }
    return text;
}

const char *table(const struct index *index, const char *query)
{
    return rows_text(at(ask(index, &methods_report, query), "methods"));
}

const char *calls(const struct index *index, const char *query)
{
    json_t *reply = ask(index, &timeline_report, query);
    json_t *all = at(reply, "calls");
    size_t count = json_array_size(at(all, "row"));
    const char *text = "";
    for (size_t row = 0, shown = 0; shown < count; row++)
        for (size_t i = 0; i < count; i++) {
            if (cell(all, "row", i) != (int64_t)row)
                continue;
            int64_t start_ns = cell(all, "start_ns", i);
            text = text_of("%s%zu: %s %s-%s\n", text, row, frame_name(reply, cell(all, "frame", i)),
                           micros(start_ns), micros(start_ns + cell(all, "duration_ns", i)));
            shown++;
        }
    return text;
}

const char *warnings(const struct index *index)
{
    json_t *all = at(info(index, ""), "warnings");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *warning = json_array_get(all, i);
        must(strlen(string_at(warning, "message")) > 20);
        text = text_of("%s%s%s:%" PRId64, text, i ? " " : "", string_at(warning, "code"),
                       integer_at(warning, "count"));
    }
    return text;
}
