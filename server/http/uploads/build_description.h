// What the reply to an upload says about the build that it gave measurements.
#pragma once
#include "server/http/core/request.h"

// Returns a new object. `labels` are those that say which build it is, and may be NULL.
MUST_CHECK json_t *describe_build(const struct request *request, const struct build_upload *upload,
                                  const json_t *labels, struct error *err);
