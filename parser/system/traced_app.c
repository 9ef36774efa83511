#include "parser/system/traced_app.h"

#include "parser/base/digits.h"
#include "parser/base/search.h"
#include "parser/model/categories.h"

#include <ctype.h>

enum { MAX_TRIED_HINTS = 256 };

struct candidate {
    const struct surveyed_process *process;
    struct span package;
    unsigned merit;
};

struct chooser {
    struct traced_app *app;
    const struct survey *survey;
    ARRAY(struct candidate) candidates; // The processes with records, the likeliest app first.
    ARRAY(struct surveyed_process) chosen;
};

static void chooser_deinit(struct chooser *chooser)
{
    free(chooser->candidates.items);
    free(chooser->chosen.items);
}

void traced_app_deinit(struct traced_app *app)
{
    id_map_deinit(&app->pids);
    free(app->threads.items);
    free(app->lifetimes.items);
}

static bool looks_like_package(struct span name)
{
    for (size_t i = 0; i < name.length; i++)
        if (name.start[i] == '.' ? i + 1 == name.length || name.start[i + 1] == '.'
                                 : !isalnum((unsigned char)name.start[i]) && name.start[i] != '_')
            return false;
    return span_contains(name, ".");
}

// These draw in nearly every trace, and are seldom what it was recorded for.
static bool is_bystander(struct span name)
{
    return span_contains(name, "systemui") || span_contains(name, "launcher") ||
           span_contains(name, "traceur") || span_contains(name, "android.gms") ||
           span_ends_with(name, ".test");
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = compare_u64(b->merit, a->merit);
    order = order ? order : compare_u64(b->process->activity.draws, a->process->activity.draws);
    order = order ? order : compare_u64(b->process->activity.records, a->process->activity.records);
    return order ? order : compare_u64(a->process->pid, b->process->pid);
}

static bool rank_candidates(struct chooser *chooser, struct error *err)
{
    const struct survey *survey = chooser->survey;
    for (size_t i = 0; i < survey->processes.count; i++) {
        const struct surveyed_process *process = &survey->processes.items[i];
        struct span name = survey_name(survey, process->name);
        unsigned merit = 4U * (process->activity.ui_frames > 0) +
                         2U * looks_like_package(package_of_process(name)) + !is_bystander(name);
        if (process->activity.records &&
            !array_push(&chooser->candidates, err,
                        (struct candidate){process, package_of_process(name), merit}))
            return false;
    }
    array_sort(&chooser->candidates, compare_candidates);
    return true;
}

// Chooses the package's processes, unless an app has been chosen or they recorded nothing.
static bool try_package(struct chooser *chooser, struct span package, struct error *err)
{
    const struct survey *survey = chooser->survey;
    if (chooser->chosen.count)
        return true;
    uint64_t records = 0;
    for (size_t i = 0; i < survey->processes.count; i++) {
        const struct surveyed_process *process = &survey->processes.items[i];
        if (!is_process_of_package(survey_name(survey, process->name), package))
            continue;
        records += process->activity.records;
        if (!array_push(&chooser->chosen, err, *process))
            return false;
    }
    chooser->chosen.count = records ? chooser->chosen.count : 0;
    chooser->app->package = package;
    return true;
}

static bool try_process(struct chooser *chooser, const struct candidate *candidate,
                        struct error *err)
{
    if (chooser->chosen.count)
        return true;
    chooser->app->package = candidate->package;
    return array_push(&chooser->chosen, err, *candidate->process);
}

// A trace may name no process. The package that it was recorded for is then the likeliest of them.
static bool try_configured_package(struct chooser *chooser, struct span package, struct error *err)
{
    if (!try_package(chooser, package, err))
        return false;
    for (size_t i = 0; i < chooser->candidates.count && !chooser->chosen.count; i++) {
        struct candidate named = {chooser->candidates.items[i].process, .package = package};
        if (!named.process->name && !try_process(chooser, &named, err))
            return false;
    }
    return true;
}

// Chooses the candidate's whole app, or the process alone if it has no name.
static bool try_candidate(struct chooser *chooser, const struct candidate *candidate,
                          struct error *err)
{
    return try_package(chooser, candidate->package, err) && try_process(chooser, candidate, err);
}

