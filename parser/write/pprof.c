// pprof's protobuf. It is written field by field, since protobuf-c would want the whole message in
// memory, and a sample lists its whole stack.
#include "parser/query/flame.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

enum wire_type { VARINT = 0, BYTES = 2 };
enum profile_field {
    SAMPLE_TYPE = 1,
    SAMPLE = 2,
    LOCATION = 4,
    FUNCTION = 5,
    STRING_TABLE = 6,
    DURATION_NS = 10,
    PERIOD_TYPE = 11,
    PERIOD = 12,
    DEFAULT_SAMPLE_TYPE = 14,
};
enum sample_field { LOCATION_IDS = 1, VALUES = 2, LABEL = 3 };
enum location_field { LOCATION_ID = 1, LINE = 4 };

// The string table starts with these. The threads' names follow, then two for each frame.
enum fixed_string { EMPTY, CALLS, COUNT, CLOCK, NANOSECONDS, THREAD, FIXED_STRINGS };

static size_t varint_bytes(uint64_t value)
{
    return (size_t)(70 - __builtin_clzll(value | 1)) / 7;
}

static void write_varint(struct writer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        write_char(out, (char)(value | 0x80));
    write_char(out, (char)value);
}

// Every field number here is below 16, so a key is one byte.
static void write_field(struct writer *out, unsigned number, enum wire_type type,
                        uint64_t value_or_length)
{
    write_varint(out, number << 3 | type);
    write_varint(out, value_or_length);
}

static size_t numbers_bytes(const uint64_t *values, size_t count)
{
    size_t bytes = count;
    for (size_t i = 0; i < count; i++)
        bytes += varint_bytes(values[i]);
    return bytes;
}

// A message whose fields 1, 2, 3 … are these numbers.
static void write_numbers(struct writer *out, unsigned number, const uint64_t *values, size_t count)
{
    write_field(out, number, BYTES, numbers_bytes(values, count));
    for (unsigned i = 0; i < count; i++)
        write_field(out, i + 1, VARINT, values[i]);
}

static void write_string(struct writer *out, const char *first, const char *second)
{
    write_field(out, STRING_TABLE, BYTES, strlen(first) + strlen(second));
    write_unescaped(out, first);
    write_unescaped(out, second);
}

// A frame's location and function both have its number plus one for an id.
static void write_sample(struct writer *out, const struct selection *selection,
                         const struct flame_node *nodes, const struct flame_node *leaf,
                         struct used_frames *used)
{
    size_t stack_bytes = 0;
    const struct flame_node *node = leaf;
    for (; node->kind == FLAME_METHOD; node = &nodes[node->parent])
        stack_bytes += varint_bytes((uint64_t)use_frame(used, node->frame) + 1);
    const uint64_t label[] = {THREAD, (uint64_t)FIXED_STRINGS + node->frame};
    uint64_t self_ns = on_clock(selection->clock, leaf->self);
    size_t values_bytes =
        (has_calls(selection) ? varint_bytes(leaf->calls) : 0) + varint_bytes(self_ns);

    write_field(out, SAMPLE, BYTES,
                1 + varint_bytes(stack_bytes) + stack_bytes + 2 + values_bytes + 2 +
                    numbers_bytes(label, COUNT_OF(label)));
    write_field(out, LOCATION_IDS, BYTES, stack_bytes);
    for (node = leaf; node->kind == FLAME_METHOD; node = &nodes[node->parent])
        write_varint(out, (uint64_t)use_frame(used, node->frame) + 1);
    write_field(out, VALUES, BYTES, values_bytes);
    if (has_calls(selection))
        write_varint(out, leaf->calls);
    write_varint(out, self_ns);
    write_numbers(out, LABEL, label, COUNT_OF(label));
}

static void write_tables(struct writer *out, const struct selection *selection,
                         const struct used_frames *used)
{
    const char *const fixed[FIXED_STRINGS] = {
        "", "calls", "count", clock_names[selection->clock], "nanoseconds", "thread"};
    for (size_t i = 0; i < FIXED_STRINGS; i++)
        write_string(out, fixed[i], "");
    for (size_t i = 0; i < selection->threads.count; i++)
        write_string(out, thread_name(selection, selected_thread(selection, i)), "");
    for (uint64_t id = 1, name = FIXED_STRINGS + selection->threads.count; id <= used->list.count;
         id++, name += 2) {
        const struct frame *frame = &used->list.items[id - 1];
        write_string(out, frame->name, "");
        write_string(out, frame->name, frame->signature);
        write_numbers(out, FUNCTION, (const uint64_t[]){id, name, name + 1}, 3);
        write_field(out, LOCATION, BYTES, 2 + 2 * numbers_bytes(&id, 1));
        write_field(out, LOCATION_ID, VARINT, id);
        write_numbers(out, LINE, &id, 1);
    }
}

bool write_pprof(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(flame_deinit) struct flame flame = {0};
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    if (!tree_init(&tree, selection, err) ||
        !flame_init(&flame, selection, &tree, WHOLE_FLAME, err) ||
        !used_frames_init(&used, &selection->frames, err))
        return false;
    if (has_calls(selection))
        write_numbers(out, SAMPLE_TYPE, (const uint64_t[]){CALLS, COUNT}, 2);
    write_numbers(out, SAMPLE_TYPE, (const uint64_t[]){CLOCK, NANOSECONDS}, 2);
    for (size_t i = 0; i < flame.nodes.count && !writer_failed(out); i++) {
        const struct flame_node *node = &flame.nodes.items[i];
        if (node->kind == FLAME_METHOD &&
            (on_clock(selection->clock, node->self) || (has_calls(selection) && node->calls)))
            write_sample(out, selection, flame.nodes.items, node, &used);
    }
    write_tables(out, selection, &used);
    write_field(out, DURATION_NS, VARINT,
                excess_u64(selection_end_ns(selection), selection->query->from_ns));
    write_numbers(out, PERIOD_TYPE, (const uint64_t[]){CLOCK, NANOSECONDS}, 2);
    write_field(out, PERIOD, VARINT, max_u64(selection->interval_ns, 1));
    write_field(out, DEFAULT_SAMPLE_TYPE, VARINT, CLOCK);
    return true;
}
