// Tables of methods as JSON and CSV.
#include "parser/write/methods_data.h"

#include "parser/write/set_parts.h"
#include "parser/write/used_frames.h"
#include "parser/write/writers.h"

static void open_row(struct json *json, const char *key, const struct tree *tree,
                     const struct method_row *row)
{
    json_open_method(json, key, row->frame);
    json_put_text(json, "source_file", row->frame->source_file);
    json_put_number_or_null(json, "calls", tree_has_calls(tree), row->calls);
    json_put_number(json, "self_ns", method_self_ns(tree, row));
    json_put_number(json, "total_ns", method_total_ns(tree, row));
    json_put_spread(json, row->spread);
}

static void put_table(struct json *json, const char *count_key, const char *key,
                      const struct tree *tree, const struct method_table *table)
{
    json_put_number(json, count_key, table->uncut_count);
    json_open(json, key, '[');
    for (size_t i = 0; i < table->count; i++) {
        open_row(json, NULL, tree, &table->rows[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static bool open_reply(struct json *json, const char *key, const struct tree *tree,
                       struct error *err)
{
    json_open(json, key, '{');
    json_put_text(json, "clock", clock_names[tree->timing.clock]);
    json_put_number(json, "total_ns", tree_ns(tree, tree->total));
    return json_put_set(json, tree, err);
}

bool write_methods_json(const struct tree *tree, const struct query *query, struct writer *out,
                        struct error *err)
{
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!method_table_init_spread(&table, tree, query, err))
        return false;
    struct json json = {.out = out};
    if (!open_reply(&json, NULL, tree, err))
        return false;
    if (query->locate)
        json_put_number_or_null(&json, "located_offset", table.is_located, table.located_offset);
    put_table(&json, "method_count", "methods", tree, &table);
    write_unescaped(out, "}\n");
    return true;
}

static void put_clock_times(struct json *json, const struct tree *tree,
                            const struct method_row *row)
{
    json_put_number_or_null(json, "self_wall_ns", tree->timing.has_wall, row->self.wall_ns);
    json_put_number_or_null(json, "total_wall_ns", tree->timing.has_wall, row->total.wall_ns);
    json_put_number_or_null(json, "self_cpu_ns", tree->timing.has_cpu, row->self.cpu_ns);
    json_put_number_or_null(json, "total_cpu_ns", tree->timing.has_cpu, row->total.cpu_ns);
    if (!tree->merged)
        return;
    const bool is_known = tree_sums_waiting(tree);
    json_put_number_or_null(json, "self_waiting_ns", is_known, method_self_ns(tree, row));
    json_put_number_or_null(json, "total_waiting_ns", is_known, method_total_ns(tree, row));
}

bool json_put_heaviest_methods(struct json *json, const char *key, const struct tree *tree,
                               size_t max_rows, struct error *err)
{
    CLEANUP(method_table_deinit) struct method_table table = {0};
    const struct query query = {.order = ORDER_TOTAL, .limit = max_rows};
    if (!method_table_init_spread(&table, tree, &query, err) || !open_reply(json, key, tree, err))
        return false;
    json_put_number(json, "method_count", table.uncut_count);
    json_open(json, "methods", '[');
    for (size_t i = 0; i < table.count; i++) {
        open_row(json, NULL, tree, &table.rows[i]);
        put_clock_times(json, tree, &table.rows[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
    return true;
}

static bool put_method(struct json *json, const struct tree *tree, const struct query *query,
                       const struct neighbours *neighbours, struct error *err)
{
    CLEANUP(free_pointer) char *source_url = NULL;
    if (!source_link_create(query->source_links, neighbours->method.frame, &source_url, err))
        return false;
    struct method_row row = neighbours->method;
    struct frame frame = *row.frame;
    frame.signature = neighbours->is_overloaded ? "" : frame.signature;
    row.frame = &frame;
    open_row(json, "method", tree, &row);
    put_clock_times(json, tree, &row);
    json_put_text(json, "source_url", source_url);
    json_close(json, '}');
    return true;
}

bool write_method_json(const struct tree *tree, const struct query *query, struct writer *out,
                       struct error *err)
{
    CLEANUP(neighbours_deinit) struct neighbours neighbours = {0};
    if (!neighbours_init(&neighbours, tree, query, err))
        return false;
    CLEANUP(method_spread_deinit) struct method_spread spread = {0};
    struct json json = {.out = out};
    if ((tree->merged && !method_spread_init(&spread, tree->merged, err)) ||
        !open_reply(&json, NULL, tree, err))
        return false;
    neighbours.method.spread = tree->merged ? &spread.all : NULL;
    if (json_has(&json, "method", neighbours.method.frame) &&
        !put_method(&json, tree, query, &neighbours, err))
        return false;
    if (query->by_label)
        json_put_label_groups(&json, &spread, query);
    put_table(&json, "caller_count", "callers", tree, &neighbours.callers);
    put_table(&json, "callee_count", "callees", tree, &neighbours.callees);
    write_unescaped(out, "}\n");
    return true;
}

bool write_methods_csv(const struct tree *tree, const struct query *query, struct writer *out,
                       struct error *err)
{
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!method_table_init_spread(&table, tree, query, err))
        return false;
    write_unescaped(out, "name,signature,category,calls,self_ns,total_ns");
    write_unescaped(out, tree->merged ? ",traces,p50_ns,p90_ns,slowest_ns,slowest_trace\n" : "\n");
    for (const struct method_row *row = table.rows; row < table.rows + table.count; row++) {
        write_csv_field(out, row->frame->name);
        write_char(out, ',');
        write_csv_field(out, row->frame->signature);
        write_format(out, ",%s,", category_names[row->frame->category]);
        if (tree_has_calls(tree))
            write_u64(out, row->calls);
        write_char(out, ',');
        write_u64(out, method_self_ns(tree, row));
        write_char(out, ',');
        write_u64(out, method_total_ns(tree, row));
        if (row->spread)
            write_spread_csv(out, row->spread);
        write_char(out, '\n');
    }
    return true;
}
