#include "parser/system/survey.h"

#include "parser/base/search.h"

enum { FACTS_PER_THREAD = 16, MAX_TRACK_DEPTH = 32 };

enum fact_kind {
    FACT_SPAWN, // It comes first among facts of one time.
    FACT_THREAD_NAME,
    FACT_PROCESS_NAME,
    FACT_STATED_PID,
    FACT_MARKED_PID, // A marker may name another process, so this only fills a gap.
};

struct fact {
    enum fact_kind kind;
    uint32_t tid;
    uint32_t value;   // A name or a pid.
    uint32_t creator; // Of a spawned thread that joins its process, or else 0.
    uint32_t order;
    bool has_sections;
    uint64_t first_ns;
    uint64_t last_ns;
    struct activity activity;
};

bool survey_init(struct survey *survey, const struct trace_limits *limits, struct error *err)
{
    *survey = (struct survey){.limits = limits};
    // The caches start out pointing at the first fact, so there must be one.
    return string_set_add(&survey->names, span_of(""), err) != NO_INDEX &&
           table_init(&survey->fact_table, err) &&
           array_push(&survey->facts, err, (struct fact){.kind = FACT_THREAD_NAME});
}

void survey_deinit(struct survey *survey)
{
    string_set_deinit(&survey->names);
    table_deinit(&survey->fact_table);
    id_map_deinit(&survey->track_numbers);
    id_map_deinit(&survey->thread_numbers);
    id_map_deinit(&survey->process_numbers);
    free(survey->hints.items);
    free(survey->tracks.items);
    free(survey->facts.items);
    free(survey->threads.items);
    free(survey->processes.items);
}

static bool add_name(struct survey *survey, struct span text, uint32_t *name_out, struct error *err)
{
    *name_out = string_set_add(&survey->names, text, err);
    return *name_out != NO_INDEX &&
           (survey->names.bytes.count <= survey->limits->max_name_bytes ||
            error_too_many_name_bytes(err, survey->limits->max_name_bytes));
}

static bool push_fact(struct survey *survey, struct fact fact, struct error *err)
{
    fact.order = (uint32_t)survey->facts.count;
    return limit_check_count(fact.order / FACTS_PER_THREAD, survey->limits->max_threads, "threads",
                             err) &&
           array_push(&survey->facts, err, fact);
}

static inline struct fact *seen_at(struct fact *fact, uint64_t time_ns)
{
    fact->first_ns = min_u64(fact->first_ns, time_ns);
    fact->last_ns = max_u64(fact->last_ns, time_ns);
    return fact;
}

// The result is valid until the next fact is added; NULL on failure.
static struct fact *note_fact(struct survey *survey, enum fact_kind kind, uint32_t tid,
                              uint32_t value, uint64_t time_ns, struct error *err)
{
    uint32_t hash = table_hash_pair(&survey->fact_table, (uint64_t)tid << 32 | value, kind);
    struct probe probe = table_probe(&survey->fact_table, hash);
    for (uint32_t number; (number = probe_next(&probe)) != NO_INDEX;) {
        struct fact *fact = &survey->facts.items[number];
        if (fact->kind == kind && fact->tid == tid && fact->value == value)
            return seen_at(fact, time_ns);
    }
    uint32_t number = (uint32_t)survey->facts.count;
    struct fact fact = {kind, tid, value, .first_ns = time_ns, .last_ns = time_ns};
    return push_fact(survey, fact, err) && table_insert(&survey->fact_table, hash, number, err)
               ? &survey->facts.items[number]
               : NULL;
}

static inline struct fact *note_pid(struct survey *survey, enum fact_kind kind, uint32_t tid,
                                    uint32_t pid, uint64_t time_ns, struct error *err)
{
    uint32_t *recent = &survey->recent_pids[(2 * tid + (kind == FACT_STATED_PID)) % RECENT_FACTS];
    struct fact *fact = &survey->facts.items[*recent];
    if (LIKELY(fact->kind == kind && fact->tid == tid && fact->value == pid))
        return seen_at(fact, time_ns);
    fact = note_fact(survey, kind, tid, pid, time_ns, err);
    *recent = fact ? fact->order : 0;
    return fact;
}

