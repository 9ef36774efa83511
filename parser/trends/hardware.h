// What a result file says about its phone, and how series of like phones are told apart.
#pragma once
#include "parser/results/results.h"

// The model, the device's code name and the SDK, a line each. Catalogs store it.
struct hardware {
    char text[3 * (MAX_METRIC_NAME_BYTES + 1)];
};

struct hardware hardware_of(const struct results *results);

// Empty if it is not known.
struct hardware hardware_model(const char *hardware);

struct variant {
    char text[300];
};

// "API 34, instrumented". `twin` is the hardware of another series of the same names, or empty. The
// code name is added if that has the same SDK.
struct variant variant_of(const char *hardware, const char *twin, const char *profiler);
