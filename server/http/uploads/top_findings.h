// The short form of a trace's findings that the reply to its upload carries.
#pragma once
#include "server/http/request.h"

// Sets "findings" and "finding_notes" in `description`. The trace is stored by then, so a failure
// makes them null and is not the upload's.
void add_top_findings(struct request *request, const struct entry *entry, json_t *description);
