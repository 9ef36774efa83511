// One request, from its headers to the end of its reply, and how to read it.
#pragma once
#include "server/http/core/route_parameters.h"
#include "server/http/core/server_state.h"

#include <microhttpd.h>

struct request {
    struct server *server;
    const struct settings *settings;
    struct MHD_Connection *mhd;
    struct connection *connection;
    uint64_t started_ns;

    char method[16];
    const char *path;          // Decoded.
    const struct route *route; // NULL if none matches.
    struct span path_argument; // What stands for the route's placeholder.
    argument_list parameters;  // Decoded, and valid UTF-8.
    struct query query;        // Filled from those, for a route of the API.
    char public_url[256];      // Of this server, without a trailing slash.
    enum access access;

    uint64_t body_started_ns;
    uint64_t body_bytes;   // Received so far.
    ARRAY(char) body;      // Terminated, for a route that does not take uploads.
    struct upload *upload; // For one that does.
    struct retention_hold hold;
    struct cached_result *job_result; // What the response borrows its body from, or NULL.

    struct error failure;
    unsigned failure_status; // 0: whatever fits the kind of failure.

    struct MHD_Response *response;
    unsigned status;
    uint64_t response_bytes;
    bool is_answered_early; // Before its body was read.
};

// Like error_set(), for a status that no kind of error stands for.
#define refuse(request, status, err, ...)                                                          \
    ((request)->failure_status = (status), error_set(err, ERROR_USAGE, __VA_ARGS__))

// Fills `parameters` from the URL.
MUST_CHECK bool request_read_parameters(struct request *request, struct error *err);

// Parses them as the parameters of the reports and routes `used_by`, fills `query`, and adds the
// defaults of `route_parameters`. Fails for a bad value, and as request_check_names() does.
MUST_CHECK bool request_parse_parameters(struct request *request, uint32_t used_by,
                                         struct error *err);

// Fails for a parameter that none of `used_by` takes. The message says that `subject`, such as
// "This route", does not take it, and lists the parameters that it does take.
MUST_CHECK bool request_check_names(const struct request *request, uint32_t used_by,
                                    const char *subject, struct error *err);

// These give NULL for what the request does not have. If a parameter is repeated, the last counts.
const char *request_header(const struct request *request, const char *name);
const char *request_parameter(const struct request *request, const char *name);

// The value of a parsed number or flag; 0 if it is absent.
uint64_t request_number(const struct request *request, const char *name);

bool request_parameter_is(const struct request *request, const char *name, const char *value);

// False if the length is not known in advance.
bool request_content_length(const struct request *request, uint64_t *bytes_out);

// Whether a header such as Accept names `value`, and not with a quality of 0.
bool request_accepts(const struct request *request, const char *header, const char *value);

bool request_is_read_only(const struct request *request);

// Whether a browser will show the reply to its user, as it does after sending a form.
bool request_is_navigation(const struct request *request);

// Whether a browser wants this for a frame in another site, where cookies do not work.
bool request_is_foreign_frame(const struct request *request);

struct paging {
    uint64_t offset;
    uint64_t limit; // Never 0.
};

// The `offset` and `limit` of a list.
struct paging request_paging(const struct request *request);

// The `label` parameters.
MUST_CHECK bool request_label_filter(const struct request *request, struct file_filter *filter_out,
                                     struct error *err);

// The same, from parameters of another name.
MUST_CHECK bool request_named_filter(const struct request *request, const char *name,
                                     struct file_filter *filter_out, struct error *err);

// The parameters `since` and `until`.
MUST_CHECK bool request_time_range(const struct request *request, struct calendar_range *range_out,
                                   struct error *err);

// The body as a JSON object, owned by the caller.
MUST_CHECK json_t *request_json(const struct request *request, struct error *err);
