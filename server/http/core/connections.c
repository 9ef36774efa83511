#include "server/http/core/connections.h"

#include "parser/base/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { LINGER_SILENCE_MS = 2000 };

// A client that has gone looks the same as one that has only closed its sending side, as netcat
// does. Such a client still gets any answer that is ready within this time.
#define HALF_CLOSE_GRACE_NS (200 * NS_PER_MS)

struct connection *connection_create(struct connections *all, int fd, uint64_t deadline_ns)
{
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection)
        return NULL;
    connection->fd = fd;
    connection->deadline_ns = deadline_ns;
    pthread_mutex_lock(&all->mutex);
    LIST_INSERT_HEAD(&all->open, connection, link);
    all->count++;
    pthread_mutex_unlock(&all->mutex);
    return connection;
}

void connection_destroy(struct connections *all, struct connection *connection)
{
    if (!connection)
        return;
    pthread_mutex_lock(&all->mutex);
    LIST_REMOVE(connection, link);
    all->count--;
    pthread_mutex_unlock(&all->mutex);
    free(connection->target);
    free(connection);
}

static bool has_client_gone(const struct connection *connection, uint64_t now_ns)
{
    uint64_t since_ns = connection->handled_since_ns;
    struct pollfd closed = {.fd = connection->fd, .events = POLLRDHUP};
    return since_ns && since_ns + HALF_CLOSE_GRACE_NS < now_ns && poll(&closed, 1, 0) > 0;
}

void connections_watch(struct connections *all)
{
    uint64_t now_ns = steady_now_ns();
    pthread_mutex_lock(&all->mutex);
    for (struct connection *at = LIST_FIRST(&all->open); at; at = LIST_NEXT(at, link)) {
        if (at->deadline_ns < now_ns)
            shutdown(at->fd, SHUT_RDWR);
        if (has_client_gone(at, now_ns))
            at->token.is_cancelled = true;
    }
    pthread_mutex_unlock(&all->mutex);
}

void connections_cancel_all(struct connections *all)
{
    pthread_mutex_lock(&all->mutex);
    for (struct connection *at = LIST_FIRST(&all->open); at; at = LIST_NEXT(at, link))
        at->token.is_cancelled = true;
    pthread_mutex_unlock(&all->mutex);
}

void connection_linger(struct connection *connection, uint64_t max_bytes)
{
    shutdown(connection->fd, SHUT_WR); // Tells the client that the answer is complete.
    char dropped[64 << 10];
    struct pollfd readable = {.fd = connection->fd, .events = POLLIN};
    for (uint64_t total = 0; total < max_bytes && steady_now_ns() < connection->deadline_ns &&
                             poll(&readable, 1, LINGER_SILENCE_MS) > 0;) {
        ssize_t count = recv(connection->fd, dropped, sizeof dropped, MSG_DONTWAIT);
        if (count <= 0)
            return;
        total += (uint64_t)count;
    }
}