static bool note_thread_name(struct survey *survey, const struct system_event *event,
                             struct error *err)
{
    if (!event->text.length || !event->tid)
        return true;
    uint32_t *recent = &survey->recent_names[event->tid % RECENT_FACTS];
    struct fact *fact = &survey->facts.items[*recent];
    struct span known = survey_name(survey, fact->value);
    if (LIKELY(fact->tid == event->tid && known.length == event->text.length &&
               memcmp(known.start, event->text.start, known.length) == 0))
        return seen_at(fact, event->time_ns);
    uint32_t name;
    fact = add_name(survey, event->text, &name, err)
               ? note_fact(survey, FACT_THREAD_NAME, event->tid, name, event->time_ns, err)
               : NULL;
    *recent = fact ? fact->order : 0;
    return fact != NULL;
}

static inline void count_section(struct activity *activity, struct span name)
{
    activity->records++;
    activity->ui_frames += span_starts_with(name, UI_FRAME_PREFIX);
    activity->draws += span_starts_with(name, DRAW_PREFIX);
}

static inline bool note_section(struct survey *survey, const struct system_event *event,
                                uint32_t pid, struct span name, struct error *err)
{
    struct fact *fact = note_pid(survey, FACT_MARKED_PID, event->tid, pid, event->time_ns, err);
    if (fact) {
        count_section(&fact->activity, name);
        fact->has_sections = true;
    }
    return fact != NULL;
}

static bool note_marker(struct survey *survey, const struct system_event *event, struct error *err)
{
    struct marker marker = marker_parse(event->text);
    if (!marker.has_pid)
        return true;
    if (marker.kind == 'B')
        return note_section(survey, event, marker.pid, marker.rest, err);
    if (marker.kind == 'E')
        return note_pid(survey, FACT_MARKED_PID, event->tid, marker.pid, event->time_ns, err);
    if (marker.kind != 'S' || !span_starts_with(marker.rest, LAUNCH_PREFIX))
        return true;
    struct span rest = span_after(marker.rest, strlen(LAUNCH_PREFIX));
    return survey_add_hint(survey, HINT_LAUNCHED, span_split(&rest, '|'), event->time_ns, err);
}

static struct surveyed_track *find_track(struct survey *survey, uint64_t id, struct error *err)
{
    uint32_t count = (uint32_t)survey->tracks.count;
    const uint32_t *number = id_map_at(&survey->track_numbers, id, count, err);
    if (!number ||
        (*number == count &&
         (!limit_check_count(count + 1, survey->limits->max_methods, "tracks", err) ||
          !array_push(&survey->tracks, err,
                      (struct surveyed_track){.description.id = id, .first_ns = UINT64_MAX}))))
        return NULL;
    return &survey->tracks.items[*number];
}

static bool note_track_event(struct survey *survey, const struct system_event *event,
                             struct error *err)
{
    struct surveyed_track *track = find_track(survey, event->id, err);
    if (track) {
        track->first_ns = min_u64(track->first_ns, event->time_ns);
        count_section(&track->activity, event->text);
    }
    return track != NULL;
}

static bool note_sample(struct survey *survey, const struct system_event *event, struct error *err)
{
    struct fact *fact =
        note_pid(survey, FACT_STATED_PID, event->tid, event->pid, event->time_ns, err);
    if (fact)
        fact->activity.records++;
    return fact != NULL;
}

bool survey_add(struct survey *survey, const struct system_event *event, struct error *err)
{
    uint32_t name;
    switch (event->kind) {
    case SYSTEM_PROCESS:
        return add_name(survey, event->text, &name, err) &&
               note_fact(survey, FACT_PROCESS_NAME, event->pid, name, event->time_ns, err);
    case SYSTEM_THREAD:
        return note_thread_name(survey, event, err) &&
               (!event->pid ||
                note_pid(survey, FACT_STATED_PID, event->tid, event->pid, event->time_ns, err));
    case SYSTEM_SPAWN:
        return add_name(survey, event->text, &name, err) &&
               push_fact(survey,
                         (struct fact){FACT_SPAWN, event->tid, name,
                                       event->flag ? (uint32_t)event->id : 0,
                                       .first_ns = event->time_ns, .last_ns = event->time_ns},
                         err);
    case SYSTEM_MARKER:
        return note_marker(survey, event, err);
    case SYSTEM_SWITCH:
        survey->has_switches = true;
        return note_thread_name(survey, event, err);
    case SYSTEM_WAKING:
        survey->has_waking = true;
        return true;
    case SYSTEM_BINDER_CALL:
    case SYSTEM_BINDER_REPLY:
        return note_section(survey, event, 0, span_of(""), err);
    case SYSTEM_TRACK_BEGIN:
        return note_track_event(survey, event, err);
    case SYSTEM_SAMPLE:
        return note_sample(survey, event, err);
    default:
        return true;
    }
}

