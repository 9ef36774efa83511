// The keys that sign requests to S3. They come from the environment or from a file, and never from
// the network. The file is read for each request, so temporary keys can be renewed at any time.
#pragma once
#include "parser/base/error.h"

#include <limits.h>

struct s3_keys {
    char id[256];
    char secret[256];
    char session_token[8192]; // May be empty.
};

struct s3_key_source {
    char path[PATH_MAX]; // Of a shared credentials file. Empty if the keys are the environment's.
    const char *profile; // Borrowed.
    struct s3_keys first;
};

// Finds the keys where AWS's own tools look first. Fails with ERROR_USAGE if there are none.
MUST_CHECK bool s3_key_source_init(struct s3_key_source *source, struct error *err);

// Reads the current keys. A failure leaves `keys_out` alone.
MUST_CHECK bool s3_keys_read(const struct s3_key_source *source, struct s3_keys *keys_out,
                             struct error *err);
