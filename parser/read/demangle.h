// The source spelling of C++ symbols.
#pragma once
#include <stddef.h>

enum { MAX_DEMANGLED_BYTES = 4096 };

// Returns `buffer` with the symbol demangled, or the symbol itself if it is not a C++ one or would
// not fit.
const char *demangle(const char *symbol, char buffer[MAX_DEMANGLED_BYTES]);
