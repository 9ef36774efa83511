// The files that commands read and write. The path "-" is standard input or output.
#pragma once
#include "parser/base/writer.h"

// A new file without a name in $TMPDIR, which goes when it is closed; -1 on failure.
MUST_CHECK int create_scratch_file(struct error *err);

// A descriptor that can be read at any offset, for the caller to close; -1 on failure. What comes
// from a pipe is copied to a scratch file first.
MUST_CHECK int open_input_file(const char *path, uint64_t *size_bytes_out, struct error *err);

// Whether both paths lead to one regular file, through links or not.
bool is_same_file(const char *output_path, const char *input_path);

// A regular file is written beside its path and renamed when whole, so that a failure or an
// interrupt leaves whatever was there before, and nothing else.
struct output_file {
    struct writer writer;
    int fd;     // Owned, unless it is standard output.
    char *path; // Owned, like the next. Both are NULL unless a rename is due.
    char *side_path;
};

// A path that ends in ".gz" is gzipped. A zeroed one may be passed to output_file_deinit() too.
MUST_CHECK bool output_file_init(struct output_file *output, const char *path, uint64_t max_bytes,
                                 struct error *err);
MUST_CHECK bool output_file_init_gzipped(struct output_file *output, const char *path,
                                         uint64_t max_bytes, struct error *err);
void output_file_deinit(struct output_file *output);

MUST_CHECK bool output_file_commit(struct output_file *output, struct error *err);
