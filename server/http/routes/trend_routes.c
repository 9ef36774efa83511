#include "server/http/routes/handlers.h"

#include "parser/base/numbers.h"
#include "parser/explain/method_trends.h"
#include "parser/write/trend_reports.h"
#include "parser/write/trends_svg.h"
#include "server/http/core/job.h"
#include "server/http/core/reply.h"
#include "server/http/resources/steps.h"
#include "server/http/routes/method_trends.h"
#include "server/store/history/budgets.h"
#include "server/store/history/step_traces.h"
#include "server/store/trends/trends.h"

// A reply ends with the series that takes it past about this many builds, or 20 MB of JSON.
enum { ENOUGH_BUILDS = 100000 };
enum { DEFAULT_OVERVIEW_SERIES = 100, MAX_OVERVIEW_SERIES = 1000 };

struct trend_format {
    const char *name;
    const char *content_type;
    const char *extension;
    trends_writer *write; // NULL for the picture.
    bool has_runs;
};

static const struct trend_format formats[] = {
    {"json", JSON_TYPE, "json", write_trends_json, .has_runs = true},
    {"csv", "text/csv; charset=utf-8", "csv", write_trends_csv, .has_runs = true},
    {"markdown", "text/markdown; charset=utf-8", "md", write_trends_markdown, .has_runs = false},
    {"svg", "image/svg+xml", "svg", NULL, .has_runs = true},
};

static const struct trend_format *format_of(const struct request *request)
{
    const struct trend_format *format = formats;
    while (!request_parameter_is(request, "format", format->name))
        format++;
    return format;
}

// An empty value is what a dashboard sends for a variable that is not set.
static const char *name_parameter(const struct request *request, const char *name)
{
    const char *value = request_parameter(request, name);
    return value && *value ? value : NULL;
}

static bool read_filter(const struct request *request, struct series_filter *filter,
                        struct error *err)
{
    *filter = (struct series_filter){.id = name_parameter(request, "series"),
                                     .benchmark = name_parameter(request, "benchmark"),
                                     .metric = name_parameter(request, "metric"),
                                     .has_stopped = request_number(request, "stopped")};
    if (!request_label_filter(request, &filter->files, err))
        return false;
    filter->files.words = name_parameter(request, "q");
    return request_time_range(request, &filter->files.recorded, err);
}

static struct sql *begin_reading(const struct request *request, struct error *err)
{
    return sql_begin(request->server->store->catalog, SQL_SCANNER, err);
}

static bool describe_steps(const struct request *request, struct sql *sql, struct trends *trends,
                           struct error *err)
{
    return history_attach_causes(sql, trends, err) &&
           steps_attach_triage(sql, request->settings, request->access, trends, err);
}

static bool read_overview(const struct request *request, const struct series_filter *filter,
                          struct trend_overview *overview, struct error *err)
{
    struct overview_page page = {
        .series_offset = request_number(request, "offset"),
        .series_limit = min_u64(request_number(request, "limit") ?: DEFAULT_OVERVIEW_SERIES,
                                MAX_OVERVIEW_SERIES),
        .steps_offset = request_number(request, "steps_offset"),
        .steps_limit = request_number(request, "steps_limit"),
    };
    if (!request_parameter_is(request, "steps_status", "all"))
        page.steps_status = request_parameter(request, "steps_status");
    CLEANUP(sql_release) struct sql *sql = begin_reading(request, err);
    return sql && trends_read_overview(sql, filter, page, overview, err) &&
           history_attach_budgets(sql, &overview->series, err) &&
           describe_steps(request, sql, &overview->series, err) &&
           describe_steps(request, sql, &overview->steps, err);
}

static bool write_overview(struct job *job, struct error *err)
{
    CLEANUP(trend_overview_deinit) struct trend_overview overview = {0};
    if (!read_overview(job->request, job->context, &overview, err))
        return false;
    struct writer *out = job_begin_reply(job, (struct job_reply){.content_type = JSON_TYPE}, err);
    if (out)
        write_trend_overview_json(&overview, out);
    return out != NULL;
}

static struct series_page page_of(const struct request *request)
{
    const struct trend_format *format = format_of(request);
    return (struct series_page){
        .offset = request_number(request, "offset"),
        .limit = min_u64(request_number(request, "limit") ?: UINT64_MAX,
                         format->write ? UINT64_MAX : MAX_CHARTED_SERIES),
        .enough_builds = format->write ? ENOUGH_BUILDS : UINT64_MAX,
        .has_runs = format->has_runs,
    };
}

static bool read_series(const struct request *request, const struct series_filter *filter,
                        struct trends *trends, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = begin_reading(request, err);
    return sql && trends_read(sql, filter, page_of(request), trends, err) &&
           history_attach_budgets(sql, trends, err) && describe_steps(request, sql, trends, err) &&
           (!filter->id || history_attach_traces(sql, trends, err));
}

