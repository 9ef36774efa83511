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
};

// Of the methods that the mapping could be about: not those of the platform, nor native code.
struct renaming_counts {
    uint64_t methods;
    uint64_t resolved;  // Their class is listed, and they are too or have kept a readable name.
    uint64_t ambiguous; // Several candidates remain, and the name shows them: "Cart.add|remove".
    uint64_t guessed;   // The only candidate has another signature.
    uint64_t unlisted;  // Their class is listed, but their short name is not.
};

struct renaming {
    struct symbol *symbols; // In the order given. Equal texts have equal pointers.
    uint32_t *same_as;      // For each, the first that has the same name and signature now.
    size_t count;
    struct renaming_counts counts;
    struct string_set text;
};

// `mapping` may be gzipped, up to `max_unpacked_bytes`. A file that is not a mapping fails with
// ERROR_UNSUPPORTED or ERROR_DAMAGED and its line number. With no symbols, this only checks the
// file.
MUST_CHECK struct renaming *renaming_create(struct input mapping, uint64_t max_unpacked_bytes,
                                            const struct symbol *symbols, size_t count,
                                            struct error *err);
void renaming_destroy(struct renaming *renaming); // Accepts NULL.

enum { MAX_RENAMING_WARNINGS = 3 };

// What the user should know about the result; returns how many.
size_t renaming_warnings(const struct renaming *renaming,
                         struct described_warning warnings_out[MAX_RENAMING_WARNINGS]);
