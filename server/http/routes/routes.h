// The table of everything that the server answers.
#pragma once
#include "server/http/request.h"

enum route_flag {
    ROUTE_PAGE = 1,       // Its failures are pages too.
    ROUTE_EMBEDDABLE = 2, // Other sites may put it in a frame.
    ROUTE_UPLOAD = 4,     // Its body is streamed into `request->upload`.
    ROUTE_MAPPING = 8,    // That body's file is a mapping.
    ROUTE_PROFILE = 16,   // That body's file is a compilation profile or an app.
};

struct route {
    const char *method; // GET also answers HEAD.
    // May hold one placeholder. "{path}" stands for all the rest, any other for one segment.
    const char *pattern;
    enum access needs;
    unsigned flags;
    // Runs once the body has arrived, and builds the reply.
    bool (*handle)(struct request *request, struct error *err);
};

extern const struct route routes[];
extern const size_t route_count;

// Sets the request's route and path argument. Fails with 404 or 405.
MUST_CHECK bool find_route(struct request *request, struct error *err);

struct method_list {
    char text[64];
};

// The methods that the request's path takes, for an Allow header. Empty for an unknown path.
struct method_list allowed_methods(const struct request *request);

static inline bool route_has(const struct route *route, enum route_flag flag)
{
    return route && (route->flags & flag);
}
