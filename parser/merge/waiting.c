#include "parser/merge/waiting.h"

#include "parser/base/cancel.h"
#include "parser/merge/trace_times.h"

static uint64_t surplus_ns(struct times times)
{
    return saturating_sub(times.cpu_ns, times.wall_ns);
}

bool waiting_sum_total(struct merged_tree *merged, struct error *err)
{
    const struct merged_set *set = merged->set;
    for (size_t i = 0; i < set->entries.count; i++) {
        if (!cancel_check(err))
            return false;
        if (!set->entries.items[i].is_summed)
            continue;
        struct times total = {0};
        for (struct member_reader reader = set_member_read(set->entries.items[i].member);
             set_member_next_node(&reader);)
            if (merged->tree.node_of[reader.node.path] != NO_INDEX)
                times_add(&total, reader.node.self);
        merged->tree.total.cpu_ns -= surplus_ns(total);
    }
    return true;
}

bool waiting_sum_rows(const struct merged_tree *merged, const uint32_t *row_of,
                      struct method_row *rows, size_t row_count, struct error *err)
{
    const struct merged_set *set = merged->set;
    CLEANUP(trace_times_deinit) struct trace_times times = {0};
    if (!trace_times_init(&times, &merged->tree, row_of, row_count, err))
        return false;
    times.sums_self = true;
    for (size_t i = 0; i < set->entries.count; i++) {
        if (!cancel_check(err))
            return false;
        if (!set->entries.items[i].is_summed)
            continue;
        trace_times_read(&times, set->entries.items[i].member);
        for (const struct group_time *time = times.items; time < times.items + times.count;
             time++) {
            rows[time->group].self_surplus_ns += surplus_ns(time->self);
            rows[time->group].total_surplus_ns += surplus_ns(time->total);
        }
    }
    return true;
}
