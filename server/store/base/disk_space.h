// Keeps enough free space for the catalog to work on a disk that fills up.
#pragma once
#include "parser/base/error.h"

#include <stdint.h>

// Fails with ERROR_DISK_FULL if an upload would leave too little free space on the folder's disk.
MUST_CHECK bool disk_space_check(int folder_fd, uint64_t size_bytes, struct error *err);

// Even a start or a deletion needs a little space for the catalog, so a file in the data directory
// reserves some, also while no server runs. This fills it up, as far as the disk allows.
void reserved_space_refill(int data_fd);

// Frees the reserved space for the catalog to use. False if there was none to free.
bool reserved_space_release(int data_fd);
