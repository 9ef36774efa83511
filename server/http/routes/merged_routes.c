#include "server/http/routes/merged_routes.h"

#include "parser/write/set_parts.h"
#include "server/http/core/cache_key.h"
#include "server/http/core/merge_job.h"
#include "server/http/core/reply.h"
#include "server/http/resources/traces.h"
#include "server/http/routes/handlers.h"

// A view of a larger set takes long enough to count as bulk work.
enum { MAX_INTERACTIVE_SET_BYTES = 32 << 20 };

struct merged_view {
    struct request *request;
    const struct report *report; // NULL for the set's info.
    struct job_reply reply;
    struct set_choice choice;
    struct set_title title;
    struct member_list list;
    struct cached_result *set;
    struct cached_result *findings; // Only for a page.
};

static void merged_view_deinit(struct merged_view *view)
{
    cached_result_release(&view->set);
    cached_result_release(&view->findings);
    member_list_deinit(&view->list);
    set_choice_deinit(&view->choice);
}

static bool check_count(const struct merged_view *view, struct error *err)
{
    const uint64_t limit = view->request->settings->max_merged_traces;
    if (view->list.total > limit)
        return error_set(err, ERROR_TOO_LARGE, SET_TOO_LARGE,
                         "The set has %s traces, and at most %s can be merged. Narrow it with "
                         "labels or a time span, or ask the server's operator to raise "
                         "--max-merged.",
                         format_count(view->list.total).text, format_count(limit).text);
    if (view->list.total)
        return true;
    const char *words = view->choice.filter.words;
    return error_set(err, ERROR_NOT_FOUND, trace_kind.not_found_code, "%s",
                     view->choice.ids.count
                         ? "None of these traces exists. They may have been deleted."
                     : words && *words
                         ? "No trace has these words and labels, and lies in this time span. Check "
                           "them, or upload traces that do."
                         : "No trace has these labels and lies in this time span. Check them, or "
                           "upload traces that do.");
}

// A `mapping` parameter replaces each trace's own.
static bool replace_mappings(struct merged_view *view, struct error *err)
{
    const char *id = request_parameter(view->request, "mapping");
    struct stored_file example = {0};
    if (!request_use_mapping(view->request, id, &example, err))
        return false;
    for (size_t i = 0; id && i < view->list.members.count; i++)
        view->list.members.items[i].mapping = example.mapping;
    return true;
}

static bool find_set(struct merged_view *view, enum set_content content, struct error *err)
{
    struct request *request = view->request;
    const struct member_search search = {&view->choice.filter, &view->choice.ids,
                                         request->query.by_label, .wants_label_keys = !view->report,
                                         .max_count = request->settings->max_merged_traces};
    if (!set_choice_init(&view->choice, request, err) ||
        !catalog_list_members(request->server->store->catalog, search, &view->list, err) ||
        !check_count(view, err) || !replace_mappings(view, err))
        return false;
    view->title = set_choice_title(&view->choice);
    view->set = merge_job_run(
        (struct merge_order){request, &view->choice, &view->list, &request->query, content}, err);
    if (!view->set || !view->report || !view->report->is_page)
        return view->set != NULL;
    const struct query whole = query_without_filters(&request->query);
    view->findings = merge_job_run(
        (struct merge_order){request, &view->choice, &view->list, &whole, SET_FINDINGS}, err);
    return view->findings != NULL;
}

static const char *find_label(void *context, const char *id)
{
    const struct listed_member *member = member_list_find(context, id);
    return member ? member->label_value : NULL;
}

static bool write_info(const struct merged_view *view, const struct merged_tree *merged,
                       struct writer *out, struct error *err)
{
    const char *query = view->choice.url_query;
    json_auto_t *url =
        json_sprintf("%s/t/" MERGED_ID "%s%s", view->request->public_url, *query ? "?" : "", query);
    if (!url)
        return error_no_memory(err);
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_put_text(&json, "id", MERGED_ID);
    json_put_text(&json, "kind", MERGED_ID);
    json_put_text(&json, "url", json_string_value(url));
    json_put_text(&json, "title", view->title.text);
    json_open(&json, "label_keys", '[');
    for (size_t i = 0; i < json_array_size(view->list.label_keys); i++)
        json_put_text(&json, NULL, json_string_value(json_array_get(view->list.label_keys, i)));
    json_close(&json, ']');
    if (!json_put_set_info(&json, merged, err))
        return false;
    write_unescaped(out, "}\n");
    return true;
}

