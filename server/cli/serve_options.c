#include "server/cli/serve_options.h"

#include "parser/base/units.h"
#include "parser/query/query.h"
#include "server/cli/shared_options.h"
#include "server/http/addresses.h"

#include <ctype.h>
#include <stdio.h>

static const struct option_spec basic_options[] = {
    {"listen", "HOST:PORT", "Where to listen; port 0 picks a free one (127.0.0.1:8080)", 0},
    {"data", "DIR", "Where traces are kept, or a replica's cache (artflame-data)", 0},
    {"max-age", "TIME", "Delete unpinned traces older than this, such as 90d (never)", 0},
    {"max-storage", "SIZE", "Delete the oldest unpinned traces above this total (never)", 0},
    {"max-cache", "SIZE", "How much a replica caches in --data (10G)", 0},
    {"stop-timeout", "TIME", "How long SIGTERM waits for running requests (30s)", 0},
    {"quiet", NULL, "Log only the server's own failures, not every request", 'q'},
    {0},
};

static const struct option_spec access_options[] = {
    {"tokens", "FILE",
     "Require a token from FILE, whose lines are 'write SECRET' or\n'read SECRET'. "
     "ARTFLAME_WRITE_TOKEN and ARTFLAME_READ_TOKEN\nin the environment each add one",
     0},
    {"no-auth", NULL, "Let anyone who can reach the server read, upload and delete", 0},
    {"public-url", "URL", "The address that users see, with any path prefix", 0},
    {"cors-origin", "ORIGIN", "A site whose pages may call the API; repeatable (none)", 0},
    {"frame-ancestor", "ORIGIN", "A site that may frame embeds; repeatable (any)", 0},
    {0},
};

static const struct option_spec request_limit_options[] = {
    {"max-upload", "SIZE", "The largest file to accept (4G)", 0},
    {"max-export", "SIZE", "The largest export, before compression (4G)", 0},
    {"max-request", "SIZE", "The largest request body, apart from its file (64K)", 0},
    {"max-field", "SIZE", "The longest title, label or list of packages (1K)", 0},
    {"max-labels", "N", "Labels on one trace (64)", 0},
    {"max-connections", "N", "Connections open at once (1000)", 0},
    {"max-ingests", "N", "Uploads being indexed at once (4)", 0},
    {"max-exports", "N", "Exports being written or sent at once (4)", 0},
    {"max-queries", "N", "Queries being computed at once (twice the processors)", 0},
    {"max-wait", "TIME", "How long those three wait for a turn before 503 (10s)", 0},
    {"max-search-steps", "N", "Steps that a search pattern may take on one name (100000)", 0},
    {"timeout", "TIME", "How long a client may be silent, or take over its headers (30s)", 0},
    {"min-rate", "SIZE", "Bytes a second that a client must average beyond that (8K)", 0},
    {0},
};

static const struct option_spec trace_limit_options[] = {
    {"max-unpacked", "SIZE", "The largest size that a gzip or zip file may unpack to (16G)", 0},
    {"max-names", "SIZE", "The size of a trace's method and thread names together (1G)", 0},
    {"max-threads", "N", "Threads in a trace (100000)", 0},
    {"max-methods", "N", "Methods in a trace (4000000)", 0},
    {"max-depth", "N", "Frames in a stack (1000000)", 0},
    {"max-call-paths", "N", "Distinct stacks in a trace (20000000)", 0},
    {0},
};

const struct command_spec serve_spec = {
    .name = "serve",
    .summary = "Runs the web server: upload traces, view them, and share links to them.",
    .examples = "artflame serve\n"
                "curl -F trace=@app.trace localhost:8080\n"
                "artflame serve --tokens tokens.txt --public-url https://example.com/artflame\n",
    .tables = {basic_options, access_options, request_limit_options, trace_limit_options,
               shared_store_options},
    .reads_environment = true,
};

struct number_kind {
    bool (*parse)(const char *text, uint64_t *number_out);
    const char *description;
};

static bool parse_count(const char *text, uint64_t *count_out)
{
    return span_to_u64(span_of(text), 10, count_out) && *count_out <= INT32_MAX;
}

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

