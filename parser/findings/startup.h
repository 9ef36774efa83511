// The phases of an app's start-up.
#pragma once
#include "parser/findings/scope.h"

// Fills PHASE_COUNT zeroed phases.
MUST_CHECK bool find_phases(const struct scope *scope, struct phase *phases, struct error *err);
