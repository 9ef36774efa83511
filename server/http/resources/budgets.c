#include "server/http/resources/budgets.h"

#include "parser/base/escape.h"
#include "parser/write/trend_words.h"

json_t *describe_chart_url(const char *server_url, const char *series_id, const char *build)
{
    struct error ignored;
    CLEANUP(writer_deinit) struct writer url = {0};
    if (!writer_init(&url, (struct writer_options){.fd = -1}, &ignored))
        return NULL;
    write_format(&url, "%s/trends?series=%s&build=", server_url, series_id);
    write_url_text(&url, span_of(build));
    return writer_finish(&url, &ignored) ? json_stringn(url.memory.items, url.memory.count) : NULL;
}

json_t *describe_exceeded_budget(const struct trend_series *series, const char *server_url)
{
    const struct trend_build *build = series->builds.items;
    // clang-format off
    return json_pack("{s:s, s:s, s:s, s:s, s:s?, s:s?, s:s?, s:s?, s:s?, s:s, s:s, s:b, s:s, s:f,"
                     " s:f, s:o}",
        "id", series->budgets->id,
        "budget", series->budgets->text,
        "series", series->id,
        "title", trend_title(series).text,
        "project", series->project,
        "branch", series->branch,
        "device", series->device,
        "variant", series->variant,
        "benchmark", series->benchmark,
        "metric", series->metric,
        "unit", series->unit,
        "stopped", series->has_stopped,
        "build", build->name,
        "median", build->median,
        "max", series->budgets->max,
        "url", describe_chart_url(server_url, series->id, build->name));
    // clang-format on
}
