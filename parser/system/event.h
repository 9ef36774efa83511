// What the readers of Perfetto and atrace files turn their records into.
//
// A system trace covers the whole device and is not in time order, so it is read twice. The survey
// learns which threads belong to which process, and picks the app. Then only that app's events are
// kept, sorted and replayed.
#pragma once
#include "parser/model/system_tables.h"

// Each comment lists the members that the kind uses, besides the time.
enum system_event_kind {
    SYSTEM_PROCESS,        // pid, text: its name
    SYSTEM_THREAD,         // tid, and pid and text where known
    SYSTEM_SPAWN,          // tid, text; id: the creator; flag: it joins the creator's process
    SYSTEM_MARKER,         // tid, text
    SYSTEM_SWITCH,         // tid, text: the next thread; id, state: the previous one, or NO_INDEX
    SYSTEM_WAKING,         // tid
    SYSTEM_WAKEUP,         // tid
    SYSTEM_BLOCKED,        // tid; flag: it waited for storage
    SYSTEM_BINDER_CALL,    // tid; pid: the target; id: the transaction. Not for one-way calls.
    SYSTEM_BINDER_REPLY,   // the same
    SYSTEM_BINDER_RECEIVE, // tid; id: the transaction
    SYSTEM_TRACK_BEGIN,    // id: the track; text
    SYSTEM_TRACK_END,      // id
    SYSTEM_FRAME_EXPECTED, // pid; id: a cookie; value: the frame's id
    SYSTEM_FRAME_ACTUAL,   // the same
    SYSTEM_FRAME_END,      // id
    SYSTEM_SAMPLE,         // tid, pid; id: the stack's number; value: its CPU time, or 0
};

// The state of a thread that has ended.
#define STATE_DEAD STATE_COUNT

struct system_event {
    enum system_event_kind kind;
    uint16_t rank; // Orders events of one time: the CPU's number plus one, or else 0.
    uint8_t state;
    bool flag;
    uint32_t tid;
    uint32_t pid;
    uint64_t time_ns; // Since the device booted.
    uint64_t id;
    uint64_t value;
    struct span text;
};

// A track of Perfetto's track events.
struct track_description {
    uint64_t id;
    uint64_t parent_id;
    bool has_parent;
    bool is_apart;  // It has a stack of its own, though it belongs to a thread.
    bool is_chrome; // Its events are sections even if it is apart.
    uint32_t pid;   // 0 if it does not say, like the next.
    uint32_t tid;
};

// The text of a marker is "KIND|pid|rest".
struct marker {
    char kind; // 0 if the text is of another form.
    bool has_pid;
    uint32_t pid;
    struct span rest;
};

static inline struct marker marker_parse(struct span text)
{
    while (text.length && (text.start[text.length - 1] == '\n' || !text.start[text.length - 1]))
        text.length--;
    if (!text.length || (text.length > 1 && text.start[1] != '|'))
        return (struct marker){0};
    struct marker marker = {.kind = text.start[0]};
    size_t at = 2;
    for (; at < text.length && text.start[at] >= '0' && text.start[at] <= '9'; at++)
        marker.pid = marker.pid * 10 + (uint32_t)(text.start[at] - '0');
    marker.has_pid = at > 2 && (at == text.length || text.start[at] == '|');
    marker.rest = span_after(text, min_u64(at + 1, text.length));
    return marker;
}

#define UI_FRAME_PREFIX "Choreographer#doFrame"
#define DRAW_PREFIX "DrawFrame"
#define LAUNCH_PREFIX "launching: "
