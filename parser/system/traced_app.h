// Picks the app of a surveyed system trace, and lists its processes and threads.
#pragma once
#include "parser/system/survey.h"

// The time in which a thread id belonged to the app.
struct thread_lifetime {
    uint32_t tid;
    uint32_t thread; // Its number in the system tables.
    uint64_t from_ns;
    uint64_t to_ns;
    const struct surveyed_thread *surveyed;
};

struct app_thread {
    bool is_main; // Of any of the app's processes.
    bool is_render_thread;
    bool has_sections;
};

enum { TID_FILTER_SIZE = 1 << 14 };

// All zeros is an empty one. It borrows from the survey.
struct traced_app {
    struct span package; // Empty if the trace does not name its process.
    struct id_map pids;
    ARRAY(struct app_thread) threads;        // In the order of the system tables.
    ARRAY(struct thread_lifetime) lifetimes; // By id, then by time.
    bool may_own[TID_FILTER_SIZE];           // By the low bits of the id; spares most searches.
};

// Takes the recording's `wanted_app` if it has one, and fails with ERROR_NO_MATCH if no process
// fits it. Fills in the recording's processes and threads.
MUST_CHECK bool traced_app_choose(struct traced_app *app, const struct survey *survey,
                                  struct recording *recording, struct error *err);
void traced_app_deinit(struct traced_app *app);

static inline bool traced_app_has_process(const struct traced_app *app, uint32_t pid)
{
    return id_map_get(&app->pids, pid) != NO_INDEX;
}

uint32_t traced_app_search_thread(const struct traced_app *app, uint32_t tid, uint64_t time_ns);

// The number of the app's thread that had this id at that time, or NO_INDEX.
static inline uint32_t traced_app_thread_at(const struct traced_app *app, uint32_t tid,
                                            uint64_t time_ns)
{
    return app->may_own[tid % TID_FILTER_SIZE] ? traced_app_search_thread(app, tid, time_ns)
                                               : NO_INDEX;
}

#define error_no_app(err)                                                                          \
    error_set(err, ERROR_UNSUPPORTED, "no_app_recorded",                                           \
              "This system trace holds no app's sections or stack samples. Record it again while " \
              "the app runs, with the categories am, view and gfx and with the app's package, as " \
              "in 'adb shell perfetto -o FILE -t 10s --app PACKAGE sched am view gfx'.")
