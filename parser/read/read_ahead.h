// An input that reads another one ahead on a second thread, for inputs that cost time to produce.
// The thread starts only once the first megabyte has been read, so a look at a file's start or a
// short file does without it.
#pragma once
#include "parser/base/ring.h"
#include "parser/read/input.h"

// Set `source`, and zero the rest. It must not move once in use.
struct read_ahead {
    struct input source;
    struct ring ring;
    uint64_t offset;       // Of the next byte to deliver.
    uint64_t first_offset; // Where the thread began.
    struct error error;    // The source's. The thread sets it before it ends.
};

// Waits for the read in progress. Until then, or until a read has reached the end or failed, the
// source belongs to the thread.
void read_ahead_deinit(struct read_ahead *ahead);

struct input input_from_read_ahead(struct read_ahead *ahead);
