// Compares stored traces, chosen by id or by label.
#include "server/http/routes/handlers.h"

#include "parser/write/comparison_reports.h"
#include "server/http/pages.h"
#include "server/http/reply.h"
#include "server/http/resources/traces.h"

enum { DEFAULT_RUNS_BY_LABEL = 10, MAX_ROWS = 5000, DEFAULT_MARKDOWN_ROWS = 12 };

static const char *const label_parameters[SIDE_COUNT] = {"base_label", "head_label"};
static const char *const mapping_parameters[SIDE_COUNT] = {"base_mapping", "head_mapping"};

struct job {
    struct request *request;
    struct query query;
    struct gate gate;
    bool as_markdown;
    bool with_flame;
    struct entry_page entries[SIDE_COUNT];
    struct runs runs;

    // The run being read.
    enum side side;
    const struct entry *entry;
};

static void job_deinit(struct job *job)
{
    query_deinit(&job->query);
    entry_page_deinit(&job->entries[SIDE_BASE]);
    entry_page_deinit(&job->entries[SIDE_HEAD]);
    runs_deinit(&job->runs);
}

static bool take_parameter(struct job *job, struct parameter parameter, struct error *err)
{
    static const char own_names[] = "base, head, base_label, head_label, base_mapping, "
                                    "head_mapping, mapping, runs, format, flame";
    return is_listed_name(parameter.name, own_names) ||
           gate_set(&job->gate, parameter.name, parameter.value, err) ||
           (strcmp(err->code, "unknown_parameter") == 0 &&
            query_set(&job->query, parameter.name, parameter.value, err));
}

static bool take_parameters(struct job *job, struct error *err)
{
    const struct request *request = job->request;
    for (size_t i = 0; i < request->parameters.count; i++)
        if (!take_parameter(job, request->parameters.items[i], err))
            return false;
    if (!wants_markdown(request, &job->as_markdown, err) ||
        !request_flag(request, "flame", &job->with_flame, err))
        return false;
    if (job->as_markdown && !request_parameter(request, "limit"))
        job->query.limit = DEFAULT_MARKDOWN_ROWS;
    job->query.limit = job->query.limit ? min_u64(job->query.limit, MAX_ROWS) : MAX_ROWS;
    return true;
}

static bool add_entry(struct job *job, enum side side, struct span name, struct error *err)
{
    struct catalog *catalog = job->request->server->store->catalog;
    struct entry_page *page = &job->entries[side];
    struct content_id id;
    if (!content_id_parse(name, &id))
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "%s must be ids of traces, each of 32 hexadecimal digits.",
                         side_names[side]);
    if (page->entries.count == MAX_RUNS_PER_SIDE)
        return error_too_many_runs(err);
    return array_push(&page->entries, err, (struct entry){0}) &&
           catalog_get(catalog, &id, &page->entries.items[page->entries.count - 1], err);
}

static bool find_by_id(struct job *job, enum side side, struct error *err)
{
    for (size_t i = 0; i < job->request->parameters.count; i++) {
        struct parameter parameter = job->request->parameters.items[i];
        if (strcmp(parameter.name, side_names[side]) != 0)
            continue;
        for (struct span rest = span_of(parameter.value); rest.length;)
            if (!add_entry(job, side, span_split(&rest, ','), err))
                return false;
    }
    return true;
}

static bool find_by_label(struct job *job, enum side side, struct error *err)
{
    struct catalog *catalog = job->request->server->store->catalog;
    struct entry_filter filter;
    uint64_t count = DEFAULT_RUNS_BY_LABEL;
    if (!request_named_filter(job->request, label_parameters[side], &filter, err) ||
        !request_number(job->request, "runs", &count, err))
        return false;
    if (!count || count > MAX_RUNS_PER_SIDE)
        return error_set(err, ERROR_USAGE, "bad_parameter", "runs must be from 1 to %d.",
                         MAX_RUNS_PER_SIDE);
    return catalog_list(catalog, &filter, 0, count, &job->entries[side], err) &&
           (job->entries[side].entries.count ||
            error_set(err, ERROR_NOT_FOUND, "trace_not_found",
                      "No trace has the labels of %s. Upload one with -F label=KEY=VALUE.",
                      label_parameters[side]));
}

