// What a system trace says about one app besides its stacks. The reader fills these tables, the
// index stores them as they are, and parser/index/system.h reads them.
//
// Times are nanoseconds from the start of the trace, and lie within it. Texts are offsets into the
// index's text, and 0 is the empty one. Threads are given by their ids.
#pragma once
#include "parser/base/string_set.h"
#include "parser/model/kinds.h"

// What the scheduler says of a thread.
enum sched_state {
    STATE_UNKNOWN, // Before its first event, after its last, and where events were lost.
    STATE_RUNNING,
    STATE_RUNNABLE, // It waits for a processor.
    STATE_SLEEPING,
    STATE_IO, // Uninterruptible sleep, which is mostly for storage.
    STATE_COUNT,
};

// A state lasts until the thread's next change. Its last change is to STATE_UNKNOWN.
struct state_change {
    uint64_t time_ns;
    uint32_t state;
    uint32_t is_io_wait; // The kernel confirmed that this STATE_IO waited for storage.
};

// A thread of the app, whether or not it has stacks. Sorted by id. Threads that had the same id one
// after the other are one.
struct system_thread {
    uint32_t id;
    uint32_t pid; // Equal to `id` for the main thread of each process.
    uint32_t name;
    uint32_t sample_count;
    uint32_t first_change; // Its part of the state changes, which are in time order.
    uint32_t change_count;
};

enum launch_kind { LAUNCH_COLD, LAUNCH_WARM, LAUNCH_HOT, LAUNCH_KIND_COUNT };

// A launch that reached the screen, as Macrobenchmark defines it. In time order.
struct system_launch {
    uint64_t start_ns;           // When the system took the intent.
    uint64_t initial_display_ns; // The end of the first frame's draw.
    uint64_t full_display_ns;    // The same after reportFullyDrawn(), or 0 if that never came.
    uint32_t kind;
    uint32_t main_thread; // The one that made the first frame.
};

// A frame as Macrobenchmark defines it: a draw on RenderThread, with the Choreographer#doFrame that
// led to it. In the order of the draws.
struct system_frame {
    uint64_t ui_start_ns;
    uint64_t ui_end_ns;
    uint64_t draw_start_ns;
    uint64_t draw_end_ns;
    int64_t overrun_ns; // How far it missed its deadline; negative if it was in time.
    uint32_t main_thread;
    uint32_t render_thread;
    uint32_t has_overrun; // Only the frame timeline of API 31 and later has deadlines.
    uint32_t unused;
};

// Macrobenchmark's frameDurationCpuMs.
static inline uint64_t frame_cpu_duration_ns(const struct system_frame *frame)
{
    return saturating_sub(frame->draw_end_ns, frame->ui_start_ns);
}

// A frame without a deadline is judged by that of a 60 Hz display.
static inline bool frame_is_late(const struct system_frame *frame)
{
    return frame->has_overrun ? frame->overrun_ns > 0 : frame_cpu_duration_ns(frame) > 16666667;
}

// A section that belongs to no thread. Sorted by start. Those of one track may overlap.
struct async_section {
    uint64_t start_ns;
    uint64_t end_ns; // The end of the trace if it is unfinished.
    uint32_t name;
    uint32_t track; // The track's name, or the section's own if it has no track.
    uint32_t is_finished;
    uint32_t unused;
};

enum wait_kind {
    WAIT_BINDER,  // "binder transaction"
    WAIT_MONITOR, // "monitor contention with owner ...", for a Java lock.
    WAIT_LOCK,    // "Lock contention on ...", for a lock of the runtime or within a WAIT_MONITOR.
    WAIT_KIND_COUNT,
};

// A section in which a thread waited for another. Sorted by thread, then by start.
struct system_wait {
    uint64_t start_ns;
    uint64_t end_ns;
    uint32_t thread;
    uint32_t kind;
    uint32_t peer_id; // The serving process, or the thread that owned the lock; 0 if unknown.
    uint32_t peer_name;
    uint32_t owner_method; // For a monitor, "class.name" of the method that held it.
    uint32_t unused;
};

// The app's processes, by id, and then the others that recorded something, the likeliest app first.
struct system_process {
    uint32_t pid;
    uint32_t name; // For another app, what to give as `app` to choose it: its package, or its id.
    uint32_t is_of_app;
    uint32_t is_offered; // The first process of another app that is worth showing in a menu.
};

enum { MAX_OTHER_PROCESSES = 255 };

// Whether a process of this name belongs to the package.
bool is_process_of_package(struct span name, struct span package);

// "com.example" for "com.example:sync".
static inline struct span package_of_process(struct span name)
{
    return span_split(&name, ':');
}

// `app` also says which code is the app's. So a package that names no process is accepted if the
// trace's own app lies in it, as com.example.debug does in com.example.
bool is_app_within_any(struct span own_package, const char *wanted);

// The refusal of a `wanted` that picks no process. `examples` lists some that would.
#define error_no_such_app(err, wanted, examples)                                                   \
    error_set(err, ERROR_NO_MATCH, "no_such_app",                                                  \
              "No process of '%.80s' recorded anything in this system trace. Name an app's "       \
              "package or a process id, such as %s.",                                              \
              wanted, examples)

// All zeros for a trace that is not a system trace.
struct system_tables {
    struct string_set text; // The index's text starts with these strings, so offsets stay valid.
    ARRAY(struct system_thread) threads;
    ARRAY(struct state_change) state_changes;
    ARRAY(struct system_launch) launches;
    ARRAY(struct system_frame) frames;
    ARRAY(struct async_section) async_sections;
    ARRAY(struct system_wait) waits;
    ARRAY(struct system_process) processes;
};

void system_tables_deinit(struct system_tables *tables);

// Copies and repairs the text.
MUST_CHECK bool system_tables_add_text(struct system_tables *tables, struct span text,
                                       uint32_t *offset_out, struct error *err);

// A thread has a tree for each source, so the events of a system trace carry the source in the top
// bits of their thread's id.
enum { SOURCE_SHIFT = 30, THREAD_ID_MASK = (1 << SOURCE_SHIFT) - 1 };

static inline uint32_t thread_id_with_source(uint32_t id, enum source source)
{
    return (uint32_t)source << SOURCE_SHIFT | id;
}

extern const char *const state_names[STATE_COUNT];
extern const char *const launch_kind_names[LAUNCH_KIND_COUNT];
