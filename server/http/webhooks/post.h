// Sends a webhook its message.
#pragma once
#include "parser/base/error.h"

enum { WEBHOOK_TIMEOUT_MS = 10000 };

// Call it before any other thread may use libcurl.
MUST_CHECK bool webhook_post_prepare(struct error *err);

// Succeeds only for a status of 2xx, and follows no redirect. It stops when the thread's work is
// cancelled. An error holds nothing of the address or of the reply, which may repeat the address.
MUST_CHECK bool webhook_post(const char *url, const char *json, struct error *err);
