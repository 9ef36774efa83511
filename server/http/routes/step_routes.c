// Triage: a writer says what a step is.
#include "server/http/routes/handlers.h"

#include "server/http/core/reply.h"
#include "server/http/resources/fields.h"
#include "server/store/history/triage.h"

static bool check_status(const char *status, struct error *err)
{
    for (size_t i = 0; i < STEP_STATUS_COUNT; i++)
        if (strcmp(status, step_status_names[i]) == 0)
            return true;
    return error_bad_field(err, "'status' must be \"open\", \"expected\" or \"fixed\".");
}

// What the body does not have stays NULL. A comment of null is an empty one.
static bool read_fields(const struct request *request, json_t *body, const char **status_out,
                        const char **comment_out, struct error *err)
{
    json_t *comment = NULL;
    if (json_unpack(body, "{s?s, s?o !}", "status", status_out, "comment", &comment) != 0 ||
        !json_object_size(body) || (comment && !json_is_string(comment) && !json_is_null(comment)))
        return error_bad_field(err, "A step takes 'status', 'comment' or both, each as a text.");
    *comment_out = json_is_null(comment) ? "" : json_string_value(comment);
    return (!*status_out || check_status(*status_out, err)) &&
           (!*comment_out ||
            fields_check_text(request->settings, "comment", span_of(*comment_out), err));
}

bool handle_triage(struct request *request, struct error *err)
{
    json_auto_t *body = request_json(request, err);
    const char *status = NULL;
    const char *comment = NULL;
    if (!body || !read_fields(request, body, &status, &comment, err))
        return false;
    struct content_id id;
    const char *known_id = content_id_parse(request->path_argument, &id) ? id.text : "";
    CLEANUP(sql_release)
    struct sql *sql = sql_begin(request->server->store->catalog, SQL_WRITER, err);
    json_auto_t *step = sql ? history_triage_step(sql, known_id, status, comment, err) : NULL;
    return step && sql_commit(sql, err) && reply_json(request, MHD_HTTP_OK, json_incref(step), err);
}
