// The interface that the reader of each format implements. A reader knows its format and nothing of
// stacks.
#pragma once
#include "parser/model/thread_queues.h"
#include "parser/read/stream.h"

struct reader {
    struct stream stream;
    struct recording *recording;  // The reader counts its records there.
    struct thread_queues *queues; // They take its events.
};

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
