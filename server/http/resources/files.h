// Finds and describes stored files of any kind.
#pragma once
#include "server/http/core/request.h"

// The kind that the request's route is about. Routes that name no kind are about traces.
const struct file_kind *request_file_kind(const struct request *request);

// The file that the URL names: an id, or for a trace "latest" with its `label` and `at` parameters.
// `file_out` starts as zeros, and the caller deinitialises it even after a failure.
MUST_CHECK bool request_find_file(struct request *request, struct stored_file *file_out,
                                  struct error *err);

// The same for an id that is the value of a parameter or a field.
MUST_CHECK bool request_find_file_by_id(struct request *request, const struct file_kind *kind,
                                        const char *id, struct stored_file *file_out,
                                        struct error *err);

// Returns a new object with the file's own fields followed by `details`, or NULL if memory ran out.
json_t *request_describe_file(const struct request *request, const struct stored_file *file,
                              json_t *details);
