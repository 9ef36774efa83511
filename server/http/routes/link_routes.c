#include "server/http/routes/handlers.h"

#include "parser/base/clock.h"
#include "server/http/access/signing.h"
#include "server/http/reply.h"
#include "server/http/resources/fields.h"

// Borrows from the request's JSON.
struct link {
    const char *trace;
    struct entry_filter filter;
    json_t *label_texts; // Owns the filter's labels.
    uint64_t expires_at_s;
};

static void link_deinit(struct link *link)
{
    json_decref(link->label_texts);
}

static bool read_labels(const struct request *request, json_t *labels, struct link *link,
                        struct error *err)
{
    if (!labels || json_is_null(labels))
        return true;
    if (!check_labels(request->settings, labels, false, err))
        return false;
    if (json_object_size(labels) > MAX_FILTER_TERMS)
        return error_set(err, ERROR_USAGE, "bad_field", "A link can have at most %d labels.",
                         MAX_FILTER_TERMS);
    link->label_texts = json_array();
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        json_t *text = json_sprintf("%s=%s", json_object_iter_key(at),
                                    json_string_value(json_object_iter_value(at)));
        if (json_array_append_new(link->label_texts, text) != 0)
            return error_no_memory(err);
        link->filter.labels[link->filter.label_count++] = json_string_value(text);
    }
    return true;
}

static bool read_expiry(const json_t *expires_in, struct link *link, struct error *err)
{
    if (!expires_in || json_is_null(expires_in))
        return true;
    uint64_t ns = 0;
    if (!json_is_string(expires_in) || !parse_duration(json_string_value(expires_in), &ns) || !ns)
        return error_set(err, ERROR_USAGE, "bad_field",
                         "'expires_in' must be a duration such as \"12h\" or \"30d\". Leave it out "
                         "for a link that never expires.");
    link->expires_at_s = (calendar_now_ms() + ns / NS_PER_MS + 999) / 1000;
    return true;
}

// A link to "latest" may be made before its first trace arrives.
static bool check_trace(const struct request *request, const struct link *link, struct error *err)
{
    if (strcmp(link->trace, "latest") == 0)
        return true;
    struct content_id id;
    if (!content_id_parse(span_of(link->trace), &id))
        return error_set(err, ERROR_USAGE, "bad_field", "'trace' must be an id or \"latest\".");
    if (link->filter.label_count)
        return error_set(err, ERROR_USAGE, "bad_field",
                         "'labels' choose among traces, so they need \"trace\": \"latest\".");
    struct catalog *catalog = request->server->store->catalog;
    CLEANUP(entry_deinit) struct entry entry = {0};
    return catalog_get(catalog, &id, &entry, err);
}

static bool read_link(const struct request *request, json_t *body, struct link *link,
                      struct error *err)
{
    json_t *labels = NULL;
    json_t *expires_in = NULL;
    // Strict, since a misspelt field would give a link that shows more or lasts longer.
    if (json_unpack(body, "{s:s, s?o, s?o !}", "trace", &link->trace, "labels", &labels,
                    "expires_in", &expires_in) != 0)
        return error_set(err, ERROR_USAGE, "bad_field",
                         "A link needs 'trace' (an id or \"latest\"), and takes only 'labels' and "
                         "'expires_in' beside it.");
    return read_labels(request, labels, link, err) && read_expiry(expires_in, link, err) &&
           check_trace(request, link, err);
}

static bool reply_link(struct request *request, const struct link *link, const char *signature,
                       struct error *err)
{
    CLEANUP(writer_deinit) struct writer query = {0};
    if (!writer_init(&query, (struct writer_options){.fd = -1}, err))
        return false;
    for (size_t i = 0; i < link->filter.label_count; i++) {
        write_unescaped(&query, "label=");
        write_url_text(&query, span_of(link->filter.labels[i]));
        write_char(&query, '&');
    }
    write_format(&query, "signature=%s", signature);
    write_char(&query, '\0');
    if (!writer_finish(&query, err))
        return false;
    const char *url = request->public_url;
    struct timestamp expiry = format_timestamp(link->expires_at_s * 1000);
    json_t *embed_url = json_sprintf("%s/embed/%s?%s", url, link->trace, query.memory.items);
    json_t *svg_url = json_sprintf("%s/api/v1/traces/%s/export?format=svg&%s", url, link->trace,
                                   query.memory.items);
    return reply_json(request, MHD_HTTP_OK,
                      json_pack("{s:s, s:o, s:o, s:s?}", "signature", signature, "embed_url",
                                embed_url, "svg_url", svg_url, "expires_at",
                                link->expires_at_s ? expiry.text : NULL),
                      err);
}

bool handle_new_link(struct request *request, struct error *err)
{
    // An `expires_in` in the URL would otherwise give a link that never expires.
    json_auto_t *body = request_check_names(request, "", err) ? request_json(request, err) : NULL;
    CLEANUP(link_deinit) struct link link = {0};
    struct secret key;
    if (!body || !read_link(request, body, &link, err) ||
        !read_link_key(request->server->store->catalog, &key, err))
        return false;
    struct link_target target = {span_of(link.trace), &link.filter};
    return reply_link(request, &link, sign_link(&key, target, link.expires_at_s).text, err);
}

bool handle_rotate_links(struct request *request, struct error *err)
{
    // Whoever names a link or a trace here does not mean to end them all.
    if (request->parameters.count || request->body.count)
        return error_set(
            err, ERROR_USAGE, "unknown_parameter",
            "One link cannot be ended alone. Without parameters or a body, this ends every link.");
    return signing_rotate_link_key(request->server->store->catalog, err) &&
           reply_empty(request, MHD_HTTP_NO_CONTENT, err);
}
