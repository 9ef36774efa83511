// Reads an R8 or ProGuard mapping line by line, and checks the form of each.
#pragma once
#include "parser/base/text.h"
#include "parser/read/gzip_layers.h"

enum mapping_line_kind { LINE_END_OF_FILE, LINE_CLASS, LINE_MEMBER, LINE_COMMENT };

// Its text is valid until the next line is read.
struct mapping_line {
    enum mapping_line_kind kind;
    struct span original; // What stands before the arrow; a comment's whole text.
    struct span renamed;
};

// It must not move once in use.
struct mapping_lines {
    struct stream stream;
    struct gzip_layers layers;
    uint64_t number;
    bool has_class;
};

// Call mapping_lines_deinit() even if this fails.
MUST_CHECK bool mapping_lines_init(struct mapping_lines *lines, struct input input,
                                   uint64_t max_unpacked_bytes, struct error *err);
void mapping_lines_deinit(struct mapping_lines *lines);

// Skips blank lines.
MUST_CHECK bool mapping_lines_next(struct mapping_lines *lines, struct mapping_line *line_out,
                                   struct error *err);

// The parts of "[from:to:]result [other.Class.]name(arguments)[:line[:line]]".
struct method_line {
    struct span range; // Empty if there is none.
    struct span result;
    struct span name; // With its class, if it was moved here.
    struct span arguments;
    bool has_original_lines;
};

// False for a field.
bool method_line_parse(struct span original, struct method_line *method_out);

// Whether the comment says that R8 itself made the class or member on the line before.
bool comment_says_synthesized(struct span comment);

// The signature in a residualsignature comment; empty for any other comment.
struct span comment_residual_signature(struct span comment);

// The name in a sourceFile comment; empty for any other comment, or if the name has an escape.
struct span comment_source_file(struct span comment);
