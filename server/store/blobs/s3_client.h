// Signed requests to one bucket of an S3 service, with time-outs and retries. Any thread may send.
#pragma once
#include "parser/base/text.h"
#include "server/store/base/retry.h"
#include "server/store/blobs/s3_keys.h"

enum { MAX_S3_PREFIX_BYTES = 900 };

// All borrowed, and already checked to be safe in a URL or a header.
struct s3_settings {
    struct span endpoint; // "https://HOST", without a path.
    struct span bucket;
    struct span prefix; // Of every key, without a slash at either end. May be empty.
    const char *region;
    struct s3_key_source keys;
    const char *ca_bundle; // A file of certificates to trust; NULL for those of the system.
};

struct s3_client;

// Sends no request. Fails if libcurl is too old to sign one.
MUST_CHECK struct s3_client *s3_client_create(const struct s3_settings *settings,
                                              uint64_t timeout_ns, struct error *err);
void s3_client_destroy(struct s3_client *client); // Accepts NULL.

const struct s3_settings *s3_client_settings(const struct s3_client *client);

struct file_range {
    int fd;
    uint64_t offset;
    uint64_t size_bytes;
};

struct s3_request {
    const char *method;
    const char *name; // Of an object, after the prefix. NULL for the bucket itself.
    // Must be sorted and encoded, with an '=' in each pair, because older libcurl signs it
    // unchanged.
    const char *query;
    const struct file_range *body; // May be NULL.
    const int *download_fd;        // An empty file for the reply's body, in place of `text`.
    bool is_slow; // The service may work on it for minutes, and send only spaces meanwhile.
};

struct s3_reply {
    long status;
    char etag[128];
    char region[64]; // Of the bucket, if the service names it.
    char text[4096]; // The start of the body, with each run of white space cut to one character.
};

// Fails with ERROR_NOT_FOUND if there is no such object, and with STORE_UNAVAILABLE for any
// other failure of the service. The request must be safe to repeat. Cancelling stops it.
MUST_CHECK bool s3_send(struct s3_client *client, const struct s3_request *request,
                        struct s3_reply *reply_out, struct error *err);

// The text that follows the first `tag`, such as "<Code>", up to the next tag. Empty if there is
// none.
struct span s3_reply_element(const struct s3_reply *reply, const char *tag);
