// The messages that are still to be sent to webhooks. The history raises an alert for a build in
// the transaction that finds its step or an exceeded budget, and each webhook gets a delivery of
// it.
//
// A webhook is known only by a hash of its address. One that is new gets the alerts that no other
// has taken, so mending a wrong address loses nothing, and replacing a good one repeats nothing.
#pragma once
#include "server/store/history/history.h"

// An alert that is older than this is given up.
enum { MAX_ALERT_AGE_MS = 3 * 24 * 3600 * 1000 };

struct outbox_webhook {
    struct content_id id;
    struct span project; // Empty for all.
};

// It borrows both.
struct outbox {
    struct database *catalog;
    const struct outbox_webhook *webhooks;
    size_t webhook_count;
};

struct content_id outbox_webhook_id(const char *url);

// All zeros is an empty one.
struct delivery {
    uint64_t alert;
    size_t webhook; // Its place in the outbox.
    uint64_t earlier_attempts;
    uint64_t raised_at_ms;
    bool is_for_budgets;     // It announces no step.
    struct build_name build; // It borrows from `rows`, and has no NULL.
    struct rows rows;
};

void delivery_deinit(struct delivery *delivery);

// Finds the delivery that has been due longest, or fails with ERROR_NOT_FOUND. An alert waits for
// the uploads to its branch that are under way, since they may add steps and traces.
MUST_CHECK bool outbox_find_due(const struct outbox *outbox, struct delivery *delivery_out,
                                struct error *err);

// Keeps other replicas from sending it for `lease_ms`. Fails with ERROR_NOT_FOUND if one of them
// came first.
MUST_CHECK bool outbox_claim(const struct outbox *outbox, const struct delivery *delivery,
                             uint64_t lease_ms, struct error *err);

// One of these two follows an attempt.
MUST_CHECK bool outbox_mark_sent(const struct outbox *outbox, const struct delivery *delivery,
                                 struct error *err);
MUST_CHECK bool outbox_postpone(const struct outbox *outbox, const struct delivery *delivery,
                                uint64_t due_at_ms, struct error *err);

// For an alert whose steps and budgets have gone. If no webhook got it, the build can raise it
// again.
MUST_CHECK bool outbox_withdraw(const struct outbox *outbox, const struct delivery *delivery,
                                struct error *err);
