// Numbers from before and after a change of the device's software are not comparable, so detection
// restarts there.
#pragma once
#include "parser/results/results.h"

// What a benchmark ran under, as a line "NAME=VALUE" for each condition that its file states. The
// catalog stores this text.
struct conditions {
    char text[2000];
};

struct conditions conditions_of(const struct results *results, const struct benchmark *benchmark);

struct restart {
    char text[1000]; // Such as "cpuLocked changed from true to false". Empty if nothing did.
};

// Compares the conditions of two neighbouring builds. One that only one of them states is no
// change. NULL states none.
struct restart restart_between(const char *before, const char *after, bool ignores_cpu_lock);
