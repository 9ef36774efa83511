// The second pass over a system trace: keeps the events that concern the app.
#pragma once
#include "parser/system/traced_app.h"

// `place` is the number of a thread, except where a comment says otherwise. Texts are numbers in
// `texts`.
enum app_event_kind {
    APP_BEGIN,       // place: a lane; text
    APP_END,         // place: a lane
    APP_SPAWN,       //
    APP_SWITCH_IN,   //
    APP_SWITCH_OUT,  // value: the state
    APP_WAKING,      //
    APP_BLOCKED,     // value: whether it waited for storage
    APP_CALL,        // place: NO_INDEX if another app called; value: the transaction; text: a pid
    APP_REPLY,       // the same
    APP_RECEIVE,     // value: the transaction
    APP_SAMPLE,      // text: the stack's number; value: its CPU time
    APP_ASYNC_BEGIN, // place: a text that its end has too; text: the name; value: the track's name
    APP_ASYNC_NEST,  // the same, but it may be open more than once
    APP_ASYNC_END,   // place
    APP_LAUNCH,      // place, as for an asynchronous section
    APP_INTENT,      // The system took an intent, for any app.
    APP_LAUNCH_KIND, // value: the kind that the system states for the launch before
};

struct app_event {
    uint64_t time_ns;
    uint64_t value;
    uint32_t order; // In the file.
    uint32_t place;
    uint32_t text;
    uint16_t rank;
    uint16_t kind;
};

// A stack of sections or of methods. Each thread's own has the thread's number; the tracks that are
// kept apart follow.
struct lane {
    uint32_t thread;
    uint32_t id; // Of the thread that it is shown as.
    enum source source;
};

// One layer's frame in SurfaceFlinger's timeline.
struct timeline_frame {
    uint64_t start_ns;
    uint64_t end_ns; // 0 until its end is read.
    uint64_t id;
    bool is_expected;
};

struct app_events {
    struct recording *recording;
    const struct survey *survey;
    const struct traced_app *app;
    uint64_t first_ns; // The span of the recording, other apps included.
    uint64_t last_ns;
    ARRAY(struct app_event) events;
    struct string_set texts;
    ARRAY(struct lane) lanes;
    ARRAY(struct timeline_frame) timeline;

    struct id_map timeline_numbers; // By cookie.
    struct id_map track_lanes;      // By the track's number.
    struct id_map taken_ids;        // The ids, with their sources, that tracks are shown as.
};

// Call app_events_deinit() even if this fails. It borrows the other arguments.
MUST_CHECK bool app_events_init(struct app_events *kept, struct recording *recording,
                                const struct survey *survey, const struct traced_app *app,
                                struct error *err);
void app_events_deinit(struct app_events *kept);

MUST_CHECK bool app_events_add(struct app_events *kept, const struct system_event *event,
                               struct error *err);

// Sorts the events, and makes their times count from `first_ns`. The timeline's times stay.
MUST_CHECK bool app_events_finish(struct app_events *kept, struct error *err);
