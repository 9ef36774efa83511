// The source file of each original class of a mapping, from R8's sourceFile comments.
//
// All classes are kept, because R8 moves methods between them: a trace's method can come from a
// class that the trace never names.
#pragma once
#include "parser/base/id_map.h"
#include "parser/base/string_set.h"
#include "parser/base/text_buffer.h"

// All zeros is an empty one.
struct source_files {
    struct id_map file_of_class; // From the hash of a class's original name to a number in `files`.
    struct string_set files;
    uint64_t current_class; // The hash of the class being read.
};

void source_files_deinit(struct source_files *files);

// These take the mapping's class lines, and the comments between one and its first member.
void source_files_begin_class(struct source_files *files, struct span original_name);
MUST_CHECK bool source_files_take_comment(struct source_files *files, struct span comment,
                                          struct error *err);

// The name of the file that declares the class; empty if no comment gives it.
struct span source_files_find(const struct source_files *files, struct span original_class);

// For a listed class without a comment. Some versions of R8 leave it out where the file is
// "OutermostClass.java", so this appends that name if the mapping has any such comments.
void source_files_append_implied(const struct source_files *files, struct span original_class,
                                 struct text_buffer *out);
