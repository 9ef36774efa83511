// Tables of methods as JSON and CSV.
#include "parser/query/methods.h"
#include "parser/write/json.h"
#include "parser/write/writers.h"

static void put_row_fields(struct json *json, const struct selection *selection,
                           const struct method_row *row)
{
    json_put_text(json, "name", row->frame->name);
    json_put_text(json, "signature", row->frame->signature);
    json_put_text(json, "category", category_names[row->frame->category]);
    json_put_number_or_null(json, "calls", has_calls(selection), row->calls);
    json_put_number(json, "self_ns", on_clock(selection->clock, row->self));
    json_put_number(json, "total_ns", on_clock(selection->clock, row->total));
}

static void put_table(struct json *json, const char *count_key, const char *key,
                      const struct selection *selection, const struct method_table *table)
{
    json_put_number(json, count_key, table->uncut_count);
    json_open(json, key, '[');
    for (size_t i = 0; i < table->count; i++) {
        json_open(json, NULL, '{');
        put_row_fields(json, selection, &table->rows[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void open_reply(struct json *json, const struct selection *selection,
                       const struct tree *tree)
{
    json_open(json, NULL, '{');
    json_put_text(json, "clock", clock_names[selection->clock]);
    json_put_number(json, "total_ns", on_clock(selection->clock, tree->total));
}

bool write_methods_json(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!tree_init(&tree, selection, err) || !method_table_init(&table, selection, &tree, err))
        return false;
    struct json json = {.out = out};
    open_reply(&json, selection, &tree);
    put_table(&json, "method_count", "methods", selection, &table);
    write_unescaped(out, "}\n");
    return true;
}

static void put_method(struct json *json, const struct selection *selection,
                       const struct neighbours *neighbours)
{
    const struct index_facts *facts = &selection->index->facts;
    struct method_row row = neighbours->method;
    struct frame frame = *row.frame;
    frame.signature = neighbours->is_overloaded ? "" : frame.signature;
    row.frame = &frame;
    json_open(json, "method", '{');
    put_row_fields(json, selection, &row);
    json_put_number_or_null(json, "self_wall_ns", facts->has_wall, row.self.wall_ns);
    json_put_number_or_null(json, "total_wall_ns", facts->has_wall, row.total.wall_ns);
    json_put_number_or_null(json, "self_cpu_ns", facts->has_cpu, row.self.cpu_ns);
    json_put_number_or_null(json, "total_cpu_ns", facts->has_cpu, row.total.cpu_ns);
    json_close(json, '}');
}

bool write_method_json(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(neighbours_deinit) struct neighbours neighbours = {0};
    if (!tree_init(&tree, selection, err) || !neighbours_init(&neighbours, selection, &tree, err))
        return false;
    struct json json = {.out = out};
    open_reply(&json, selection, &tree);
    if (neighbours.method.frame)
        put_method(&json, selection, &neighbours);
    else
        json_put_literal(&json, "method", "null");
    put_table(&json, "caller_count", "callers", selection, &neighbours.callers);
    put_table(&json, "callee_count", "callees", selection, &neighbours.callees);
    write_unescaped(out, "}\n");
    return true;
}

bool write_methods_csv(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!tree_init(&tree, selection, err) || !method_table_init(&table, selection, &tree, err))
        return false;
    write_unescaped(out, "name,signature,category,calls,self_ns,total_ns\n");
    for (const struct method_row *row = table.rows; row < table.rows + table.count; row++) {
        write_csv_field(out, row->frame->name);
        write_char(out, ',');
        write_csv_field(out, row->frame->signature);
        write_format(out, ",%s,", category_names[row->frame->category]);
        if (has_calls(selection))
            write_u64(out, row->calls);
        write_char(out, ',');
        write_u64(out, on_clock(selection->clock, row->self));
        write_char(out, ',');
        write_u64(out, on_clock(selection->clock, row->total));
        write_char(out, '\n');
    }
    return true;
}
