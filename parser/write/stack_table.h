// Numbers the stacks of one thread that an export uses, each after its prefix, as the Firefox
// Profiler's formats want them.
#pragma once
#include "parser/base/writer.h"
#include "parser/query/selection_tree.h"

struct stack_table {
    struct tree shape;
    uint32_t *numbers;     // By node of `shape`: its place in `nodes` plus one, or 0.
    ARRAY(uint32_t) nodes; // Has the capacity for all nodes.
};

// `thread` is an index into the selection's threads. Call stack_table_deinit() even if this fails.
MUST_CHECK bool stack_table_init(struct stack_table *stacks, const struct selection *selection,
                                 size_t thread, struct error *err);
void stack_table_deinit(struct stack_table *stacks);

// The slow half of stack_table_add().
void stack_table_add_new(struct stack_table *stacks, uint32_t node);

// The number of a node of `shape`, which is added if it is new. It is NO_INDEX for the empty stack,
// and for NO_INDEX, which stands for time that a filter dropped.
static inline uint32_t stack_table_add(struct stack_table *stacks, uint32_t node)
{
    if (!node || node == NO_INDEX)
        return NO_INDEX;
    if (!stacks->numbers[node])
        stack_table_add_new(stacks, node);
    return stacks->numbers[node] - 1;
}

// Writes such a number as put_u64() does, or null.
static inline char *put_stack(char *to, uint32_t number)
{
    return number == NO_INDEX ? stpcpy(to, "null") : put_u64(to, number);
}

static inline void write_stack(struct writer *out, struct stack_table *stacks, uint32_t node)
{
    out->at = put_stack(writer_reserve(out, MAX_NUMBER_BYTES), stack_table_add(stacks, node));
}
