// The headers that tell browsers and caches what they may do with a response.
#pragma once
#include "server/http/core/request.h"

// Adds them to the response, whatever it is.
void reply_add_policies(struct request *request);

// Answers OPTIONS for a known path, which is how a browser asks leave for a cross-origin call.
MUST_CHECK bool reply_to_options(struct request *request, struct error *err);
