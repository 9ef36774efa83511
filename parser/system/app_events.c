#include "parser/system/app_events.h"

#include "parser/base/search.h"
#include "parser/base/sort.h"

#include <inttypes.h>
#include <stdio.h>

// A thread's further tracks are shown as threads, with ids from here on. Linux has none so high.
enum { FIRST_TRACK_THREAD_ID = 1000000000 };

bool app_events_init(struct app_events *kept, struct recording *recording,
                     const struct survey *survey, const struct traced_app *app, struct error *err)
{
    *kept = (struct app_events){recording, survey, app, .first_ns = UINT64_MAX};
    for (uint32_t i = 0; i < recording->system.threads.count; i++)
        if (!array_push(&kept->lanes, err,
                        (struct lane){i, recording->system.threads.items[i].id, SOURCE_SECTIONS}))
            return false;
    return true;
}

void app_events_deinit(struct app_events *kept)
{
    free(kept->events.items);
    free(kept->lanes.items);
    free(kept->timeline.items);
    string_set_deinit(&kept->texts);
    id_map_deinit(&kept->timeline_numbers);
    id_map_deinit(&kept->track_lanes);
    id_map_deinit(&kept->taken_ids);
}

static inline void cover(struct app_events *kept, uint64_t time_ns)
{
    kept->first_ns = min_u64(kept->first_ns, time_ns);
    kept->last_ns = max_u64(kept->last_ns, time_ns);
}

static bool has_room(const struct app_events *kept, struct error *err)
{
    return limit_check_count(kept->events.count + kept->timeline.count + 1,
                             kept->recording->limits.max_app_events, "events of one app", err);
}

static bool keep(struct app_events *kept, const struct system_event *from, struct app_event event,
                 struct error *err)
{
    event.time_ns = from->time_ns;
    event.rank = from->rank;
    event.order = (uint32_t)kept->events.count;
    cover(kept, event.time_ns);
    return has_room(kept, err) && array_push(&kept->events, err, event);
}

// Keeps the event if the thread is the app's.
static inline bool keep_for(struct app_events *kept, const struct system_event *from, uint32_t tid,
                            enum app_event_kind kind, uint64_t value, struct error *err)
{
    uint32_t thread = traced_app_thread_at(kept->app, tid, from->time_ns);
    return thread == NO_INDEX ||
           keep(kept, from,
                (struct app_event){.kind = (uint16_t)kind, .place = thread, .value = value}, err);
}

static bool add_text(struct app_events *kept, struct span text, uint32_t *number_out,
                     struct error *err)
{
    uint64_t max_bytes = kept->recording->limits.max_name_bytes;
    *number_out = string_set_add(&kept->texts, text, err);
    return *number_out != NO_INDEX &&
           (kept->texts.bytes.count <= max_bytes || error_too_many_name_bytes(err, max_bytes));
}

static bool keep_begin(struct app_events *kept, const struct system_event *from, uint32_t lane,
                       struct span name, struct error *err)
{
    struct app_event event = {.kind = APP_BEGIN, .place = lane};
    return add_text(kept, name, &event.text, err) && keep(kept, from, event, err);
}

struct async_edge {
    enum app_event_kind kind;
    uint64_t scope; // With the next two, it pairs an end with its beginning.
    struct span track;
    struct span cookie;
    struct span name;
};

static bool keep_async(struct app_events *kept, const struct system_event *from,
                       struct async_edge edge, struct error *err)
{
    struct app_event event = {.kind = (uint16_t)edge.kind};
    uint32_t track;
    if (!add_text(kept, edge.track, &track, err) || !add_text(kept, edge.name, &event.text, err))
        return false;
    char key[96];
    int length = snprintf(key, sizeof key, "%" PRIu64 "|%" PRIu32 "|%.*s", edge.scope, track,
                          (int)min_u64(edge.cookie.length, 32), edge.cookie.start);
    event.value = track;
    return add_text(kept, (struct span){key, (size_t)length}, &event.place, err) &&
           keep(kept, from, event, err);
}

// "name|cookie" for S and F, "track|name|cookie" for G, and that or "track|cookie" for H.
static bool keep_async_marker(struct app_events *kept, const struct system_event *from,
                              const struct marker *marker, struct error *err)
{
    const char *bar = memrchr(marker->rest.start, '|', marker->rest.length);
    if (!bar)
        return true;
    struct span name = {marker->rest.start, (size_t)(bar - marker->rest.start)};
    bool has_track = marker->kind == 'G' || marker->kind == 'H';
    bool is_launch =
        !has_track && span_starts_with(name, LAUNCH_PREFIX) &&
        is_process_of_package(kept->app->package, span_after(name, strlen(LAUNCH_PREFIX)));
    if (!is_launch && !traced_app_has_process(kept->app, marker->pid))
        return true;
    struct async_edge edge = {
        .kind = marker->kind == 'G'   ? APP_ASYNC_NEST
                : marker->kind != 'S' ? APP_ASYNC_END
                : is_launch           ? APP_LAUNCH
                                      : APP_ASYNC_BEGIN,
        .scope = (uint64_t)has_track << 32 | marker->pid,
        .cookie = span_after(marker->rest, name.length + 1),
    };
    edge.track = has_track ? span_split(&name, '|') : name;
    edge.name = name;
    return keep_async(kept, from, edge, err);
}

