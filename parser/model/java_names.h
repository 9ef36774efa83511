// The spelling of Java names and signatures, which readers, mappings and profiles share.
#pragma once
#include "parser/base/text_buffer.h"

// The class of "pkg.Class.method", or of the first candidate in "pkg.A.run|pkg.B.run". Empty if the
// name has no class.
struct span class_of_method(const char *name);

// Whether one part of a name, such as "a" or "k3", looks as if R8 or ProGuard made it up.
bool is_minified_name(struct span name);

// False for what compilers and shrinkers write in place of a source file's name, such as
// "SourceFile", "D8$$SyntheticClass", "r8-map-id-1f2e" or a Maven coordinate.
bool is_source_file_name(struct span name);

// Appends the descriptor "(I[Ljava/lang/String;)V" for the source spellings "int,
// java.lang.String[]" and "void".
void append_method_descriptor(struct text_buffer *out, struct span parameters, struct span result);

// ART compiles methods with identical machine code only once, and marks the code's name: older
// versions as "a.B.c [DEDUPED]", newer ones as "[DEDUPED] a.B.?".
struct marked_name {
    const char *prefix; // Static, like the suffix. Both are empty if the name has no mark.
    struct span name;
    const char *suffix;
};

struct marked_name split_deduped_mark(const char *name);

// Code compiled with full debug information is named "int a.b.c(java.lang.String, int)". This
// appends "a.b.c" to `name`, with any [DEDUPED] mark, and the descriptor to `signature`. Any other
// symbol goes to `name` as it is.
void split_java_symbol(const char *symbol, struct text_buffer *name, struct text_buffer *signature);