static bool choose_unaided(struct chooser *chooser, struct error *err)
{
    const struct survey *survey = chooser->survey;
    for (size_t i = 0; i < min_u64(survey->hints.count, MAX_TRIED_HINTS); i++) {
        const struct app_hint *hint = &survey->hints.items[i];
        struct span package = survey_name(survey, hint->name);
        bool is_configured = hint->kind == HINT_CONFIGURED;
        if (is_configured && (!span_contains(package, ".") || span_ends_with(package, ".test")))
            continue;
        if (!(is_configured ? try_configured_package : try_package)(chooser, package, err))
            return false;
    }
    return try_candidate(chooser, &chooser->candidates.items[0], err);
}

static bool refuse_wanted(const struct chooser *chooser, const char *wanted, struct error *err)
{
    char names[200] = "";
    for (size_t i = 0; i < min_u64(chooser->candidates.count, 3); i++) {
        const struct candidate *candidate = &chooser->candidates.items[i];
        if (candidate->package.length)
            text_join(names, ", ", "%.*s", (int)min_u64(candidate->package.length, 60),
                      candidate->package.start);
        else
            text_join(names, ", ", "%u", candidate->process->pid);
    }
    return error_no_such_app(err, wanted, names);
}

// `wanted` lists packages and process ids. The first that fits a process decides.
static bool choose_wanted(struct chooser *chooser, const char *wanted, struct error *err)
{
    for (struct span rest = span_of(wanted); rest.length;) {
        struct span package = package_of_process(app_package_next(&rest));
        uint64_t pid = 0;
        span_to_u64(package, 10, &pid);
        for (size_t i = 0; i < chooser->candidates.count; i++)
            if (chooser->candidates.items[i].process->pid == pid &&
                !try_candidate(chooser, &chooser->candidates.items[i], err))
                return false;
        if (!try_package(chooser, package, err))
            return false;
    }
    return chooser->chosen.count ||
           (choose_unaided(chooser, err) && (is_app_within_any(chooser->app->package, wanted) ||
                                             refuse_wanted(chooser, wanted, err)));
}

static bool list_process(struct system_tables *tables, struct system_process process,
                         struct span name, struct error *err)
{
    return system_tables_add_text(tables, name, &process.name, err) &&
           array_push(&tables->processes, err, process);
}

// Offers what looks like an app or draws like one, or else everything if the chosen app does not.
static bool list_other_processes(const struct chooser *chooser, struct system_tables *tables,
                                 struct error *err)
{
    CLEANUP(string_set_deinit) struct string_set listed = {0};
    size_t end_count = tables->processes.count + MAX_OTHER_PROCESSES;
    for (size_t i = 0; i < chooser->candidates.count && tables->processes.count < end_count; i++) {
        const struct surveyed_process *process = chooser->candidates.items[i].process;
        if (traced_app_has_process(chooser->app, process->pid))
            continue;
        char digits[MAX_NUMBER_BYTES];
        struct span name = chooser->candidates.items[i].package;
        if (!name.length)
            name = (struct span){digits, (size_t)(put_u64(digits, process->pid) - digits)};
        bool is_offered = string_set_find(&listed, name) == NO_INDEX &&
                          (process->activity.ui_frames || looks_like_package(name) ||
                           !looks_like_package(chooser->app->package));
        if (string_set_add(&listed, name, err) == NO_INDEX ||
            !list_process(tables, (struct system_process){process->pid, .is_offered = is_offered},
                          name, err))
            return false;
    }
    return true;
}

static int compare_pids(const void *a, const void *b)
{
    return compare_u64(((const struct surveyed_process *)a)->pid,
                       ((const struct surveyed_process *)b)->pid);
}

// The app's main process is the busiest of those that are not named "package:suffix".
static bool list_processes(struct chooser *chooser, struct recording *recording, struct error *err)
{
    array_sort(&chooser->chosen, compare_pids);
    uint64_t best_merit = 0;
    uint32_t main_pid = 0;
    for (size_t i = 0; i < chooser->chosen.count; i++) {
        const struct surveyed_process *process = &chooser->chosen.items[i];
        struct span name = survey_name(chooser->survey, process->name);
        uint64_t merit = process->activity.records;
        merit |= (uint64_t)(merit && !span_contains(name, ":")) << 63;
        if (merit > best_merit) {
            best_merit = merit;
            main_pid = process->pid;
        }
        if (!id_map_at(&chooser->app->pids, process->pid, 0, err) ||
            !list_process(&recording->system,
                          (struct system_process){process->pid, .is_of_app = true}, name, err))
            return false;
    }
    return recording_set_number(recording, "pid", main_pid, err) &&
           (!chooser->app->package.length ||
            recording_set_property(recording, span_of("app-package"), chooser->app->package,
                                   err)) &&
           list_other_processes(chooser, &recording->system, err);
}