// "launchingActivity#7:completed-cold:com.example"
static bool keep_launch_kind(struct app_events *kept, const struct system_event *from,
                             struct span text, struct error *err)
{
    if (!span_starts_with(span_split(&text, ':'), "launchingActivity#") ||
        !span_equals(span_split(&text, '-'), "completed"))
        return true;
    struct span word = span_split(&text, ':');
    for (uint32_t kind = 0; kind < LAUNCH_KIND_COUNT; kind++)
        if (span_equals(word, launch_kind_names[kind]) &&
            is_process_of_package(kept->app->package, text))
            return keep(kept, from, (struct app_event){.kind = APP_LAUNCH_KIND, .value = kind},
                        err);
    return true;
}

static bool keep_marker(struct app_events *kept, const struct system_event *from, struct error *err)
{
    struct marker marker = marker_parse(from->text);
    if (marker.kind == 'E')
        return keep_for(kept, from, from->tid, APP_END, 0, err);
    if (!marker.has_pid)
        return true;
    switch (marker.kind) {
    case 'B': {
        uint32_t thread = traced_app_thread_at(kept->app, from->tid, from->time_ns);
        if (span_starts_with(marker.rest, "MetricsLogger:launchObserverNotifyIntentStarted") &&
            !keep(kept, from, (struct app_event){.kind = APP_INTENT}, err))
            return false;
        return thread == NO_INDEX || keep_begin(kept, from, thread, marker.rest, err);
    }
    case 'S':
    case 'F':
    case 'G':
    case 'H':
        return keep_async_marker(kept, from, &marker, err);
    case 'I':
        return keep_launch_kind(kept, from, marker.rest, err);
    default:
        return true;
    }
}

// A track that is kept apart is shown as its thread, unless that place is taken.
static bool add_lane(struct app_events *kept, const struct surveyed_track *track, uint32_t thread,
                     uint32_t *lane_out, struct error *err)
{
    struct lane lane = {thread, track->description.tid,
                        track->description.is_chrome ? SOURCE_SECTIONS : SOURCE_METHODS};
    uint32_t *users = id_map_at(
        &kept->taken_ids, thread_id_with_source(lane.id, lane.source),
        lane.source == SOURCE_SECTIONS && kept->app->threads.items[thread].has_sections, err);
    if (!users)
        return false;
    *lane_out = (uint32_t)kept->lanes.count;
    if ((*users)++) {
        struct span name = track->name ? survey_name(kept->survey, track->name)
                                       : survey_thread_name(kept->survey, lane.id);
        lane.id = FIRST_TRACK_THREAD_ID + *lane_out;
        if (!recording_name_thread(kept->recording, lane.id, name, err))
            return false;
    }
    return array_push(&kept->lanes, err, lane);
}

static bool keep_track_event(struct app_events *kept, const struct system_event *from,
                             struct error *err)
{
    uint32_t number = id_map_get(&kept->survey->track_numbers, from->id);
    if (number == NO_INDEX)
        return true;
    const struct surveyed_track *track = &kept->survey->tracks.items[number];
    bool begins = from->kind == SYSTEM_TRACK_BEGIN;
    if (!track->description.tid) {
        struct async_edge edge = {
            begins ? APP_ASYNC_NEST : APP_ASYNC_END, (uint64_t)2 << 32 | number,
            survey_name(kept->survey, track->name), span_of(""), begins ? from->text : span_of("")};
        return !traced_app_has_process(kept->app, survey_track_pid(kept->survey, track)) ||
               keep_async(kept, from, edge, err);
    }
    uint32_t lane = traced_app_thread_at(kept->app, track->description.tid, from->time_ns);
    if (lane == NO_INDEX)
        return true;
    if (track->description.is_apart) {
        uint32_t *own = id_map_at(&kept->track_lanes, number, NO_INDEX, err);
        if (!own || (*own == NO_INDEX && !add_lane(kept, track, lane, own, err)))
            return false;
        lane = *own;
    }
    return begins ? keep_begin(kept, from, lane, from->text, err)
                  : keep(kept, from, (struct app_event){.kind = APP_END, .place = lane}, err);
}

