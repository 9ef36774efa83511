// Shares out the time of a finding among the nearest frames of the app's own code.
#pragma once
#include "parser/findings/scope.h"

// Sums up the outermost calls of the rule's methods into a zeroed finding. Each is blamed on its
// nearest caller in the app, or if it has none, on the app's code that it calls.
MUST_CHECK bool blame_matches(const struct scope *scope, const struct rule *rule,
                              struct finding *finding, struct error *err);

// Fills `blamed`, `place` and `stack` for all the time in the scope: each moment goes to the
// innermost frame of the app.
MUST_CHECK bool blame_everything(const struct scope *scope, struct finding *finding,
                                 struct error *err);
