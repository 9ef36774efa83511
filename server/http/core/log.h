// The server's lines on standard error, as key=value pairs.
#pragma once
#include "server/http/core/request.h"

// Never writes a query string, a header or a body, since those hold the credentials.
void log_request(const struct request *request, uint64_t duration_ns, bool is_complete);

void log_notice(const char *message);

// For work that is tried again by itself. Having nothing to do, no free slot or a server that is
// stopping is not worth a line.
void log_background_failure(const struct error *err);
