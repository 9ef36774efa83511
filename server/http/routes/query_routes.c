#include "server/http/routes/handlers.h"

#include "parser/write/findings_reports.h"
#include "server/http/reply.h"
#include "server/http/resources/original.h"
#include "server/http/resources/traces.h"

// A longer table is treated as an export.
enum { MAX_ROWS_IN_MEMORY = 5000 };

struct report_job {
    struct request *request;
    const struct report *report;
    struct query *query;
};

static bool answer_from_memory(const struct index *index, const struct renaming *renaming,
                               void *context, struct error *err)
{
    const struct report_job *job = context;
    job->query->renaming = renaming;
    struct request *request = job->request;
    struct writer_options options = {
        .fd = -1, .max_bytes = job->report->extension ? request->settings->max_export_bytes : 0};
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!writer_init(&out, options, err) || !slots_take(&request->server->queries, err))
        return false;
    bool done = report_write(job->report, index, job->query, &out, err) &&
                reply_written(request, MHD_HTTP_OK, job->report->content_type, &out, err);
    slots_release(&request->server->queries);
    return done;
}

// Writes the whole file before the status is sent, so that a failure is never a cut-off 200.
static bool answer_from_file(const struct index *index, const struct renaming *renaming,
                             void *context, struct error *err)
{
    const struct report_job *job = context;
    job->query->renaming = renaming;
    struct request *request = job->request;
    // The turn lasts as long as the file, and so bounds the disk that exports take.
    if (!request_hold_export_turn(request, err))
        return false;

    CLEANUP(close_descriptor) int fd = open_nameless_file(request->server->store->scratch_fd, err);
    struct writer_options options = {fd, job->report->is_gzipped || reply_may_gzip(request),
                                     request->settings->max_export_bytes};
    CLEANUP(writer_deinit) struct writer out = {0};
    if (fd < 0 || !writer_init(&out, options, err) ||
        !report_write(job->report, index, job->query, &out, err) || !writer_finish(&out, err))
        return false;
    struct file_part whole = {&fd, 0, (uint64_t)lseek(fd, 0, SEEK_CUR)};
    if (!reply_file(request, MHD_HTTP_OK, job->report->content_type, whole, err))
        return false;
    if (options.gzip && !job->report->is_gzipped)
        reply_header(request, "Content-Encoding", "gzip");
    return true;
}

static bool is_picture(const struct report *report)
{
    return strcmp(report->name, "svg") == 0;
}

// Whether the answer can grow with the trace.
static bool is_unbounded(const struct report *report, const struct query *query)
{
    if (report->extension)
        return !is_picture(report);
    return query->limit == 0 || query->limit > MAX_ROWS_IN_MEMORY;
}

static bool answer(struct request *request, const struct entry *entry, const struct report *report,
                   struct error *err)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    struct short_text short_id;
    query.title = trace_title(entry, &short_id);
    if (!read_query(request, entry, &query, err))
        return false;
    struct report_job job = {request, report, &query};
    return store_read_index(request->server->store, entry,
                            is_unbounded(report, &query) ? answer_from_file : answer_from_memory,
                            &job, err);
}

static bool handle_query(struct request *request, const struct report *report, struct error *err)
{
    if (request_parameter(request, "format"))
        return error_set(err, ERROR_USAGE, "unknown_parameter",
                         "This route answers in JSON only. For other formats, use export.");
    CLEANUP(entry_deinit) struct entry entry = {0};
    return find_trace(request, &entry, err) && answer(request, &entry, report, err);
}

bool handle_methods(struct request *request, struct error *err)
{
    return handle_query(request, &methods_report, err);
}

bool handle_method(struct request *request, struct error *err)
{
    return handle_query(request, &method_report, err);
}

bool handle_flame(struct request *request, struct error *err)
{
    return handle_query(request, &flame_report, err);
}

bool handle_timeline(struct request *request, struct error *err)
{
    return handle_query(request, &timeline_report, err);
}

bool handle_findings(struct request *request, struct error *err)
{
    bool as_markdown = false;
    CLEANUP(entry_deinit) struct entry entry = {0};
    return wants_markdown(request, &as_markdown, err) && find_trace(request, &entry, err) &&
           answer(request, &entry, as_markdown ? &findings_markdown_report : &findings_report, err);
}

// The uploaded file's name without ".trace" or ".trace.gz".
static struct span file_stem(const struct entry *entry)
{
    const char *name = entry->file_name ? entry->file_name : entry->id.text;
    static const char *const endings[] = {".trace.gz", ".trace", ".gz"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(name, endings[i]) && strlen(name) > strlen(endings[i]))
            return (struct span){name, strlen(name) - strlen(endings[i])};
    return span_of(name);
}

bool handle_export(struct request *request, struct error *err)
{
    const char *format = request_parameter(request, "format");
    format = format ? format : "gecko";
    if (request->access == ACCESS_LINK && strcmp(format, "svg") != 0)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "A signed link exports only format=svg. Other formats need a token.");
    CLEANUP(entry_deinit) struct entry entry = {0};
    if (!find_trace(request, &entry, err))
        return false;
    if (strcmp(format, "original") == 0)
        return reply_original(
            request, (struct original){&entry.id, entry.size_bytes, entry.file_name, "trace"}, err);
    const struct report *report = find_export_format(format, err);
    if (!report || !answer(request, &entry, report, err))
        return false;
    reply_file_name(request, is_picture(report) ? "inline" : "attachment", file_stem(&entry),
                    report->extension);
    return true;
}
