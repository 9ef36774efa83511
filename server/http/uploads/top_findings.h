// A trace's three largest findings, in short form, for the reply to its upload.
#pragma once
#include "server/http/core/request.h"

// Sets "findings" and "finding_notes" in `description`. The trace has already been stored, so a
// failure sets them to null and does not fail the upload.
void top_findings_add(struct request *request, const struct stored_file *trace,
                      json_t *description);
