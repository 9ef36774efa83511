#include "server/cli/serve_limits.h"

#include "parser/base/units.h"
#include "parser/query/query.h"

const struct option_spec request_limit_options[] = {
    {"max-upload", "SIZE", "The largest upload: a file and any mapping beside it (4G)", 0},
    {"max-export", "SIZE", "The largest export, before compression (4G)", 0},
    {"max-request", "SIZE", "The largest request body, apart from its file (64K)", 0},
    {"max-field", "SIZE", "The longest title, label or list of packages (1K)", 0},
    {"max-labels", "N", "Labels on one trace (64)", 0},
    {"max-connections", "N", "Connections open at once (1000)", 0},
    {"max-ingests", "N", "Uploads being received and indexed at once (4)", 0},
    {"max-exports", "N", "Exports being written or sent at once (4)", 0},
    {"max-queries", "N", "Queries being computed at once (twice the processors)", 0},
    {"max-wait", "TIME", "How long those three wait for a turn before 503 (10s)", 0},
    {"max-search-steps", "N", "Steps that a search pattern may take on one name (100000)", 0},
    {"timeout", "TIME", "How long a client may be silent, or take over its headers (30s)", 0},
    {"min-rate", "SIZE", "Bytes a second that a client must average beyond that (8K)", 0},
    {0},
};

const struct option_spec trace_limit_options[] = {
    {"max-unpacked", "SIZE", "The largest size that a gzip or zip file may unpack to (16G)", 0},
    {"max-names", "SIZE", "The size of a trace's method and thread names together (1G)", 0},
    {"max-threads", "N", "Threads in a trace (100000)", 0},
    {"max-methods", "N", "Methods in a trace (4000000)", 0},
    {"max-depth", "N", "Frames in a stack (1000000)", 0},
    {"max-call-paths", "N", "Distinct stacks in a trace (20000000)", 0},
    {0},
};

struct number_kind {
    bool (*parse)(const char *text, uint64_t *number_out);
    const char *description;
};

static bool parse_count(const char *text, uint64_t *count_out)
{
    return span_to_u64(span_of(text), 10, count_out) && *count_out <= INT32_MAX;
}

// Read as bytes, a 200 that was meant as 200G would delete nearly everything.
static bool parse_size_with_unit(const char *text, uint64_t *bytes_out)
{
    return parse_size(text, bytes_out) && (!*bytes_out || text[strspn(text, "0123456789.")]);
}

static const struct number_kind a_size_with_unit = {parse_size_with_unit,
                                                    "a size with its unit, such as 200G"};
static const struct number_kind a_size = {parse_size, "a size such as 512M or 4G"};
static const struct number_kind a_time = {parse_duration, "a time such as 30s, 12h or 90d"};
static const struct number_kind a_count = {parse_count, "a whole number below 2^31"};

enum zero_rule { ABOVE_ZERO, OR_ZERO };

struct number_option {
    const char *name;
    const struct number_kind *kind;
    enum zero_rule zero;
    uint64_t *number; // Holds the default.
};

static bool read_number(const struct arguments *arguments, struct number_option option,
                        struct error *err)
{
    const char *text = arguments_value(arguments, option.name);
    if (text && !option.kind->parse(text, option.number))
        return error_set(err, ERROR_USAGE, "bad_option", "--%s needs %s, not '%s'.", option.name,
                         option.kind->description, text);
    return !text || *option.number || option.zero == OR_ZERO ||
           error_set(err, ERROR_USAGE, "bad_option", "--%s must be more than 0.", option.name);
}

static bool read_count(const struct arguments *arguments, const char *name, uint32_t *count,
                       struct error *err)
{
    uint64_t wide = *count;
    bool done =
        read_number(arguments, (struct number_option){name, &a_count, ABOVE_ZERO, &wide}, err);
    *count = (uint32_t)wide;
    return done;
}

static void set_default_limits(struct settings *settings)
{
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    settings->max_search_steps = query.search_step_limit;
    settings->store.trace_limits = DEFAULT_TRACE_LIMITS;
    settings->store.max_cache_bytes = UINT64_C(10) << 30;
    settings->store.max_ingests = 4;
    settings->store.max_wait_ns = 10 * NS_PER_SECOND;
    settings->max_upload_bytes = UINT64_C(4) << 30;
    settings->max_export_bytes = UINT64_C(4) << 30;
    settings->max_request_bytes = 64 << 10;
    settings->max_field_bytes = 1 << 10;
    settings->max_labels = 64;
    settings->max_connections = 1000;
    settings->max_exports = 4;
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    settings->max_queries = processors > 0 ? 2 * (uint64_t)processors : 2;
    settings->timeout_ns = 30 * NS_PER_SECOND;
    settings->min_bytes_per_second = 8 << 10;
    settings->stop_timeout_ns = 30 * NS_PER_SECOND;
}

bool read_limits(const struct arguments *arguments, struct settings *settings, struct error *err)
{
    set_default_limits(settings);
    struct store_settings *store = &settings->store;
    struct trace_limits *trace = &store->trace_limits;
    const struct number_option options[] = {
        {"max-age", &a_time, OR_ZERO, &store->retention.max_age_ns},
        {"max-storage", &a_size_with_unit, OR_ZERO, &store->retention.max_total_bytes},
        {"max-cache", &a_size, ABOVE_ZERO, &store->max_cache_bytes},
        {"stop-timeout", &a_time, OR_ZERO, &settings->stop_timeout_ns},
        {"max-upload", &a_size, ABOVE_ZERO, &settings->max_upload_bytes},
        {"max-export", &a_size, ABOVE_ZERO, &settings->max_export_bytes},
        {"max-request", &a_size, ABOVE_ZERO, &settings->max_request_bytes},
        {"max-field", &a_size, ABOVE_ZERO, &settings->max_field_bytes},
        {"max-labels", &a_count, ABOVE_ZERO, &settings->max_labels},
        {"max-connections", &a_count, ABOVE_ZERO, &settings->max_connections},
        {"max-ingests", &a_count, ABOVE_ZERO, &store->max_ingests},
        {"max-exports", &a_count, ABOVE_ZERO, &settings->max_exports},
        {"max-queries", &a_count, ABOVE_ZERO, &settings->max_queries},
        {"max-wait", &a_time, OR_ZERO, &store->max_wait_ns},
        {"timeout", &a_time, ABOVE_ZERO, &settings->timeout_ns},
        {"min-rate", &a_size, ABOVE_ZERO, &settings->min_bytes_per_second},
        {"max-unpacked", &a_size, ABOVE_ZERO, &trace->max_unpacked_bytes},
        {"max-names", &a_size, ABOVE_ZERO, &trace->max_name_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!read_number(arguments, options[i], err))
            return false;
    return read_count(arguments, "max-search-steps", &settings->max_search_steps, err) &&
           read_count(arguments, "max-threads", &trace->max_threads, err) &&
           read_count(arguments, "max-methods", &trace->max_methods, err) &&
           read_count(arguments, "max-depth", &trace->max_depth, err) &&
           read_count(arguments, "max-call-paths", &trace->max_call_paths, err);
}
