// Recognises the zip that Jetpack Benchmark saves as one Perfetto trace.
#pragma once
#include "parser/base/text.h"

// Enough of a file for is_perfetto_zip().
enum { PERFETTO_ZIP_PEEK_BYTES = 64 };

// Such a zip holds a system trace and perhaps a method trace, which belong together.
bool is_perfetto_zip(struct span start);
