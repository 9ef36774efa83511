#include "parser/system/milestones.h"

#include "parser/base/search.h"

// SurfaceFlinger's frame may start this much after the UI frame that it stands for.
enum { ACTUAL_START_SLACK_NS = 50000 };

// A display has a few frames in flight, so the right one is among the last that started.
enum { MAX_FRAMES_IN_FLIGHT = 256 };

void milestones_deinit(struct milestones *milestones)
{
    for (size_t i = 0; i < COUNT_OF(milestones->of); i++)
        free(milestones->of[i].items);
}

enum milestone_kind milestone_of_section(struct span name)
{
    return span_starts_with(name, UI_FRAME_PREFIX)             ? MILESTONE_UI_FRAME
           : span_starts_with(name, DRAW_PREFIX)               ? MILESTONE_DRAW
           : span_starts_with(name, "reportFullyDrawn() for ") ? MILESTONE_FULLY_DRAWN
           : span_equals(name, "bindApplication")              ? MILESTONE_BIND_APPLICATION
           : span_equals(name, "activityStart")                ? MILESTONE_ACTIVITY_START
           : span_equals(name, "activityResume")               ? MILESTONE_ACTIVITY_RESUME
                                                               : MILESTONE_NONE;
}

static int compare_milestones(const void *left, const void *right)
{
    const struct milestone *a = left;
    const struct milestone *b = right;
    int order = compare_u64(a->start_ns, b->start_ns);
    return order ? order : compare_u64(b->end_ns, a->end_ns);
}

static void sort_milestones(milestone_list *list)
{
    array_sort(list, compare_milestones);
    uint64_t latest_end_ns = 0;
    for (size_t i = 0; i < list->count; i++)
        list->items[i].latest_end_ns = latest_end_ns =
            max_u64(latest_end_ns, list->items[i].end_ns);
}

// These three give NULL if there is none.
static const struct milestone *first_starting_from(const milestone_list *list, uint64_t time_ns)
{
    size_t at = FIRST_WHERE(i, list->count, list->items[i].start_ns >= time_ns);
    return at < list->count ? &list->items[at] : NULL;
}

static const struct milestone *last_starting_before(const milestone_list *list, uint64_t time_ns)
{
    size_t at = FIRST_WHERE(i, list->count, list->items[i].start_ns >= time_ns);
    return at ? &list->items[at - 1] : NULL;
}

static const struct milestone *first_ending_from(const milestone_list *list, uint64_t time_ns)
{
    size_t at = FIRST_WHERE(i, list->count, list->items[i].latest_end_ns >= time_ns);
    return at < list->count ? &list->items[at] : NULL;
}

// A UI frame is shown at the end of the first draw that starts after it does; 0 if it never is.
static uint64_t shown_ns(const struct milestones *all, const struct milestone *frame)
{
    const struct milestone *draw =
        frame ? first_starting_from(&all->of[MILESTONE_DRAW], frame->start_ns + 1) : NULL;
    return draw ? draw->end_ns : 0;
}

static bool ran_during(const milestone_list *list, const struct system_launch *launch)
{
    const struct milestone *first = first_ending_from(list, launch->start_ns + 1);
    return first && first->start_ns < launch->initial_display_ns;
}

// The launch's section starts at `launch_ns`, and the next one's at `next_ns`.
static bool add_launch(const struct milestones *all, uint64_t launch_ns, uint64_t next_ns,
                       struct system_tables *tables, struct error *err)
{
    const milestone_list *ui_frames = &all->of[MILESTONE_UI_FRAME];
    const struct milestone *intent = last_starting_before(&all->of[MILESTONE_INTENT], launch_ns);
    const struct milestone *frame = first_starting_from(ui_frames, launch_ns + 1);
    struct system_launch launch = {intent ? intent->start_ns : launch_ns,
                                   .initial_display_ns = shown_ns(all, frame)};
    if (!frame || !launch.initial_display_ns)
        return true;
    launch.main_thread = frame->thread_id;

    const struct milestone *report =
        first_starting_from(&all->of[MILESTONE_FULLY_DRAWN], launch.start_ns);
    if (report && report->start_ns < next_ns)
        launch.full_display_ns = shown_ns(all, first_ending_from(ui_frames, report->start_ns + 1));
    if (launch.full_display_ns < launch.start_ns)
        launch.full_display_ns = 0;

    const struct milestone *stated =
        first_starting_from(&all->of[MILESTONE_LAUNCH_KIND], launch_ns);
    launch.kind = stated && stated->start_ns < next_ns                        ? (uint32_t)stated->id
                  : ran_during(&all->of[MILESTONE_BIND_APPLICATION], &launch) ? LAUNCH_COLD
                  : ran_during(&all->of[MILESTONE_ACTIVITY_START], &launch)   ? LAUNCH_WARM
                                                                              : LAUNCH_HOT;
    return array_push(&tables->launches, err, launch);
}

static bool add_launches(const struct milestones *all, struct system_tables *tables,
                         struct error *err)
{
    const milestone_list *launches = &all->of[MILESTONE_LAUNCH];
    const milestone_list *resumes = &all->of[MILESTONE_ACTIVITY_RESUME];
    // Before API 29, the system marks neither a hot launch nor any intent.
    if (!launches->count && !all->of[MILESTONE_INTENT].count &&
        !all->of[MILESTONE_ACTIVITY_START].count && resumes->count)
        return add_launch(all, resumes->items[0].start_ns, UINT64_MAX, tables, err);
    for (size_t i = 0; i < launches->count; i++) {
        uint64_t next_ns = i + 1 < launches->count ? launches->items[i + 1].start_ns : UINT64_MAX;
        if (!add_launch(all, launches->items[i].start_ns, next_ns, tables, err))
            return false;
    }
    return true;
}

