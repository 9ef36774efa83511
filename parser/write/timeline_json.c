// The viewer's timeline and thread tracks.
#include "parser/query/timeline.h"
#include "parser/query/tracks.h"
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
        use_frame(used, call->frame);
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

static void put_calls(struct json *json, const struct index_facts *facts,
                      const struct timeline *timeline, struct used_frames *used)
{
    json_open(json, "calls", '{');
    JSON_COLUMN(json, "row", timeline->calls, json_put_number, item->row);
    JSON_COLUMN(json, "start_ns", timeline->calls, json_put_number, item->start_ns);
    JSON_COLUMN(json, "duration_ns", timeline->calls, json_put_number, item->duration.wall_ns);
    if (facts->has_wall && facts->has_cpu)
        JSON_COLUMN(json, "cpu_ns", timeline->calls, json_put_number, item->duration.cpu_ns);
    else
        json_put_literal(json, "cpu_ns", "null");
    JSON_COLUMN(json, "frame", timeline->calls, json_put_number, use_frame(used, item->frame));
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
    json_put_category_names(json);
}

static bool write_tracks(const struct selection *selection, struct writer *out, struct error *err)
{
    const struct index_facts *facts = &selection->index->facts;
    size_t column_count = min_u64(max_u64(selection->query->width_px, 1), MAX_TRACK_COLUMNS);
    struct json json = {.out = out};
    open_reply(&json, selection);
    json_open(&json, "tracks", '[');
    for (size_t i = 0; i < min_u64(selection->threads.count, MAX_TRACKS); i++) {
        struct track track;
        if (!measure_track(selection, selected_thread(selection, i), column_count, &track, err))
            return false;
        json_open(&json, NULL, '{');
        json_put_number(&json, "thread", selected_thread(selection, i)->id);
        json_put_text(&json, "categories", track.categories);
        if (facts->has_wall && facts->has_cpu)
            json_put_text(&json, "cpu", track.cpu);
        else
            json_put_literal(&json, "cpu", "null");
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

static bool fit_timeline(struct timeline *timeline, const struct selection *selection,
                         struct timeline_view *view, struct used_frames *used, struct error *err)
{
    CLEANUP(tree_deinit) struct tree shape = {0};
    if (!tree_init_shape(&shape, selection, 0, true, err))
        return false;
    for (;;) {
        if (!timeline_init(timeline, selection, &shape, *view, err))
            return false;
        size_t bytes = estimate_bytes(timeline, used);
        if (bytes <= MAX_REPLY_BYTES || !coarsen(view, bytes))
            return true;
        timeline_deinit(timeline);
    }
}

bool write_timeline_json(const struct selection *selection, struct writer *out, struct error *err)
{
    if (selection->query->tracks)
        return write_tracks(selection, out, err);
    if (selection->threads.count > 1)
        return error_set(err, ERROR_NO_MATCH, "too_many_threads",
                         "A timeline shows one thread. Choose it by its id.");
    const struct index_thread *thread =
        selection->threads.count ? selected_thread(selection, 0) : NULL;
    CLEANUP(timeline_deinit) struct timeline timeline = {0};
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    struct timeline_view view = choose_view(selection);
    if (!used_frames_init(&used, &selection->frames, err) ||
        (thread && !fit_timeline(&timeline, selection, &view, &used, err)))
        return false;

    struct json json = {.out = out};
    open_reply(&json, selection);
    json_put_number_or_null(&json, "thread", thread, thread ? thread->id : 0);
    json_put_number_or_null(&json, "assumed_from_ns",
                            thread && thread_assumed_ns(selection->index, thread),
                            thread ? thread->end_ns : 0);
    json_put_number(&json, "min_ns", view.min_ns);
    json_put_flag(&json, "deeper", timeline.is_deeper);
    json_put_frames(&json, &used);
    put_calls(&json, &selection->index->facts, &timeline, &used);
    put_blocks(&json, &timeline);
    write_unescaped(out, "}\n");
    return true;
}
