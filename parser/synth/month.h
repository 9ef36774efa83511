// A synthetic month of nightly benchmarks of the example app, in which one method gets slower.
#pragma once
#include "parser/base/writer.h"

// Nights count from 1.
enum { EXAMPLE_NIGHTS = 30, EXAMPLE_SLOWER_NIGHT = 21 };

// Writes a zip of what that night's run left: a benchmarkData.json and its method traces. It is the
// same every time. The caller finishes `out`.
MUST_CHECK bool write_example_night(unsigned night, struct writer *out, struct error *err);
