// The OpenAPI document: openapi.json, completed with what the tables of routes and parameters say.
//
// The file has shorthands, which clients never see:
// - An operation stands under its method and path, such as "GET /healthz".
// - In a response, `x-json` names the schema of its JSON.
// - A schema with `properties` is an object. Its fields are required, except for those that
//   `x-optional` lists; that may also be "all".
#include "server/http/routes/handlers.h"

#include "server/http/core/assets.h"
#include "server/http/core/reply.h"
#include "server/http/resources/files.h"
#include "server/http/routes/routes.h"

#include <ctype.h>

static const char *const type_names[] = {
    [PARAMETER_FLAG] = "boolean",   [PARAMETER_TEXT] = "string",     [PARAMETER_CHOICE] = "string",
    [PARAMETER_NUMBER] = "integer", [PARAMETER_DURATION] = "string", [PARAMETER_SIZE] = "string",
    [PARAMETER_REAL] = "number",    [PARAMETER_PERCENT] = "number",
};

// The fields of an upload that its address can hold. A kind of file takes those that it has.
// clang-format off
static const struct parameter_spec upload_parameters[] = {
    {"title", PARAMETER_TEXT, .help = "In place of the file's name."},
    {"label", PARAMETER_TEXT, .is_repeatable = true,
     .help = "`key=value`, to store with the file."},
    {"app", PARAMETER_TEXT, .is_repeatable = true, .help = "The app's packages, between commas."},
    {"mapping", PARAMETER_TEXT, .help = "The id of a stored mapping."},
    {"recorded_at", PARAMETER_TEXT, .help = "An RFC 3339 time or a date. Default: now."},
    {"file_name", PARAMETER_TEXT, .help = "For a raw body, which has no name."},
    {0},
};
// clang-format on

// The default of a flag or a number is written as it would be in JSON.
static json_t *describe_default(const struct parameter_spec *row)
{
    if (!row->default_text)
        return NULL;
    return strcmp(type_names[row->type], "string") == 0
               ? json_string(row->default_text)
               : json_loads(row->default_text, JSON_DECODE_ANY, NULL);
}

// Jansson's setters do nothing if an allocation has failed.
static json_t *describe_schema(const struct parameter_spec *row)
{
    json_t *schema =
        json_pack("{s:s, s:o*}", "type", type_names[row->type], "default", describe_default(row));
    if (row->type == PARAMETER_CHOICE) {
        json_t *words = json_array();
        for (uint64_t i = row->min; i <= row->max; i++)
            json_array_append_new(words, json_string(row->choices[i]));
        json_object_set_new(schema, "enum", words);
    } else if (row->type == PARAMETER_NUMBER) {
        json_object_set_new(schema, "minimum", json_integer((json_int_t)row->min));
        json_object_set_new(schema, "maximum",
                            row->max ? json_integer((json_int_t)row->max) : NULL);
    } else if (row->real_max > 0) {
        json_object_set_new(schema, "minimum", json_real(row->real_min));
        json_object_set_new(schema, "maximum", json_real(row->real_max));
    }
    return row->is_repeatable ? json_pack("{s:s, s:o}", "type", "array", "items", schema) : schema;
}

static bool add_parameter(json_t *list, const struct parameter_spec *row)
{
    json_t *parameter =
        json_pack("{s:s, s:s, s:b, s:s, s:o}", "name", row->name, "in", "query", "required",
                  row->is_required, "description", row->help, "schema", describe_schema(row));
    return json_array_append_new(list, parameter) == 0;
}

static bool add_parameters(json_t *list, const struct parameter_spec *table, uint32_t used_by)
{
    for (const struct parameter_spec *row = table; row->name; row++)
        if (row->help && parameter_find(table, row->name, used_by) == row &&
            !add_parameter(list, row))
            return false;
    return true;
}

static bool add_upload_parameters(json_t *list, const struct route *route)
{
    const struct file_kind *kind = request_file_kind(&(struct request){.route = route});
    for (const struct parameter_spec *row = upload_parameters; row->name; row++) {
        const char *field = strcmp(row->name, "label") == 0 ? "labels" : row->name;
        if (file_kind_has_field(kind, field) && !add_parameter(list, row))
            return false;
    }
    return true;
}