// Times here are the device's, since a deadline may lie outside the trace.
struct timeline {
    uint64_t origin_ns;
    ARRAY(struct timeline_frame) actual; // By start. One that has been used ends at 0.
    const struct timeline_frame *all;
    struct id_map expected; // By the frame's id, the first one's place in `all`.
    struct id_map ui_frames;
};

static void timeline_deinit(struct timeline *timeline)
{
    free(timeline->actual.items);
    id_map_deinit(&timeline->expected);
    id_map_deinit(&timeline->ui_frames);
}

static int compare_timeline_frames(const void *left, const void *right)
{
    const struct timeline_frame *a = left;
    const struct timeline_frame *b = right;
    int order = compare_u64(a->start_ns, b->start_ns);
    order = order ? order : compare_u64(a->id, b->id);
    return order ? order : compare_u64(a->end_ns, b->end_ns);
}

static bool timeline_init(struct timeline *timeline, struct app_events *kept,
                          const milestone_list *ui_frames, struct error *err)
{
    array_sort(&kept->timeline, compare_timeline_frames);
    *timeline = (struct timeline){.origin_ns = kept->first_ns, .all = kept->timeline.items};
    for (uint32_t i = 0; i < kept->timeline.count; i++) {
        const struct timeline_frame *frame = &kept->timeline.items[i];
        size_t count = timeline->actual.count;
        // Each layer repeats the frame.
        bool is_repeat =
            count && !compare_timeline_frames(frame, &timeline->actual.items[count - 1]);
        if (frame->end_ns > frame->start_ns &&
            !(frame->is_expected ? id_map_at(&timeline->expected, frame->id, i, err) != NULL
                                 : is_repeat || array_push(&timeline->actual, err, *frame)))
            return false;
    }
    for (uint32_t i = 0; i < ui_frames->count; i++) {
        uint32_t *number = id_map_at(&timeline->ui_frames, ui_frames->items[i].id, i, err);
        if (!number)
            return false;
        *number = i;
    }
    return true;
}

// False if the timeline lacks the frame. The actual frame's id may differ from the UI frame's.
static bool find_overrun(struct timeline *timeline, struct system_frame *frame)
{
    struct timeline_frame *actual = timeline->actual.items;
    uint64_t start_ns = timeline->origin_ns + frame->ui_start_ns;
    uint64_t middle_ns = start_ns + (frame->ui_end_ns - frame->ui_start_ns) / 2;
    uint64_t latest_ns = min_u64(start_ns + ACTUAL_START_SLACK_NS - 1, middle_ns);
    size_t end = FIRST_WHERE(i, timeline->actual.count, actual[i].start_ns > latest_ns);
    for (size_t i = end; i-- > saturating_sub(end, MAX_FRAMES_IN_FLIGHT);) {
        if (!actual[i].end_ns || actual[i].end_ns < middle_ns)
            continue;
        uint64_t end_ns = max_u64(actual[i].end_ns, timeline->origin_ns + frame->draw_end_ns);
        actual[i].end_ns = 0;
        uint32_t expected = id_map_get(&timeline->expected, actual[i].id);
        if (expected == NO_INDEX)
            return false;
        frame->overrun_ns = (int64_t)(end_ns - timeline->all[expected].end_ns);
        frame->has_overrun = true;
        return true;
    }
    return false;
}

// With a timeline, a draw has its UI frame's id. Without one, it starts inside its UI frame.
static const struct milestone *find_ui_frame(const struct timeline *timeline,
                                             const milestone_list *ui_frames,
                                             const struct milestone *draw)
{
    if (timeline->expected.entries.count) {
        uint32_t number = id_map_get(&timeline->ui_frames, draw->id);
        return number == NO_INDEX || draw->id == UINT64_MAX ? NULL : &ui_frames->items[number];
    }
    const struct milestone *frame = first_ending_from(ui_frames, draw->start_ns);
    return frame && frame->start_ns <= draw->start_ns ? frame : NULL;
}

static bool add_frames(struct milestones *all, struct app_events *kept, struct error *err)
{
    milestone_list *ui_frames = &all->of[MILESTONE_UI_FRAME];
    size_t whole_count = 0;
    for (size_t i = 0; i < ui_frames->count; i++)
        if (ui_frames->items[i].is_whole_frame)
            ui_frames->items[whole_count++] = ui_frames->items[i];
    ui_frames->count = whole_count;
    sort_milestones(ui_frames);

    CLEANUP(timeline_deinit) struct timeline timeline = {0};
    if (!timeline_init(&timeline, kept, ui_frames, err))
        return false;
    for (size_t i = 0; i < all->of[MILESTONE_DRAW].count; i++) {
        const struct milestone *draw = &all->of[MILESTONE_DRAW].items[i];
        const struct milestone *ui = find_ui_frame(&timeline, ui_frames, draw);
        if (!ui)
            continue;
        struct system_frame frame = {ui->start_ns,
                                     ui->end_ns,
                                     draw->start_ns,
                                     draw->end_ns,
                                     .main_thread = ui->thread_id,
                                     .render_thread = draw->thread_id};
        if ((!timeline.expected.entries.count || find_overrun(&timeline, &frame)) &&
            !array_push(&kept->recording->system.frames, err, frame))
            return false;
    }
    return true;
}

bool milestones_resolve(struct milestones *milestones, struct app_events *kept, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(milestones->of); i++)
        sort_milestones(&milestones->of[i]);
    return add_launches(milestones, &kept->recording->system, err) &&
           add_frames(milestones, kept, err);
}
