// Turns the error replies of S3 into messages that name the cause.
#pragma once
#include "server/store/blobs/s3_client.h"

// Whether the service has refused the keys themselves.
bool s3_refuses_keys(const struct s3_reply *reply);

// Says what a complete reply means for `request`, and fills `err` unless it is a success.
enum attempt s3_classify_reply(const struct s3_settings *settings, const struct s3_request *request,
                               const struct s3_reply *reply, struct error *err);