static bool find_entries(struct job *job, enum side side, struct error *err)
{
    struct request *request = job->request;
    const char *ids = request_parameter(request, side_names[side]);
    bool has_ids = ids && *ids;
    if (has_ids == (request_parameter(request, label_parameters[side]) != NULL))
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "Choose the %s's runs with either %s=ID or %s=KEY=VALUE.",
                         side_names[side], side_names[side], label_parameters[side]);
    if (!(has_ids ? find_by_id(job, side, err) : find_by_label(job, side, err)))
        return false;
    const char *mapping = request_parameter(request, mapping_parameters[side]);
    mapping = mapping ? mapping : request_parameter(request, "mapping");
    for (size_t i = 0; i < job->entries[side].entries.count; i++)
        if (!use_mapping(request, mapping, &job->entries[side].entries.items[i], err))
            return false;
    return true;
}

// A damaged index fails before anything is added, so this can start over.
static bool read_run(const struct index *index, const struct renaming *renaming, void *context,
                     struct error *err)
{
    struct job *job = context;
    struct slots *slots = &job->request->server->queries;
    struct query query = job->query;
    const char *stored_app = job->entry->app;
    query.renaming = renaming;
    if (!query.apps.count && stored_app) {
        query.apps.items = &stored_app;
        query.apps.count = 1;
    }
    if (!slots_take(slots, err))
        return false;
    struct short_text short_id;
    struct run_name name = {trace_title(job->entry, &short_id), job->entry->id.text};
    bool was_added = runs_add_trace(&job->runs, job->side, name, index, &query, err);
    slots_release(slots);
    return was_added;
}

// Says which run is at fault, where the fault is one run's.
static bool name_the_run(const struct job *job, struct error *err)
{
    struct error cause = *err;
    struct short_text short_id;
    return cause.kind == ERROR_NO_MATCH &&
           error_set(err, cause.kind, cause.code, "%.80s, of the %s: %.300s",
                     trace_title(job->entry, &short_id), side_names[job->side], cause.message);
}

static bool read_runs(struct job *job, struct error *err)
{
    if (!runs_init(&job->runs, err))
        return false;
    for (job->side = 0; job->side < SIDE_COUNT; job->side++) {
        for (size_t i = 0; i < job->entries[job->side].entries.count; i++) {
            job->entry = &job->entries[job->side].entries.items[i];
            if (!store_read_index(job->request->server->store, job->entry, read_run, job, err))
                return name_the_run(job, err);
        }
    }
    return true;
}

static bool answer(const struct job *job, struct error *err)
{
    CLEANUP(comparison_deinit) struct comparison comparison = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    struct writer_options options = {.fd = -1,
                                     .max_bytes = job->request->settings->max_export_bytes};
    if (!comparison_init(&comparison, &job->runs, job->gate, err) ||
        !writer_init(&out, options, err))
        return false;
    if (job->as_markdown)
        write_comparison_markdown(&comparison, job->query.limit, &out);
    else if (!write_comparison_json(&comparison, job->query.limit, job->with_flame, &out, err))
        return false;
    return reply_written(job->request, MHD_HTTP_OK,
                         job->as_markdown ? "text/markdown; charset=utf-8" : JSON_TYPE, &out, err);
}

bool handle_compare(struct request *request, struct error *err)
{
    CLEANUP(job_deinit) struct job job = {.request = request, .gate = DEFAULT_GATE};
    query_init(&job.query);
    if (!take_parameters(&job, err) || !find_entries(&job, SIDE_BASE, err) ||
        !find_entries(&job, SIDE_HEAD, err) || !read_runs(&job, err) ||
        !slots_take(&request->server->queries, err))
        return false;
    bool was_answered = answer(&job, err);
    slots_release(&request->server->queries);
    return was_answered;
}

bool handle_compare_page(struct request *request, struct error *err)
{
    return reply_page(request, MHD_HTTP_OK, &(struct page){.name = "compare", .title = "Compare"},
                      err);
}
