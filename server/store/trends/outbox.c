#include "server/store/trends/outbox.h"

#include "parser/base/clock.h"
#include "server/store/catalog/catalog.h"
#include "server/store/history/triage.h"

// The longest that an alert waits for uploads, and for one upload after its latest file. A replica
// that crashed leaves its holds for a day.
enum { MAX_WAIT_MS = 2 * 60 * 1000 };

struct content_id outbox_webhook_id(const char *url)
{
    return id_of_texts(&url, 1);
}

void delivery_deinit(struct delivery *delivery)
{
    rows_deinit(&delivery->rows);
}

// Its argument is what list_webhooks() gives.
#define WITH_WEBHOOKS "WITH webhooks (place, id, project) AS (VALUES %s)"
#define ALERTS_FOR_WEBHOOKS "alerts JOIN webhooks ON webhooks.project IN ('', alerts.project)"

static void list_webhooks(const struct outbox *outbox, struct sql_list *list_out)
{
    for (size_t i = 0; i < outbox->webhook_count; i++) {
        const struct outbox_webhook *webhook = &outbox->webhooks[i];
        sql_list_add(list_out, "(%lld, %Q, %.*Q)", (long long)i, webhook->id.text,
                     (int)webhook->project.length, webhook->project.start ?: "");
    }
}

static bool error_nothing_due(struct error *err)
{
    return error_set(err, ERROR_NOT_FOUND, "not_found", "No message is due.");
}

bool outbox_find_due(const struct outbox *outbox, struct delivery *delivery_out, struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list webhooks = {0};
    list_webhooks(outbox, &webhooks);
    const long long now_ms = sql_count(calendar_now_ms());
    const struct rows *rows = &delivery_out->rows;
    CLEANUP(sql_release) struct sql *sql = sql_take(outbox->catalog, SQL_READER, err);
    if (!sql ||
        !sql_query(
            sql, &delivery_out->rows, err,
            WITH_WEBHOOKS
            " SELECT number, place, attempts, raised_at_ms, alerts.project, branch, build_name,"
            " kind"
            " FROM " ALERTS_FOR_WEBHOOKS
            " LEFT JOIN deliveries ON alert = number AND webhook = webhooks.id"
            " WHERE raised_at_ms > %lld AND coalesce(due_at_ms <= %lld, is_delivered = 0)"
            " AND (raised_at_ms < %lld OR NOT EXISTS (SELECT 1 FROM holds CROSS JOIN sources"
            "  CROSS JOIN builds WHERE until_ms > %lld AND sources.file_id = holds.file_id"
            "  AND builds.number = sources.build AND builds.project = alerts.project"
            "  AND builds.branch = alerts.branch))"
            " ORDER BY coalesce(due_at_ms, 0), number, place LIMIT 1",
            sql_list_text(&webhooks), now_ms - MAX_ALERT_AGE_MS, now_ms, now_ms - MAX_WAIT_MS,
            now_ms + MAX_HOLD_MS - MAX_WAIT_MS))
        return false;
    delivery_out->alert = rows_number(rows, 0, 0);
    delivery_out->webhook = rows_number(rows, 0, 1);
    delivery_out->earlier_attempts = rows_number(rows, 0, 2);
    delivery_out->raised_at_ms = rows_number(rows, 0, 3);
    delivery_out->is_for_budgets = strcmp(rows_text(rows, 0, 7), "budget") == 0;
    delivery_out->build =
        (struct build_name){rows_text(rows, 0, 4), rows_text(rows, 0, 5), rows_text(rows, 0, 6)};
    return rows->count || error_nothing_due(err);
}

#define THIS_DELIVERY "alert = %lld AND webhook = %Q"

static const char *webhook_of(const struct outbox *outbox, const struct delivery *delivery)
{
    return outbox->webhooks[delivery->webhook].id.text;
}

// All webhooks get their deliveries before the first is sent, after which none are added.
bool outbox_claim(const struct outbox *outbox, const struct delivery *delivery, uint64_t lease_ms,
                  struct error *err)
{
    CLEANUP(sql_list_deinit) struct sql_list webhooks = {0};
    list_webhooks(outbox, &webhooks);
    CLEANUP(rows_deinit) struct rows claimed = {0};
    CLEANUP(sql_release) struct sql *sql = sql_begin(outbox->catalog, SQL_WRITER, err);
    const long long alert = sql_count(delivery->alert);
    const long long now_ms = sql_count(calendar_now_ms());
    return sql &&
           sql_run(sql, err,
                   "DELETE FROM deliveries"
                   " WHERE (SELECT raised_at_ms FROM alerts WHERE number = alert) <= "
                   "%lld;" WITH_WEBHOOKS
                   " INSERT INTO deliveries SELECT number, id, 0, 0 FROM " ALERTS_FOR_WEBHOOKS
                   " WHERE number = %lld AND raised_at_ms = %lld AND is_delivered = 0 ON CONFLICT "
                   "DO NOTHING",
                   now_ms - MAX_ALERT_AGE_MS, sql_list_text(&webhooks), alert,
                   sql_count(delivery->raised_at_ms)) &&
           sql_query(sql, &claimed, err,
                     "UPDATE deliveries SET attempts = attempts + 1, due_at_ms = %lld"
                     " WHERE " THIS_DELIVERY " AND attempts = %lld",
                     now_ms + sql_count(lease_ms), alert, webhook_of(outbox, delivery),
                     sql_count(delivery->earlier_attempts)) &&
           (claimed.changed || error_nothing_due(err)) && sql_commit(sql, err);
}

bool outbox_mark_sent(const struct outbox *outbox, const struct delivery *delivery,
                      struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(outbox->catalog, SQL_WRITER, err);
    const long long alert = sql_count(delivery->alert);
    return sql &&
           sql_run(sql, err,
                   "DELETE FROM deliveries WHERE " THIS_DELIVERY ";"
                   "UPDATE alerts SET is_delivered = 1 WHERE number = %lld",
                   alert, webhook_of(outbox, delivery), alert) &&
           history_note_announced_steps(sql, alert, err) && sql_commit(sql, err);
}

bool outbox_postpone(const struct outbox *outbox, const struct delivery *delivery,
                     uint64_t due_at_ms, struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(outbox->catalog, SQL_WRITER, err);
    return sql &&
           sql_run(sql, err, "UPDATE deliveries SET due_at_ms = %lld WHERE " THIS_DELIVERY,
                   sql_count(due_at_ms), sql_count(delivery->alert),
                   webhook_of(outbox, delivery)) &&
           sql_commit(sql, err);
}

// If the build has raised the alert again since it was read, it has another time and stays.
bool outbox_withdraw(const struct outbox *outbox, const struct delivery *delivery,
                     struct error *err)
{
    CLEANUP(sql_release) struct sql *sql = sql_begin(outbox->catalog, SQL_WRITER, err);
    const long long alert = sql_count(delivery->alert);
    return sql &&
           sql_run(sql, err,
                   "DELETE FROM deliveries WHERE alert = %lld;"
                   "DELETE FROM alerts WHERE number = %lld AND raised_at_ms = %lld"
                   " AND is_delivered = 0",
                   alert, alert, sql_count(delivery->raised_at_ms)) &&
           sql_commit(sql, err);
}
