#include "server/http/resources/steps.h"

static bool add_changes_url(const struct url_template *template, struct step_commits *commits,
                            struct trends *trends, struct error *err)
{
    if (!template || !commits->base || strcmp(commits->base, commits->head) == 0)
        return true;
    const struct url_field fields[] = {
        {.name = "base", .value = span_of(commits->base)},
        {.name = "head", .value = span_of(commits->head)},
        {0},
    };
    CLEANUP(free_pointer) char *url = NULL;
    return url_template_fill(template, fields, &url, err) &&
           trends_keep_text(trends, url, &commits->url, err);
}

bool steps_attach_triage(struct sql *sql, const struct settings *settings, enum access access,
                         struct trends *trends, struct error *err)
{
    if (!history_attach_triage(sql, trends, err))
        return false;
    for (size_t i = 0; i < trends->series.count; i++) {
        struct trend_series *series = &trends->series.items[i];
        const struct url_template *template =
            url_templates_find(&settings->changes_urls, span_of(series->project ?: ""));
        for (size_t j = 0; j < series->steps.count; j++) {
            struct trend_step *step = &series->steps.items[j];
            if (access == ACCESS_LINK)
                step->triage.comment = NULL;
            else if (!add_changes_url(template, &step->commits, trends, err))
                return false;
        }
    }
    return true;
}
