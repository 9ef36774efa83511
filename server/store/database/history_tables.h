// The tables of store/history, which are the same in both databases. They are part of a migration,
// so once released, this text never changes.
//
// `TEXT` is the type of a text. `CLUSTERED` ends a table that is best kept in its key's order.
// Nothing refers to `files`, which retention empties.
#pragma once

// clang-format off
#define HISTORY_TABLES(TEXT, CLUSTERED)                                                            \
    /* An empty project or branch stands for none. Builds are ordered by the last two columns. */  \
    "CREATE TABLE builds ("                                                                        \
    "  number BIGINT PRIMARY KEY,"                                                                 \
    "  name " TEXT " NOT NULL,"                                                                    \
    "  project " TEXT " NOT NULL,"                                                                 \
    "  branch " TEXT " NOT NULL,"                                                                  \
    "  recorded_at_ms BIGINT NOT NULL,"                                                            \
    "  tie_break BIGINT NOT NULL,"                                                                 \
    "  UNIQUE (name, project, branch))" CLUSTERED ";"                                              \
    /* A file that gave a build measurements. Only a trace has a `benchmark`. */                   \
    "CREATE TABLE sources ("                                                                       \
    "  number BIGINT PRIMARY KEY,"                                                                 \
    "  file_id " TEXT " NOT NULL,"                                                                 \
    "  build BIGINT NOT NULL,"                                                                     \
    "  recorded_at_ms BIGINT NOT NULL,"                                                            \
    "  benchmark " TEXT " NOT NULL,"                                                               \
    "  device " TEXT " NOT NULL,"                                                                  \
    "  hardware " TEXT " NOT NULL,"                                                                \
    "  profiler " TEXT " NOT NULL,"                                                                \
    "  series_hash BIGINT NOT NULL," /* Equal for sources that measure the same series. */         \
    "  results_hash BIGINT NOT NULL," /* Equal for copies of a result file; 0 for a trace. */      \
    "  UNIQUE (file_id, build, device))" CLUSTERED ";"                                             \
    "CREATE INDEX sources_by_results ON sources (results_hash);"                                   \
    "CREATE INDEX sources_by_build ON sources (build, benchmark);"                                 \
    "CREATE TABLE source_labels ("                                                                 \
    "  source BIGINT NOT NULL,"                                                                    \
    "  key " TEXT " NOT NULL,"                                                                     \
    "  value " TEXT " NOT NULL,"                                                                   \
    "  PRIMARY KEY (source, key))" CLUSTERED ";"                                                   \
    "CREATE INDEX source_labels_by_value ON source_labels (key, value);"                           \
    /* Each distinct state of a device's software. */                                              \
    "CREATE TABLE conditions ("                                                                    \
    "  number BIGINT PRIMARY KEY,"                                                                 \
    "  description " TEXT " NOT NULL UNIQUE)" CLUSTERED ";"                                        \
    /* The last four columns follow from its points, and serve to filter and sort lists. */        \
    "CREATE TABLE series ("                                                                        \
    "  number BIGINT PRIMARY KEY,"                                                                 \
    "  id " TEXT " NOT NULL UNIQUE,"                                                               \
    "  project " TEXT " NOT NULL,"                                                                 \
    "  branch " TEXT " NOT NULL,"                                                                  \
    "  benchmark " TEXT " NOT NULL,"                                                               \
    "  metric " TEXT " NOT NULL,"                                                                  \
    "  unit " TEXT " NOT NULL,"                                                                    \
    "  device " TEXT " NOT NULL,"                                                                  \
    "  hardware " TEXT " NOT NULL,"                                                                \
    "  profiler " TEXT " NOT NULL,"                                                                \
    "  metric_rank INTEGER NOT NULL,"                                                              \
    "  build_count BIGINT NOT NULL DEFAULT 0,"                                                     \
    "  newest_at_ms BIGINT NOT NULL DEFAULT 0,"                                                    \
    "  overdue_at_ms BIGINT NOT NULL DEFAULT 0,"                                                   \
    "  attention INTEGER NOT NULL DEFAULT 0)" CLUSTERED ";"                                        \
    "CREATE INDEX series_by_name ON series (benchmark, metric, device, project, branch);"          \
    /* Real numbers are text, which both databases give back unchanged. Lists have commas. */      \
    "CREATE TABLE measurements ("                                                                  \
    "  source BIGINT NOT NULL,"                                                                    \
    "  series BIGINT NOT NULL,"                                                                    \
    "  conditions BIGINT NOT NULL,"                                                                \
    "  runs " TEXT " NOT NULL,"                                                                    \
    "  PRIMARY KEY (series, source))" CLUSTERED ";"                                                \
    "CREATE INDEX measurements_by_source ON measurements (source, series);"                        \
    /* A build of a series, summed up from its measurements. It is narrow, to be read quickly. */  \
    "CREATE TABLE points ("                                                                        \
    "  series BIGINT NOT NULL,"                                                                    \
    "  recorded_at_ms BIGINT NOT NULL,"                                                            \
    "  tie_break BIGINT NOT NULL,"                                                                 \
    "  build BIGINT NOT NULL,"                                                                     \
    "  conditions BIGINT NOT NULL,"                                                                \
    "  value " TEXT " NOT NULL,"                                                                   \
    "  median " TEXT " NOT NULL,"                                                                  \
    "  sources " TEXT " NOT NULL,"                                                                 \
    "  PRIMARY KEY (series, recorded_at_ms, tie_break))" CLUSTERED ";"                             \
    /* The four builds are numbers. A step remembers where `found_at` stood, since it may move. */ \
    "CREATE TABLE steps ("                                                                         \
    "  id " TEXT " PRIMARY KEY,"                                                                   \
    "  series BIGINT NOT NULL,"                                                                    \
    "  build BIGINT NOT NULL,"                                                                     \
    "  first_suspect BIGINT NOT NULL,"                                                             \
    "  last_suspect BIGINT NOT NULL,"                                                              \
    "  found_at BIGINT NOT NULL,"                                                                  \
    "  recorded_at_ms BIGINT NOT NULL,"                                                            \
    "  found_at_ms BIGINT NOT NULL,"                                                               \
    "  found_tie_break BIGINT NOT NULL,"                                                           \
    "  level_before " TEXT " NOT NULL,"                                                            \
    "  level_after " TEXT " NOT NULL);"                                                            \
    /* What grew at a step. It has a table of its own, to stay when the series is judged anew. */  \
    "CREATE TABLE step_causes ("                                                                   \
    "  step " TEXT " PRIMARY KEY,"                                                                 \
    "  traces_hash " TEXT " NOT NULL,"                                                             \
    "  trace_count INTEGER NOT NULL,"                                                              \
    "  profiler " TEXT " NOT NULL,"                                                                \
    "  needs_all_threads INTEGER NOT NULL,"                                                        \
    "  cause " TEXT " NOT NULL);"                                                                  \
    "CREATE INDEX step_causes_by_traces ON step_causes (traces_hash);"                             \
    "CREATE INDEX steps_by_series ON steps (series, found_at_ms);"                                 \
    "CREATE INDEX steps_by_time ON steps (recorded_at_ms, build, series);"                        \
    /* What users said about a step. It may outlast the step, whose place it remembers. */         \
    "CREATE TABLE triage ("                                                                        \
    "  step " TEXT " PRIMARY KEY,"                                                                 \
    "  series " TEXT " NOT NULL," /* Its id. */                                                    \
    "  recorded_at_ms BIGINT NOT NULL,"                                                            \
    "  is_rise INTEGER NOT NULL,"                                                                  \
    "  status " TEXT " NOT NULL,"                                                                  \
    "  comment " TEXT " NOT NULL,"                                                                 \
    "  changed_at_ms BIGINT NOT NULL)" CLUSTERED ";"                                               \
    "CREATE INDEX triage_by_series ON triage (series);"                                            \
    /* An empty project, branch or device stands for any. */                                       \
    "CREATE TABLE budgets ("                                                                       \
    "  id " TEXT " PRIMARY KEY,"                                                                   \
    "  budget " TEXT " NOT NULL,"                                                                  \
    "  project " TEXT " NOT NULL,"                                                                 \
    "  branch " TEXT " NOT NULL,"                                                                  \
    "  device " TEXT " NOT NULL,"                                                                  \
    "  created_at_ms BIGINT NOT NULL)" CLUSTERED ";"                                               \
    /* Each build at which a series began to exceed a budget. Both are given by their ids. */      \
    "CREATE TABLE exceeded_budgets ("                                                              \
    "  budget " TEXT " NOT NULL,"                                                                  \
    "  series " TEXT " NOT NULL,"                                                                  \
    "  project " TEXT " NOT NULL,"                                                                 \
    "  branch " TEXT " NOT NULL,"                                                                  \
    "  build_name " TEXT " NOT NULL,"                                                              \
    "  step_build_name " TEXT " NOT NULL," /* Of the alert that it has joined, or empty. */        \
    "  PRIMARY KEY (budget, series, build_name))" CLUSTERED ";"                                    \
    /* A build at which something got worse. The row stays, so that each is announced once. */     \
    "CREATE TABLE alerts ("                                                                        \
    "  number BIGINT PRIMARY KEY,"                                                                 \
    "  project " TEXT " NOT NULL,"                                                                 \
    "  branch " TEXT " NOT NULL,"                                                                  \
    "  build_name " TEXT " NOT NULL,"                                                              \
    "  raised_at_ms BIGINT NOT NULL,"                                                              \
    "  is_delivered INTEGER NOT NULL," /* To at least one webhook. */                              \
    "  kind " TEXT " NOT NULL," /* 'step' or 'budget'. */                                          \
    "  UNIQUE (build_name, project, branch, kind))" CLUSTERED ";"                                  \
    "CREATE INDEX alerts_by_time ON alerts (raised_at_ms);"                                        \
    /* A message that is still to be sent. `webhook` is a hash, since the address is a secret. */  \
    "CREATE TABLE deliveries ("                                                                    \
    "  alert BIGINT NOT NULL,"                                                                     \
    "  webhook " TEXT " NOT NULL,"                                                                 \
    "  attempts INTEGER NOT NULL,"                                                                 \
    "  due_at_ms BIGINT NOT NULL,"                                                                 \
    "  PRIMARY KEY (alert, webhook))" CLUSTERED ";"
// clang-format on
