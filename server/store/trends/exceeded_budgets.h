// Reads where stored budgets are exceeded. Each function belongs inside a transaction that reads.
//
// Each pair of a series and a budget becomes a series of its own, with that one budget and the one
// build that exceeds it. The newest builds come first.
#pragma once
#include "server/store/history/budgets.h"

// At the newest build of every series. It also counts each budget's series.
MUST_CHECK bool trends_read_exceeded_now(struct sql *sql, struct stored_budgets *budgets,
                                         struct trends *exceeded_out, struct error *err);

MUST_CHECK bool trends_read_exceeded_by(struct sql *sql, row_number build,
                                        struct trends *exceeded_out, struct error *err);

// Those that an alert for this build announces, if they are still stored and exceeded.
MUST_CHECK bool trends_read_exceeded_in_alert(struct sql *sql, struct build_name build,
                                              bool is_budget_alert, struct trends *exceeded_out,
                                              struct error *err);
