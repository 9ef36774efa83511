// Sends stored bytes as they were uploaded.
#pragma once
#include "server/http/core/request.h"

// Honours Range and If-Range. A file that does not match its id is refused before a byte is sent.
MUST_CHECK bool reply_original(struct request *request, const struct stored_file *file,
                               struct error *err);
