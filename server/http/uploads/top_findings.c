#include "server/http/uploads/top_findings.h"

#include "parser/write/findings_reports.h"

enum { TOP_COUNT = 3 };

struct findings_job {
    struct query query;
    json_t *reply; // Owned.
};

static void findings_job_deinit(struct findings_job *job)
{
    query_deinit(&job->query);
    json_decref(job->reply);
}

static bool read_findings(const struct index *index, const struct renaming *renaming, void *context,
                          struct error *err)
{
    struct findings_job *job = context;
    job->query.renaming = renaming;
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!writer_init(&out, (struct writer_options){.fd = -1}, err) ||
        !report_write(&findings_report, index, &job->query, &out, err) || !writer_finish(&out, err))
        return false;
    job->reply = json_loadb(out.memory.items, out.memory.count, 0, NULL);
    return job->reply || error_no_memory(err);
}

static json_t *shorten(json_t *finding, const char *trace_url)
{
    json_t *first_blamed = json_array_get(json_object_get(finding, "blame"), 0);
    // clang-format off
    return json_pack("{s:O, s:O, s:O, s:O?, s:O, s:s++}",
        "rule", json_object_get(finding, "rule"),
        "title", json_object_get(finding, "title"),
        "time_ns", json_object_get(finding, "time_ns"),
        "blamed_method", json_object_get(first_blamed, "name"),
        "advice", json_object_get(finding, "advice"),
        "url", trace_url, "?", json_string_value(json_object_get(finding, "viewer_query")));
    // clang-format on
}

void add_top_findings(struct request *request, const struct entry *entry, json_t *description)
{
    CLEANUP(findings_job_deinit) struct findings_job job = {0};
    query_init(&job.query);
    job.query.limit = TOP_COUNT;
    struct error err;
    if ((entry->app && !query_set(&job.query, "app", entry->app, &err)) ||
        !store_read_index(request->server->store, entry, read_findings, &job, &err)) {
        json_object_set_new(description, "findings", json_null());
        json_object_set_new(description, "finding_notes", json_null());
        return;
    }
    const char *trace_url = json_string_value(json_object_get(description, "url"));
    json_t *findings = json_object_get(job.reply, "findings");
    json_t *shortened = json_array();
    for (size_t i = 0; i < json_array_size(findings); i++)
        json_array_append_new(shortened, shorten(json_array_get(findings, i), trace_url));
    json_object_set_new(description, "findings", shortened);
    json_object_set(description, "finding_notes", json_object_get(job.reply, "notes"));
}
