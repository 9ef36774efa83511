// Measurements for programs, spreadsheets and people.
#pragma once
#include "parser/base/writer.h"
#include "parser/results/budget.h"

typedef bool measurements_writer(const struct measurements *list, struct writer *out,
                                 struct error *err);

measurements_writer write_measurements_json;
measurements_writer write_measurements_csv; // A row for each run.
measurements_writer write_measurements_text;

// The JSON with the field `budgets` added.
MUST_CHECK bool write_checked_measurements_json(const struct measurements *list,
                                                const budget_checks *checks, struct writer *out,
                                                struct error *err);

// A line for each check, and those that are exceeded come last.
void write_budget_checks_text(const struct measurements *list, const budget_checks *checks,
                              struct writer *out);
