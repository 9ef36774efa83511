// The parameter `method` of the trends: one method's time in the builds' stored traces.
#pragma once
#include "parser/trends/series.h"
#include "server/http/core/request.h"

// Replaces the series, whose builds have their traces, by those of the method. It runs a job of its
// own, so call it outside any other.
MUST_CHECK bool request_chart_method(struct request *request, const char *method,
                                     struct trends *trends, struct error *err);
