// What the server adds to the steps that it has read.
#pragma once
#include "server/http/core/settings.h"
#include "server/store/history/triage.h"

// Gives each step its triage and its commits, with the link of --changes-url. Whoever has only a
// signed link gets neither the team's comments nor the address of its repository.
MUST_CHECK bool steps_attach_triage(struct sql *sql, const struct settings *settings,
                                    enum access access, struct trends *trends, struct error *err);