static bool read_limits(const struct arguments *arguments, struct settings *settings,
                        struct error *err)
{
    set_default_limits(settings);
    struct store_settings *store = &settings->store;
    struct trace_limits *trace = &store->trace_limits;
    const struct number_option options[] = {
        {"max-age", &a_time, OR_ZERO, &store->retention.max_age_ns},
        {"max-storage", &a_size, OR_ZERO, &store->retention.max_total_bytes},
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

static bool read_public_url(const char *url, struct settings *settings, struct error *err)
{
    settings->base_path = "";
    if (!url)
        return true;
    struct span text = span_of(url);
    while (text.length && url[text.length - 1] == '/')
        text.length--;
    size_t path_start = origin_length(text);
    bool is_valid = path_start && text.length < sizeof settings->public_url;
    for (size_t i = path_start; is_valid && i < text.length; i++)
        is_valid =
            url[i] == '/' ? url[i + 1] != '/' : isalnum((uint8_t)url[i]) || strchr("-._~", url[i]);
    if (!is_valid)
        return error_set(err, ERROR_USAGE, "bad_option",
                         "--public-url needs an address such as https://example.com/artflame, with "
                         "only letters, digits and -._~ in its path.");
    memcpy(settings->public_url, url, text.length);
    settings->base_path = settings->public_url + path_start;
    return true;
}

// Only a frame ancestor may have a wildcard for subdomains, which the browser matches.
static bool is_origin_pattern(struct span text, bool allow_subdomains)
{
    char plain[256];
    (void)snprintf(plain, sizeof plain, "%.*s", (int)text.length, text.start);
    char *wildcard = allow_subdomains ? strstr(plain, "://*.") : NULL;
    if (wildcard)
        wildcard[strlen("://")] = 'x';
    return span_equals(text, "*") || origin_length(span_of(plain)) == text.length;
}

// Each value may list several origins, since a variable of the environment cannot repeat.
static bool read_origins(const struct arguments *arguments, const char *name, bool allow_subdomains,
                         struct origin_list *list, struct error *err)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        if (strcmp(arguments->options.items[i].name, name) != 0)
            continue;
        const char *at = arguments->options.items[i].value;
        for (at += strspn(at, ", "); *at; at += strspn(at, ", ")) {
            struct span origin = {at, strcspn(at, ", ")};
            at += origin.length;
            origin.length -= origin.length > 1 && at[-1] == '/';
            size_t used = strlen(list->text);
            if (!is_origin_pattern(origin, allow_subdomains))
                return error_set(err, ERROR_USAGE, "bad_option",
                                 "--%s needs an origin such as https://example.com, not '%.*s'.",
                                 name, (int)origin.length, origin.start);
            if (used + 1 + origin.length >= sizeof list->text)
                return error_set(err, ERROR_USAGE, "bad_option", "--%s has too many origins.",
                                 name);
            (void)snprintf(list->text + used, sizeof list->text - used, "%s%.*s", used ? " " : "",
                           (int)origin.length, origin.start);
        }
    }
    return true;
}

// A secret has no option of its own, since anyone on the machine can read a command line.
static bool read_token_variable(const char *variable, enum access access, struct tokens *tokens,
                                struct error *err)
{
    const char *secret = getenv(variable);
    return !secret || !*secret || tokens_add(tokens, access, span_of(secret), variable, err);
}

static bool read_access(const struct arguments *arguments, struct settings *settings,
                        struct error *err)
{
    struct tokens *tokens = &settings->tokens;
    const char *path = arguments_value(arguments, "tokens");
    if ((path && !tokens_load(tokens, path, err)) ||
        !read_token_variable("ARTFLAME_WRITE_TOKEN", ACCESS_WRITE, tokens, err) ||
        !read_token_variable("ARTFLAME_READ_TOKEN", ACCESS_READ, tokens, err))
        return false;
    settings->no_auth = arguments_value(arguments, "no-auth") != NULL;
    if (settings->no_auth && tokens->list.count)
        return error_set(err, ERROR_USAGE, "bad_option",
                         "Both tokens and --no-auth were given. Choose one.");
    bool is_local = is_loopback_address(&settings->address);
    if (settings->no_auth || tokens->list.count || (is_local && !settings->public_url[0]))
        return true;
    return error_set(err, ERROR_USAGE, "needs_tokens",
                     "With %s, others could read and delete the traces. Give --tokens FILE (with a "
                     "line 'write SECRET') or set ARTFLAME_WRITE_TOKEN; or give --no-auth if "
                     "something else controls access.",
                     is_local ? "--public-url" : "an address other than loopback");
}

bool read_settings(const struct arguments *arguments, struct settings *settings, struct error *err)
{
    const char *listen = arguments_value(arguments, "listen");
    if (!parse_listen_address(listen ? listen : "127.0.0.1:8080", &settings->address))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "--listen needs an address and a port, such as 127.0.0.1:8080, "
                         "0.0.0.0:8080 or [::1]:8080.");
    const char *data = arguments_value(arguments, "data");
    settings->store.data_path = data ? data : "artflame-data";
    settings->quiet = arguments_value(arguments, "quiet") != NULL;
    return read_limits(arguments, settings, err) &&
           read_shared_settings(arguments, &settings->store.shared, err) &&
           read_public_url(arguments_value(arguments, "public-url"), settings, err) &&
           read_origins(arguments, "cors-origin", false, &settings->cors_origins, err) &&
           read_origins(arguments, "frame-ancestor", true, &settings->frame_ancestors, err) &&
           read_access(arguments, settings, err);
}
