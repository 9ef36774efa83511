#include "server/http/routes/handlers.h"

#include "parser/base/clock.h"
#include "parser/base/escape.h"
#include "server/http/access/signing.h"
#include "server/http/core/reply.h"
#include "server/http/core/set_choice.h"
#include "server/http/resources/fields.h"
#include "server/store/base/files.h"
#include "server/store/catalog/typed_text.h"

// Borrows from the request's JSON.
struct link {
    char id[LINK_ID_DIGITS + 1];
    const char *trace; // NULL for a link to trends.
    const char *trend_values[TREND_LINK_NAME_COUNT];
    const char *note;
    struct set_choice choice; // Only a link to "merged" has more in it than labels.
    json_t *label_texts;      // Owns the filter's labels.
    uint64_t expires_at_s;
};

static void link_deinit(struct link *link)
{
    json_decref(link->label_texts);
    set_choice_deinit(&link->choice);
}

static bool read_labels(const struct request *request, json_t *labels, struct link *link,
                        struct error *err)
{
    if (!labels || json_is_null(labels))
        return true;
    if (!fields_check_labels(request->settings, labels, false, err))
        return false;
    if (json_object_size(labels) > MAX_FILTER_TERMS)
        return error_bad_field(err, "A link can have at most %d labels.", MAX_FILTER_TERMS);
    link->label_texts = json_array();
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        json_t *text = json_sprintf("%s=%s", json_object_iter_key(at),
                                    json_string_value(json_object_iter_value(at)));
        if (json_array_append_new(link->label_texts, text) != 0)
            return error_no_memory(err);
        link->choice.filter.labels[link->choice.filter.label_count++] = json_string_value(text);
    }
    return true;
}

static bool read_expiry(const json_t *expires_in, struct link *link, struct error *err)
{
    if (!expires_in || json_is_null(expires_in))
        return true;
    uint64_t ns = 0;
    if (!json_is_string(expires_in) || !parse_duration(json_string_value(expires_in), &ns) || !ns)
        return error_bad_field(
            err, "'expires_in' must be a duration such as \"12h\" or \"30d\". Leave it out "
                 "for a link that never expires.");
    link->expires_at_s = (calendar_now_ms() + ns / NS_PER_MS + 999) / 1000;
    return true;
}

static bool sign_trends(const struct secret *key, const struct link *link,
                        struct signature *signature_out, struct error *err)
{
    const char *const *values = link->trend_values;
    *signature_out = signature_of_trends(key, &link->choice.filter, values, link->expires_at_s);
    bool has_filter = link->choice.filter.label_count;
    for (size_t i = 0; i < TREND_LINK_NAME_COUNT; i++)
        has_filter |= typed_text_trim(span_of(values[i] ?: "")).length &&
                      strcmp(trend_link_names[i], "method") != 0;
    return has_filter ||
           error_set(err, ERROR_USAGE, "link_needs_label",
                     "A link to trends needs a series, a benchmark, a metric or a label. Without "
                     "one it would show every result on this server.");
}

static bool sign_merged(const struct secret *key, const struct link *link,
                        struct signature *signature_out, struct error *err)
{
    *signature_out = signature_of_merged(key, link->choice.url_query, link->expires_at_s);
    return link->choice.filter.label_count || link->choice.ids.count ||
           error_set(err, ERROR_USAGE, "link_needs_label",
                     "A link to \"merged\" needs 'traces', or at least one label, such as "
                     "\"labels\": {\"version\": \"4.2\"}. Without one it would show whatever "
                     "anyone uploads.");
}

// A link to "latest" may be made before its first trace arrives.
static bool sign_link(const struct request *request, const struct link *link,
                      struct signature *signature_out, struct error *err)
{
    struct database *catalog = request->server->store->catalog;
    struct secret key;
    if (!signing_read_link_key(catalog, link->id, &key, err))
        return false;
    if (!link->trace)
        return sign_trends(&key, link, signature_out, err);
    if (strcmp(link->trace, MERGED_ID) == 0)
        return sign_merged(&key, link, signature_out, err);
    if (strcmp(link->trace, "latest") == 0) {
        *signature_out = signature_of_latest(&key, &link->choice.filter, link->expires_at_s);
        return link->choice.filter.label_count ||
               error_set(err, ERROR_USAGE, "link_needs_label",
                         "A link to \"latest\" needs at least one label, such as \"labels\": "
                         "{\"benchmark\": \"startup\"}. Without one it would show whatever anyone "
                         "uploads next.");
    }
    struct content_id id;
    if (!content_id_parse(span_of(link->trace), &id))
        return error_bad_field(err, "'trace' must be an id, \"latest\" or \"merged\".");
    if (link->choice.filter.label_count)
        return error_bad_field(
            err, "'labels' choose among traces, so they need \"trace\": \"latest\" or \"merged\".");
    CLEANUP(stored_file_deinit) struct stored_file trace = {0};
    if (!catalog_get(catalog, &trace_kind, &id, &trace, err))
        return false;
    *signature_out = signature_of_trace(&key, &trace, link->expires_at_s);
    return true;
}