// NULL unless the set was chosen by the label `commit`.
static const char *chosen_commit(const struct set_choice *choice)
{
    for (size_t i = 0; i < choice->filter.label_count; i++)
        if (text_starts_with(choice->filter.labels[i], "commit="))
            return choice->filter.labels[i] + strlen("commit=");
    return NULL;
}

static bool write_view(struct job *job, struct error *err)
{
    struct merged_view *view = job->context;
    struct query query = job->request->query;
    query.search_step_limit = job->request->settings->max_search_steps;
    query.source_links =
        (struct source_links){&job->request->settings->source_urls, chosen_commit(&view->choice)};
    if (!request_parameter(job->request, "title"))
        query.title = view->title.text;
    CLEANUP(merged_tree_deinit) struct merged_tree merged = {0};
    struct writer *out = job_begin_reply(job, view->reply, err);
    if (!out || !merged_tree_init(&merged, view->set->value, &query, err))
        return false;
    const struct cache_key revision = merge_revision(view->set);
    merged.revision = revision.text;
    merged.find_label = find_label;
    merged.label_context = &view->list;
    merged.findings = view->findings ? view->findings->value : NULL;
    return view->report ? report_write_merged(view->report, &merged, out, err)
                        : write_info(view, &merged, out, err);
}

// What a reply depends on, apart from the request.
static struct cache_key variant_of(const struct merged_view *view)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    key_add_text(&hash, view->set->key);
    if (view->findings)
        key_add_text(&hash, view->findings->key);
    for (size_t i = 0; view->request->query.by_label && i < view->list.members.count; i++)
        key_add_text(&hash, view->list.members.items[i].label_value);
    for (size_t i = 0; i < json_array_size(view->list.label_keys); i++)
        key_add_text(&hash, json_string_value(json_array_get(view->list.label_keys, i)));
    return key_finish(&hash);
}

bool answer_merged_report(struct request *request, const struct report *report,
                          enum job_class class, struct job_reply reply, struct error *err)
{
    CLEANUP(merged_view_deinit) struct merged_view view = {request, report, .reply = reply};
    enum set_content content = SET_MAIN_THREAD;
    if ((report && !report_choose_content(report, &content, err)) || !find_set(&view, content, err))
        return false;
    const struct cache_key variant = variant_of(&view);
    const bool is_large = merged_set_bytes(view.set->value) > MAX_INTERACTIVE_SET_BYTES;
    struct job job = {request,
                      class == JOB_QUERY && is_large ? JOB_LONG_QUERY : class,
                      .context = &view,
                      .is_shared = true,
                      .variant = variant.text,
                      .finish = write_view};
    return job_run(&job, err);
}

bool answer_merged_info(struct request *request, struct error *err)
{
    return answer_merged_report(request, NULL, JOB_QUERY,
                                (struct job_reply){.content_type = JSON_TYPE}, err);
}

bool answer_merge_progress(struct request *request, const char *choice, struct error *err)
{
    const struct merge_progress progress =
        choice ? merger_progress(&request->server->scheduler.merger, choice)
               : (struct merge_progress){0};
    return reply_json(request, MHD_HTTP_OK,
                      json_pack("{s:b, s:I, s:I}", "merging", progress.merge_count > 0, "done",
                                (json_int_t)progress.done_count, "total",
                                (json_int_t)progress.total_count),
                      err);
}

bool handle_merge_progress(struct request *request, struct error *err)
{
    CLEANUP(set_choice_deinit) struct set_choice choice = {0};
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    if (request_is_for_merged(request) ? !set_choice_init(&choice, request, err)
                                       : !request_find_trace(request, &trace, err))
        return false;
    return answer_merge_progress(request, choice.url_query, err);
}
