// Turns a request's failure into its response: JSON for programs, a page for people.
#pragma once
#include "server/http/core/request.h"

MUST_CHECK bool reply_with_failure(struct request *request, struct error *err);
