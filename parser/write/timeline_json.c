// The viewer's timeline, its thread tracks and the states of its threads.
#include "parser/query/async_rows.h"
#include "parser/query/states.h"
#include "parser/query/timeline.h"
#include "parser/query/tracks.h"
#include "parser/write/strip_json.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

enum { MAX_TRACKS = 64 };

// Also numbers the frames that the timeline uses.
static size_t estimate_bytes(const struct timeline *timeline, struct used_frames *used)
{
    enum { SMALL_CALL_COLUMNS_BYTES = 11, SMALL_BLOCK_COLUMNS_BYTES = 8 };
    size_t bytes = 0;
    used_frames_clear(used);
    for (size_t i = 0; i < timeline->calls.count; i++) {
        const struct timeline_call *call = &timeline->calls.items[i];
        used_frames_add(used, call->frame);
        bytes += SMALL_CALL_COLUMNS_BYTES + json_number_bytes(call->key) +
                 json_number_bytes(call->start_ns) + json_number_bytes(call->duration.wall_ns) +
                 json_number_bytes(call->duration.cpu_ns);
    }
    for (size_t i = 0; i < timeline->blocks.count; i++) {
        const struct timeline_block *block = &timeline->blocks.items[i];
        bytes += SMALL_BLOCK_COLUMNS_BYTES + json_number_bytes(block->start_ns) +
                 json_number_bytes(block->end_ns - block->start_ns);
    }
    return bytes + used->text_bytes;
}

// Shows less: wider pixels while the view has several, and after that fewer rows.
static bool coarsen(struct timeline_view *view, size_t bytes)
{
    if (view->min_ns < (view->to_ns - view->from_ns) / 4)
        view->min_ns *= min_u64(bytes / MAX_REPLY_BYTES + 1, 8);
    else if (view->row_count > 1)
        view->row_count /= 2;
    else
        return false;
    return true;
}

static void put_calls(struct json *json, const struct timeline *timeline, struct used_frames *used,
                      bool has_cpu)
{
    json_open(json, "calls", '{');
    JSON_COLUMN(json, "row", timeline->calls, json_put_number, item->row);
    JSON_COLUMN(json, "start_ns", timeline->calls, json_put_number, item->start_ns);
    JSON_COLUMN(json, "duration_ns", timeline->calls, json_put_number, item->duration.wall_ns);
    if (json_has(json, "cpu_ns", has_cpu))
        JSON_COLUMN(json, "cpu_ns", timeline->calls, json_put_number, item->duration.cpu_ns);
    JSON_COLUMN(json, "frame", timeline->calls, json_put_number,
                used_frames_add(used, item->frame));
    JSON_COLUMN(json, "key", timeline->calls, json_put_number, item->key);
    JSON_COLUMN(json, "flags", timeline->calls, json_put_number, item->flags);
    json_close(json, '}');
}

static void put_blocks(struct json *json, const struct timeline *timeline)
{
    json_open(json, "blocks", '{');
    JSON_COLUMN(json, "row", timeline->blocks, json_put_number, item->row);
    JSON_COLUMN(json, "start_ns", timeline->blocks, json_put_number, item->start_ns);
    JSON_COLUMN(json, "duration_ns", timeline->blocks, json_put_number,
                item->end_ns - item->start_ns);
    JSON_COLUMN(json, "category", timeline->blocks, json_put_number, item->category);
    JSON_COLUMN(json, "match", timeline->blocks, json_put_number, item->matches);
    json_close(json, '}');
}

static void open_reply(struct json *json, const struct selection *selection)
{
    json_open(json, NULL, '{');
    json_put_number(json, "from_ns",
                    min_u64(selection->query->from_ns, selection_end_ns(selection)));
    json_put_number(json, "to_ns", selection_end_ns(selection));
    json_put_texts(json, "category_names", category_names, CATEGORY_COUNT);
}

static bool write_tracks(const struct selection *selection, struct writer *out, struct error *err)
{
    const struct index_metadata *metadata = &selection->index->metadata;
    size_t column_count = min_u64(max_u64(selection->query->width_px, 1), MAX_TRACK_COLUMNS);
    struct json json = {.out = out};
    open_reply(&json, selection);
    json_open(&json, "tracks", '[');
    for (size_t i = 0; i < min_u64(selection->threads.count, MAX_TRACKS); i++) {
        struct track track;
        if (!track_measure(selection, selection_thread(selection, i), column_count, &track, err))
            return false;
        json_open(&json, NULL, '{');
        json_put_number(&json, "thread", selection_thread(selection, i)->id);
        json_put_text(&json, "categories", track.categories);
        json_put_text(&json, "cpu", metadata->has_wall && metadata->has_cpu ? track.cpu : NULL);
        json_close(&json, '}');
    }
    write_unescaped(out, "]}\n");
    return true;
}

