// The JSON that tells a chat or a program which build got worse. docs/webhooks.md shows it.
#pragma once
#include "parser/trends/series.h"

#include <jansson.h>

// The text lists this many steps, and `steps` that many. The same holds for budgets.
enum { MAX_STEPS_IN_TEXT = 5, MAX_STEPS_IN_MESSAGE = 50 };

struct alert_message {
    const char *server_url; // Without a trailing slash.

    // The steps that got worse at one build, as an overview holds them.
    const struct trend_series *steps;
    size_t step_count;

    // As store/trends/exceeded_budgets.h gives them. There is at least one of these or one step.
    const struct trend_series *exceeded;
    size_t exceeded_count;

    // For each step of the text, the parameters of the comparison that explains it, or NULL.
    const char *comparisons[MAX_STEPS_IN_TEXT];
};

// Whether this is the address of a workflow of Microsoft Teams, which shows only cards. Slack and
// Mattermost give the same fields another meaning, so they must not get one.
bool webhook_needs_card(const char *url);

// The caller frees the text.
MUST_CHECK char *alert_message_format(const struct alert_message *message, bool has_card,
                                      struct error *err);
