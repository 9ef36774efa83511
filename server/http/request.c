#include "server/http/request.h"

#include <stdio.h>
#include <strings.h>

static enum MHD_Result collect_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                         const char *value)
{
    (void)kind;
    struct request *request = context;
    if (*name || value)
        request->parameters.items[request->parameters.count++] =
            (struct parameter){name, value ? value : ""};
    return MHD_YES;
}

bool request_read_parameters(struct request *request, struct error *err)
{
    int count = MHD_get_connection_values(request->mhd, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    if (!array_reserve(&request->parameters, (size_t)count, err))
        return false;
    MHD_get_connection_values(request->mhd, MHD_GET_ARGUMENT_KIND, collect_parameter, request);
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct parameter parameter = request->parameters.items[i];
        if (!text_is_utf8(span_of(parameter.name)) || !text_is_utf8(span_of(parameter.value)))
            return error_set(err, ERROR_USAGE, "bad_parameter",
                             "The parameter '%.64s' is not UTF-8 text.", parameter.name);
    }
    return true;
}

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->mhd, MHD_HEADER_KIND, name);
}

const char *request_parameter(const struct request *request, const char *name)
{
    for (size_t i = request->parameters.count; i--;)
        if (strcmp(request->parameters.items[i].name, name) == 0)
            return request->parameters.items[i].value;
    return NULL;
}

bool request_content_length(const struct request *request, uint64_t *bytes_out)
{
    if (request_header(request, "Transfer-Encoding"))
        return false;
    const char *length = request_header(request, "Content-Length");
    return span_to_u64(span_of(length ? length : "0"), 10, bytes_out);
}

// `options` is what follows an item's first semicolon, such as " q=0.5".
static bool has_zero_quality(struct span options)
{
    const char *quality = memmem(options.start, options.length, "q=", 2);
    return quality && strtod(quality + 2, NULL) <= 0;
}

bool request_accepts(const struct request *request, const char *header, const char *value)
{
    const char *list = request_header(request, header);
    for (struct span rest = span_of(list ? list : ""); rest.length;) {
        struct span item = span_split(&rest, ',');
        const char *name = span_split(&item, ';').start;
        name += strspn(name, " \t");
        if (strcspn(name, " \t;,") == strlen(value) && strncasecmp(name, value, strlen(value)) == 0)
            return !has_zero_quality(item);
    }
    return false;
}

bool request_is_read_only(const struct request *request)
{
    return strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0 ||
           strcmp(request->method, "OPTIONS") == 0;
}

bool request_is_foreign_frame(const struct request *request)
{
    return request_accepts(request, "Sec-Fetch-Dest", "iframe") &&
           request_accepts(request, "Sec-Fetch-Site", "cross-site");
}

bool is_listed_name(const char *name, const char *names)
{
    for (struct span rest = span_of(names); rest.length; span_split(&rest, ' '))
        if (span_equals(span_split(&rest, ','), name))
            return true;
    return false;
}

bool request_check_names(const struct request *request, const char *names, struct error *err)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        const char *name = request->parameters.items[i].name;
        if (!is_listed_name(name, names))
            return error_set(err, ERROR_USAGE, "unknown_parameter",
                             "There is no parameter '%.64s' here%s%s.", name,
                             *names ? ", only: " : "", names);
    }
    return true;
}

bool request_number(const struct request *request, const char *name, uint64_t *number,
                    struct error *err)
{
    const char *text = request_parameter(request, name);
    return !text || (span_to_u64(span_of(text), 10, number) && *number <= INT64_MAX) ||
           error_set(err, ERROR_USAGE, "bad_parameter", "%s must be a whole number, not '%.64s'.",
                     name, text);
}

bool request_choice(const struct request *request, const char *name, const char *const *words,
                    unsigned *choice, struct error *err)
{
    const char *text = request_parameter(request, name);
    char list[128] = "";
    for (unsigned i = 0; text && words[i]; i++) {
        if (strcmp(text, words[i]) == 0) {
            *choice = i;
            return true;
        }
        size_t used = strlen(list);
        const char *separator = words[i + 1] ? ", " : " or ";
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? separator : "", words[i]);
    }
    return !text || error_set(err, ERROR_USAGE, "bad_parameter", "%s must be %s, not '%.64s'.",
                              name, list, text);
}

bool request_flag(const struct request *request, const char *name, bool *flag, struct error *err)
{
    unsigned choice = *flag ? 0 : 1;
    bool is_valid =
        request_choice(request, name, (const char *[]){"true", "false", NULL}, &choice, err);
    *flag = choice == 0;
    return is_valid;
}

bool request_paging(const struct request *request, struct paging *paging_out, struct error *err)
{
    enum { DEFAULT_LIMIT = 50, MAX_LIMIT = 1000 };
    *paging_out = (struct paging){.limit = DEFAULT_LIMIT};
    if (!request_number(request, "limit", &paging_out->limit, err) ||
        !request_number(request, "offset", &paging_out->offset, err))
        return false;
    if (!paging_out->limit || paging_out->limit > MAX_LIMIT)
        paging_out->limit = MAX_LIMIT;
    return true;
}

bool request_label_filter(const struct request *request, struct entry_filter *filter_out,
                          struct error *err)
{
    return request_named_filter(request, "label", filter_out, err);
}

bool request_named_filter(const struct request *request, const char *name,
                          struct entry_filter *filter_out, struct error *err)
{
    struct entry_filter filter = {0};
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct parameter parameter = request->parameters.items[i];
        if (strcmp(parameter.name, name) != 0)
            continue;
        if (strcspn(parameter.value, "=") == 0)
            return error_set(err, ERROR_USAGE, "bad_parameter",
                             "A label filter is %s=KEY=VALUE, or %s=KEY for any value.", name,
                             name);
        if (filter.label_count == MAX_FILTER_TERMS)
            return error_set(err, ERROR_USAGE, "bad_parameter",
                             "A filter can have at most %d labels.", MAX_FILTER_TERMS);
        filter.labels[filter.label_count++] = parameter.value;
    }
    *filter_out = filter;
    return true;
}

json_t *request_json(const struct request *request, struct error *err)
{
    json_error_t problem;
    json_t *json = json_loadb(request->body.count ? request->body.items : "", request->body.count,
                              JSON_REJECT_DUPLICATES, &problem);
    if (json_is_object(json))
        return json;
    error_set(err, ERROR_USAGE, "bad_json", "The body must be a JSON object: %s.",
              json ? "this is an array" : problem.text);
    json_decref(json);
    return NULL;
}

bool request_hold_export_turn(struct request *request, struct error *err)
{
    if (!request->holds_export_turn)
        request->holds_export_turn = slots_take(&request->server->exports, err);
    return request->holds_export_turn;
}
