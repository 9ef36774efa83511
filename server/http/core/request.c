#include "server/http/core/request.h"

#include "parser/base/clock.h"

#include <strings.h>

enum { MAX_LISTED_BYTES = 300 }; // A longer list of names would not fit in an error message.

static enum MHD_Result collect_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                         const char *value)
{
    (void)kind;
    struct request *request = context;
    if (*name || value)
        request->parameters.items[request->parameters.count++] =
            (struct argument){.name = name, .value = value ? value : ""};
    return MHD_YES;
}

bool request_read_parameters(struct request *request, struct error *err)
{
    int count = MHD_get_connection_values(request->mhd, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    if (!array_reserve(&request->parameters, (size_t)count, err))
        return false;
    MHD_get_connection_values(request->mhd, MHD_GET_ARGUMENT_KIND, collect_parameter, request);
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct argument parameter = request->parameters.items[i];
        if (!text_is_utf8(span_of(parameter.name)) || !text_is_utf8(span_of(parameter.value)))
            return error_set(err, ERROR_USAGE, "bad_parameter",
                             "The parameter '%.64s' is not UTF-8 text.", parameter.name);
    }
    return true;
}

static const struct parameter_spec *find_parameter(const char *name, uint32_t used_by)
{
    const struct parameter_spec *row = parameter_find(route_parameters, name, used_by);
    return row ? row : parameter_find(query_parameters, name, used_by);
}

static void list_names(const struct parameter_spec *table, uint32_t used_by,
                       struct parameter_text *names)
{
    for (const struct parameter_spec *row = table; row->name; row++)
        if (row->help && parameter_find(table, row->name, used_by) == row)
            text_join(names->text, ", ", "%s", row->name);
}

bool request_check_names(const struct request *request, uint32_t used_by, const char *subject,
                         struct error *err)
{
    for (size_t i = 0; i < request->parameters.count; i++) {
        const char *name = request->parameters.items[i].name;
        if (find_parameter(name, used_by))
            continue;
        struct parameter_text names = {""};
        list_names(route_parameters, used_by, &names);
        list_names(query_parameters, used_by, &names);
        if (strlen(names.text) > MAX_LISTED_BYTES)
            names = (struct parameter_text){"those in /api/v1/openapi.json"};
        return error_set(err, ERROR_USAGE, "unknown_parameter", "%s has no parameter '%.40s'%s%s.",
                         subject, name, *names.text ? ", only: " : "", names.text);
    }
    return true;
}

static bool check_required(const struct request *request, const struct parameter_spec *table,
                           uint32_t used_by, struct error *err)
{
    for (const struct parameter_spec *row = table; row->name; row++)
        if (row->used_by & used_by && row->is_required && !request_parameter(request, row->name))
            return error_set(err, ERROR_USAGE, "bad_parameter", "The parameter '%s' is missing. %s",
                             row->name, row->help);
    return true;
}

bool request_parse_parameters(struct request *request, uint32_t used_by, struct error *err)
{
    argument_list *arguments = &request->parameters;
    if (!request_check_names(request, used_by, "This route", err) ||
        !check_required(request, route_parameters, used_by, err) ||
        !check_required(request, query_parameters, used_by, err))
        return false;
    for (const struct parameter_spec *row = route_parameters; row->name; row++)
        if (row->used_by & used_by && row->default_text && !argument_find(arguments, row->name) &&
            !array_push(arguments, err,
                        (struct argument){.name = row->name, .value = row->default_text}))
            return false;
    for (size_t i = 0; i < arguments->count; i++)
        if (!argument_parse(&arguments->items[i], find_parameter(arguments->items[i].name, used_by),
                            err))
            return false;
    return parameters_store(query_parameters, arguments, &request->query, err);
}

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->mhd, MHD_HEADER_KIND, name);
}

const char *request_parameter(const struct request *request, const char *name)
{
    const struct argument *argument = argument_find(&request->parameters, name);
    return argument ? argument->value : NULL;
}

uint64_t request_number(const struct request *request, const char *name)
{
    const struct argument *argument = argument_find(&request->parameters, name);
    return argument ? argument->number : 0;
}

bool request_parameter_is(const struct request *request, const char *name, const char *value)
{
    const char *actual = request_parameter(request, name);
    return actual && strcmp(actual, value) == 0;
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

// Browsers send Sec-Fetch-Mode only over HTTPS and to localhost. Elsewhere they give themselves
// away by accepting XHTML. HTML alone proves nothing: Java's HttpURLConnection accepts it by
// default.
bool request_is_navigation(const struct request *request)
{
    return request_header(request, "Sec-Fetch-Mode")
               ? request_accepts(request, "Sec-Fetch-Mode", "navigate")
               : request_accepts(request, "Accept", "application/xhtml+xml");
}

bool request_is_foreign_frame(const struct request *request)
{
    return request_accepts(request, "Sec-Fetch-Dest", "iframe") &&
           request_accepts(request, "Sec-Fetch-Site", "cross-site");
}

struct paging request_paging(const struct request *request)
{
    enum { MAX_LIMIT = 1000 };
    uint64_t limit = request_number(request, "limit");
    return (struct paging){.offset = request_number(request, "offset"),
                           .limit = limit && limit < MAX_LIMIT ? limit : MAX_LIMIT};
}

bool request_label_filter(const struct request *request, struct file_filter *filter_out,
                          struct error *err)
{
    return request_named_filter(request, "label", filter_out, err);
}

bool request_named_filter(const struct request *request, const char *name,
                          struct file_filter *filter_out, struct error *err)
{
    struct file_filter filter = {0};
    for (size_t i = 0; i < request->parameters.count; i++) {
        struct argument parameter = request->parameters.items[i];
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

bool request_time_range(const struct request *request, struct calendar_range *range_out,
                        struct error *err)
{
    return parse_calendar_range(request_parameter(request, "since"),
                                request_parameter(request, "until"), calendar_now_ms(), range_out,
                                err);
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
