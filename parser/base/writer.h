// Buffered output to a descriptor or to memory, plain or gzipped.
//
// After a failure, later writes do nothing and writer_finish() reports the error. So callers check
// once at the end, and use writer_failed() only to leave a long loop early.
#pragma once
#include "parser/base/digits.h"
#include "parser/base/memory.h"

#include <stdint.h>
#include <string.h>

enum { WRITER_BUFFER_BYTES = 64 << 10 };

struct writer_options {
    int fd; // Borrowed. With -1, the output collects in `memory`.
    bool gzip;
    uint64_t max_bytes; // Of the output before compression; 0 for no limit.
    bool writes_behind; // Once the output is long, a second thread does the writing to `fd`.
};

struct writer {
    char *at;     // The next free byte of `buffer`.
    char *end;    // The end of `buffer`.
    char *buffer; // Near the start of `storage`; see shift_to_match().
    char *storage;
    uint64_t flushed_bytes;
    struct writer_options options;
    struct deflater *deflater;
    struct write_behind *behind;
    ARRAY(char) memory; // Complete after writer_finish(). To keep it, take `items` and NULL it.
    struct error error;
};

// A zeroed writer may be passed to writer_deinit() too.
MUST_CHECK bool writer_init(struct writer *out, struct writer_options options, struct error *err);
void writer_deinit(struct writer *out);

// Writes out what is buffered and ends the gzip stream. False if any write failed.
MUST_CHECK bool writer_finish(struct writer *out, struct error *err);

// Fails as the writer would after `bytes` more. A caller that can tell its least size cheaply calls
// this first, so that output past the limit is refused at once.
MUST_CHECK bool writer_check_room(const struct writer *out, uint64_t bytes, struct error *err);

// Empties the buffer.
void writer_flush(struct writer *out);

static inline bool writer_failed(const struct writer *out)
{
    return out->error.kind != ERROR_NONE;
}

// The number of bytes written so far, before compression.
static inline uint64_t writer_offset(const struct writer *out)
{
    return out->flushed_bytes + (uint64_t)(out->at - out->buffer);
}

// Returns space for `bytes`, at most WRITER_BUFFER_BYTES. Afterwards, set `out->at` to the end of
// what you wrote.
static inline char *writer_reserve(struct writer *out, size_t bytes)
{
    if ((size_t)(out->end - out->at) < bytes)
        writer_flush(out);
    return out->at;
}

static inline void write_char(struct writer *out, char character)
{
    *writer_reserve(out, 1) = character;
    out->at++;
}

// The slow half of write_bytes().
void write_bytes_in_parts(struct writer *out, const void *bytes, size_t count);

static inline void write_bytes(struct writer *out, const void *bytes, size_t count)
{
    if (count && count <= (size_t)(out->end - out->at))
        out->at = mempcpy(out->at, bytes, count);
    else
        write_bytes_in_parts(out, bytes, count);
}

// Writes `text` unescaped. Text from a trace or a user goes through escape.h instead.
static inline void write_unescaped(struct writer *out, const char *text)
{
    write_bytes(out, text, strlen(text));
}

void write_u64(struct writer *out, uint64_t value);

// See put_decimal().
static inline void write_decimal(struct writer *out, uint64_t value, unsigned decimals)
{
    out->at = put_decimal(writer_reserve(out, MAX_NUMBER_BYTES), value, decimals);
}

// Writes a finite number to twelve digits, which keep each nanosecond of a quarter of an hour and
// drop the noise of the arithmetic.
void write_real(struct writer *out, double value);

// For short, unescaped pieces: the result must be under 4096 bytes.
void write_format(struct writer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Writes all of `bytes` to `fd`, through short writes and signals. Sets errno on failure.
MUST_CHECK bool write_fully(int fd, const void *bytes, size_t count);
