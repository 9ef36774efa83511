// Series and their steps, for programs, spreadsheets and people.
#pragma once
#include "parser/base/writer.h"
#include "parser/trends/overview.h"

typedef bool trends_writer(const struct trends *trends, struct writer *out, struct error *err);

trends_writer write_trends_json;
trends_writer write_trends_csv; // A row for each build of each series.
trends_writer write_trends_markdown;
trends_writer write_trends_text;

void write_trend_overview_json(const struct trend_overview *overview, struct writer *out);
