// Splits a multipart/form-data body (RFC 7578) into its parts as it arrives, in constant memory.
// libmicrohttpd's parser is not used because it misreads what .NET, Ktor and Apache HttpClient
// send.
#pragma once
#include "parser/base/error.h"
#include "parser/base/text.h"

enum {
    MAX_BOUNDARY_BYTES = 256, // RFC 2046 allows only 70, but not every client knows that.
    // At most this much of a part is held back, until it is clear that it is not a boundary.
    MAX_DELIMITER_BYTES = MAX_BOUNDARY_BYTES + sizeof "\r\n--" - 1,
    MAX_PART_HEADER_BYTES = 8 << 10,
};

// Gets each part in turn. All arguments are borrowed for the call, and a failure ends the parsing.
struct multipart_sink {
    void *context;
    // `file_name` is NULL if the part has none. Neither name need be valid UTF-8.
    bool (*begin_part)(void *context, const char *name, const char *file_name, struct error *err);
    bool (*take_bytes)(void *context, struct span bytes, struct error *err); // Never empty.
    bool (*end_part)(void *context, struct error *err);
};

// `content_type` is the request's header, which names the boundary.
MUST_CHECK struct multipart *multipart_create(const char *content_type, struct multipart_sink sink,
                                              struct error *err);
void multipart_destroy(struct multipart *parser); // Accepts NULL.

// Takes the next piece of the body. After a failure the parser can only be destroyed.
MUST_CHECK bool multipart_take(struct multipart *parser, struct span bytes, struct error *err);

// Fails unless the closing boundary has come.
MUST_CHECK bool multipart_finish(const struct multipart *parser, struct error *err);
