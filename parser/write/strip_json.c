#include "parser/write/strip_json.h"

#include "parser/index/system.h"
#include "parser/write/json.h"

enum { MAX_COLUMNS = 2048 };

static uint64_t column_of(const struct selection *selection, uint64_t time_ns)
{
    uint64_t count = min_u64(max_u64(selection->query->width_px, 1), MAX_COLUMNS);
    return time_ns / (selection->index->metadata.duration_ns / count + 1);
}

// Of those that start in one column, only the first is written.
static void put_launches(struct json *json, const struct selection *selection)
{
    const struct index *index = selection->index;
    json_put_number(json, "launch_count", index->counts[SECTION_LAUNCHES]);
    json_open(json, "launches", '[');
    uint64_t free_column = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_LAUNCHES]; i++) {
        const struct system_launch *launch = &index->launches[i];
        if (column_of(selection, launch->start_ns) < free_column)
            continue;
        free_column = column_of(selection, launch->start_ns) + 1;
        json_open(json, NULL, '{');
        json_put_text(json, "kind", launch_kind_names[launch->kind]);
        json_put_number(json, "from_ns", launch->start_ns);
        json_put_number(json, "initial_display_ns", launch->initial_display_ns);
        json_put_number_or_null(json, "full_display_ns", launch->full_display_ns,
                                launch->full_display_ns);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_frame(struct json *json, const char *key, const struct system_frame *frame)
{
    if (!json_has(json, key, frame))
        return;
    json_open(json, key, '{');
    json_put_number(json, "from_ns", frame->ui_start_ns);
    json_put_number(json, "to_ns", max_u64(frame->ui_end_ns, frame->draw_end_ns));
    json_put_number(json, "duration_ns", frame_cpu_duration_ns(frame));
    json_put_number_or_null(json, "overrun_ns", frame->has_overrun && frame->overrun_ns > 0,
                            (uint64_t)frame->overrun_ns);
    json_put_flag(json, "late", frame_is_late(frame));
    json_close(json, '}');
}

// A late frame is worse than one in time. `b` may be NULL.
static const struct system_frame *worse(const struct system_frame *a, const struct system_frame *b)
{
    if (!b || frame_is_late(a) != frame_is_late(b))
        return !b || frame_is_late(a) ? a : b;
    return frame_cpu_duration_ns(a) > frame_cpu_duration_ns(b) ? a : b;
}

// The worst frame of each column.
static void put_frames(struct json *json, const struct selection *selection)
{
    const struct index *index = selection->index;
    const struct system_frame *columns[MAX_COLUMNS] = {0};
    for (uint32_t i = 0; i < index->counts[SECTION_FRAMES]; i++) {
        uint64_t column = column_of(selection, index->frames[i].ui_start_ns);
        columns[column] = worse(&index->frames[i], columns[column]);
    }
    json_put_number(json, "frame_count", index->counts[SECTION_FRAMES]);
    json_open(json, "frames", '[');
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        if (columns[i])
            put_frame(json, NULL, columns[i]);
    json_close(json, ']');
}

static void put_late_frames(struct json *json, const struct index *index, uint64_t from_ns)
{
    const struct system_frame *worst = NULL;
    const struct system_frame *next = NULL;
    const struct system_frame *previous = NULL;
    uint64_t count = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_FRAMES]; i++) {
        const struct system_frame *frame = &index->frames[i];
        if (!frame_is_late(frame))
            continue;
        count++;
        worst = worse(frame, worst);
        if (frame->ui_start_ns >= from_ns && (!next || frame->ui_start_ns < next->ui_start_ns))
            next = frame;
        if (frame->ui_start_ns < from_ns &&
            (!previous || frame->ui_start_ns > previous->ui_start_ns))
            previous = frame;
    }
    json_put_number(json, "late_count", count);
    put_frame(json, "worst_late", worst);
    put_frame(json, "next_late", next);
    put_frame(json, "previous_late", previous);
}

void write_strip_json(const struct selection *selection, struct writer *out)
{
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    put_launches(&json, selection);
    put_frames(&json, selection);
    put_late_frames(&json, selection->index, selection->query->from_ns);
    write_unescaped(out, "}\n");
}
