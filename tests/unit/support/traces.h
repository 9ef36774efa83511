// Builds traces for tests, and reads them through the library's public interface.
#pragma once
#include "parser/base/text.h"
#include "parser/index/index.h"
#include "parser/index/ingest.h"
#include "tests/support/encoder.h"
#include "tests/unit/support/test.h"

#define BYTES(literal) ((struct span){literal, sizeof(literal) - 1})

struct synth_trace *empty_trace(void);

// A trace from words between spaces. Records go to thread 1, "main", unless a word names another.
//
//     10, 10/4     the time from here on, in µs: on both clocks, or wall and CPU
//     +a -a !a ?a  enter, exit, exit by exception, the unused action
//     +#1f4        a method by its id, which no table lists
//     @2:io @2     a thread, named or not
//     end=100      the stated length in µs
//     overflow
//
// A method without a class is put in the class "t", which the helpers in replies.h leave out.
struct synth_trace *script(const char *words);

enum randomness {
    BALANCED,   // Every exit ends the call on top, so any format can hold it.
    UNBALANCED, // With lost enters and exits.
    REPETITIVE, // Balanced, and with so few call paths that a long one gets checkpoints.
};

// Up to three threads, from 1 ("main"), over a dozen methods that also call themselves.
struct synth_trace *random_trace(uint64_t seed, size_t record_count, enum randomness randomness);

// `format` is a name from synth_formats.
struct span encode(const struct synth_trace *trace, const char *format);
struct span gzipped(struct span bytes);
struct span joined(struct span first, struct span second);
struct span first_bytes(struct span bytes, size_t count);
struct span without_last(struct span bytes, size_t count);
struct span with_byte(struct span bytes, size_t offset, int value);
struct span replaced(struct span bytes, struct span old, struct span new); // The first one.
size_t offset_of(struct span bytes, const char *text);

// These give a NULL `start`, or NULL, and fill `last_error` if they fail.
struct span try_ingest_input(const struct input *input, const struct ingest_options *options);
struct span try_ingest(struct span trace, const struct ingest_options *options);
struct index *try_open(struct span index_bytes);

extern const struct ingest_options default_options;

struct index *load(struct span trace);
struct index *load_script(const char *words); // In the regular layout.

// Why the trace is refused.
struct error refusal(struct span trace);
