// What the routes about mappings and compilation profiles share.
#pragma once
#include "server/http/request.h"

// The one that the URL names. The caller deinitialises `artifact_out`, which starts as zeros.
MUST_CHECK bool find_artifact(struct request *request, enum artifact_kind kind,
                              struct artifact *artifact_out, struct error *err);

// The one that a parameter's value names.
MUST_CHECK bool find_given_artifact(struct request *request, enum artifact_kind kind,
                                    const char *value, struct artifact *artifact_out,
                                    struct error *err);

// Its catalog fields, followed by those of `details`. The caller owns it; NULL if memory ran out.
json_t *describe_artifact(const struct artifact *artifact, json_t *details);

// Whole handlers, but for the kind.
MUST_CHECK bool reply_artifact_list(struct request *request, enum artifact_kind kind,
                                    struct error *err);
MUST_CHECK bool reply_artifact_deleted(struct request *request, enum artifact_kind kind,
                                       struct error *err);
MUST_CHECK bool reply_artifact_original(struct request *request, enum artifact_kind kind,
                                        struct error *err);
