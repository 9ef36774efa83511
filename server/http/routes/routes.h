// The table of everything that the server answers.
#pragma once
#include "server/http/core/route.h"

extern const struct route routes[];
extern const size_t route_count;

// Sets the request's route and path argument. Fails with 404 or 405.
MUST_CHECK bool request_find_route(struct request *request, struct error *err);

struct method_list {
    char text[64];
};

// The methods that the request's path takes, for an Allow header. Empty for an unknown path.
struct method_list request_allowed_methods(const struct request *request);
