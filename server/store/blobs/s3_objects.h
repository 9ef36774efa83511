// Whole objects in the bucket. Failures are those of s3_send().
#pragma once
#include "server/store/blobs/s3_client.h"

// Fails unless the bucket exists and accepts our credentials.
MUST_CHECK bool s3_check(struct s3_client *client, struct error *err);

// Stores all of `fd`, as a multipart upload if it is large.
MUST_CHECK bool s3_put(struct s3_client *client, const char *name, int fd, struct error *err);

// Overwrites the file `fd` with the object.
MUST_CHECK bool s3_get(struct s3_client *client, const char *name, int fd, struct error *err);

// Succeeds if there is no such object.
MUST_CHECK bool s3_delete(struct s3_client *client, const char *name, struct error *err);
