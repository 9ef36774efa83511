// The rows of Grafana's flame graph panel: depth first under one root, in nanoseconds.
#include "parser/query/flame.h"
#include "parser/write/json.h"
#include "parser/write/writers.h"

static void put_row(struct json *json, const char *label, uint64_t level, uint64_t value_ns,
                    uint64_t self_ns)
{
    json_open(json, NULL, '{');
    json_put_number(json, "level", level);
    json_put_number(json, "value", value_ns);
    json_put_number(json, "self", self_ns);
    json_put_text(json, "label", label);
    write_unescaped(json->out, "}\n");
}

bool write_grafana(const struct tree *tree, const struct query *query, struct writer *out,
                   struct error *err)
{
    CLEANUP(flame_deinit) struct flame flame = {0};
    if (!flame_init(&flame, tree, query, WHOLE_FLAME, err))
        return false;
    struct json json = {.out = out};
    json_open(&json, NULL, '[');
    put_row(&json, "total", 0, flame.total_ns, 0);
    for (size_t i = 0; i < flame.nodes.count && !writer_failed(out); i++) {
        const struct flame_node *node = &flame.nodes.items[i];
        if (node->width_ns)
            put_row(&json, flame_node_name(tree, node), (uint64_t)node->depth + 1, node->width_ns,
                    min_u64(flame_node_self_ns(tree, node), node->width_ns));
    }
    write_unescaped(out, "]\n");
    return true;
}
