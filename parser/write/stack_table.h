// Numbers the stacks of one thread that an export uses, each after its prefix, as the Firefox
// Profiler's formats want them.
#pragma once
#include "parser/base/writer.h"
#include "parser/query/tree.h"

struct stack_table {
    struct tree shape;
    uint32_t *numbers;     // By node of `shape`: its place in `nodes` plus one, or 0.
    ARRAY(uint32_t) nodes; // Has room for all.
};

// `thread` is a place in the selection. Call stack_table_deinit() even if this fails.
MUST_CHECK bool stack_table_init(struct stack_table *stacks, const struct selection *selection,
                                 size_t thread, struct error *err);
void stack_table_deinit(struct stack_table *stacks);

// Puts the number of a node of `shape`, which is added if it is new, as put_u64() does. The empty
// stack, and NONE for time that a filter dropped, are null.
char *put_stack(char *to, struct stack_table *stacks, uint32_t node);

static inline void write_stack(struct writer *out, struct stack_table *stacks, uint32_t node)
{
    out->at = put_stack(writer_room(out, MAX_NUMBER_BYTES), stacks, node);
}
