// The names of sections: which ids are taken out so that equal work adds up, and what the runtime
// says in them about locks.
#pragma once
#include "parser/base/text_buffer.h"

// Appends the name without the ids of frames, threads, fences and layers, and without sizes.
void section_name_append(struct text_buffer *out, struct span recorded);

// The name of a frame to put above the section, so that all of its kind add up; NULL for most.
const char *section_group(struct span name);

// The number that ends the name, as in "DrawFrames 123", or UINT64_MAX.
uint64_t section_frame_id(struct span name);

// Each part is empty or 0 if the name does not have it.
struct contention {
    bool is_monitor;
    uint32_t owner_tid;
    struct span owner_thread;
    struct span owner_method; // "class.name"
};

// False if the section is not a wait for a lock.
bool section_contention(struct span name, struct contention *contention_out);
