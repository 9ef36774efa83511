#include "parser/query/surplus.h"

#include "parser/base/cancel.h"
#include "parser/base/cursor.h"
#include "parser/base/sort.h"

// One trace's part of the sum with this number.
struct trace_balance {
    uint64_t sum_number;
    int64_t surplus_ns; // Negative if the trace waits there.
};

// The lowest bit says whether CPU time is the greater.
static char *pack_difference(char *to, struct times times)
{
    return put_varint(to, times.cpu_ns > times.wall_ns ? (times.cpu_ns - times.wall_ns) << 1 | 1
                                                       : (times.wall_ns - times.cpu_ns) << 1);
}

char *trace_wait_pack(char *to, size_t trace, struct times self, struct times total)
{
    return pack_difference(pack_difference(put_varint(to, trace), self), total);
}

void surplus_notes_deinit(struct surplus_notes *notes)
{
    free(notes->list.items);
    free(notes->balances);
}

void surplus_notes_push(struct surplus_notes *notes, struct surplus_note note)
{
    if (notes->failure.kind == ERROR_NONE && array_reserve(&notes->list, 1, &notes->failure))
        notes->list.items[notes->list.count++] = note;
}

static int compare_notes(const void *left, const void *right, void *context)
{
    (void)context;
    return compare_u64((uintptr_t)((const struct surplus_note *)left)->surplus_ns,
                       (uintptr_t)((const struct surplus_note *)right)->surplus_ns);
}

static uint64_t above_zero(int64_t ns)
{
    return ns > 0 ? (uint64_t)ns : 0;
}

static void add_node(struct surplus_notes *notes, struct surplus_note note)
{
    const struct trace_waits *waits = &notes->tree->waits;
    const size_t start = waits->starts[note.node];
    struct cursor in = cursor_over(waits->packed + start, waits->starts[note.node + 1] - start);
    notes->read_bytes += cursor_left(&in);
    while (cursor_left(&in)) {
        struct trace_balance *balance = &notes->balances[cursor_uleb128(&in, "trace")];
        const uint64_t self = cursor_uleb128(&in, "self");
        const uint64_t total = cursor_uleb128(&in, "total");
        const uint64_t packed = note.time == NODE_SELF ? self : total;
        if (balance->sum_number != notes->sum_count)
            *balance = (struct trace_balance){.sum_number = notes->sum_count};
        *note.surplus_ns -= above_zero(balance->surplus_ns);
        balance->surplus_ns += packed & 1 ? (int64_t)(packed >> 1) : -(int64_t)(packed >> 1);
        *note.surplus_ns += above_zero(balance->surplus_ns);
    }
}

bool surplus_notes_settle(struct surplus_notes *notes, struct error *err)
{
    if (notes->failure.kind != ERROR_NONE) {
        *err = notes->failure;
        return false;
    }
    if (!notes->list.count)
        return true;
    if (notes->balances == NULL)
        notes->balances = allocate(notes->tree->waits.trace_count, sizeof *notes->balances, err);
    struct surplus_note *list = notes->list.items;
    if (notes->balances == NULL ||
        !sort_cancellable(list, notes->list.count, sizeof *list, compare_notes, NULL, err))
        return false;
    for (size_t i = 0; i < notes->list.count; i++) {
        if (!cancel_check(err))
            return false;
        if (!i || list[i].surplus_ns != list[i - 1].surplus_ns) {
            notes->sum_count++;
            *list[i].surplus_ns = 0;
        }
        add_node(notes, list[i]);
    }
    notes->list.count = 0;
    return true;
}
