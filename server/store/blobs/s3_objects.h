// Whole objects in the bucket. Failures are those of s3_send().
#pragma once
#include "server/store/blobs/s3_client.h"

// Fails unless the bucket is there and takes our keys.
MUST_CHECK bool s3_check(struct s3_client *client, struct error *err);

// Stores all of `fd`, in parts if it is large.
MUST_CHECK bool s3_put(struct s3_client *client, const char *name, int fd, struct error *err);

// Replaces what `fd` holds.
MUST_CHECK bool s3_get(struct s3_client *client, const char *name, int fd, struct error *err);

// Succeeds if there is no such object.
MUST_CHECK bool s3_delete(struct s3_client *client, const char *name, struct error *err);
