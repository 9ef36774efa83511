// What a route is. The table of routes is in routes/routes.c.
#pragma once
#include "server/http/core/request.h"

enum route_flag {
    ROUTE_PAGE = 1,       // Its failures are pages too.
    ROUTE_EMBEDDABLE = 2, // Other sites may put it in a frame.
    ROUTE_UPLOAD = 4,     // Its body is streamed into `request->upload`.
};

struct route {
    const char *method; // GET also answers HEAD.
    // May hold one placeholder. "{path}" stands for all the rest, any other for one segment.
    const char *pattern;
    enum access needs;
    // Runs once the body has arrived, and builds the reply.
    bool (*handle)(struct request *request, struct error *err);
    unsigned flags;
    // The bits of the parameters that it takes, such as FOR_METHODS. A route under /api/ refuses
    // any others before its handler runs, unless it is an upload, whose parameters are form fields.
    uint32_t parameters;
    const struct report *report; // For handle_report().
    const char *page;            // The template, for the handlers of pages.
};

// Routes under /api/ answer JSON, whoever asks.
static inline bool route_is_api(const struct route *route)
{
    return route && text_starts_with(route->pattern, "/api/");
}

static inline bool route_has(const struct route *route, enum route_flag flag)
{
    return route && (route->flags & flag);
}
