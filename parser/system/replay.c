#include "parser/system/replay.h"

#include "parser/base/cancel.h"
#include "parser/base/search.h"
#include "parser/base/sort.h"
#include "parser/model/java_names.h"
#include "parser/system/milestones.h"
#include "parser/system/section_names.h"
#include "parser/system/thread_states.h"

// What a recorded name stands for. It is worked out on first use.
struct meaning {
    uint32_t section; // A frame, like the next two, or NO_INDEX.
    uint32_t group;
    uint32_t method;
    uint32_t open_async; // For the text that pairs asynchronous sections: the innermost open one.
    enum milestone_kind milestone;
    bool is_contention;
};

struct open_section {
    uint64_t start_ns;
    uint32_t text;
    uint32_t server_pid; // Of a Binder call.
};

struct lane_state {
    ARRAY(struct open_section) stack;
    bool has_started;
};

struct thread_replay {
    struct thread_states states;
    uint32_t second_lane; // Its first track that is kept apart, or 0.
};

// Parallel to the tables' asynchronous sections.
struct async_link {
    uint32_t outer; // The open one that it nests in, or NO_INDEX.
    bool is_launch;
};

struct replay {
    struct app_events *kept;
    struct recording *recording;
    struct thread_queues *queues;
    uint64_t now_ns;
    struct meaning *meanings; // By the number of the text.
    struct lane_state *lanes;
    struct thread_replay *threads;
    struct string_set frames; // Each is a name and its signature, joined.
    struct text_buffer name;
    struct text_buffer signature;
    struct id_map in_flight; // From a Binder transaction to APP_CALL or APP_REPLY, until received.
    uint32_t call_text;
    uint32_t reply_text;
    ARRAY(struct async_link) async_links;
    struct milestones milestones;
};

static void replay_deinit(struct replay *replay)
{
    for (size_t i = 0; replay->lanes && i < replay->kept->lanes.count; i++)
        free(replay->lanes[i].stack.items);
    for (size_t i = 0; replay->threads && i < replay->kept->app->threads.count; i++)
        free(replay->threads[i].states.changes.items);
    free(replay->meanings);
    free(replay->lanes);
    free(replay->threads);
    free(replay->async_links.items);
    string_set_deinit(&replay->frames);
    text_buffer_deinit(&replay->name);
    text_buffer_deinit(&replay->signature);
    id_map_deinit(&replay->in_flight);
    milestones_deinit(&replay->milestones);
}

static bool replay_init(struct replay *replay, struct app_events *kept,
                        struct thread_queues *queues, struct error *err)
{
    *replay = (struct replay){kept, kept->recording, .queues = queues};
    replay->call_text = string_set_add(&kept->texts, span_of("binder transaction"), err);
    replay->reply_text = string_set_add(&kept->texts, span_of("binder reply"), err);
    replay->meanings = allocate(kept->texts.starts.count, sizeof *replay->meanings, err);
    replay->lanes = allocate(kept->lanes.count, sizeof *replay->lanes, err);
    replay->threads = allocate(kept->app->threads.count, sizeof *replay->threads, err);
    if (replay->call_text == NO_INDEX || replay->reply_text == NO_INDEX || !replay->meanings ||
        !replay->lanes || !replay->threads)
        return false;
    for (size_t i = 0; i < kept->texts.starts.count; i++)
        replay->meanings[i] =
            (struct meaning){NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, .milestone = MILESTONE_NONE};
    for (size_t i = kept->lanes.count; i-- > kept->app->threads.count;)
        replay->threads[kept->lanes.items[i].thread].second_lane = (uint32_t)i;
    return true;
}

static struct span text_at(const struct replay *replay, uint32_t number)
{
    return string_set_at(&replay->kept->texts, number);
}

// The frame whose name and signature are in the buffers, which it empties.
static bool add_frame(struct replay *replay, uint32_t *frame_out, struct error *err)
{
    struct span name;
    struct span signature;
    size_t name_bytes = replay->name.bytes.count;
    if (!text_result(&replay->signature, &signature, err))
        return false;
    text_append(&replay->name, signature);
    if (!text_result(&replay->name, &name, err))
        return false;
    size_t known_count = replay->frames.starts.count;
    *frame_out = string_set_add(&replay->frames, name, err);
    name.length = name_bytes;
    bool is_named =
        *frame_out < known_count ||
        (*frame_out != NO_INDEX &&
         recording_name_frame(replay->recording, *frame_out,
                              name.length ? name : span_of("<unnamed>"), signature, err));
    text_clear(&replay->name);
    text_clear(&replay->signature);
    return is_named;
}

