// Merges stored traces, as bulk work that stops when no client waits for it any more. Equal merges
// are joined and cached, and a set that has changed is made from the one before it.
#pragma once
#include "parser/merge/merged_set.h"
#include "server/http/core/cache_key.h"
#include "server/http/core/set_choice.h"

struct merge_order {
    struct request *request;
    const struct set_choice *choice;
    const struct member_list *list; // A trace that the choice names and this lacks was deleted.
    const struct query *query;      // Only its selection counts.
    enum set_content content;
};

// The result's value is a finished `struct merged_set`, and its key differs for different sets.
MUST_CHECK struct cached_result *merge_job_run(struct merge_order order, struct error *err);

// Of such a result. It is equal for the same traces with the same mappings and apps, whatever is
// selected in them, and on every replica.
struct cache_key merge_revision(const struct cached_result *set);
