#include "parser/compare/renames.h"

#include "parser/query/shrunk_names.h"

// A method that only one side has is judged by its host: the nearest caller that both sides have.
struct balance {
    int64_t gain_ns;   // The change in its self time, and in that of the methods that it hosts.
    uint32_t host;     // Of a one-sided method, on the path where it changed most.
    int64_t hosted_ns; // The size of that change.
};

static void mark_if_moved(struct change *change, int64_t gain_ns)
{
    if (change->outcome >= OUTCOME_IMPROVED &&
        outcome_sign(change->outcome) * gain_ns < (int64_t)change_size(change) / 2)
        change->outcome = OUTCOME_MOVED;
}

// Renaming, extracting or inlining a method moves time between it and its host, and leaves the
// host's gain at zero. What a new method calls is judged by itself.
bool judge_moved_time(struct changes *changes, struct error *err)
{
    const struct runs *runs = changes->runs;
    CLEANUP(free_pointer) uint32_t *hosts = allocate(runs->merge.paths.count, sizeof *hosts, err);
    CLEANUP(free_pointer)
    struct balance *balances = allocate(runs->methods.count, sizeof *balances, err);
    if (!hosts || !balances)
        return false;
    for (uint32_t method = 0; method < runs->methods.count; method++)
        balances[method].gain_ns = change_difference(&changes->methods[method].of[MEASURE_SELF]);
    for (uint32_t i = 1; i < runs->merge.paths.count; i++) {
        const struct merged_path *path = &runs->merge.paths.items[i];
        hosts[i] = runs_both_have(runs, path->frame) ? path->frame : hosts[path->parent];
        if (hosts[i] == path->frame)
            continue;
        balances[hosts[i]].gain_ns += runs_path_change(runs, i, MEASURE_SELF);
        struct balance *own = &balances[path->frame];
        int64_t size_ns = llabs(runs_path_change(runs, i, MEASURE_TOTAL));
        if (size_ns > own->hosted_ns)
            *own = (struct balance){own->gain_ns, hosts[i], size_ns};
    }
    for (uint32_t method = FIRST_METHOD; method < runs->methods.count; method++) {
        struct change *own = changes->methods[method].of;
        bool is_one_sided = !runs_both_have(runs, method);
        int64_t gain_ns = balances[is_one_sided ? balances[method].host : method].gain_ns;
        mark_if_moved(&own[MEASURE_SELF], gain_ns);
        if (is_one_sided)
            mark_if_moved(&own[MEASURE_TOTAL], gain_ns);
    }
    return true;
}

// The platform's code is the same in both builds, and which of it runs varies from run to run.
static bool is_new_code(const struct runs *runs, uint32_t method)
{
    const struct method_runs *presence = &runs->methods.items[method];
    const size_t head_count = runs->sides[SIDE_HEAD].count;
    const enum category category = runs_frame(runs, method).category;
    bool is_in_apk = category == CATEGORY_APP || category == CATEGORY_OTHER ||
                     category == CATEGORY_ANDROIDX || category == CATEGORY_KOTLIN;
    return is_in_apk && !runs->merge.frames.items[method].is_thread && !presence->runs[SIDE_BASE] &&
           presence->runs[SIDE_HEAD] >= head_count - allowed_exceptions(head_count);
}

// What came and went below one call path. Here a host is the nearest path that both sides have.
struct turnover {
    uint32_t host;
    uint32_t entry;   // The outermost path of new code that it is or lies below; else WHOLE.
    uint64_t new_ns;  // For a host, the time of the new code below it.
    uint64_t lost_ns; // For a host, the time of its vanished callees and its drop in self time.
};

static void find_turnovers(const struct runs *runs, struct turnover *turnovers)
{
    for (uint32_t i = 1; i < runs->merge.paths.count; i++) {
        const struct merged_path *path = &runs->merge.paths.items[i];
        const struct turnover *above = &turnovers[path->parent];
        struct turnover *own = &turnovers[i];
        uint64_t base_ns = runs_path_mean(runs, i, SIDE_BASE, MEASURE_TOTAL);
        uint64_t head_ns = runs_path_mean(runs, i, SIDE_HEAD, MEASURE_TOTAL);
        own->host = base_ns && head_ns ? i : above->host;
        own->entry = above->entry || !is_new_code(runs, path->frame) ? above->entry : i;
        if (own->host == i && runs_path_change(runs, i, MEASURE_SELF) < 0)
            own->lost_ns = (uint64_t)-runs_path_change(runs, i, MEASURE_SELF);
        if (!head_ns && above->host == path->parent)
            turnovers[own->host].lost_ns += base_ns;
        if (own->entry == i)
            turnovers[own->host].new_ns += head_ns;
    }
}

