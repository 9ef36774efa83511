#include "parser/findings/late_frames.h"

#include "parser/base/search.h"
#include "parser/findings/rules.h"

// For a frame that is late.
static uint64_t lateness_ns(struct late_frame late)
{
    const struct system_frame *frame = late.frame;
    return frame->has_overrun ? (uint64_t)frame->overrun_ns
                              : frame_cpu_duration_ns(frame) - FRAME_DEADLINE_NS;
}

static void rank_frame(struct late_frames *late, const struct system_frame *frame)
{
    keep_largest(late, (struct late_frame){.frame = frame}, lateness_ns);
}

// Blames the thread if it worked for longer than `*most_ns` in the range, and raises that.
static bool weigh_thread(const struct selection *selection, struct place range,
                         struct late_frame *late, uint64_t *most_ns, struct error *err)
{
    const struct index *index = selection->index;
    uint32_t thread = 0;
    while (thread < index->counts[SECTION_THREADS] && index->threads[thread].id != range.thread_id)
        thread++;
    if (thread == index->counts[SECTION_THREADS] || range.from_ns >= range.to_ns)
        return true;
    CLEANUP(scope_deinit) struct scope scope = {0};
    struct heaviest heaviest;
    if (!scope_init_thread(&scope, selection, thread, range.from_ns, range.to_ns, err) ||
        !heaviest_init(&heaviest, &scope, render_thread_waits, err))
        return false;
    if (heaviest.total_ns > *most_ns) {
        *most_ns = heaviest.total_ns;
        late->thread = &index->threads[thread];
        late->cause = heaviest.items[0];
    }
    return true;
}

// RenderThread counts from the frame's start, since it may still be drawing the frame before.
static bool find_cause(const struct selection *selection, struct late_frame *late,
                       struct error *err)
{
    const struct system_frame *frame = late->frame;
    // A frame that is shorter than its overrun was late before it began, or after its draw.
    const bool is_short = lateness_ns(*late) > frame_cpu_duration_ns(frame);
    const uint64_t from_ns = saturating_sub(frame->ui_start_ns, is_short ? lateness_ns(*late) : 0);
    late->place = (struct place){.from_ns = from_ns, .to_ns = frame->draw_end_ns};
    struct place ui = {from_ns, frame->ui_end_ns, .thread_id = frame->main_thread};
    struct place draw = {frame->ui_start_ns, frame->draw_end_ns, .thread_id = frame->render_thread};
    uint64_t most_ns = is_short ? lateness_ns(*late) / 2 : 0;
    return weigh_thread(selection, ui, late, &most_ns, err) &&
           weigh_thread(selection, draw, late, &most_ns, err);
}

bool late_frames_init(struct late_frames *late, const struct selection *selection,
                      struct error *err)
{
    *late = (struct late_frames){0};
    const struct index *index = selection->index;
    const uint32_t id = selection_thread(selection, 0)->id;
    for (uint32_t i = 0; index->source == SOURCE_SECTIONS && i < index->counts[SECTION_FRAMES];
         i++) {
        const struct system_frame *frame = &index->frames[i];
        if ((frame->main_thread != id && frame->render_thread != id) ||
            !query_holds_frame(selection->query, frame))
            continue;
        late->frame_count++;
        late->late_count += frame_is_late(frame);
        if (frame_is_late(frame))
            rank_frame(late, frame);
    }
    for (size_t i = 0; i < late->count; i++)
        if (!find_cause(selection, &late->items[i], err))
            return false;
    return true;
}
