#include "server/cli/serve_options.h"

#include "parser/base/numbers.h"
#include "parser/query/source_links.h"
#include "server/cli/shared_options.h"
#include "server/http/core/addresses.h"

#include <ctype.h>
#include <stdio.h>

static bool store_address(const struct argument *argument, void *field, struct error *err)
{
    return parse_listen_address(argument->value, field) ||
           argument_refuse(argument, "an address and a port, such as 0.0.0.0:8080 or [::1]:8080",
                           err);
}

// An empty value usually comes from an unset shell variable.
static bool store_path(const struct argument *argument, void *field, struct error *err)
{
    *(const char **)field = argument->value;
    return *argument->value || argument_refuse(argument, "a path", err);
}

// Read as bytes, a 200 that was meant as 200G would delete nearly everything.
static bool store_size_with_unit(const struct argument *argument, void *field, struct error *err)
{
    *(uint64_t *)field = argument->number;
    return !argument->number || argument->value[strspn(argument->value, "0123456789.")] ||
           argument_refuse(argument, "a size with its unit, such as 200G", err);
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

// Each value may list several origins, because an environment variable cannot be repeated.
static bool store_origins(const struct argument *argument, struct origin_list *list,
                          bool allow_subdomains, struct error *err)
{
    const char *at = argument->value;
    for (at += strspn(at, ", "); *at; at += strspn(at, ", ")) {
        struct span origin = {at, strcspn(at, ", ")};
        at += origin.length;
        origin.length -= origin.length > 1 && at[-1] == '/';
        if (!is_origin_pattern(origin, allow_subdomains))
            return argument_refuse(argument, "an origin, such as https://example.com", err);
        if (strlen(list->text) + 1 + origin.length >= sizeof list->text)
            return error_bad_option(err, "--%s has too many origins.", argument->name);
        text_join(list->text, " ", "%.*s", (int)origin.length, origin.start);
    }
    return true;
}

static bool store_cors_origins(const struct argument *argument, void *field, struct error *err)
{
    return store_origins(argument, field, false, err);
}

static bool store_frame_ancestors(const struct argument *argument, void *field, struct error *err)
{
    return store_origins(argument, field, true, err);
}

static bool store_source_urls(const struct argument *argument, void *field, struct error *err)
{
    return url_templates_store(argument, source_link_placeholders, field, err);
}

static bool store_changes_urls(const struct argument *argument, void *field, struct error *err)
{
    return url_templates_store(argument, (const char *[]){"base", "head", NULL}, field, err);
}

static bool store_webhooks(const struct argument *argument, void *field, struct error *err)
{
    return url_templates_store(argument, (const char *const[]){NULL}, field, err);
}

#define FIELD(member) PARAMETER_FIELD(struct settings, member)

// clang-format off
const struct parameter_spec serve_basic_options[] = {
    {"listen", PARAMETER_TEXT, "HOST:PORT", FIELD(address), .store = store_address,
     .default_text = "127.0.0.1:8080", .help = "Where to listen; port 0 picks a free one."},
    {"data", PARAMETER_TEXT, "DIR", FIELD(store.data_path), .store = store_path,
     .default_text = "artflame-data", .help = "Where traces are kept, or a replica's cache."},
    {"max-age", PARAMETER_DURATION, FIELD(store.retention.max_age_ns),
     .help = "Delete unpinned traces older than this, such as 90d. Default: never."},
    {"max-storage", PARAMETER_SIZE, FIELD(store.retention.max_total_bytes),
     .store = store_size_with_unit,
     .help = "Delete the oldest unpinned traces above this total. Default: never."},
    {"max-cache", PARAMETER_SIZE, FIELD(store.max_cache_bytes), .min = 1, .default_text = "10G",
     .help = "How much a replica caches in --data."},
    {"webhook", PARAMETER_TEXT, "[PROJECT=]URL", FIELD(webhooks), .store = store_webhooks,
     .is_repeatable = true,
     .help = "Post a message there for each build that got worse. ARTFLAME_WEBHOOK keeps the "
             "address off the command line."},
    {"stop-timeout", PARAMETER_DURATION, FIELD(stop_timeout_ns), .default_text = "30s",
     .help = "How long SIGTERM waits for running requests."},
    {"source-url", PARAMETER_TEXT, "[PACKAGE=]URL", FIELD(source_urls),
     .store = store_source_urls, .is_repeatable = true,
     .help = "Where a method's source is, with {commit}, {package} and {file}. Without a package, "
             "it applies to the app's own code."},
    {"changes-url", PARAMETER_TEXT, "[PROJECT=]URL", FIELD(changes_urls),
     .store = store_changes_urls, .is_repeatable = true,
     .help = "Where a step's commits are listed. {base} and {head} stand for the label commit of "
             "the builds around it."},
    {"quiet", PARAMETER_FLAG, FIELD(quiet), .letter = 'q',
     .help = "Log only the server's own failures, not every request."},
    {0},
};

const struct parameter_spec serve_access_options[] = {
    {"tokens", PARAMETER_TEXT, "FILE",
     .help = "Require a token from FILE, whose lines are 'write SECRET' or 'read SECRET'. The "
             "variables ARTFLAME_WRITE_TOKEN and ARTFLAME_READ_TOKEN each add one."},
    {"no-auth", PARAMETER_FLAG, FIELD(no_auth),
     .help = "Let anyone who can reach the server read, upload and delete."},
    {"public-url", PARAMETER_TEXT, "URL",
     .help = "The address that users see, with any path prefix."},
    {"cors-origin", PARAMETER_TEXT, "ORIGIN", FIELD(cors_origins), .store = store_cors_origins,
     .is_repeatable = true, .help = "A site whose pages may call the API. By default, none may."},
    {"frame-ancestor", PARAMETER_TEXT, "ORIGIN", FIELD(frame_ancestors),
     .store = store_frame_ancestors, .is_repeatable = true,
     .help = "A site that may show embeds in a frame. By default, any may."},
    {0},
};
// clang-format on

static bool read_public_url(const char *url, struct settings *settings, struct error *err)
{
    settings->base_path = "";
    if (!url)
        return true;
    struct span text = without_trailing_slashes(url);
    size_t path_start = origin_length(text);
    bool is_valid = path_start && text.length < sizeof settings->public_url;
    for (size_t i = path_start; is_valid && i < text.length; i++)
        is_valid =
            url[i] == '/' ? url[i + 1] != '/' : isalnum((uint8_t)url[i]) || strchr("-._~", url[i]);
    if (!is_valid)
        return error_bad_option(
            err, "--public-url needs an address such as https://example.com/artflame, with "
                 "only letters, digits and -._~ in its path.");
    memcpy(settings->public_url, url, text.length);
    settings->base_path = settings->public_url + path_start;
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
    if (settings->no_auth && tokens->list.count)
        return error_bad_option(err, "Tokens and --no-auth cannot be used together. Choose one.");
    bool is_local = is_loopback_address(&settings->address);
    if (settings->no_auth || tokens->list.count || (is_local && !settings->public_url[0]))
        return true;
    return error_set(err, ERROR_USAGE, "needs_tokens",
                     "With %s, others could read and delete the traces. Give --tokens FILE (with a "
                     "line 'write SECRET') or set ARTFLAME_WRITE_TOKEN; or give --no-auth if "
                     "something else controls access.",
                     is_local ? "--public-url" : "an address other than loopback");
}

// Enough for any one file that the other limits allow, also while it is unpacked from a zip.
static uint64_t default_scratch_bytes(const struct settings *settings)
{
    const uint64_t most = UINT64_MAX / 16; // So that the sum cannot wrap around.
    return 4 * (min_u64(settings->max_upload_bytes, most) +
                min_u64(settings->max_export_bytes, most)) +
           min_u64(settings->store.trace_limits.max_unpacked_bytes, most);
}

bool settings_read(const struct arguments *arguments, struct settings *settings, struct error *err)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    settings->max_queries = processors > 0 ? 2 * (uint64_t)processors : 2;
    if (!arguments_store(arguments, serve_basic_options, settings, err) ||
        !arguments_store(arguments, serve_access_options, settings, err) ||
        !arguments_store(arguments, request_limit_options, settings, err) ||
        !arguments_store(arguments, trace_limit_options, settings, err))
        return false;
    settings->store.has_webhooks = settings->webhooks.count;
    if (!settings->store.max_scratch_bytes)
        settings->store.max_scratch_bytes = default_scratch_bytes(settings);
    return shared_settings_read(arguments, &settings->store.shared, err) &&
           read_public_url(arguments_value(arguments, "public-url"), settings, err) &&
           read_access(arguments, settings, err);
}

void settings_deinit(struct settings *settings)
{
    tokens_deinit(&settings->tokens);
    free(settings->webhooks.items);
    free(settings->changes_urls.items);
    free(settings->source_urls.items);
}