static bool learn_section(struct replay *replay, uint32_t text, struct error *err)
{
    struct meaning *meaning = &replay->meanings[text];
    struct span name = text_at(replay, text);
    meaning->milestone = milestone_of_section(name);
    meaning->is_contention = section_contention(name, &(struct contention){0});
    replay->recording->warnings[WARNING_BAD_TEXT] += !text_is_utf8(name);
    const char *group = section_group(name);
    if (group) {
        text_append(&replay->name, span_of(group));
        if (!add_frame(replay, &meaning->group, err))
            return false;
    }
    section_name_append(&replay->name, name);
    return add_frame(replay, &meaning->section, err);
}

// Microbenchmark writes "a.B.run: (I)V", and btrace "void a.B.run(int)".
static bool learn_method(struct replay *replay, uint32_t text, struct error *err)
{
    struct span name = text_at(replay, text);
    const char *colon = strstr(name.start, ": (");
    if (colon) {
        text_append(&replay->name, (struct span){name.start, (size_t)(colon - name.start)});
        text_append(&replay->signature, span_of(colon + strlen(": ")));
    } else {
        split_java_symbol(name.start, &replay->name, &replay->signature);
    }
    return add_frame(replay, &replay->meanings[text].method, err);
}

static bool emit(struct replay *replay, uint32_t lane_number, enum action action,
                 uint64_t method_id, struct error *err)
{
    const struct lane *lane = &replay->kept->lanes.items[lane_number];
    struct event event = {
        replay->now_ns, thread_states_cpu_ns(&replay->threads[lane->thread].states, replay->now_ns),
        method_id, thread_id_with_source(lane->id, lane->source), action};
    replay->recording->record_count++;
    return thread_queues_add(replay->queues, event, err);
}

static bool begin_section(struct replay *replay, uint32_t lane, uint32_t text, uint32_t server_pid,
                          struct error *err)
{
    const struct meaning *meaning = &replay->meanings[text];
    replay->lanes[lane].has_started = true;
    if (!array_push(&replay->lanes[lane].stack, err,
                    (struct open_section){replay->now_ns, text, server_pid}))
        return false;
    if (replay->kept->lanes.items[lane].source == SOURCE_METHODS)
        return (meaning->method != NO_INDEX || learn_method(replay, text, err)) &&
               emit(replay, lane, ACTION_ENTER, meaning->method, err);
    return (meaning->section != NO_INDEX || learn_section(replay, text, err)) &&
           (meaning->group == NO_INDEX || emit(replay, lane, ACTION_ENTER, meaning->group, err)) &&
           emit(replay, lane, ACTION_ENTER, meaning->section, err);
}

static bool add_wait(struct replay *replay, uint32_t thread_id, const struct open_section *section,
                     struct error *err)
{
    const struct survey *survey = replay->kept->survey;
    struct system_tables *tables = &replay->recording->system;
    struct system_wait wait = {section->start_ns, replay->now_ns, thread_id, WAIT_BINDER,
                               .peer_id = section->server_pid};
    struct span peer_name = survey_process_name(survey, wait.peer_id);
    struct contention contention = {.owner_method = span_of("")};
    if (section_contention(text_at(replay, section->text), &contention)) {
        wait.kind = contention.is_monitor ? WAIT_MONITOR : WAIT_LOCK;
        wait.peer_id = contention.owner_tid;
        peer_name = contention.owner_thread.length ? contention.owner_thread
                                                   : survey_thread_name(survey, wait.peer_id);
    }
    return system_tables_add_text(tables, peer_name, &wait.peer_name, err) &&
           system_tables_add_text(tables, contention.owner_method, &wait.owner_method, err) &&
           array_push(&tables->waits, err, wait);
}