static bool read_trends(const struct request *request, json_t *trends, struct link *link,
                        struct error *err)
{
    const char *const *names = trend_link_names;
    const char **values = link->trend_values;
    json_t *labels = NULL;
    if (json_unpack(trends, "{s?s, s?s, s?s, s?s, s?o !}", names[0], &values[0], names[1],
                    &values[1], names[2], &values[2], names[3], &values[3], "labels", &labels) != 0)
        return error_bad_field(err, "'trends' is an object, which takes only 'labels' and the "
                                    "texts 'series', 'benchmark', 'metric' and 'method'.");
    for (size_t i = 0; i < TREND_LINK_NAME_COUNT; i++)
        if (values[i] && !fields_check_text(request->settings, names[i], span_of(values[i]), err))
            return false;
    return read_labels(request, labels, link, err);
}

static bool read_choice(const struct request *request, const json_t *ids, struct link *link,
                        struct error *err)
{
    struct set_choice *choice = &link->choice;
    const char *words = choice->filter.words;
    const bool is_merged = link->trace && strcmp(link->trace, MERGED_ID) == 0;
    if (!is_merged && (ids || words || choice->since || choice->until))
        return error_bad_field(err,
                               "'traces', 'q', 'since' and 'until' need \"trace\": \"merged\".");
    if (ids && !json_array_size(ids))
        return error_bad_field(err, "'traces' must be a list of ids.");
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        if (!id)
            return error_bad_field(err, "'traces' must be a list of ids.");
        if (!set_choice_add_ids(choice, id, err))
            return false;
    }
    return (!words || fields_check_text(request->settings, "q", span_of(words), err)) &&
           set_choice_finish(choice, err);
}

static bool read_link(const struct request *request, json_t *body, struct link *link,
                      struct error *err)
{
    json_t *labels = NULL;
    json_t *expires_in = NULL;
    json_t *trends = NULL;
    json_t *ids = NULL;
    struct set_choice *choice = &link->choice;
    // Strict, since a misspelt field would give a link that shows more or lasts longer.
    if (json_unpack(body, "{s?s, s?o, s?o, s?o, s?s, s?o, s?s, s?s, s?s !}", "trace", &link->trace,
                    "trends", &trends, "labels", &labels, "expires_in", &expires_in, "note",
                    &link->note, "traces", &ids, "q", &choice->filter.words, "since",
                    &choice->since, "until", &choice->until) != 0 ||
        !link->trace == !trends || (trends && labels))
        return error_bad_field(
            err, "A link needs 'trace' (an id, \"latest\" or \"merged\") with any 'labels', or "
                 "else 'trends'. "
                 "It takes only 'expires_in' and a text as 'note' beside that, and with \"merged\" "
                 "also 'traces' and the texts 'q', 'since' and 'until'.");
    return (trends ? read_trends(request, trends, link, err)
                   : read_labels(request, labels, link, err)) &&
           read_choice(request, ids, link, err) && read_expiry(expires_in, link, err) &&
           (!link->note || fields_check_text(request->settings, "note", span_of(link->note), err));
}

