// Sends a stored file, and makes sure that the bytes that were sent are the right ones.
//
// A download can take hours, so the check before it is not enough. The last block is sent only
// after a second check. If that fails, the connection is closed, and the client sees a cut
// download.
#pragma once
#include "server/http/core/reply.h"
#include "server/store/catalog/stored_file.h"

// `part` must not be empty.
MUST_CHECK bool reply_checked_download(struct request *request, unsigned status,
                                       const struct stored_file *file, struct file_part part,
                                       struct error *err);