// For a finished section that has been taken off the thread's own stack.
static bool add_milestone(struct replay *replay, uint32_t thread,
                          const struct open_section *section, struct error *err)
{
    enum milestone_kind kind = replay->meanings[section->text].milestone;
    const struct app_thread *role = &replay->kept->app->threads.items[thread];
    if (kind == MILESTONE_NONE || section->start_ns == replay->now_ns ||
        !(kind == MILESTONE_DRAW ? role->is_render_thread : role->is_main))
        return true;
    struct span name = text_at(replay, section->text);
    struct milestone milestone = {section->start_ns, replay->now_ns, section_frame_id(name),
                                  replay->kept->lanes.items[thread].id,
                                  .is_whole_frame = !replay->lanes[thread].stack.count &&
                                                    !span_contains(name, "resynced")};
    return array_push(&replay->milestones.of[kind], err, milestone);
}

static bool end_section(struct replay *replay, uint32_t number, bool is_finished, struct error *err)
{
    const struct lane *lane = &replay->kept->lanes.items[number];
    struct lane_state *state = &replay->lanes[number];
    if (!state->stack.count) {
        replay->recording->warnings[WARNING_STRAY_END]++;
        return true;
    }
    replay->recording->warnings[WARNING_UNFINISHED_SECTION] += !is_finished;
    const struct open_section *section = &state->stack.items[--state->stack.count];
    const struct meaning *meaning = &replay->meanings[section->text];
    if (!emit(replay, number, ACTION_EXIT, UNNAMED_METHOD, err))
        return false;
    if (lane->source == SOURCE_METHODS)
        return true;
    bool is_wait = meaning->is_contention || section->text == replay->call_text;
    return (meaning->group == NO_INDEX || emit(replay, number, ACTION_EXIT, UNNAMED_METHOD, err)) &&
           (!is_wait || add_wait(replay, lane->id, section, err)) &&
           (!is_finished || number != lane->thread || add_milestone(replay, number, section, err));
}

static bool end_open_sections(struct replay *replay, uint32_t lane, struct error *err)
{
    while (replay->lanes[lane].stack.count)
        if (!end_section(replay, lane, false, err))
            return false;
    return true;
}

static bool end_binder_section(struct replay *replay, uint32_t thread, uint32_t text,
                               struct error *err)
{
    const struct lane_state *lane = &replay->lanes[thread];
    return !lane->stack.count || lane->stack.items[lane->stack.count - 1].text != text ||
           end_section(replay, thread, true, err);
}

// A call opens a section on each side. The reply closes the server's when it is sent, and the
// caller's when it is received.
static bool take_binder_event(struct replay *replay, const struct app_event *event,
                              struct error *err)
{
    uint32_t *sent_as = id_map_at(&replay->in_flight, event->value, NO_INDEX, err);
    if (!sent_as)
        return false;
    uint32_t received = event->kind == APP_RECEIVE ? *sent_as : NO_INDEX;
    *sent_as = event->kind == APP_RECEIVE ? NO_INDEX : event->kind;
    if (event->place == NO_INDEX)
        return true;
    if (event->kind == APP_CALL)
        return begin_section(replay, event->place, replay->call_text, event->text, err);
    if (event->kind == APP_REPLY)
        return end_binder_section(replay, event->place, replay->reply_text, err);
    if (received == APP_CALL)
        return begin_section(replay, event->place, replay->reply_text, 0, err);
    return received != APP_REPLY ||
           end_binder_section(replay, event->place, replay->call_text, err);
}

static bool tick(struct replay *replay, uint32_t lane, struct error *err)
{
    return !replay->lanes[lane].has_started ||
           emit(replay, lane, ACTION_UNWIND, CLOCK_READING, err);
}

// A tick at each switch makes the CPU clock exact at any time, not only where sections begin and
// end.
static bool take_scheduler_event(struct replay *replay, const struct app_event *event,
                                 struct error *err)
{
    struct thread_replay *thread = &replay->threads[event->place];
    bool is_switch = event->kind == APP_SWITCH_IN || event->kind == APP_SWITCH_OUT;
    bool has_ended =
        event->kind == APP_SPAWN || (event->kind == APP_SWITCH_OUT && event->value == STATE_DEAD);
    return thread_states_add(&thread->states, event, err) &&
           (!has_ended || end_open_sections(replay, event->place, err)) &&
           (!is_switch || (tick(replay, event->place, err) &&
                           (!thread->second_lane || tick(replay, thread->second_lane, err))));
}