// The other formats say what they leave out. A table would silently lack series.
static bool check_table_is_whole(struct request *request, const struct trends *trends,
                                 struct error *err)
{
    const uint64_t wanted =
        min_u64(page_of(request).limit, saturating_sub(trends->page.total, trends->page.offset));
    return !request_parameter_is(request, "format", "csv") || trends->series.count >= wanted ||
           refuse(request, MHD_HTTP_UNPROCESSABLE_CONTENT, err, "too_many_builds",
                  "These %s series have more than %s builds in all. Choose fewer with since, "
                  "label, benchmark or metric, or fetch them in pages with limit=%zu and offset.",
                  format_count(wanted).text, format_count(ENOUGH_BUILDS).text,
                  trends->series.count);
}

static bool write_picture(const struct request *request, const struct trends *trends,
                          struct writer *out, struct error *err)
{
    struct trend_picture picture = {
        .width_px = (unsigned)request_number(request, "width"),
        .height_px = (unsigned)request_number(request, "height"),
        .theme = (enum theme)request_number(request, "theme"),
        .title = name_parameter(request, "title"),
        .series_count = saturating_sub(trends->page.total, trends->page.offset),
    };
    return write_trends_svg(trends, &picture, out, err);
}

static bool write_trends(struct job *job, const struct trends *trends, struct error *err)
{
    struct request *request = job->request;
    if (!check_table_is_whole(request, trends, err))
        return false;
    const struct trend_format *format = format_of(request);
    struct job_reply reply = {.content_type = format->content_type};
    struct writer *out = job_begin_reply(job, reply, err);
    return out && (format->write ? format->write(trends, out, err)
                                 : write_picture(request, trends, out, err));
}

static bool write_series(struct job *job, struct error *err)
{
    CLEANUP(trends_deinit) struct trends trends = {0};
    return read_series(job->request, job->context, &trends, err) && write_trends(job, &trends, err);
}

struct method_request {
    const struct series_filter *filter;
    struct trends trends;
};

static void method_request_deinit(struct method_request *method)
{
    trends_deinit(&method->trends);
}

static bool read_traced_series(struct job *job, struct error *err)
{
    struct method_request *method = job->context;
    struct trends *trends = &method->trends;
    const struct series_page all = {
        .limit = UINT64_MAX, .enough_builds = ENOUGH_BUILDS, .has_runs = true};
    CLEANUP(sql_release) struct sql *sql = begin_reading(job->request, err);
    if (!sql || !trends_read(sql, method->filter, all, trends, err))
        return false;
    if (trends->series.count < trends->page.total)
        return refuse(job->request, MHD_HTTP_UNPROCESSABLE_CONTENT, err, "too_many_builds",
                      "These %s series are too many to look for a method in. Choose fewer with "
                      "since, label or benchmark.",
                      format_count(trends->page.total).text);
    return history_attach_traces(sql, trends, err);
}

static bool write_method_series(struct job *job, struct error *err)
{
    struct method_request *method = job->context;
    const struct series_page page = page_of(job->request);
    method_trends_keep_page(&method->trends, page.offset, page.limit);
    return write_trends(job, &method->trends, err);
}

// A job must know its traces beforehand, so reading, measuring and writing are one job each.
static bool answer_for_method(struct request *request, const struct series_filter *filter,
                              const char *name, struct error *err)
{
    CLEANUP(method_request_deinit) struct method_request method = {.filter = filter};
    struct job reading = {request, JOB_LONG_QUERY, .context = &method, .start = read_traced_series};
    struct job writing = {request, JOB_QUERY, .context = &method, .finish = write_method_series};
    return job_run(&reading, err) && request_chart_method(request, name, &method.trends, err) &&
           job_run(&writing, err);
}

static bool check_overview(struct request *request, struct error *err)
{
    if (request->access == ACCESS_LINK)
        return refuse(request, MHD_HTTP_FORBIDDEN, err, "forbidden",
                      "A signed link shows only its own series. The summary needs a token.");
    if (name_parameter(request, "method"))
        return error_set(err, ERROR_USAGE, "bad_parameter", "A method has no summary.");
    return request_parameter_is(request, "format", "json") ||
           error_set(err, ERROR_USAGE, "bad_parameter", "The summary has only format=json.");
}

bool handle_trends(struct request *request, struct error *err)
{
    struct series_filter filter;
    if (!read_filter(request, &filter, err))
        return false;
    struct job job = {.request = request, .class = JOB_QUERY, .context = &filter};
    if (request_number(request, "summary")) {
        job.finish = write_overview;
        return check_overview(request, err) && job_run(&job, err);
    }
    job.finish = write_series;
    if (!filter.id && page_of(request).limit > MAX_CHARTED_SERIES)
        job.class = JOB_LONG_QUERY;
    const char *method = name_parameter(request, "method");
    if (!(method ? answer_for_method(request, &filter, method, err) : job_run(&job, err)))
        return false;
    reply_file_name(request, "inline", span_of("trends"), format_of(request)->extension);
    return true;
}