bool survey_add_track(struct survey *survey, struct track_description description, struct span name,
                      struct error *err)
{
    struct surveyed_track *track = find_track(survey, description.id, err);
    if (track)
        track->description = description;
    return track && add_name(survey, name, &track->name, err);
}

bool survey_add_hint(struct survey *survey, enum hint_kind kind, struct span package,
                     uint64_t order, struct error *err)
{
    struct app_hint hint = {kind, .order = order};
    return add_name(survey, package, &hint.name, err) &&
           limit_check_count(survey->hints.count + 1, survey->limits->max_threads, "launches",
                             err) &&
           array_push(&survey->hints, err, hint);
}

static struct surveyed_thread *find_thread(struct survey *survey, uint32_t tid, struct error *err)
{
    uint32_t count = (uint32_t)survey->threads.count;
    const uint32_t *number = id_map_at(&survey->thread_numbers, tid, count, err);
    struct surveyed_thread thread = {tid, .creator = NO_INDEX, .replaced_ns = UINT64_MAX};
    if (!number || (*number == count && !array_push(&survey->threads, err, thread)))
        return NULL;
    return &survey->threads.items[*number];
}

static struct surveyed_process *find_process(struct survey *survey, uint32_t pid, struct error *err)
{
    uint32_t count = (uint32_t)survey->processes.count;
    const uint32_t *number = id_map_at(&survey->process_numbers, pid, count, err);
    if (!number || (*number == count &&
                    !array_push(&survey->processes, err, (struct surveyed_process){.pid = pid})))
        return NULL;
    return &survey->processes.items[*number];
}

static bool spawn_thread(struct survey *survey, const struct fact *fact, struct error *err)
{
    if (fact->creator && !find_thread(survey, fact->creator, err))
        return false;
    struct surveyed_thread thread = {
        .tid = fact->tid,
        .pid = fact->creator ? 0 : fact->tid,
        .name = fact->value,
        .creator = fact->creator ? id_map_get(&survey->thread_numbers, fact->creator) : NO_INDEX,
        .born_ns = fact->first_ns,
        .replaced_ns = UINT64_MAX,
    };
    uint32_t *number = id_map_at(&survey->thread_numbers, fact->tid, NO_INDEX, err);
    if (!number)
        return false;
    if (*number != NO_INDEX)
        survey->threads.items[*number].replaced_ns = fact->first_ns;
    *number = (uint32_t)survey->threads.count;
    return array_push(&survey->threads, err, thread);
}

static void add_activity(struct activity *sum, struct activity more)
{
    sum->records += more.records;
    sum->ui_frames += more.ui_frames;
    sum->draws += more.draws;
}

static bool apply_fact(struct survey *survey, const struct fact *fact, struct error *err)
{
    if (fact->kind == FACT_SPAWN)
        return spawn_thread(survey, fact, err);
    struct surveyed_thread *thread = find_thread(survey, fact->tid, err);
    if (!thread)
        return false;
    add_activity(&thread->activity, fact->activity);
    thread->has_sections |= fact->has_sections;
    if (fact->kind == FACT_THREAD_NAME) {
        thread->name = fact->value;
    } else if (fact->kind == FACT_PROCESS_NAME) {
        struct surveyed_process *process = find_process(survey, fact->tid, err);
        if (!process)
            return false;
        thread->pid = fact->tid;
        process->name = fact->value ? fact->value : process->name;
    } else if (fact->value && (fact->kind == FACT_STATED_PID || !thread->pid)) {
        thread->pid = fact->value;
    }
    return true;
}

static int compare_facts(const void *left, const void *right)
{
    const struct fact *a = left;
    const struct fact *b = right;
    int order = compare_u64(a->first_ns, b->first_ns);
    order = order ? order : compare_u64(b->kind == FACT_SPAWN, a->kind == FACT_SPAWN);
    return order ? order : compare_u64(a->order, b->order);
}

