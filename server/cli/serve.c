#include "server/cli/serve_options.h"

#include "server/cli/command.h"
#include "server/cli/heap.h"
#include "server/cli/shared_options.h"
#include "server/http/core/log.h"
#include "server/http/server.h"

#include <signal.h>
#include <stdio.h>

static void prepare_process(void)
{
    // A disconnected client or a file over its size limit must fail one request, not the process.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    // Every thread inherits the mask, so these reach only server_run(), which waits for them.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    tune_heap_for_serving();

    // Otherwise each of SQLite's allocations takes a lock, for statistics that nobody reads.
    (void)sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    raise_descriptor_limit(); // The usual one is less than --max-connections needs.
}

static bool serve(const struct settings *settings, struct error *err)
{
    prepare_process();
    struct server *server = server_create(settings, err);
    if (!server)
        return false;
    if (settings->tokens.has_short_secret)
        log_notice("A token is short enough to guess, so wrong guesses can lock it out. Make one "
                   "with 'openssl rand -hex 32'.");
    printf("listening on http://%s\n", server->authority);
    (void)fflush(stdout);
    server_run(server);
    server_destroy(server);
    return true;
}

static bool run(struct invocation *call, struct error *err)
{
    CLEANUP(settings_deinit) struct settings settings = {0};
    return settings_read(&call->arguments, &settings, err) && serve(&settings, err);
}

const struct command serve_command = {
    .name = "serve",
    .brief = "Run the web server: upload traces, view and share flame graphs",
    .summary = "Runs the web server: upload traces, view them, and share links to them.",
    .examples = "artflame serve\n"
                "curl -F trace=@app.trace localhost:8080\n"
                "artflame serve --tokens tokens.txt --public-url https://example.com/artflame\n",
    .tables = {serve_basic_options, serve_access_options, request_limit_options,
               trace_limit_options, shared_store_options},
    .reads_environment = true,
    .run = run,
};
