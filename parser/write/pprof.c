// pprof's protobuf. It is written field by field, since protobuf-c would want the whole message in
// memory, and a sample lists its whole stack.
#include "parser/query/flame.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

#include "parser/base/cancel.h"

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
    out->at = put_varint(writer_reserve(out, varint_bytes(value)), value);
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

// The encoded stack of the node last visited, innermost frame first. It grows downwards from the
// end of `bytes`, so that a node only adds its own frame to its parent's stack.
struct encoded_stack {
    uint32_t *lengths; // By flame node.
    char *bytes;
    size_t capacity;
};

static void encoded_stack_deinit(struct encoded_stack *stack)
{
    free(stack->lengths);
    free(stack->bytes);
}

static bool is_sample(const struct tree *tree, const struct flame_node *node)
{
    return node->kind == FLAME_METHOD &&
           (flame_node_self_ns(tree, node) || (tree_has_calls(tree) && node->calls));
}

// A frame's location and function both have its number plus one for an id.
static uint64_t id_of(struct used_frames *used, const struct flame_node *node)
{
    return (uint64_t)used_frames_add(used, node->frame) + 1;
}

// Each sample repeats its whole stack, so the size can grow with the square of the depth. This
// fails if the stacks alone are too large for `out`.
static bool encoded_stack_init(struct encoded_stack *stack, const struct tree *tree,
                               const struct flame *flame, struct used_frames *used,
                               const struct writer *out, struct error *err)
{
    stack->lengths = allocate(flame->nodes.count, sizeof *stack->lengths, err);
    if (!stack->lengths)
        return false;
    uint64_t total_bytes = 0;
    for (size_t i = 0; i < flame->nodes.count; i++) {
        if (!cancel_check_step(i, err))
            return false;
        const struct flame_node *node = &flame->nodes.items[i];
        if (node->kind != FLAME_METHOD)
            continue;
        stack->lengths[i] =
            stack->lengths[node->parent] + (uint32_t)varint_bytes(id_of(used, node));
        stack->capacity = max_u64(stack->capacity, stack->lengths[i]);
        total_bytes += is_sample(tree, node) ? stack->lengths[i] : 0;
    }
    stack->bytes = allocate(stack->capacity, 1, err);
    return stack->bytes && writer_check_room(out, total_bytes, err);
}

static void write_sample(struct writer *out, const struct tree *tree, const struct flame_node *leaf,
                         struct span stack, uint32_t thread)
{
    const uint64_t label[] = {THREAD, (uint64_t)FIXED_STRINGS + thread};
    uint64_t self_ns = flame_node_self_ns(tree, leaf);
    size_t values_bytes =
        (tree_has_calls(tree) ? varint_bytes(leaf->calls) : 0) + varint_bytes(self_ns);

    write_field(out, SAMPLE, BYTES,
                1 + varint_bytes(stack.length) + stack.length + 2 + values_bytes + 2 +
                    numbers_bytes(label, COUNT_OF(label)));
    write_field(out, LOCATION_IDS, BYTES, stack.length);
    write_bytes(out, stack.start, stack.length);
    write_field(out, VALUES, BYTES, values_bytes);
    if (tree_has_calls(tree))
        write_varint(out, leaf->calls);
    write_varint(out, self_ns);
    write_numbers(out, LABEL, label, COUNT_OF(label));
}

static void write_samples(struct writer *out, const struct tree *tree, const struct flame *flame,
                          const struct encoded_stack *stack, struct used_frames *used)
{
    uint32_t thread = 0;
    for (size_t i = 0; i < flame->nodes.count && !writer_failed(out); i++) {
        const struct flame_node *node = &flame->nodes.items[i];
        char *start = stack->bytes + stack->capacity - stack->lengths[i];
        if (node->kind == FLAME_METHOD)
            put_varint(start, id_of(used, node));
        else
            thread = node->frame;
        if (is_sample(tree, node))
            write_sample(out, tree, node, (struct span){start, stack->lengths[i]}, thread);
    }
}

static void write_tables(struct writer *out, const struct tree *tree,
                         const struct used_frames *used)
{
    const char *const fixed[FIXED_STRINGS] = {
        "", "calls", "count", clock_names[tree->timing.clock], "nanoseconds", "thread"};
    for (size_t i = 0; i < FIXED_STRINGS; i++)
        write_string(out, fixed[i], "");
    for (size_t i = 0; i < tree->thread_count; i++)
        write_string(out, tree->threads[i].name, "");
    for (uint64_t id = 1, name = FIXED_STRINGS + tree->thread_count;
         id <= used->list.count && !writer_failed(out); id++, name += 2) {
        const struct frame *frame = &used->list.items[id - 1];
        write_string(out, frame->name, "");
        // If the system name equals the name, pprof treats it as C++ and strips "<…>" and "(…)".
        write_string(out, *frame->signature ? frame->name : "", frame->signature);
        write_numbers(out, FUNCTION, (const uint64_t[]){id, name, name + 1}, 3);
        write_field(out, LOCATION, BYTES, 2 + 2 * numbers_bytes(&id, 1));
        write_field(out, LOCATION_ID, VARINT, id);
        write_numbers(out, LINE, &id, 1);
    }
}

bool write_pprof(const struct tree *tree, const struct query *query, struct writer *out,
                 struct error *err)
{
    CLEANUP(flame_deinit) struct flame flame = {0};
    CLEANUP(used_frames_deinit) struct used_frames used = {0};
    CLEANUP(encoded_stack_deinit) struct encoded_stack stack = {0};
    if (!flame_init(&flame, tree, query, WHOLE_FLAME, err) ||
        !used_frames_init(&used, tree->frames, err) ||
        !encoded_stack_init(&stack, tree, &flame, &used, out, err))
        return false;
    if (tree_has_calls(tree))
        write_numbers(out, SAMPLE_TYPE, (const uint64_t[]){CALLS, COUNT}, 2);
    write_numbers(out, SAMPLE_TYPE, (const uint64_t[]){CLOCK, NANOSECONDS}, 2);
    write_samples(out, tree, &flame, &stack, &used);
    write_tables(out, tree, &used);
    write_field(out, DURATION_NS, VARINT, saturating_sub(tree->timing.end_ns, query->from_ns));
    write_numbers(out, PERIOD_TYPE, (const uint64_t[]){CLOCK, NANOSECONDS}, 2);
    write_field(out, PERIOD, VARINT, max_u64(tree->timing.interval_ns, 1));
    write_field(out, DEFAULT_SAMPLE_TYPE, VARINT, CLOCK);
    return true;
}
