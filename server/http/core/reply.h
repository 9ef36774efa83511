// Builds the response of a request, in place of any built before. The exchange sends it.
#pragma once
#include "parser/base/timestamp.h"
#include "parser/base/writer.h"
#include "server/http/core/request.h"

#define JSON_TYPE "application/json"

bool reply_may_gzip(const struct request *request);

// Whether the client takes gzip, and a body of this size is worth it.
bool reply_should_gzip(const struct request *request, size_t size_bytes);

// Of a finished writer to memory.
static inline struct span written_bytes(const struct writer *out)
{
    return (struct span){out->memory.items, out->memory.count};
}

// Starts and finishes `packed`, a writer to memory. Deinitialise it even if this fails.
MUST_CHECK bool gzip_bytes(struct span bytes, struct writer *packed, struct error *err);

// Sends `body` as it is. It must stay valid until the request ends.
MUST_CHECK bool reply_borrowed(struct request *request, unsigned status, const char *type,
                               struct span body, struct error *err);

// Copies `body`, gzipped if the client takes that and it is worth it. `type` may be NULL.
MUST_CHECK bool reply_bytes(struct request *request, unsigned status, const char *type,
                            struct span body, struct error *err);

// Finishes `out`, a writer to memory that does not gzip, and answers with its bytes.
MUST_CHECK bool reply_written(struct request *request, unsigned status, const char *type,
                              struct writer *out, struct error *err);

// Takes over `json`. NULL stands for a failed allocation.
MUST_CHECK bool reply_json(struct request *request, unsigned status, json_t *json,
                           struct error *err);

// One page of a list, whose `items` are borrowed and go under `name`.
MUST_CHECK bool reply_page_of(struct request *request, const char *name, json_t *items,
                              uint64_t total, struct paging paging, struct error *err);

// Takes over a response of libmicrohttpd's, for which NULL means that memory ran out.
MUST_CHECK bool reply_response(struct request *request, unsigned status, const char *type,
                               struct MHD_Response *response, uint64_t size_bytes,
                               struct error *err);

struct file_part {
    int *fd; // Taken over, and set to -1, on success.
    uint64_t offset;
    uint64_t size_bytes;
};

MUST_CHECK bool reply_file(struct request *request, unsigned status, const char *type,
                           struct file_part part, struct error *err);

MUST_CHECK bool reply_empty(struct request *request, unsigned status, struct error *err);

// 303 to a path of this server, which includes the base path.
MUST_CHECK bool reply_redirect(struct request *request, const char *path, struct error *err);

// Adds a header to the response that was built last. The value must be under 4096 bytes.
void reply_header(struct request *request, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Names the response as the file "`stem`.`extension`", or `stem` if that is NULL.
void reply_file_name(struct request *request, const char *disposition, struct span stem,
                     const char *extension);
