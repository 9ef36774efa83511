#include "parser/findings/startup_range.h"

#include "parser/findings/startup.h"

bool narrow_to_startup(const struct index *index, struct query *query, struct error *err)
{
    CLEANUP(query_deinit) struct query main_thread;
    query_init(&main_thread);
    CLEANUP(selection_deinit) struct selection selection = {0};
    CLEANUP(scope_deinit) struct scope scope = {0};
    struct phase phases[PHASE_COUNT] = {0};
    if (!selection_init(&selection, index, &main_thread, DEFAULT_MAIN_THREAD, err) ||
        (selection.threads.count &&
         (!scope_init(&scope, &selection, query->from_ns, query->to_ns, err) ||
          !find_phases(&scope, phases, err))))
        return false;
    // A phase's range takes in later activities too, so the first frame goes before all others.
    uint64_t end_ns = 0;
    for (size_t i = 0; i < PHASE_COUNT; i++)
        if (phases[i].status != PHASE_MISSING)
            end_ns = max_u64(i == PHASE_FIRST_FRAME ? 0 : end_ns, phases[i].place.to_ns);
    if (!end_ns)
        return error_set(err, ERROR_NO_MATCH, "no_startup",
                         "The trace holds no phase of an app's start-up. Record with 'adb shell am "
                         "start -S --start-profiler', or choose a range instead.");
    query->to_ns = min_u64(query->to_ns, end_ns);
    return true;
}
