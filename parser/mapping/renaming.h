// The original names of some methods and classes, from an R8 or ProGuard mapping.
//
// The mapping is read once, as a stream. Only what concerns the given symbols is kept, so its size
// does not matter.
#pragma once
#include "parser/base/string_set.h"
#include "parser/model/warnings.h"
#include "parser/read/input.h"

struct symbol {
    const char *name; // "pkg.Class.method", or "pkg.Class" for a class.
    // A descriptor such as "(La/b;I)V"; empty if it is not known; NULL for a class.
    const char *signature;
    const char *source_file; // Such as "Cart.kt"; NULL if it is not known.
};

// These count the methods of classes that the mapping lists, or should list because their names are
// minified.
struct renaming_counts {
    uint64_t methods;
    uint64_t resolved;  // Listed, or with a readable name in a listed class.
    uint64_t ambiguous; // Several candidates remain, and the name shows them: "Cart.add|remove".
    uint64_t guessed;   // The only candidate has another signature.
    uint64_t unlisted;  // Their class is listed, but their short name is not.
};

struct renaming {
    struct symbol *symbols; // In the order given. Equal texts have equal pointers.
    uint32_t *same_as;      // For each symbol, the first with the same restored name and signature.
    size_t count;
    struct renaming_counts counts;
    struct string_set text;
    // For section_renaming.c: the classes and the methods that sections mention, and the sections.
    struct string_set mentioned[2];
    struct string_set sections;
};

// `mapping` may be gzipped, up to `max_unpacked_bytes`. A file that is not a mapping fails with
// ERROR_UNSUPPORTED or ERROR_DAMAGED and its line number. With no symbols, this only checks the
// file.
MUST_CHECK struct renaming *renaming_create(struct input mapping, uint64_t max_unpacked_bytes,
                                            const struct symbol *symbols, size_t count,
                                            struct error *err);
void renaming_destroy(struct renaming *renaming); // Accepts NULL.

// A mapping to read, or else one that excerpt_init_whole() has read.
struct mapping_source {
    struct input input;
    uint64_t max_unpacked_bytes;
    const struct excerpt *whole;
};

MUST_CHECK struct renaming *renaming_create_from(struct mapping_source mapping,
                                                 const struct symbol *symbols, size_t count,
                                                 struct error *err);

// At most three warnings about the result; none for NULL.
struct warning_list renaming_warnings(const struct renaming *renaming);
