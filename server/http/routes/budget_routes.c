// Stored budgets: the list, adding one and removing one.
#include "server/http/routes/handlers.h"

#include "parser/base/timestamp.h"
#include "server/http/core/reply.h"
#include "server/http/resources/budgets.h"
#include "server/http/resources/fields.h"
#include "server/store/catalog/typed_text.h"
#include "server/store/trends/exceeded_budgets.h"

// A series that has stopped, such as that of a merged branch, counts only if all have.
static const char *status_of(const struct stored_budget *budget, const json_t *exceeded)
{
    const bool have_all_stopped = budget->stopped_count == budget->series_count;
    for (size_t i = 0; i < json_array_size(exceeded); i++)
        if (have_all_stopped ||
            json_is_false(json_object_get(json_array_get(exceeded, i), "stopped")))
            return "exceeded";
    if (!budget->series_count)
        return "unmatched";
    return have_all_stopped ? "stopped" : "met";
}

static json_t *describe_budget(const struct request *request, const struct stored_budget *budget,
                               const struct trends *exceeded)
{
    json_auto_t *places = json_array();
    for (size_t i = 0; i < exceeded->series.count; i++) {
        const struct trend_series *series = &exceeded->series.items[i];
        if (strcmp(series->budgets->id, budget->id) == 0 &&
            json_array_append_new(places, describe_exceeded_budget(series, request->public_url)))
            return NULL;
    }
    // clang-format off
    return json_pack("{s:s, s:s, s:s?, s:s?, s:s?, s:s, s:s, s:I, s:O}",
        "id", budget->id,
        "budget", budget->text,
        "project", *budget->project ? budget->project : NULL,
        "branch", *budget->branch ? budget->branch : NULL,
        "device", *budget->device ? budget->device : NULL,
        "created_at", format_timestamp(budget->created_at_ms).text,
        "status", status_of(budget, places),
        "series_count", (json_int_t)budget->series_count,
        "exceeded", places);
    // clang-format on
}

// Returns a new array of all budgets, or of the one with `only_id`.
static json_t *list_budgets(const struct request *request, struct sql *sql, const char *only_id,
                            struct error *err)
{
    CLEANUP(stored_budgets_deinit) struct stored_budgets budgets = {0};
    CLEANUP(trends_deinit) struct trends exceeded = {0};
    if (!stored_budgets_init(&budgets, sql, err))
        return NULL;
    size_t kept_count = 0;
    for (size_t i = 0; i < budgets.list.count; i++)
        if (!only_id || strcmp(budgets.list.items[i].id, only_id) == 0)
            budgets.list.items[kept_count++] = budgets.list.items[i];
    budgets.list.count = kept_count;
    if (!trends_read_exceeded_now(sql, &budgets, &exceeded, err))
        return NULL;
    json_auto_t *items = json_array();
    bool is_whole = items != NULL;
    for (size_t i = 0; is_whole && i < budgets.list.count; i++)
        is_whole = !json_array_append_new(
            items, describe_budget(request, &budgets.list.items[i], &exceeded));
    return is_whole || error_no_memory(err) ? json_incref(items) : NULL;
}

bool handle_list_budgets(struct request *request, struct error *err)
{
    CLEANUP(sql_release)
    struct sql *sql = sql_begin(request->server->store->catalog, SQL_SCANNER, err);
    json_t *items = sql ? list_budgets(request, sql, NULL, err) : NULL;
    return items && reply_json(request, MHD_HTTP_OK, json_pack("{s:o}", "items", items), err);
}

// Trims the field within `body`. One that is missing or null gives an empty text.
static bool read_text(const struct request *request, json_t *body, const char *name,
                      const char **text_out, struct error *err)
{
    json_t *value = json_object_get(body, name);
    *text_out = "";
    if (!value || json_is_null(value))
        return true;
    if (!json_is_string(value))
        return error_bad_field(err, "'%s' must be a text.", name);
    const struct span text = typed_text_trim(span_of(json_string_value(value)));
    if (!fields_check_text(request->settings, name, text, err))
        return false;
    if (json_string_setn(value, text.start, text.length) != 0)
        return error_no_memory(err);
    *text_out = json_string_value(value);
    return true;
}

static bool read_budget(const struct request *request, json_t *body,
                        struct stored_budget *budget_out, struct error *err)
{
    if (json_unpack_ex(body, NULL, JSON_VALIDATE_ONLY, "{s:o, s?o, s?o, s?o !}", "budget",
                       "project", "branch", "device") != 0)
        return error_bad_field(err,
                               "Send 'budget', such as \"coldStart:timeToInitialDisplayMs=500\", "
                               "and perhaps 'project', 'branch' or 'device'.");
    return read_text(request, body, "budget", &budget_out->text, err) &&
           read_text(request, body, "project", &budget_out->project, err) &&
           read_text(request, body, "branch", &budget_out->branch, err) &&
           read_text(request, body, "device", &budget_out->device, err);
}

bool handle_new_budget(struct request *request, struct error *err)
{
    json_auto_t *body = request_json(request, err);
    struct stored_budget budget = {0};
    if (!body || !read_budget(request, body, &budget, err))
        return false;
    struct content_id id;
    bool is_new = false;
    CLEANUP(sql_release)
    struct sql *sql = sql_begin(request->server->store->catalog, SQL_WRITER, err);
    if (!sql || !history_add_budget(sql, budget, &id, &is_new, err))
        return false;
    json_auto_t *items = list_budgets(request, sql, id.text, err);
    return items && sql_commit(sql, err) &&
           reply_json(request, is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                      json_incref(json_array_get(items, 0)), err);
}

bool handle_delete_budget(struct request *request, struct error *err)
{
    const struct span named = request->path_argument.length
                                  ? request->path_argument
                                  : span_of(request_parameter(request, "id"));
    struct content_id id;
    CLEANUP(sql_release)
    struct sql *sql = sql_begin(request->server->store->catalog, SQL_WRITER, err);
    return sql && history_remove_budget(sql, content_id_parse(named, &id) ? id.text : "", err) &&
           sql_commit(sql, err) && reply_empty(request, MHD_HTTP_NO_CONTENT, err);
}
