// The reply that a job writes. Once it is finished, any number of requests can send it.
#pragma once
#include "server/http/core/job.h"

struct job_output;

MUST_CHECK struct job_output *job_output_create(struct error *err);
void job_output_destroy(void *value);

// Does nothing if no reply was begun. An export is written whole before its status is sent, so a
// failure is never a cut-off 200.
MUST_CHECK bool job_output_finish(struct job_output *output, const struct request *request,
                                  struct error *err);

// The memory that it takes in a cache, or SIZE_MAX if it is not worth keeping.
size_t job_output_weigh(const void *value);

// Takes over `result`, whose value is a finished output, and builds the request's reply from it.
MUST_CHECK bool job_output_send(struct cached_result *result, struct request *request,
                                struct error *err);
