// What the reader of each layout is given. A reader knows its format and nothing of stacks.
#pragma once
#include "parser/model/event.h"
#include "parser/model/recording.h"
#include "parser/read/stream.h"

// 16 KiB of events, which stay in the processor's first cache until the sink has them.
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

// Adds the `count` events that were written after those of the batch.
MUST_CHECK static inline bool reader_commit(struct reader *reader, size_t count, struct error *err)
{
    reader->event_count += count;
    return reader->event_count < EVENT_BATCH || reader_flush(reader, err);
}

// Each starts at the file's first byte and stops at the end of the trace.
MUST_CHECK bool read_regular(struct reader *reader, struct error *err);
MUST_CHECK bool read_streaming(struct reader *reader, struct error *err);
MUST_CHECK bool read_packets(struct reader *reader, struct error *err);
MUST_CHECK bool read_simpleperf(struct reader *reader, struct error *err);

#define error_cut_off(err, part)                                                                   \
    error_set(err, ERROR_DAMAGED, "cut_off",                                                       \
              "The file is cut off inside its %s, before any record. Wait until the recording "    \
              "has stopped, then pull the file again.",                                            \
              part)
