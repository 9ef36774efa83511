// Compares stored traces or benchmark results, chosen by id or by a filter.
#include "server/http/routes/handlers.h"

#include "parser/write/comparison_reports.h"
#include "server/http/core/assets.h"
#include "server/http/core/reply.h"
#include "server/http/routes/compare_results.h"
#include "server/http/routes/merged_routes.h"
#include "server/http/routes/side_filter.h"
#include "server/http/routes/stored_runs.h"

#include <inttypes.h>

enum { MAX_ROWS = 5000, DEFAULT_MARKDOWN_ROWS = 12 };

static bool find_traces(struct compared_files *files, enum side side, struct error *err)
{
    return request_side_ids(files->request, side)
               ? compared_files_find_by_id(files, &trace_kind, side, err)
               : side_filter_find_traces(files->request, side, &files->sides[side], err);
}

static void free_rankings(struct comparison *comparison)
{
    rankings_deinit(&comparison->rankings);
}

static bool write_comparison(struct job *job, struct error *err)
{
    const struct compared_files *files = job->context;
    const struct compared_sets *sets = files->context;
    const struct request *request = job->request;
    CLEANUP(free_pointer) char *page_query = compared_files_page_query(files, false, err);
    CLEANUP(free_rankings) struct comparison comparison = sets->comparison;
    struct runs runs = sets->runs; // Others share them, who may have chosen them in another way.
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        runs.choices[side].available_count = files->sides[side].total;
        runs.choices[side].has_changed = side_snapshot_differs(request, side, &files->sides[side]);
    }
    comparison.runs = comparison.changes.runs = &runs;
    comparison.query = &request->query;
    comparison.page_query = page_query;
    if (!page_query || !rankings_init(&comparison.rankings, &comparison.changes, &comparison.causes,
                                      &request->query, err))
        return false;
    struct writer *out = job_begin_comparison(job, comparison.verdict, err);
    if (out && request_wants_html(request))
        return write_comparison_html(&comparison, out, err);
    if (!out || !request_wants_markdown(request))
        return out && write_comparison_json(&comparison,
                                            request_number(request, "flame")
                                                ? (enum side)request_number(request, "widths")
                                                : NO_FLAME,
                                            out, err);
    write_comparison_markdown(&comparison, out);
    return compared_files_write_link(files, out, err);
}

static bool compare_traces(struct request *request, struct error *err)
{
    CLEANUP(compared_files_deinit) struct compared_files files = {.request = request};
    if (!find_traces(&files, SIDE_BASE, err) || !find_traces(&files, SIDE_HEAD, err) ||
        !compared_files_use_mappings(&files, err))
        return false;
    CLEANUP(cached_result_release) struct cached_result *sets = stored_runs_compare(&files, err);
    if (!sets)
        return false;
    files.context = sets->value;
    char variant[sizeof(struct cache_key) + 2 * sizeof(struct short_text)] = "";
    text_join(variant, "", "%s %" PRIu64 " %" PRIu64, sets->key, files.sides[SIDE_BASE].total,
              files.sides[SIDE_HEAD].total);
    return job_run(&(struct job){request, request_wants_html(request) ? JOB_EXPORT : JOB_LONG_QUERY,
                                 .context = &files, .is_shared = true, .variant = variant,
                                 .finish = write_comparison},
                   err);
}

static bool check_side(const struct request *request, enum side side, struct error *err)
{
    const char *name = side_names[side];
    return !request_side_ids(request, side) == request_has_side_filter(request, side) ||
           error_set(
               err, ERROR_USAGE, "bad_parameter",
               "Choose the %s's runs with either %s=ID or %s_label=KEY=VALUE. Words and dates "
               "can narrow the labels, or stand in for them.",
               name, name, name);
}

bool handle_compare_progress(struct request *request, struct error *err)
{
    return answer_merge_progress(request, request_comparison_key(request).text, err);
}

bool handle_compare(struct request *request, struct error *err)
{
    struct query *query = &request->query;
    if (!request_parameter(request, "sort"))
        query->order = ORDER_RELEVANCE;
    if (request_wants_markdown(request) && !request_parameter(request, "limit"))
        query->limit = DEFAULT_MARKDOWN_ROWS;
    query->limit = query->limit ? min_u64(query->limit, MAX_ROWS) : MAX_ROWS;
    CLEANUP(compared_files_deinit) struct compared_files results = {.request = request};
    bool has_results;
    query->page_code = asset_page_code("comparison.html");
    if (!check_side(request, SIDE_BASE, err) || !check_side(request, SIDE_HEAD, err) ||
        !find_compared_results(&results, &has_results, err) ||
        !(has_results ? compare_results(&results, err) : compare_traces(request, err)))
        return false;
    if (request_wants_html(request))
        reply_file_name(request, "attachment", span_of("comparison"), "html");
    return true;
}
