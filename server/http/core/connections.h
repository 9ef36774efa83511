// The open connections, each with a deadline. libmicrohttpd times out only silence, so without
// these a client could hold a connection for ever by sending or reading a byte now and then.
#pragma once
#include "parser/base/cancel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/queue.h>

#define NO_DEADLINE UINT64_MAX

struct connection {
    int fd;                                 // Borrowed.
    atomic_uint_least64_t deadline_ns;      // On the steady clock.
    char *target;                           // The present request's URL as it was sent, or NULL.
    struct cancel_token token;              // Cancelled once nobody can get an answer.
    atomic_uint_least64_t handled_since_ns; // When the running handler began, or else 0.
    LIST_ENTRY(connection) link;
};

struct connections {
    pthread_mutex_t mutex;
    LIST_HEAD(, connection) open;
    atomic_uint_least64_t count;
};

// Returns NULL if memory ran out.
struct connection *connection_create(struct connections *all, int fd, uint64_t deadline_ns);

// Must come before the descriptor is closed. Accepts NULL.
void connection_destroy(struct connections *all, struct connection *connection);

// Shuts down the connections that are past their deadline, and cancels the work for clients that
// have gone. libmicrohttpd does not look at a connection while its handler runs.
void connections_watch(struct connections *all);

void connections_cancel_all(struct connections *all);

// Reads and drops what the client still sends after an early answer, until it stops or a bound is
// reached. Closing with bytes unread would reset the connection, and lose the answer with it.
void connection_linger(struct connection *connection, uint64_t max_bytes);
