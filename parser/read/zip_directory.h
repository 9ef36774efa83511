// Sizes up a zip's directory. libzip loads all of it on opening, at about 300 bytes an entry, and
// has no limit of its own.
#pragma once
#include "parser/base/error.h"

enum { MAX_ARCHIVE_ENTRIES = 200000, MAX_ZIP_DIRECTORY_BYTES = 64 << 20 };

// Fails if the zip in `fd` is past one of these limits. Damage is left for libzip to report.
MUST_CHECK bool zip_directory_check(int fd, struct error *err);
