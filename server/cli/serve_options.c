#include "server/cli/serve_options.h"

#include "server/cli/serve_limits.h"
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
