#include "server/http/routes/handlers.h"

#include "parser/write/report.h"
#include "server/http/core/assets.h"
#include "server/http/core/job.h"
#include "server/http/core/reply.h"
#include "server/http/core/route.h"
#include "server/http/resources/original.h"
#include "server/http/resources/traces.h"
#include "server/http/routes/merged_routes.h"

// A longer table is treated as an export.
enum { MAX_ROWS_IN_MEMORY = 5000 };

static struct job_reply reply_of(const struct report *report)
{
    return (struct job_reply){report->content_type, .is_gzipped = report->is_gzipped,
                              .is_limited = report->extension != NULL};
}

static bool write_report(struct job *job, const struct index *index, const struct query *query,
                         struct error *err)
{
    const struct report *report = job->context;
    struct writer *out = job_begin_reply(job, reply_of(report), err);
    return out && report_write(report, index, query, out, err);
}

static bool is_picture(const struct report *report)
{
    return report->parameters == FOR_SVG;
}

// Whether the answer can grow with the trace.
static bool is_unbounded(const struct report *report, const struct query *query)
{
    if (report->extension)
        return !is_picture(report);
    return query->limit == 0 || query->limit > MAX_ROWS_IN_MEMORY;
}

static bool answer(struct request *request, const struct stored_file *trace,
                   const struct report *report, struct error *err)
{
    struct query query = request->query;
    enum job_class class = is_unbounded(report, &query) ? JOB_EXPORT : JOB_QUERY;
    if (request_is_for_merged(request))
        return answer_merged_report(request, report, class, reply_of(report), err);
    struct short_text short_id;
    if (!request_parameter(request, "title"))
        query.title = stored_file_title(trace, &short_id);
    struct job job = {request,
                      class,
                      trace,
                      1,
                      &query,
                      (void *)report,
                      .is_shared = true,
                      .read_trace = write_report};
    return job_run(&job, err);
}

// For a merged set, `trace_out` stays empty.
static bool find_subject(struct request *request, struct stored_file *trace_out, struct error *err)
{
    return request_is_for_merged(request) || request_find_trace(request, trace_out, err);
}

static bool handle_query(struct request *request, const struct report *report, struct error *err)
{
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    return find_subject(request, &trace, err) && answer(request, &trace, report, err);
}

bool handle_report(struct request *request, struct error *err)
{
    return handle_query(request, request->route->report, err);
}

bool handle_findings(struct request *request, struct error *err)
{
    bool as_markdown = request_parameter_is(request, "format", "markdown");
    return handle_query(request, as_markdown ? &findings_markdown_report : &findings_report, err);
}

bool handle_trace_metrics(struct request *request, struct error *err)
{
    bool as_csv = request_parameter_is(request, "format", "csv");
    return handle_query(request, as_csv ? &metrics_csv_report : &metrics_report, err);
}

// The uploaded file's name without an ending such as ".trace".
static struct span file_stem(const struct stored_file *trace)
{
    const char *name = trace->file_name ? trace->file_name : trace->id.text;
    static const char *const endings[] = {".trace.gz", ".trace", ".perfetto-trace", ".pftrace",
                                          ".gz"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(name, endings[i]) && strlen(name) > strlen(endings[i]))
            return (struct span){name, strlen(name) - strlen(endings[i])};
    return span_of(name);
}

static bool check_format_takes(const struct request *request, const char *format, uint32_t used_by,
                               struct error *err)
{
    struct short_text subject = {"The format"};
    text_join(subject.text, " ", "%s", format);
    if (request_check_names(request, used_by, subject.text, err))
        return true;
    err->code = "bad_parameter"; // The route knows it, but for another format.
    return false;
}

bool handle_export(struct request *request, struct error *err)
{
    const char *format = request_parameter(request, "format");
    if (request->access == ACCESS_LINK && strcmp(format, "svg") != 0)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "A signed link exports only format=svg. Other formats need a token.");
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    if (strcmp(format, "original") == 0)
        return request_find_trace(request, &trace, err) &&
               check_format_takes(request, format, FOR_ORIGINAL, err) &&
               reply_original(request, &trace, err);
    if (!find_subject(request, &trace, err))
        return false;
    const struct report *report = report_find_export(format, err);
    request->query.page_code = asset_page_code("trace.html");
    if (!report || !check_format_takes(request, format, report->parameters, err) ||
        !answer(request, &trace, report, err))
        return false;
    reply_file_name(request, is_picture(report) ? "inline" : "attachment",
                    request_is_for_merged(request) ? span_of(MERGED_ID) : file_stem(&trace),
                    report->extension);
    return true;
}
