// What the readers of system traces share: the two passes that parser/system/event.h describes.
#pragma once
#include "parser/read/reader.h"
#include "parser/system/app_events.h"

// The stacks of the app's samples, one after another. Each is its depth and then its method ids,
// outermost first, and its number is its position.
typedef ARRAY(uint64_t) stack_list;

struct system_reader {
    struct reader *reader;
    bool is_surveying; // In the first pass.
    struct survey survey;
    struct traced_app app;
    struct app_events kept;
    stack_list stacks;
};

MUST_CHECK static inline bool system_reader_add(struct system_reader *system,
                                                const struct system_event *event, struct error *err)
{
    return system->is_surveying ? survey_add(&system->survey, event, err)
                                : app_events_add(&system->kept, event, err);
}

// Reads the whole file once, from the start of the reader's stream.
typedef bool system_pass(struct system_reader *system, void *context, struct error *err);

// Makes both passes, and gives the reader the app's events. Only the second pass's warnings count.
MUST_CHECK bool read_system_trace(struct reader *reader, system_pass *pass, void *context,
                                  struct error *err);

// The `rank` of events from this CPU.
static inline uint16_t rank_of_cpu(uint64_t cpu)
{
    return (uint16_t)min_u64(cpu, UINT16_MAX - 1) + 1U;
}

// Fills in a Binder transaction that is sent. False for a one-way call, for which nothing waits.
static inline bool describe_binder_send(struct system_event *event, uint64_t is_reply,
                                        uint64_t flags)
{
    enum { ONE_WAY = 1 };
    event->kind = is_reply ? SYSTEM_BINDER_REPLY : SYSTEM_BINDER_CALL;
    return is_reply || !(flags & ONE_WAY);
}

// The clone flag by which a new task joins its creator's process.
enum { CLONES_THREAD = 0x10000 };
