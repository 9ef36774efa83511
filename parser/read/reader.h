// The interface that the reader of each format implements. A reader knows its format and nothing of
// stacks.
#pragma once
#include "parser/model/event.h"
#include "parser/model/recording.h"
#include "parser/read/stream.h"

// 16 KiB of events, which stay in the processor's L1 cache until the sink has them.
enum { EVENT_BATCH = 512 };

struct reader {
    struct stream stream;
    struct recording *recording;
    struct event_sink sink;
    size_t event_count; // Less than EVENT_BATCH between calls of reader_commit().
    struct event events[EVENT_BATCH];
};

// Hands the batch to the sink.
MUST_CHECK static inline bool reader_flush(struct reader *reader, struct error *err)
{
    size_t count = reader->event_count;
    reader->event_count = 0;
    reader->recording->record_count += count;
    return reader->sink.take(reader->sink.context, reader->events, count, err);
}

// Adds `count` events, which the reader has written at `events + event_count`, to the batch.
MUST_CHECK static inline bool reader_commit(struct reader *reader, size_t count, struct error *err)
{
    reader->event_count += count;
    return reader->event_count < EVENT_BATCH || reader_flush(reader, err);
}

static inline uint64_t reader_record_count(const struct reader *reader)
{
    return reader->recording->record_count + reader->event_count;
}

// An input format. Each reader's file defines one, and formats.c lists them.
struct trace_format {
    const char *name; // Public, as the `layout` of a trace.
    // Whether a file is of this format. `start` holds its first DETECTION_BYTES, or all of it.
    bool (*detect)(struct span start);
    // Starts with those bytes in the stream's window, and stops at the end of the trace.
    bool (*read)(struct reader *reader, struct error *err);
    uint32_t traits; // Bits of `enum format_trait`.
};

// Enough to step over the first packet of a Perfetto trace.
enum { DETECTION_BYTES = 64 << 10 };

#define error_cut_off(err, part)                                                                   \
    error_set(err, ERROR_DAMAGED, "cut_off",                                                       \
              "The file is cut off inside its %s, before any record. Wait until the recording "    \
              "has stopped, then pull the file again.",                                            \
              part)
