#include "server/http/routes/compared_files.h"

#include "parser/base/escape.h"
#include "parser/query/parameters.h"
#include "parser/write/offline_page.h"
#include "server/http/core/reply.h"
#include "server/http/resources/traces.h"
#include "server/http/routes/side_filter.h"

// The ids of two such sides fit into the 8 KiB that proxies commonly allow for an address.
enum { MAX_LINKED_IDS = 100, MAX_LINK_BYTES = 8000 };

void compared_files_deinit(struct compared_files *files)
{
    file_list_deinit(&files->sides[SIDE_BASE]);
    file_list_deinit(&files->sides[SIDE_HEAD]);
}

const char *request_side_ids(const struct request *request, enum side side)
{
    const char *ids = request_parameter(request, side_names[side]);
    return ids && *ids ? ids : NULL;
}

static bool add_file(struct compared_files *files, const struct file_kind *kind, enum side side,
                     struct span name, struct error *err)
{
    struct database *catalog = files->request->server->store->catalog;
    struct file_list *page = &files->sides[side];
    struct content_id id;
    if (!content_id_parse(name, &id))
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "%s must be ids of traces or of results, each of 32 hexadecimal digits. "
                         "To choose a set by its labels, use %s_label.",
                         side_names[side], side_names[side]);
    if (page->files.count == MAX_RUNS_PER_SIDE)
        return error_too_many_runs(err);
    if (!array_push(&page->files, err, (struct stored_file){0}))
        return false;
    struct stored_file *file = &page->files.items[page->files.count - 1];
    if (catalog_get(catalog, kind, &id, file, err))
        return true;
    stored_file_deinit(file);
    *file = (struct stored_file){.id = id};
    return kind == &trace_kind && err->kind == ERROR_NOT_FOUND;
}

bool compared_files_find_by_id(struct compared_files *files, const struct file_kind *kind,
                               enum side side, struct error *err)
{
    for (size_t i = 0; i < files->request->parameters.count; i++) {
        struct argument parameter = files->request->parameters.items[i];
        if (strcmp(parameter.name, side_names[side]) != 0)
            continue;
        for (struct span rest = span_of(parameter.value); rest.length;)
            if (!add_file(files, kind, side, span_split(&rest, ','), err))
                return false;
    }
    for (size_t i = 0; i < files->sides[side].files.count; i++)
        if (files->sides[side].files.items[i].kind)
            return true;
    return false; // `err` has the last one's failure.
}

bool compared_files_use_mappings(struct compared_files *traces, struct error *err)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *mapping = request_side_parameter(traces->request, side, "mapping");
        mapping = mapping ? mapping : request_parameter(traces->request, "mapping");
        struct stored_file *first = traces->sides[side].files.items;
        if (!request_use_mapping(traces->request, mapping, first, err))
            return false;
        for (size_t i = 1; mapping && i < traces->sides[side].files.count; i++)
            first[i].mapping = first->mapping;
    }
    return true;
}

bool parameter_shapes_comparison(const char *name)
{
    static const char *const of_rows[] = {"sort",  "sort_by", "search",  "offset",
                                          "limit", "locate",  "max_size"};
    for (size_t i = 0; i < COUNT_OF(of_rows); i++)
        if (strcmp(name, of_rows[i]) == 0)
            return false;
    return parameter_find(query_parameters, name, FOR_COMPARE) || text_ends_with(name, "mapping");
}

char *compared_files_page_query(const struct compared_files *files, bool adds_all_threads,
                                struct error *err)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!writer_init(&out, (struct writer_options){.fd = -1}, err))
        return NULL;
    size_t snapshot_runs = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct file_list *list = &files->sides[side];
        write_unescaped(&out, side ? "&" : "");
        if (list->files.count > MAX_LINKED_IDS && !request_side_ids(files->request, side) &&
            list->files.items[0].kind == &trace_kind) {
            side_snapshot_write(files->request, side, list, &out);
            snapshot_runs = max_u64(snapshot_runs, list->files.count);
            continue;
        }
        write_format(&out, "%s=", side_names[side]);
        for (size_t i = 0; i < list->files.count; i++)
            write_format(&out, "%s%s", i ? "," : "", list->files.items[i].id.text);
    }
    if (snapshot_runs)
        write_format(&out, "&runs=%zu", snapshot_runs);
    for (size_t i = 0; i < files->request->parameters.count; i++) {
        const struct argument parameter = files->request->parameters.items[i];
        if (parameter_shapes_comparison(parameter.name)) {
            write_format(&out, "&%s=", parameter.name);
            write_url_text(&out, span_of(parameter.value));
        }
    }
    write_unescaped(&out, adds_all_threads ? "&thread=all" : "");
    if (!writer_finish(&out, err))
        return NULL;
    char *query = strndup(written_bytes(&out).start, written_bytes(&out).length);
    if (!query)
        error_no_memory(err);
    return query;
}

struct writer *job_begin_comparison(struct job *job, enum verdict verdict, struct error *err)
{
    const struct request *request = job->request;
    struct job_reply reply = {request_wants_markdown(request) ? "text/markdown; charset=utf-8"
                                                              : JSON_TYPE,
                              MHD_HTTP_OK, .is_limited = true};
    if (request_wants_html(request))
        reply.content_type = HTML_TYPE;
    const bool is_gate = request_number(request, "gate");
    if (is_gate && verdict == VERDICT_REGRESSED)
        reply.status = MHD_HTTP_CONFLICT;
    if (is_gate && verdict == VERDICT_INCONCLUSIVE && !request->query.gate.allows_inconclusive)
        reply.status = MHD_HTTP_UNPROCESSABLE_CONTENT;
    return job_begin_reply(job, reply, err);
}

bool compared_files_write_link(const struct compared_files *files, struct writer *out,
                               struct error *err)
{
    const char *public_url = files->request->settings->public_url;
    if (!*public_url)
        return true;
    char *query = compared_files_page_query(files, false, err);
    if (!query)
        return false;
    if (strlen(query) <= MAX_LINK_BYTES) {
        write_format(out, "\n[Open this comparison](%s/compare?", public_url);
        write_unescaped(out, query);
        write_unescaped(out, ")\n");
    }
    free(query);
    return true;
}