static bool begin_async(struct replay *replay, const struct app_event *event, struct error *err)
{
    struct system_tables *tables = &replay->recording->system;
    uint32_t *innermost = &replay->meanings[event->place].open_async;
    if (*innermost != NO_INDEX && event->kind != APP_ASYNC_NEST)
        return true;
    struct async_link link = {*innermost, event->kind == APP_LAUNCH};
    *innermost = (uint32_t)tables->async_sections.count;
    struct async_section section = {replay->now_ns,
                                    .end_ns = replay->recording->stated_duration_ns};
    if (!system_tables_add_text(tables, text_at(replay, event->text), &section.name, err) ||
        !system_tables_add_text(tables, text_at(replay, (uint32_t)event->value), &section.track,
                                err))
        return false;
    section.track = section.track ? section.track : section.name;
    return array_push(&tables->async_sections, err, section) &&
           array_push(&replay->async_links, err, link);
}

static bool end_async(struct replay *replay, const struct app_event *event, struct error *err)
{
    uint32_t *innermost = &replay->meanings[event->place].open_async;
    if (*innermost >= replay->async_links.count)
        return true;
    struct async_section *section = &replay->recording->system.async_sections.items[*innermost];
    struct async_link link = replay->async_links.items[*innermost];
    section->end_ns = replay->now_ns;
    section->is_finished = true;
    *innermost = link.outer;
    return !link.is_launch || section->start_ns == section->end_ns ||
           array_push(&replay->milestones.of[MILESTONE_LAUNCH], err,
                      (struct milestone){section->start_ns, .end_ns = section->end_ns});
}

static bool take_event(struct replay *replay, const struct app_event *event, struct error *err)
{
    replay->now_ns = event->time_ns;
    switch ((enum app_event_kind)event->kind) {
    case APP_BEGIN:
        return begin_section(replay, event->place, event->text, 0, err);
    case APP_END:
        return end_section(replay, event->place, true, err);
    case APP_SPAWN:
    case APP_SWITCH_IN:
    case APP_SWITCH_OUT:
    case APP_WAKING:
    case APP_BLOCKED:
        return take_scheduler_event(replay, event, err);
    case APP_CALL:
    case APP_REPLY:
    case APP_RECEIVE:
        return take_binder_event(replay, event, err);
    case APP_ASYNC_BEGIN:
    case APP_ASYNC_NEST:
    case APP_LAUNCH:
        return begin_async(replay, event, err);
    case APP_ASYNC_END:
        return end_async(replay, event, err);
    case APP_INTENT:
    case APP_LAUNCH_KIND:
        return array_push(
            &replay->milestones
                 .of[event->kind == APP_INTENT ? MILESTONE_INTENT : MILESTONE_LAUNCH_KIND],
            err, (struct milestone){event->time_ns, event->time_ns, .id = event->value});
    case APP_SAMPLE:
        break;
    }
    return true;
}

static int compare_waits(const void *left, const void *right, void *context)
{
    (void)context;
    const struct system_wait *a = left;
    const struct system_wait *b = right;
    int order = compare_u64(a->thread, b->thread);
    order = order ? order : compare_u64(a->start_ns, b->start_ns);
    return order ? order : compare_u64(b->end_ns, a->end_ns);
}

bool replay_app_events(struct app_events *kept, struct thread_queues *queues, struct error *err)
{
    struct system_tables *tables = &kept->recording->system;
    kept->recording->stated_duration_ns = kept->last_ns - kept->first_ns;
    CLEANUP(replay_deinit) struct replay replay = {0};
    if (!replay_init(&replay, kept, queues, err))
        return false;
    for (size_t i = 0; i < kept->events.count; i++)
        if (!cancel_check_step(i, err) || !take_event(&replay, &kept->events.items[i], err))
            return false;

    replay.now_ns = kept->recording->stated_duration_ns;
    for (uint32_t i = 0; i < kept->lanes.count; i++)
        if (!end_open_sections(&replay, i, err))
            return false;
    for (uint32_t i = 0; i < kept->app->threads.count; i++)
        if (!thread_states_finish(&replay.threads[i].states, i, tables, err))
            return false;
    return sort_cancellable(tables->waits.items, tables->waits.count, sizeof *tables->waits.items,
                            compare_waits, NULL, err) &&
           milestones_resolve(&replay.milestones, kept, err);
}
