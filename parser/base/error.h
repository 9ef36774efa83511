// How every fallible function reports failure: it fills the caller's `struct error`.
#pragma once
#include <stdbool.h>

#define MUST_CHECK __attribute__((warn_unused_result))

// Callers choose an exit status or an HTTP status by kind alone.
enum error_kind {
    ERROR_NONE,
    ERROR_USAGE,       // An option or parameter is malformed, whatever the trace.
    ERROR_NO_MATCH,    // A well-formed option asks for what this trace does not have.
    ERROR_NOT_FOUND,   // No such file or stored item.
    ERROR_CONFLICT,    // What is stored does not allow this.
    ERROR_UNSUPPORTED, // Not a format that we read.
    ERROR_DAMAGED,     // A format that we read, but beyond repair.
    ERROR_TOO_LARGE,   // Past a stated limit.
    ERROR_BAD_INDEX,   // The index is stale or damaged; rebuilding it from the original helps.
    ERROR_BUSY,        // Trying again later may work.
    ERROR_DISK_FULL,
    ERROR_SYSTEM, // Out of memory, or the operating system refused.
};

// Lives in the caller's frame, so reporting a failure never allocates.
struct error {
    enum error_kind kind;
    const char *code;  // A static string in snake case. API clients match on it.
    char message[400]; // Valid UTF-8 on one line; says what is wrong and what to do.
};

// These fill `err`. Use them through the macros below.
void error_format(struct error *err, enum error_kind kind, const char *code, const char *format,
                  ...) __attribute__((cold, format(printf, 4, 5)));
void error_format_errno(struct error *err, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

static inline bool error_failed(void)
{
    return false;
}

// Fills `err` and gives false, so that a failing branch is one statement. They are macros so
// that compilers and analysers see the false.
#define error_set(...) (error_format(__VA_ARGS__), error_failed())

// Appends ": " and the text of `errno`, which also decides the kind.
#define error_from_errno(...) (error_format_errno(__VA_ARGS__), error_failed())

#define error_no_memory(err)                                                                       \
    error_set(err, ERROR_SYSTEM, "out_of_memory", "There is not enough memory for this.")
