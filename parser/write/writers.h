// The function behind each report. Only report.c calls them.
#pragma once
#include "parser/base/writer.h"
#include "parser/query/selection.h"

MUST_CHECK bool write_methods_json(const struct selection *selection, struct writer *out,
                                   struct error *err);
MUST_CHECK bool write_methods_csv(const struct selection *selection, struct writer *out,
                                  struct error *err);
MUST_CHECK bool write_methods_text(const struct selection *selection, struct writer *out,
                                   struct error *err);
MUST_CHECK bool write_method_json(const struct selection *selection, struct writer *out,
                                  struct error *err);
MUST_CHECK bool write_method_text(const struct selection *selection, struct writer *out,
                                  struct error *err);
MUST_CHECK bool write_info_text(const struct selection *selection, struct writer *out,
                                struct error *err);
MUST_CHECK bool write_flame_json(const struct selection *selection, struct writer *out,
                                 struct error *err);
MUST_CHECK bool write_timeline_json(const struct selection *selection, struct writer *out,
                                    struct error *err);

MUST_CHECK bool write_gecko(const struct selection *selection, struct writer *out,
                            struct error *err);
MUST_CHECK bool write_firefox(const struct selection *selection, struct writer *out,
                              struct error *err);
MUST_CHECK bool write_speedscope(const struct selection *selection, struct writer *out,
                                 struct error *err);
MUST_CHECK bool write_pprof(const struct selection *selection, struct writer *out,
                            struct error *err);
MUST_CHECK bool write_chrome(const struct selection *selection, struct writer *out,
                             struct error *err);
MUST_CHECK bool write_grafana(const struct selection *selection, struct writer *out,
                              struct error *err);
MUST_CHECK bool write_folded(const struct selection *selection, struct writer *out,
                             struct error *err);
MUST_CHECK bool write_svg(const struct selection *selection, struct writer *out, struct error *err);
