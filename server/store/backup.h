// Copies a data directory, which a server may be using, into a folder that a server can start from.
#pragma once
#include "server/store/copying.h"

// Copies only the files that the folder lacks, and replaces its catalog last, so an interrupted
// backup leaves the earlier one whole. It reads any release's directory, and migrates nothing.
MUST_CHECK bool backup_write(const char *data_path, const char *backup_path,
                             struct copy_observer observer, struct error *err);
