// Counts requests, and writes the server's state in Prometheus's text format.
#pragma once
#include "parser/base/writer.h"
#include "server/http/core/request.h"

// The caller frees it with free().
MUST_CHECK struct metrics *metrics_create(struct error *err);

void metrics_count_request(const struct request *request, uint64_t duration_ns);

void metrics_write(struct server *server, struct writer *out);
