// Brings the summaries that lists show up to date. Failures are only logged, since lists mark an
// outdated summary, and the background task tries again.
#pragma once
#include "server/http/core/server_state.h"
#include "server/store/catalog/stored_file.h"

background_task summary_task;

// For a file that has just been stored or changed, or a mapping that has been deleted. Refreshes a
// trace's own summary. For a mapping, it refreshes those of its traces for a moment, and leaves the
// rest to the task.
void server_refresh_summaries(struct server *server, const struct stored_file *file);
