// Keeps a disk that fills up from stopping the catalog.
#pragma once
#include "parser/base/error.h"

#include <stdint.h>

// Fails with ERROR_DISK_FULL if an upload would leave too little of the folder's disk.
MUST_CHECK bool check_room(int folder_fd, uint64_t size_bytes, struct error *err);

// Even deleting needs a little room in the catalog, so a nameless file holds some back. The caller
// closes `*fd_out`, which is -1 if the disk is full already.
MUST_CHECK bool ballast_init(int *fd_out, int folder_fd, struct error *err);

// Gives its room up, and takes it again if it can.
bool ballast_drop(int fd);
void ballast_fill(int fd);