static json_t *reference_to(const char *section, const char *name)
{
    return json_pack("{s:s+++}", "$ref", "#/components/", section, "/", name);
}

// Creates the member with `create` if it is absent.
static json_t *member_of(json_t *object, const char *key, json_t *(*create)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, create());
    return json_object_get(object, key);
}

static void complete_object(json_t *schema, json_t *optional)
{
    json_object_set_new(schema, "type", json_string("object"));
    if (json_is_string(optional))
        return;
    json_auto_t *fields = json_copy(json_object_get(schema, "properties"));
    for (size_t i = 0; i < json_array_size(optional); i++)
        json_object_del(fields, json_string_value(json_array_get(optional, i)));
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at))
        json_array_append_new(member_of(schema, "required", json_array),
                              json_string(json_object_iter_key(at)));
}

// The keys of a list of fields are not keywords: a trace has a field named "properties".
// NOLINTNEXTLINE(misc-no-recursion): the document is the program's own.
static void expand_shorthands(json_t *value, bool lists_fields)
{
    json_t *fields = lists_fields ? NULL : json_object_get(value, "properties");
    for (size_t i = 0; i < json_array_size(value); i++)
        expand_shorthands(json_array_get(value, i), false);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        expand_shorthands(json_object_iter_value(at), json_object_iter_value(at) == fields);
    const char *schema = json_string_value(json_object_get(value, "x-json"));
    if (schema)
        json_object_set_new(member_of(value, "content", json_object), "application/json",
                            json_pack("{s:o}", "schema", reference_to("schemas", schema)));
    if (fields)
        complete_object(value, json_object_get(value, "x-optional"));
    json_object_del(value, "x-json");
    json_object_del(value, "x-optional");
}

// The name of the route's placeholder among the document's shared parameters, or NULL.
static const char *placeholder_of(const struct route *route)
{
    if (strstr(route->pattern, "{path}"))
        return "path";
    if (!strstr(route->pattern, "{id}"))
        return NULL;
    bool takes_latest = parameter_find(route_parameters, "at", route->parameters);
    return takes_latest ? "id" : "artifact_id";
}

static void describe_access(json_t *operation, enum access needs)
{
    json_object_set_new(operation, "x-access", json_string(access_names[needs]));
    if (needs == ACCESS_NONE)
        json_object_set_new(operation, "security", json_array());
    else if (needs == ACCESS_LINK)
        json_object_set_new(operation, "security",
                            json_pack("[{s:[]}, {s:[]}, {s:[]}]", "token", "session", "link"));
}

static bool describe_route(json_t *paths, const struct route *route)
{
    char method[8] = "";
    for (size_t i = 0; route->method[i]; i++)
        method[i] = (char)tolower(route->method[i]);
    char key[100] = "";
    text_join(key, "", "%s %s", route->method, route->pattern);
    json_t *operation = json_object_get(paths, key);
    json_object_set(member_of(paths, route->pattern, json_object), method, operation);
    json_object_del(paths, key);
    describe_access(operation, route->needs);
    json_object_set_new(json_object_get(operation, "responses"), "default",
                        reference_to("responses", "Failure"));
    json_t *list = member_of(operation, "parameters", json_array);
    if (placeholder_of(route))
        json_array_append_new(list, reference_to("parameters", placeholder_of(route)));
    return (!route_has(route, ROUTE_UPLOAD) || add_upload_parameters(list, route)) &&
           add_parameters(list, route_parameters, route->parameters) &&
           add_parameters(list, query_parameters, route->parameters);
}

bool handle_openapi(struct request *request, struct error *err)
{
    const struct asset *file = asset_find("server/http/", "openapi.json", err);
    if (!file)
        return false;
    json_auto_t *document = json_loads(file->start, 0, NULL);
    expand_shorthands(document, false);
    for (size_t i = 0; i < route_count; i++)
        if (!describe_route(json_object_get(document, "paths"), &routes[i]))
            return error_no_memory(err);
    return reply_json(request, MHD_HTTP_OK, json_incref(document), err);
}
