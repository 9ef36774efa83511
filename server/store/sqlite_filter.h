// Turns a filter into a condition on the table `traces`.
#pragma once
#include "server/store/catalog.h"
#include "server/store/sqlite.h"

// The caller frees it with sqlite3_free(). It reads `db` to choose the quicker form.
MUST_CHECK char *sql_filter_condition(sqlite3 *db, const struct entry_filter *filter,
                                      struct error *err);
