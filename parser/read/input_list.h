// The inputs in a file, a zip or a folder, as one list. A plain file is a list of one.
#pragma once
#include "parser/base/memory.h"
#include "parser/read/input.h"

struct listed_input {
    char *name;          // Its path inside the zip or folder, in UTF-8; empty for a plain file.
    uint64_t size_bytes; // In a zip, as the directory claims.
    size_t zip_entry;
    char *path; // In a folder, where to open it.
};

// All zeros is an empty one. It must not move once in use.
struct input_list {
    enum { INPUTS_FILE, INPUTS_ZIP, INPUTS_FOLDER } kind;
    // A zip's files in its own order, or the regular files in and below a folder, sorted by name.
    ARRAY(struct listed_input) items;
    struct archive *zip;
    int fd; // The plain file, which is borrowed; or the folder's file that is being read, or -1.
};

// Call input_list_deinit() even if these fail. `fd` must be seekable, and stay open meanwhile.
// `max_unpacked_bytes` limits the total that is unpacked from a zip.
MUST_CHECK bool input_list_init_file(struct input_list *list, int fd, uint64_t max_unpacked_bytes,
                                     struct error *err);
MUST_CHECK bool input_list_init_folder(struct input_list *list, const char *path,
                                       struct error *err);
void input_list_deinit(struct input_list *list);

// Only one item can be read at a time: this ends the input that it gave before.
MUST_CHECK bool input_list_open(struct input_list *list, size_t number, struct input *input_out,
                                struct error *err);

static inline const char *input_list_noun(const struct input_list *list)
{
    return list->kind == INPUTS_ZIP ? "zip" : list->kind == INPUTS_FOLDER ? "folder" : "file";
}