static int compare_lifetimes(const void *left, const void *right)
{
    const struct thread_lifetime *a = left;
    const struct thread_lifetime *b = right;
    return a->tid != b->tid ? compare_u64(a->tid, b->tid) : compare_u64(a->to_ns, b->to_ns);
}

// The kernel calls a main thread by its process. It is "main" here, as in a method trace.
static bool name_thread(const struct survey *survey, const struct surveyed_thread *thread,
                        struct recording *recording, struct error *err)
{
    struct span name = survey_name(survey, thread->name);
    if (thread->tid == thread->pid) {
        struct span process_name = survey_process_name(survey, thread->pid);
        name = span_contains(process_name, ":") ? process_name : span_of("main");
    }
    struct system_tables *tables = &recording->system;
    struct system_thread *listed = &tables->threads.items[tables->threads.count - 1];
    *listed = (struct system_thread){.id = thread->tid, .pid = thread->pid};
    return system_tables_add_text(tables, name, &listed->name, err) &&
           recording_name_thread(recording, thread->tid, name, err);
}

static bool list_threads(struct traced_app *app, const struct survey *survey,
                         struct recording *recording, struct error *err)
{
    for (size_t i = 0; i < survey->threads.count; i++) {
        const struct surveyed_thread *thread = &survey->threads.items[i];
        struct thread_lifetime lifetime = {thread->tid, 0, thread->born_ns, thread->replaced_ns,
                                           thread};
        if (traced_app_has_process(app, thread->pid) && thread->tid <= THREAD_ID_MASK &&
            !array_push(&app->lifetimes, err, lifetime))
            return false;
    }
    array_sort(&app->lifetimes, compare_lifetimes);
    for (size_t i = 0; i < app->lifetimes.count; i++) {
        struct thread_lifetime *lifetime = &app->lifetimes.items[i];
        const struct surveyed_thread *thread = lifetime->surveyed;
        if ((!i || lifetime[-1].tid != lifetime->tid) &&
            (!array_push(&app->threads, err, (struct app_thread){0}) ||
             !array_push(&recording->system.threads, err, (struct system_thread){0})))
            return false;
        lifetime->thread = (uint32_t)app->threads.count - 1;
        app->may_own[thread->tid % TID_FILTER_SIZE] = true;
        struct app_thread *known = &app->threads.items[lifetime->thread];
        known->is_main |= thread->tid == thread->pid;
        known->is_render_thread |=
            thread->name ? span_equals(survey_name(survey, thread->name), "RenderThread")
                         : thread->tid != thread->pid;
        known->has_sections |= thread->has_sections;
        if (!name_thread(survey, thread, recording, err))
            return false;
    }
    return true;
}

bool traced_app_choose(struct traced_app *app, const struct survey *survey,
                       struct recording *recording, struct error *err)
{
    CLEANUP(chooser_deinit) struct chooser chooser = {.app = app, .survey = survey};
    if (!rank_candidates(&chooser, err))
        return false;
    if (!chooser.candidates.count)
        return error_no_app(err);
    const char *wanted = recording->wanted_app;
    return (wanted && *wanted ? choose_wanted(&chooser, wanted, err)
                              : choose_unaided(&chooser, err)) &&
           list_processes(&chooser, recording, err) && list_threads(app, survey, recording, err);
}

uint32_t traced_app_search_thread(const struct traced_app *app, uint32_t tid, uint64_t time_ns)
{
    const struct thread_lifetime *all = app->lifetimes.items;
    size_t at = FIRST_WHERE(i, app->lifetimes.count,
                            all[i].tid == tid ? all[i].to_ns > time_ns : all[i].tid > tid);
    bool is_found = at < app->lifetimes.count && all[at].tid == tid && all[at].from_ns <= time_ns;
    return is_found ? all[at].thread : NO_INDEX;
}
