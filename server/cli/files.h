// The files that commands read and write. The path "-" is standard input or output.
#pragma once
#include "parser/base/writer.h"

// Creates an unlinked temporary file in $TMPDIR. Returns -1 on failure.
MUST_CHECK int create_scratch_file(struct error *err);

// Returns a seekable descriptor that the caller closes, or -1 on failure. A pipe is first copied to
// a temporary file.
MUST_CHECK int open_input_file(const char *path, struct error *err);

bool is_folder(const char *path);

// Whether both paths lead to one regular file, through links or not. If the input is a folder, any
// existing trace or result file counts as that file, since it may be one in the folder.
bool would_overwrite_input(const char *output_path, const char *input_path);

// A regular file is written under a temporary name and renamed once it is complete, so a failure or
// an interrupt leaves the old file untouched.
struct output_file {
    struct writer writer;
    int fd;     // Owned, unless it is standard output.
    char *path; // Both paths are owned, and NULL unless a rename is pending.
    char *side_path;
};

// A zeroed one may be passed to output_file_deinit() too.
MUST_CHECK bool output_file_init(struct output_file *output, const char *path, bool gzip,
                                 uint64_t max_bytes, struct error *err);
void output_file_deinit(struct output_file *output);

MUST_CHECK bool output_file_commit(struct output_file *output, struct error *err);

// Whether `path` ends in the temporary name of the output, which may lie in a folder being read.
bool is_unfinished_output(const char *path);