// Applies each fact at the first and at the last time that it was stated. So the latest name wins,
// and a thread that reuses an id gets only what was said in its own time.
static bool apply_facts(struct survey *survey, struct error *err)
{
    for (size_t i = 0; i < survey->tracks.count; i++) {
        const struct surveyed_track *track = &survey->tracks.items[i];
        const struct track_description *about = &track->description;
        struct fact fact = {FACT_STATED_PID,
                            about->tid,
                            about->pid,
                            .has_sections = !about->is_apart,
                            .first_ns = track->first_ns,
                            .activity = track->activity};
        if (about->tid && track->activity.records && !push_fact(survey, fact, err))
            return false;
    }
    for (size_t i = 0, count = survey->facts.count; i < count; i++) {
        struct fact again = survey->facts.items[i];
        again.activity = (struct activity){0};
        again.first_ns = again.last_ns;
        if (again.last_ns > survey->facts.items[i].first_ns &&
            !array_push(&survey->facts, err, again))
            return false;
    }
    array_sort(&survey->facts, compare_facts);
    for (size_t i = 0; i < survey->facts.count; i++)
        if (survey->facts.items[i].tid && !apply_fact(survey, &survey->facts.items[i], err))
            return false;
    return limit_check_count(survey->threads.count, survey->limits->max_threads, "threads", err);
}

// The names that a process has between its fork and the loading of its app.
static bool is_placeholder_name(struct span name)
{
    while (name.length && name.start[name.length - 1] >= '0' && name.start[name.length - 1] <= '9')
        name.length--;
    return span_equals(name, "zygote") || span_equals(name, "usap") ||
           span_equals(name, "<pre-initialized>");
}

static bool gather_processes(struct survey *survey, struct error *err)
{
    // A creator comes before the threads that it made.
    for (size_t i = 0; i < survey->threads.count; i++) {
        struct surveyed_thread *thread = &survey->threads.items[i];
        if (!thread->pid && thread->creator != NO_INDEX)
            thread->pid = survey->threads.items[thread->creator].pid;
        if (!thread->pid)
            continue;
        struct surveyed_process *process = find_process(survey, thread->pid, err);
        if (!process)
            return false;
        add_activity(&process->activity, thread->activity);
    }
    for (size_t i = 0; i < survey->processes.count; i++) {
        struct surveyed_process *process = &survey->processes.items[i];
        uint32_t number = id_map_get(&survey->thread_numbers, process->pid);
        if (number == NO_INDEX)
            continue;
        struct surveyed_thread *main_thread = &survey->threads.items[number];
        main_thread->pid = main_thread->pid ? main_thread->pid : process->pid;
        if (main_thread->name &&
            (!process->name || is_placeholder_name(survey_name(survey, process->name))))
            process->name = main_thread->name;
    }
    return true;
}

static int compare_hints(const void *left, const void *right)
{
    const struct app_hint *a = left;
    const struct app_hint *b = right;
    return a->kind != b->kind ? compare_u64(a->kind, b->kind) : compare_u64(a->order, b->order);
}

bool survey_finish(struct survey *survey, struct error *err)
{
    array_sort(&survey->hints, compare_hints);
    return apply_facts(survey, err) && gather_processes(survey, err);
}

struct span survey_process_name(const struct survey *survey, uint32_t pid)
{
    uint32_t number = id_map_get(&survey->process_numbers, pid);
    return survey_name(survey, number == NO_INDEX ? 0 : survey->processes.items[number].name);
}

struct span survey_thread_name(const struct survey *survey, uint32_t tid)
{
    uint32_t number = id_map_get(&survey->thread_numbers, tid);
    return survey_name(survey, number == NO_INDEX ? 0 : survey->threads.items[number].name);
}

uint32_t survey_track_pid(const struct survey *survey, const struct surveyed_track *track)
{
    for (int depth = 0; depth < MAX_TRACK_DEPTH && !track->description.pid; depth++) {
        uint32_t parent = id_map_get(&survey->track_numbers, track->description.parent_id);
        if (!track->description.has_parent || parent == NO_INDEX)
            break;
        track = &survey->tracks.items[parent];
    }
    return track->description.pid;
}