// Adds the signature and the addresses to `details`. These are stored without the public URL, which
// may change.
static bool add_paths(json_t *details, const struct link *link, const char *signature,
                      struct error *err)
{
    CLEANUP(writer_deinit) struct writer query = {0};
    if (!writer_init(&query, (struct writer_options){.fd = -1}, err))
        return false;
    write_unescaped(&query, link->choice.url_query);
    write_unescaped(&query, *link->choice.url_query ? "&" : "");
    for (size_t i = 0; i < TREND_LINK_NAME_COUNT; i++) {
        if (!link->trend_values[i])
            continue;
        write_format(&query, "%s=", trend_link_names[i]);
        write_url_text(&query, span_of(link->trend_values[i]));
        write_char(&query, '&');
    }
    write_format(&query, "signature=%s", signature);
    write_char(&query, '\0');
    if (!writer_finish(&query, err))
        return false;
    const char *text = query.memory.items;
    json_t *paths =
        link->trace ? json_pack("{s:s, s:s+++, s:s+++}", "signature", signature, "embed_url",
                                "/embed/", link->trace, "?", text, "svg_url", "/api/v1/traces/",
                                link->trace, "/export?format=svg&", text)
                    : json_pack("{s:s, s:s+, s:s+, s:s+, s:s+}", "signature", signature,
                                "embed_url", "/embed/trends?", text, "svg_url",
                                "/api/v1/trends?format=svg&", text, "json_url", "/api/v1/trends?",
                                text, "csv_url", "/api/v1/trends?format=csv&", text);
    return json_object_update_new(details, paths) == 0 || error_no_memory(err);
}

// Returns NULL if memory ran out.
static json_t *describe_link(const struct request *request, const struct stored_link *link)
{
    // clang-format off
    json_auto_t *description = json_pack("{s:s, s:s, s:s?}",
        "id", link->id,
        "created_at", format_timestamp(link->created_at_ms).text,
        "expires_at", link->expires_at_s ? format_timestamp(link->expires_at_s * 1000).text : NULL);
    // clang-format on
    const char *name;
    json_t *value;
    json_object_foreach (link->details, name, value) {
        json_t *shown = text_ends_with(name, "_url")
                            ? json_pack("s+", request->public_url, json_string_value(value))
                            : json_incref(value);
        if (json_object_set_new(description, name, shown) != 0)
            return NULL;
    }
    return json_incref(description);
}

bool handle_new_link(struct request *request, struct error *err)
{
    json_auto_t *body = request_json(request, err);
    CLEANUP(link_deinit) struct link link = {0};
    struct signature signature;
    if (!body || !read_link(request, body, &link, err) ||
        !random_hex(LINK_ID_DIGITS, link.id, err) || !sign_link(request, &link, &signature, err))
        return false;
    signature_add_link_id(&signature, link.id);
    // What was asked for says what the link shows.
    json_object_del(body, "expires_in");
    struct content_id trace;
    bool has_one_trace = link.trace && content_id_parse(span_of(link.trace), &trace);
    struct stored_link stored = {link.id, has_one_trace ? trace.text : NULL, calendar_now_ms(),
                                 link.expires_at_s, body};
    return add_paths(body, &link, signature.text, err) &&
           catalog_add_link(request->server->store->catalog, &stored, err) &&
           reply_json(request, MHD_HTTP_OK, describe_link(request, &stored), err);
}

struct link_page {
    const struct request *request;
    json_t *items;
};

static bool add_to_page(const struct stored_link *link, const char *title, void *context,
                        struct error *err)
{
    const struct link_page *page = context;
    json_auto_t *item = describe_link(page->request, link);
    return ((!*title || json_object_set_new(item, "title", json_string(title)) == 0) &&
            json_array_append(page->items, item) == 0) ||
           error_no_memory(err);
}

bool handle_list_links(struct request *request, struct error *err)
{
    struct paging paging = request_paging(request);
    json_auto_t *items = json_array();
    uint64_t total = 0;
    return catalog_list_links(request->server->store->catalog, paging.offset, paging.limit,
                              add_to_page, &(struct link_page){request, items}, &total, err) &&
           reply_page_of(request, "links", items, total, paging, err);
}

bool handle_end_link(struct request *request, struct error *err)
{
    struct span argument = request->path_argument;
    char id[LINK_ID_DIGITS + 1] = "";
    if (argument.length == LINK_ID_DIGITS && text_is_utf8(argument))
        memcpy(id, argument.start, argument.length);
    return catalog_remove_link(request->server->store->catalog, id, err) &&
           reply_empty(request, MHD_HTTP_NO_CONTENT, err);
}

bool handle_rotate_links(struct request *request, struct error *err)
{
    // Whoever names a link or a trace here does not mean to end them all.
    if (request->parameters.count || request->body.count)
        return error_set(err, ERROR_USAGE, "unknown_parameter",
                         "Without parameters or a body, this ends every link. To end one, DELETE "
                         "/api/v1/links/ID.");
    return signing_rotate_link_key(request->server->store->catalog, err) &&
           reply_empty(request, MHD_HTTP_NO_CONTENT, err);
}