// The time that an entry into new code adds. It adds none if it mostly replaces other code.
static uint64_t added_time_ns(const struct runs *runs, const struct turnover *turnovers,
                              uint32_t entry)
{
    const struct turnover *host = &turnovers[turnovers[entry].host];
    return 2 * host->lost_ns >= host->new_ns
               ? 0
               : scale_u64(runs_path_mean(runs, entry, SIDE_HEAD, MEASURE_TOTAL),
                           host->new_ns - host->lost_ns, host->new_ns);
}

// The time of a few calls can be chance, as with one slow Binder call. They count only if they add
// half as much time again.
static bool passes_floors(const struct changes *changes, uint64_t added_ns, uint64_t added_calls)
{
    const struct gate *gate = &changes->gate;
    const struct change *whole = &changes->methods[WHOLE].of[MEASURE_TOTAL];
    const uint64_t base_ns = whole->medians[SIDE_BASE];
    return base_ns && added_ns && added_ns >= gate->time.absolute &&
           100 * (double)added_ns >= gate->time.percent * (double)base_ns &&
           change_difference(whole) >= (int64_t)added_ns / 2 &&
           (added_calls >= gate->calls.absolute || added_ns >= base_ns / 2);
}

bool judge_new_code(struct changes *changes, struct error *err)
{
    const struct runs *runs = changes->runs;
    CLEANUP(free_pointer)
    struct turnover *turnovers = allocate(runs->merge.paths.count, sizeof *turnovers, err);
    CLEANUP(free_pointer) uint64_t *added_ns = allocate(runs->methods.count, sizeof *added_ns, err);
    if (!turnovers || !added_ns)
        return false;
    find_turnovers(runs, turnovers);
    uint64_t sum_ns = 0;
    uint64_t most_ns = 0;
    uint64_t calls = 0;
    for (uint32_t i = 1; i < runs->merge.paths.count; i++) {
        const uint32_t entry = turnovers[i].entry;
        const uint64_t entry_ns = entry ? added_time_ns(runs, turnovers, entry) : 0;
        calls += entry_ns ? runs_path_mean(runs, i, SIDE_HEAD, MEASURE_CALLS) : 0;
        if (entry == i) {
            sum_ns += entry_ns;
            most_ns = max_u64(most_ns, added_ns[runs->merge.paths.items[i].frame] += entry_ns);
        }
    }
    if (!passes_floors(changes, sum_ns, calls))
        return true;
    for (uint32_t method = FIRST_METHOD; method < runs->methods.count; method++)
        if (added_ns[method] > most_ns / 4)
            changes->methods[method].of[MEASURE_CALLS].outcome = OUTCOME_REGRESSED;
    return true;
}

bool judge_shrunk_names(struct changes *changes)
{
    const struct runs *runs = changes->runs;
    const int shrunk_sides = runs_are_shrunk(runs, SIDE_BASE) + runs_are_shrunk(runs, SIDE_HEAD);
    bool had_changes = false;
    for (uint32_t method = FIRST_METHOD; shrunk_sides && method < runs->methods.count; method++) {
        // If only one side is shrunk, the other's readable names lack their partners too.
        const struct frame frame = runs_frame(runs, method);
        if (runs->merge.frames.items[method].is_thread ||
            !(frame_looks_minified(&frame) || (shrunk_sides == 1 && !runs_both_have(runs, method))))
            continue;
        had_changes |= method_changes_outcome(&changes->methods[method]) > OUTCOME_UNCHANGED;
        for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
            changes->methods[method].of[measure].outcome = OUTCOME_UNTESTED;
            changes->methods[method].of[measure].has_interval = false;
        }
    }
    return had_changes;
}
