// What the files of the catalog share. Their SQL runs on both databases.
#pragma once
#include "parser/base/clock.h"
#include "server/store/catalog/catalog.h"
#include "server/store/database/sql.h"

// Takes the dialect's `summary_mapping`, which is where a profile names its mapping.
#define MAPPINGS_OF_PROFILES "SELECT coalesce(%s, '') AS id FROM artifacts"

static inline long long arrival_time_ms(const struct arrival *arrival)
{
    return (long long)(arrival->uploaded_at_ms ? arrival->uploaded_at_ms : calendar_now_ms());
}

// From the first column.
MUST_CHECK bool read_id(const struct rows *rows, size_t row, struct content_id *id_out,
                        struct error *err);

// Of traces and artifacts together.
MUST_CHECK bool sum_sizes(struct sql *sql, uint64_t *bytes_out, struct error *err);

// Deletes the id from "traces" or "artifacts", inside a transaction.
MUST_CHECK bool delete_row(struct sql *sql, const char *table, const struct content_id *id,
                           bool *was_there_out, struct error *err);

// A condition on the table `traces`, which the caller frees with sqlite3_free(). It reads the
// database to choose the quicker form.
MUST_CHECK char *filter_condition(struct sql *sql, const struct entry_filter *filter,
                                  struct error *err);