// What another process sends matters only if the app receives it.
static bool keep_binder_send(struct app_events *kept, const struct system_event *from,
                             struct error *err)
{
    struct app_event event = {.kind = from->kind == SYSTEM_BINDER_CALL ? APP_CALL : APP_REPLY,
                              .place = traced_app_thread_at(kept->app, from->tid, from->time_ns),
                              .text = from->pid,
                              .value = from->id};
    return (event.place == NO_INDEX && from->pid &&
            !traced_app_has_process(kept->app, from->pid)) ||
           keep(kept, from, event, err);
}

// SurfaceFlinger writes a frame's start and its end together, in that order.
static bool keep_timeline_event(struct app_events *kept, const struct system_event *from,
                                struct error *err)
{
    if (from->kind == SYSTEM_FRAME_END) {
        uint32_t number = id_map_get(&kept->timeline_numbers, from->id);
        if (number != NO_INDEX && !kept->timeline.items[number].end_ns)
            kept->timeline.items[number].end_ns = from->time_ns;
        return true;
    }
    if (!traced_app_has_process(kept->app, from->pid))
        return true;
    uint32_t *number = id_map_at(&kept->timeline_numbers, from->id, 0, err);
    if (number)
        *number = (uint32_t)kept->timeline.count;
    return number && has_room(kept, err) &&
           array_push(&kept->timeline, err,
                      (struct timeline_frame){from->time_ns, 0, from->value,
                                              from->kind == SYSTEM_FRAME_EXPECTED});
}

// A sample stands for the time that its thread ran before it.
static bool keep_sample(struct app_events *kept, const struct system_event *from, struct error *err)
{
    struct app_event event = {.kind = APP_SAMPLE,
                              .place = traced_app_thread_at(kept->app, from->tid, from->time_ns),
                              .text = (uint32_t)from->id,
                              .value = from->value};
    cover(kept, saturating_sub(from->time_ns, from->value));
    cover(kept, from->time_ns);
    return event.place == NO_INDEX || keep(kept, from, event, err);
}

bool app_events_add(struct app_events *kept, const struct system_event *event, struct error *err)
{
    switch (event->kind) {
    case SYSTEM_MARKER:
        cover(kept, event->time_ns);
        return keep_marker(kept, event, err);
    case SYSTEM_SWITCH:
        cover(kept, event->time_ns);
        return event->id == NO_INDEX ||
               (keep_for(kept, event, (uint32_t)event->id, APP_SWITCH_OUT, event->state, err) &&
                keep_for(kept, event, event->tid, APP_SWITCH_IN, 0, err));
    case SYSTEM_WAKING:
    case SYSTEM_WAKEUP:
        return (event->kind == SYSTEM_WAKEUP && kept->survey->has_waking) ||
               keep_for(kept, event, event->tid, APP_WAKING, 0, err);
    case SYSTEM_SPAWN:
        return keep_for(kept, event, event->tid, APP_SPAWN, 0, err);
    case SYSTEM_BLOCKED:
        return keep_for(kept, event, event->tid, APP_BLOCKED, event->flag, err);
    case SYSTEM_BINDER_CALL:
    case SYSTEM_BINDER_REPLY:
        return keep_binder_send(kept, event, err);
    case SYSTEM_BINDER_RECEIVE:
        return keep_for(kept, event, event->tid, APP_RECEIVE, event->id, err);
    case SYSTEM_TRACK_BEGIN:
    case SYSTEM_TRACK_END:
        return keep_track_event(kept, event, err);
    case SYSTEM_FRAME_EXPECTED:
    case SYSTEM_FRAME_ACTUAL:
    case SYSTEM_FRAME_END:
        return keep_timeline_event(kept, event, err);
    case SYSTEM_SAMPLE:
        return keep_sample(kept, event, err);
    default:
        return true;
    }
}

static int compare_events(const void *left, const void *right, void *context)
{
    (void)context;
    const struct app_event *a = left;
    const struct app_event *b = right;
    if (a->time_ns != b->time_ns)
        return compare_u64(a->time_ns, b->time_ns);
    return compare_u64((uint64_t)a->rank << 32 | a->order, (uint64_t)b->rank << 32 | b->order);
}

bool app_events_finish(struct app_events *kept, struct error *err)
{
    if (!kept->events.count)
        return error_no_app(err);
    if (kept->last_ns - kept->first_ns > MAX_TIME_NS)
        return error_set(err, ERROR_DAMAGED, "impossible_time",
                         "The file is damaged: its events lie more than two years apart. Pull the "
                         "file again with 'adb pull'.");
    if (!sort_cancellable(kept->events.items, kept->events.count, sizeof *kept->events.items,
                          compare_events, NULL, err))
        return false;
    for (size_t i = 0; i < kept->events.count; i++)
        kept->events.items[i].time_ns -= kept->first_ns;
    return true;
}
