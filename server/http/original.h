// Answers with a trace as it was uploaded, or with the part that a Range header asks for.
#pragma once
#include "server/http/request.h"

MUST_CHECK bool reply_original(struct request *request, const struct entry *entry,
                               struct error *err);