static struct timeline_view choose_view(const struct selection *selection)
{
    const struct query *query = selection->query;
    uint64_t end_ns = selection_end_ns(selection);
    uint64_t from_ns = min_u64(query->from_ns, end_ns);
    return (struct timeline_view){
        .from_ns = from_ns,
        .to_ns = min_u64(query->to_ns, end_ns + 1), // The whole trace includes its last instant.
        .min_ns = max_u64((end_ns - from_ns) / max_u64(query->width_px, 1), 1),
        .top_row = query->top_row,
        .row_count = query->row_count,
    };
}

// The calls of one thread, or else the asynchronous sections.
struct lane {
    const struct index_thread *thread;
    struct tree shape;
    state_band band;
    struct async_rows async; // Without a thread.
    struct timeline timeline;
    struct used_frames used;
};

static void lane_deinit(struct lane *lane)
{
    used_frames_deinit(&lane->used);
    timeline_deinit(&lane->timeline);
    async_rows_deinit(&lane->async);
    free(lane->band.items);
    tree_deinit(&lane->shape);
}

static bool lane_init(struct lane *lane, const struct selection *selection,
                      struct timeline_view view, struct error *err)
{
    if (selection->query->part == PART_ASYNCHRONOUS || !selection->threads.count)
        return async_rows_init(&lane->async, selection, err) &&
               used_frames_init(&lane->used, &lane->async.frames, err);
    if (selection->threads.count > 1)
        return error_set(err, ERROR_NO_MATCH, "too_many_threads",
                         "A timeline shows one thread. Choose it by its id.");
    lane->thread = selection_thread(selection, 0);
    return tree_init_shape(&lane->shape, selection, 0, true, err) &&
           state_band_fill(&lane->band, selection->index, lane->thread->id, view, err) &&
           used_frames_init(&lane->used, &selection->frames, err);
}

static bool fit_timeline(struct lane *lane, const struct selection *selection,
                         struct timeline_view *view, struct error *err)
{
    size_t band_bytes = lane->band.count * (2 * json_number_bytes(view->to_ns) + sizeof "0,0,");
    for (;;) {
        if (lane->thread ? !timeline_init(&lane->timeline, selection, &lane->shape, *view, err)
                         : !timeline_init_async(&lane->timeline, &lane->async, *view, err))
            return false;
        size_t bytes = band_bytes + estimate_bytes(&lane->timeline, &lane->used);
        if (bytes <= MAX_REPLY_BYTES || !coarsen(view, bytes))
            return true;
        timeline_deinit(&lane->timeline);
    }
}

static void put_band(struct json *json, const state_band *band)
{
    json_open(json, "states", '{');
    JSON_COLUMN(json, "start_ns", *band, json_put_number, item->start_ns);
    JSON_COLUMN(json, "duration_ns", *band, json_put_number, item->end_ns - item->start_ns);
    JSON_COLUMN(json, "state", *band, json_put_number, item->state - STATE_RUNNING);
    JSON_COLUMN(json, "merged", *band, json_put_number, item->is_merged);
    json_close(json, '}');
}

static bool write_lane(const struct selection *selection, struct writer *out, struct error *err)
{
    const struct index *index = selection->index;
    CLEANUP(lane_deinit) struct lane lane = {0};
    struct timeline_view view = choose_view(selection);
    if (!lane_init(&lane, selection, view, err) || !fit_timeline(&lane, selection, &view, err))
        return false;

    const struct index_thread *thread = lane.thread;
    bool has_both_clocks = index->metadata.has_wall && index->metadata.has_cpu;
    struct json json = {.out = out};
    open_reply(&json, selection);
    json_put_number_or_null(&json, "thread", thread, thread ? thread->id : 0);
    json_put_number_or_null(&json, "assumed_from_ns",
                            thread && selection_assumed_ns(selection, thread),
                            thread ? thread->end_ns : 0);
    json_put_number(&json, "min_ns", view.min_ns);
    json_put_flag(&json, "deeper", lane.timeline.is_deeper);
    json_put_frames(&json, &lane.used);
    put_calls(&json, &lane.timeline, &lane.used, thread && has_both_clocks);
    put_blocks(&json, &lane.timeline);
    if (json_has(&json, "states", thread && index_has_states(index, thread->id)))
        put_band(&json, &lane.band);
    write_unescaped(out, "}\n");
    return true;
}

static bool write_states(const struct selection *selection, struct writer *out, struct error *err)
{
    struct state_times times;
    if (!selection_state_times(selection, &times, err))
        return false;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    for (int state = 0; state < STATE_COUNT; state++) {
        char key[32] = "";
        text_join(key, "", "%s_ns", state_names[state]);
        json_put_number(&json, key, times.ns[state]);
    }
    write_unescaped(out, "}\n");
    return true;
}

bool write_timeline_json(const struct selection *selection, struct writer *out, struct error *err)
{
    if (selection->query->tracks)
        return write_tracks(selection, out, err);
    switch (selection->query->part) {
    case PART_STATES:
        return write_states(selection, out, err);
    case PART_FRAMES:
        write_strip_json(selection, out);
        return true;
    default:
        return write_lane(selection, out, err);
    }
}
