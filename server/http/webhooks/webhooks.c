#include "server/http/webhooks/webhooks.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "server/http/core/addresses.h"
#include "server/http/core/log.h"
#include "server/http/core/step_causes.h"
#include "server/http/resources/steps.h"
#include "server/http/webhooks/message.h"
#include "server/http/webhooks/post.h"
#include "server/store/history/step_traces.h"
#include "server/store/trends/exceeded_budgets.h"
#include "server/store/trends/outbox.h"
#include "server/store/trends/trends.h"

#include <stdio.h>

enum { FIRST_RETRY_MS = 1000, MAX_RETRY_MS = 15 * 60 * 1000, LEASE_MS = 3 * WEBHOOK_TIMEOUT_MS };

// Another replica may have raised an alert, so the outbox is polled.
#define POLL_PERIOD_NS (500 * NS_PER_MS)
#define REST_AFTER_FAILURE_NS (10 * NS_PER_SECOND)

struct webhooks {
    struct background background;
    struct outbox outbox;
    ARRAY(struct outbox_webhook) list;
    struct string_set urls;
    ARRAY(uint32_t) url_numbers; // For each of `list`.
    char server_url[400];
};

static const char *url_of(const struct webhooks *webhooks, size_t webhook)
{
    return string_set_at(&webhooks->urls, webhooks->url_numbers.items[webhook]).start;
}

static bool read_alert(struct server *server, const struct delivery *delivery,
                       struct trends *steps_out, struct trends *exceeded_out, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(server->store->catalog, SQL_SCANNER, err);
    if (!sql || !trends_read_exceeded_in_alert(sql, delivery->build, delivery->is_for_budgets,
                                               exceeded_out, err))
        return false;
    if (delivery->is_for_budgets)
        return true;
    return trends_read_steps_of(sql, delivery->build, steps_out, err) &&
           history_attach_causes(sql, steps_out, err) &&
           steps_attach_triage(sql, server->settings, ACCESS_READ, steps_out, err);
}

// Moves the open steps that got worse to the front, in their order, and counts them.
static size_t put_worse_first(struct trends *steps)
{
    struct trend_series *items = steps->series.items;
    size_t count = 0;
    for (size_t i = 0; i < steps->series.count; i++) {
        const struct trend_series series = items[i];
        const struct trend_step *step = series.steps.items;
        if (trend_direction_of(series.is_lower_better, &step->found) != TREND_WORSE ||
            step->triage.status != STEP_OPEN)
            continue;
        items[i] = items[count];
        items[count++] = series;
    }
    return count;
}

// A message without a cause is better than none, so only cancellation is a failure.
static bool explain_steps(struct server *server, struct trends *steps,
                          struct alert_message *message, struct error *err)
{
    for (size_t i = 0; i < min_u64(message->step_count, MAX_STEPS_IN_TEXT); i++) {
        struct trend_step *step = &steps->series.items[i].steps.items[0];
        struct step_explanation found;
        struct error ignored;
        if (step_find_cause(server, step->id, &found, &ignored) &&
            !(trends_keep_unless_empty(steps, found.cause.text, &step->cause, err) &&
              trends_keep_unless_empty(steps, found.comparison, &message->comparisons[i], err)))
            return false;
    }
    return cancel_check(err);
}

// Gives NULL if nothing is worse at the build any more.
static bool compose(struct server *server, const struct delivery *delivery, char **json_out,
                    struct error *err)
{
    CLEANUP(trends_deinit) struct trends steps = {0};
    CLEANUP(trends_deinit) struct trends exceeded = {0};
    if (!read_alert(server, delivery, &steps, &exceeded, err))
        return false;
    struct alert_message message = {.server_url = server->webhooks->server_url,
                                    .steps = steps.series.items,
                                    .step_count = put_worse_first(&steps),
                                    .exceeded = exceeded.series.items,
                                    .exceeded_count = exceeded.series.count};
    if (!message.step_count && !message.exceeded_count)
        return true;
    const bool has_card = webhook_needs_card(url_of(server->webhooks, delivery->webhook));
    *json_out = explain_steps(server, &steps, &message, err)
                    ? alert_message_format(&message, has_card, err)
                    : NULL;
    return *json_out != NULL;
}

