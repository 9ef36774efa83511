// Folders of the data directory, and files that take their real name only once they are whole.
#pragma once
#include "parser/base/error.h"

#include <dirent.h>
#include <stdint.h>

// Opens the folder, making it and its parents first if need be. Returns a descriptor, or -1.
MUST_CHECK int open_folder(const char *path, struct error *err);

// The same for a folder directly inside another. Its name is on disk when this returns.
MUST_CHECK int open_subfolder(int parent_fd, const char *name, struct error *err);

// For readdir(). The caller closes it.
MUST_CHECK DIR *list_folder(int folder_fd, struct error *err);

// Keeps other processes out of the data directory for as long as the descriptor is open.
MUST_CHECK bool lock_folder(int folder_fd, const char *path, struct error *err);

// A file in the scratch folder. All zeros is one that was never created.
struct scratch_file {
    bool is_open;
    int fd;
    int folder_fd; // Borrowed.
    char name[33]; // Empty once the file has left the scratch folder.
};

MUST_CHECK bool scratch_file_init(struct scratch_file *file, int folder_fd, struct error *err);

// Closes the file, and removes it unless it was moved.
void scratch_file_deinit(struct scratch_file *file);

// Renames the file, replacing any other of that name. It stays open.
MUST_CHECK bool scratch_file_move(struct scratch_file *file, int folder_fd, const char *name,
                                  struct error *err);

// A file without a name, which vanishes when it is closed. Returns a descriptor, or -1.
MUST_CHECK int open_nameless_file(int folder_fd, struct error *err);

// Writes `digits` random hexadecimal digits, an even number of at most 64, and a NUL.
MUST_CHECK bool random_hex(unsigned digits, char *text_out, struct error *err);
