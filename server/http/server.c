#include "server/http/server.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "server/http/access/signing.h"
#include "server/http/core/addresses.h"
#include "server/http/core/log.h"
#include "server/http/core/measuring.h"
#include "server/http/core/retention.h"
#include "server/http/core/step_causes.h"
#include "server/http/core/summaries.h"
#include "server/http/exchange.h"
#include "server/http/resources/known_apps.h"
#include "server/http/routes/metrics.h"
#include "server/http/webhooks/webhooks.h"

#include <errno.h>
#include <signal.h>

// Less makes uploads slower, and more does not make them faster.
enum { CONNECTION_MEMORY_BYTES = 256 << 10 };

#define WATCH_PERIOD_NS (50 * NS_PER_MS)
#define STOP_POLL_NS (5 * NS_PER_MS)

static background_task *const background_tasks[] = {retention_task, summary_task, measuring_task,
                                                    step_cause_task, NULL};

static bool start_listening(struct server *server, struct error *err)
{
    union socket_address address = server->settings->address;
    socklen_t length = address.any.sa_family == AF_INET ? sizeof address.v4 : sizeof address.v6;
    format_authority(&address, server->authority, sizeof server->authority);
    int fd = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    server->listener_fd = fd;
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, &address.any, length) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, &address.any, &length) == 0) {
        format_authority(&address, server->authority, sizeof server->authority);
        return true;
    }
    if (errno == EADDRINUSE)
        return error_set(err, ERROR_BUSY, "address_in_use",
                         "Another program listens on %s. Stop it, or choose another port with "
                         "--listen.",
                         server->authority);
    return error_from_errno(err, "Cannot listen on %s", server->authority);
}

static bool start_daemon(struct server *server, struct error *err)
{
    const struct settings *settings = server->settings;
    // Handlers block on the disk and on queries; in a pool they would stall other connections.
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    unsigned timeout_s = (unsigned)min_u64((settings->timeout_ns - 1) / NS_PER_SECOND + 1, 86400);
    // clang-format off
    server->daemon = MHD_start_daemon(flags, 0, NULL, NULL, exchange_advance, server,
        MHD_OPTION_LISTEN_SOCKET, server->listener_fd,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY_BYTES,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)settings->max_connections,
        MHD_OPTION_CONNECTION_TIMEOUT, timeout_s,
        MHD_OPTION_NOTIFY_CONNECTION, exchange_track_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, exchange_note_target, server,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_end, server,
        MHD_OPTION_END);
    // clang-format on
    return server->daemon || error_from_errno(err, "Cannot start the HTTP server");
}

static bool start(struct server *server, struct error *err)
{
    server->metrics = metrics_create(err);
    if (!server->metrics || !start_listening(server, err))
        return false;
    server->store = store_create(&server->settings->store, err);
    return server->store && signing_prepare(server->store->catalog, err) &&
           webhooks_start(server, err) &&
           background_start(&server->background, server, background_tasks, err) &&
           start_daemon(server, err);
}

struct server *server_create(const struct settings *settings, struct error *err)
{
    struct server *server = allocate(1, sizeof *server, err);
    if (!server)
        return NULL;
    server->settings = settings;
    server->listener_fd = -1;
    server->limiter = RATE_LIMITER_INITIALIZER;
    server->known_apps = known_apps_create();
    pthread_mutex_init(&server->connections.mutex, NULL);
    scheduler_init(&server->scheduler, settings);
    if (start(server, err))
        return server;
    server_destroy(server);
    return NULL;
}

// After this the listening socket is ours to close, but only once the daemon has stopped.
static void stop_accepting(struct server *server)
{
    if (atomic_exchange(&server->stopping, true))
        return;
    MHD_quiesce_daemon(server->daemon);
    // New clients are refused at once, instead of hanging in the backlog.
    shutdown(server->listener_fd, SHUT_RDWR);
}

void server_destroy(struct server *server)
{
    if (!server)
        return;
    if (server->daemon) {
        stop_accepting(server);
        connections_cancel_all(&server->connections); // The daemon waits for its handlers.
        MHD_stop_daemon(server->daemon);
    }
    webhooks_destroy(server->webhooks);
    background_stop(&server->background);
    scheduler_deinit(&server->scheduler);
    close_descriptor(&server->listener_fd);
    result_cache_deinit(&server->known_apps);
    store_destroy(server->store);
    free(server->metrics);
    free(server);
}

static bool wait_for_stop_signal(uint64_t wait_ns)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    struct timespec wait = timespec_of(wait_ns);
    return sigtimedwait(&signals, NULL, &wait) > 0;
}

static void finish_running_requests(struct server *server)
{
    uint64_t deadline_ns = steady_now_ns() + server->settings->stop_timeout_ns;
    if (server->running_requests)
        log_notice("Stopping once the running requests have finished. Signal again to stop now.");
    while (server->running_requests && steady_now_ns() < deadline_ns &&
           !wait_for_stop_signal(STOP_POLL_NS))
        connections_watch(&server->connections);
}

void server_run(struct server *server)
{
    while (!wait_for_stop_signal(WATCH_PERIOD_NS))
        connections_watch(&server->connections);
    stop_accepting(server);
    finish_running_requests(server);
}
