// Folders of the data directory, and temporary files that get their final name once they are
// complete.
#pragma once
#include "parser/base/error.h"

#include <dirent.h>
#include <stdint.h>
#include <sys/stat.h>

// Opens the folder, creating it and its parents if they are missing. Returns a descriptor, or -1.
MUST_CHECK int folder_open(const char *path, struct error *err);

// The same for a folder directly inside another. A new folder is synced to disk.
MUST_CHECK int folder_open_child(int parent_fd, const char *name, struct error *err);

// If the folder that `fd` was opened as has been removed or replaced, this makes it again as needed
// and points `fd` at it. Other threads may use `fd` meanwhile. After a failure it stays as it was.
void folder_restore(int parent_fd, const char *name, int fd);

// For readdir(). The caller closes it.
MUST_CHECK DIR *folder_list(int folder_fd, struct error *err);

// Keeps other processes out of the data directory for as long as the descriptor is open.
MUST_CHECK bool folder_lock(int folder_fd, const char *path, struct error *err);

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

// Renames the file, replacing any other of that name. It stays open. If somebody has removed its
// name in the meantime, a copy takes its place.
MUST_CHECK bool scratch_file_move(struct scratch_file *file, int folder_fd, const char *name,
                                  struct error *err);

// Creates an unlinked file, whose space is freed when it is closed. Returns a descriptor, or -1.
MUST_CHECK int scratch_file_open_unlinked(int folder_fd, struct error *err);

// Whether two results of stat() show the same file, with no write between them.
bool file_is_unchanged(const struct stat *before, const struct stat *after);

// Writes `digits` random hexadecimal digits, an even number of at most 64, and a NUL.
MUST_CHECK bool random_hex(unsigned digits, char *text_out, struct error *err);
