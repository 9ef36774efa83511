#include "server/cli/serve_options.h"

#include "server/cli/heap.h"
#include "server/http/log.h"
#include "server/http/server.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

static void prepare_process(void)
{
    // A client that has gone and a file past its size limit are errors for one request only.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    // Every thread inherits the mask, so these reach only server_run(), which waits for them.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    tune_heap_for_serving();

    // The usual soft limit of 1024 descriptors is less than --max-connections needs.
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        (void)setrlimit(RLIMIT_NOFILE, &files);
    }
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

enum exit_status serve_command(int argc, char **argv)
{
    CLEANUP(arguments_deinit) struct arguments arguments;
    enum exit_status status = STATUS_DONE;
    if (!arguments_init(&arguments, &serve_spec, argc, argv, &status))
        return status;
    struct settings settings = {0};
    struct error err;
    if (!read_settings(&arguments, &settings, &err) || !serve(&settings, &err))
        status = report_failure(serve_spec.name, NULL, &err);
    tokens_deinit(&settings.tokens);
    return status;
}
