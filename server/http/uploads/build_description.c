#include "server/http/uploads/build_description.h"

#include "parser/base/escape.h"
#include "server/http/resources/budgets.h"
#include "server/store/trends/exceeded_budgets.h"

static void write_trends_url(struct writer *out, const struct request *request,
                             const json_t *labels)
{
    static const char *const keys[] = {"project", "branch"};
    write_format(out, "%s/trends", request->public_url);
    char separator = '?';
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *value = json_object_get(labels, keys[i]);
        if (!json_string_length(value))
            continue;
        write_format(out, "%clabel=%s%%3D", separator, keys[i]);
        write_url_text(out, span_of(json_string_value(value)));
        separator = '&';
    }
}

static json_t *describe_steps(const struct history_change *change)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < change->new_steps.count; i++) {
        const struct new_step *step = &change->new_steps.items[i];
        json_array_append_new(steps, json_pack("{s:s, s:s, s:s?}", "id", step->id.text, "series",
                                               step->series.text, "direction",
                                               trend_direction_name(step->direction)));
    }
    return steps;
}

static json_t *describe_budgets(const struct request *request, const struct trends *exceeded)
{
    json_auto_t *list = json_array();
    for (size_t i = 0; i < exceeded->series.count; i++)
        if (json_array_append_new(list, describe_exceeded_budget(&exceeded->series.items[i],
                                                                 request->public_url)) != 0)
            return NULL;
    return json_incref(list);
}

static bool read_exceeded(const struct request *request, const struct build_upload *upload,
                          struct trends *exceeded_out, struct error *err)
{
    CLEANUP(sql_release)
    struct sql *sql = sql_begin(request->server->store->catalog, SQL_READER, err);
    return sql && trends_read_exceeded_by(sql, sql_count(upload->build_number), exceeded_out, err);
}

json_t *describe_build(const struct request *request, const struct build_upload *upload,
                       const json_t *labels, struct error *err)
{
    CLEANUP(writer_deinit) struct writer url = {0};
    if (!writer_init(&url, (struct writer_options){.fd = -1}, err))
        return NULL;
    write_trends_url(&url, request, labels);
    CLEANUP(trends_deinit) struct trends exceeded = {0};
    if (!writer_finish(&url, err) || !read_exceeded(request, upload, &exceeded, err))
        return NULL;
    // clang-format off
    json_t *build = json_pack("{s:s, s:s%, s:b, s:o, s:o}",
        "name", upload->build_name,
        "url", url.memory.items, url.memory.count,
        "has_changed", upload->change.sources != 0,
        "new_steps", describe_steps(&upload->change),
        "exceeded_budgets", describe_budgets(request, &exceeded));
    // clang-format on
    if (!build)
        error_no_memory(err);
    return build;
}
