// One request, from its headers to the end of its reply, and how to read it.
#pragma once
#include "server/http/server.h"

#include <microhttpd.h>

// Decoded, and valid UTF-8.
struct parameter {
    const char *name;
    const char *value;
};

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
    ARRAY(struct parameter) parameters;
    char public_url[256]; // Of this server, without a trailing slash.
    enum access access;

    uint64_t body_started_ns;
    uint64_t body_bytes;   // Received so far.
    ARRAY(char) body;      // Terminated, for a route that does not take uploads.
    struct upload *upload; // For one that does.
    bool holds_export_turn;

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

// These give NULL for what the request does not have. Of repeated parameters the last counts.
const char *request_header(const struct request *request, const char *name);
const char *request_parameter(const struct request *request, const char *name);

// False if the length is not known in advance.
bool request_content_length(const struct request *request, uint64_t *bytes_out);

// Whether a header such as Accept names `value`, and not with a quality of 0.
bool request_accepts(const struct request *request, const char *header, const char *value);

bool request_is_read_only(const struct request *request);

// Whether a browser wants this for a frame in another site, where cookies do not work.
bool request_is_foreign_frame(const struct request *request);

// Whether `name` is among `names`, such as "limit, offset".
bool is_listed_name(const char *name, const char *names);

// Fails for a parameter that is not among `names`.
MUST_CHECK bool request_check_names(const struct request *request, const char *names,
                                    struct error *err);

// Reads a whole number from a parameter, if it is there.
MUST_CHECK bool request_number(const struct request *request, const char *name, uint64_t *number,
                               struct error *err);

// Reads a parameter that is one of `words`, which end with NULL, as its place among them. Leaves
// `*choice` alone if the parameter is not there.
MUST_CHECK bool request_choice(const struct request *request, const char *name,
                               const char *const *words, unsigned *choice, struct error *err);

// The same for "true" or "false".
MUST_CHECK bool request_flag(const struct request *request, const char *name, bool *flag,
                             struct error *err);

struct paging {
    uint64_t offset;
    uint64_t limit; // Never 0.
};

// The `offset` and `limit` of a list.
MUST_CHECK bool request_paging(const struct request *request, struct paging *paging_out,
                               struct error *err);

// The `label` parameters.
MUST_CHECK bool request_label_filter(const struct request *request, struct entry_filter *filter_out,
                                     struct error *err);

// The same, from parameters of another name.
MUST_CHECK bool request_named_filter(const struct request *request, const char *name,
                                     struct entry_filter *filter_out, struct error *err);

// The body as a JSON object, owned by the caller.
MUST_CHECK json_t *request_json(const struct request *request, struct error *err);

// Takes a turn among the exports, unless it has one, and keeps it until the reply has been sent.
MUST_CHECK bool request_hold_export_turn(struct request *request, struct error *err);