static bool retry_later(const struct outbox *outbox, const struct delivery *delivery,
                        const struct error *failure, struct error *err)
{
    const uint64_t doubled_ms = (uint64_t)FIRST_RETRY_MS << min_u64(delivery->earlier_attempts, 20);
    const uint64_t delay_ms = min_u64(doubled_ms, MAX_RETRY_MS);
    const uint64_t due_at_ms = calendar_now_ms() + delay_ms;
    char notice[600] = "";
    text_join(notice, "", "Webhook %zu did not take the message about build %.80s. %.300s",
              delivery->webhook + 1, delivery->build.build, failure->message);
    if (due_at_ms < delivery->raised_at_ms + MAX_ALERT_AGE_MS)
        text_join(notice, " ", "The next attempt is in %u s.", (unsigned)(delay_ms / 1000));
    else
        text_join(notice, " ", "That was the last attempt.");
    text_make_printable(notice);
    log_notice(notice);
    return outbox_postpone(outbox, delivery, due_at_ms, err);
}

// The message is composed before it is claimed, because finding causes may outlast any lease.
static bool send_next(struct server *server, struct error *err)
{
    const struct outbox *outbox = &server->webhooks->outbox;
    CLEANUP(delivery_deinit) struct delivery delivery = {0};
    CLEANUP(free_pointer) char *json = NULL;
    if (!outbox_find_due(outbox, &delivery, err) || !compose(server, &delivery, &json, err))
        return false;
    if (!json)
        return outbox_withdraw(outbox, &delivery, err);
    if (!outbox_claim(outbox, &delivery, LEASE_MS, err))
        return false;
    struct error failure;
    const bool is_sent = webhook_post(url_of(server->webhooks, delivery.webhook), json, &failure);
    // The outcome is noted even while the server stops.
    struct cancel_token *token = cancel_token_swap(NULL);
    const bool is_noted = is_sent ? outbox_mark_sent(outbox, &delivery, err)
                                  : retry_later(outbox, &delivery, &failure, err);
    cancel_token_swap(token);
    return is_noted;
}

static uint64_t webhook_task(struct server *server)
{
    struct error err;
    if (send_next(server, &err))
        return 0;
    if (err.kind == ERROR_NOT_FOUND || error_is_cancellation(&err))
        return POLL_PERIOD_NS;
    log_notice(err.message);
    return REST_AFTER_FAILURE_NS;
}

// Without a public address, a server that listens everywhere is known by its machine's name.
static void find_server_url(const struct server *server, struct webhooks *webhooks)
{
    const char *authority = server->authority;
    char host[256] = "";
    if (server->settings->public_url[0])
        text_join(webhooks->server_url, "", "%s", server->settings->public_url);
    else if ((text_starts_with(authority, "0.0.0.0:") || text_starts_with(authority, "[::]:")) &&
             gethostname(host, sizeof host - 1) == 0 && is_authority(span_of(host)))
        text_join(webhooks->server_url, "", "http://%s%s", host, strrchr(authority, ':'));
    else
        text_join(webhooks->server_url, "", "http://%s", authority);
}

static bool add_webhook(struct webhooks *webhooks, const struct url_template *option,
                        struct error *err)
{
    const uint32_t url = string_set_add(&webhooks->urls, option->url, err);
    if (url == NO_INDEX || !array_push(&webhooks->url_numbers, err, url))
        return false;
    struct outbox_webhook webhook = {outbox_webhook_id(string_set_at(&webhooks->urls, url).start),
                                     option->scope};
    return array_push(&webhooks->list, err, webhook);
}

bool webhooks_start(struct server *server, struct error *err)
{
    static background_task *const tasks[] = {webhook_task, NULL};
    const url_template_list *options = &server->settings->webhooks;
    if (!options->count)
        return true;
    struct webhooks *webhooks = server->webhooks = allocate(1, sizeof *webhooks, err);
    if (!webhooks)
        return false;
    for (size_t i = 0; i < options->count; i++)
        if (!add_webhook(webhooks, &options->items[i], err))
            return false;
    webhooks->outbox =
        (struct outbox){server->store->catalog, webhooks->list.items, webhooks->list.count};
    find_server_url(server, webhooks);
    return webhook_post_prepare(err) && background_start(&webhooks->background, server, tasks, err);
}

void webhooks_destroy(struct webhooks *webhooks)
{
    if (!webhooks)
        return;
    background_stop(&webhooks->background);
    free(webhooks->list.items);
    string_set_deinit(&webhooks->urls);
    free(webhooks->url_numbers.items);
    free(webhooks);
}
