#include "parser/query/query.h"

#include "parser/query/parameters.h"

void query_init(struct query *query)
{
    *query = (struct query){
        .to_ns = END_OF_TIME, .right_ns = END_OF_TIME, .search_step_limit = DEFAULT_SEARCH_STEPS};
    parameters_set_defaults(query_parameters, query);
}

void query_deinit(struct query *query)
{
    free(query->threads.items);
    free(query->apps.items);
    free(query->transforms.items);
    free(query->open_keys.items);
}

bool query_set(struct query *query, const char *name, const char *value, struct error *err)
{
    const struct parameter_spec *parameter = parameter_find(query_parameters, name, FOR_ANY_REPORT);
    if (!parameter)
        return error_set(err, ERROR_USAGE, "unknown_parameter", "There is no parameter '%.80s'.",
                         name);
    struct argument argument = {.name = name, .value = value};
    return argument_parse(&argument, parameter, err) && argument_store(&argument, query, err);
}

char *query_join_apps(const struct query *query, struct error *err)
{
    size_t bytes = 1;
    for (size_t i = 0; i < query->apps.count; i++)
        bytes += strlen(query->apps.items[i]) + 1;
    char *list = allocate(bytes, 1, err);
    for (size_t i = 0; list && i < query->apps.count; i++)
        text_join_within(list, bytes, ",", "%s", query->apps.items[i]);
    return list;
}
