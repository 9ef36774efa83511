// Tables of methods for a terminal.
#include "parser/base/escape.h"
#include "parser/merge/spreads.h"
#include "parser/write/caption.h"
#include "parser/write/set_parts.h"
#include "parser/write/text_table.h"
#include "parser/write/writers.h"

enum { TIME_WIDTH = 9, SHARE_WIDTH = 6, CALLS_WIDTH = 11, CATEGORY_WIDTH = -8 };

struct printer {
    const struct tree *tree;
    struct writer *out;
    uint64_t whole_ns; // What shares are of.
    bool has_spreads;
};

static void write_heading(const struct printer *printer, const char *last_column)
{
    write_format(printer->out, "\n  %*s  %*s  %*s  %*s", TIME_WIDTH, "Self", SHARE_WIDTH, "",
                 TIME_WIDTH, "Total", SHARE_WIDTH, "");
    if (tree_has_calls(printer->tree))
        write_cell(printer->out, CALLS_WIDTH, "Calls");
    if (printer->has_spreads)
        write_spread_heading(printer->out);
    write_format(printer->out, "  %*s  %s\n", CATEGORY_WIDTH, "Category", last_column);
}

static void write_time(const struct printer *printer, uint64_t ns)
{
    write_cell(printer->out, TIME_WIDTH, format_duration(ns).text);
    write_cell(printer->out, SHARE_WIDTH, format_share(ns, printer->whole_ns).text);
}

static void write_row(const struct printer *printer, const struct method_row *row,
                      bool with_signature)
{
    write_time(printer, method_self_ns(printer->tree, row));
    write_time(printer, method_total_ns(printer->tree, row));
    if (tree_has_calls(printer->tree))
        write_cell(printer->out, CALLS_WIDTH, format_count(row->calls).text);
    if (printer->has_spreads)
        write_spread_cells(printer->out, printer->tree, row->spread);
    write_cell(printer->out, CATEGORY_WIDTH, category_names[row->frame->category]);
    write_unescaped(printer->out, "  ");
    write_terminal_text(printer->out, row->frame->name);
    if (with_signature)
        write_terminal_text(printer->out, row->frame->signature);
    write_char(printer->out, '\n');
}

// Signatures are long, so they stand only where two rows would look the same. The index keeps each
// text once, which makes that a comparison of pointers unless the rows are merged ones. Beyond a
// screenful, all rows have them.
static bool needs_signature(const struct tree *tree, const struct method_table *table,
                            const struct method_row *row)
{
    enum { MAX_COMPARED_ROWS = 2000 };
    for (size_t i = 0; i < table->count; i++) {
        const char *name = table->rows[i].frame->name;
        const bool is_same =
            tree->merged ? strcmp(name, row->frame->name) == 0 : name == row->frame->name;
        if (table->count > MAX_COMPARED_ROWS || (&table->rows[i] != row && is_same))
            return true;
    }
    return false;
}

static void write_table(const struct printer *printer, const struct method_table *table,
                        const char *last_column)
{
    write_heading(printer, last_column);
    for (size_t i = 0; i < table->count; i++)
        write_row(printer, &table->rows[i], needs_signature(printer->tree, table, &table->rows[i]));
    if (!table->uncut_count)
        write_unescaped(printer->out, "  (none)\n");
    else if (table->count < table->uncut_count)
        write_format(printer->out, "\n%s of %s rows; --limit 0 shows all.\n",
                     format_count(table->count).text, format_count(table->uncut_count).text);
}

static struct printer start_printing(const struct tree *tree, const struct query *query,
                                     struct writer *out)
{
    write_format(out, "%s\n", caption_describe(tree, query).text);
    return (struct printer){tree, out, tree_ns(tree, tree->total), tree->merged != NULL};
}

bool write_methods_text(const struct tree *tree, const struct query *query, struct writer *out,
                        struct error *err)
{
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!method_table_init_spread(&table, tree, query, err))
        return false;
    struct printer printer = start_printing(tree, query, out);
    write_table(&printer, &table, "Method");
    return true;
}

bool write_method_text(const struct tree *tree, const struct query *query, struct writer *out,
                       struct error *err)
{
    CLEANUP(neighbours_deinit) struct neighbours neighbours = {0};
    if (!neighbours_init(&neighbours, tree, query, err))
        return false;
    if (!neighbours.method.frame)
        return error_set(
            err, ERROR_NO_MATCH, "no_such_method",
            "'%.200s' is on no stack of the selection. Give the name with its package, "
            "or try --thread all.",
            query->method);
    CLEANUP(method_spread_deinit) struct method_spread spread = {0};
    if (tree->merged && !method_spread_init(&spread, tree->merged, err))
        return false;
    neighbours.method.spread = &spread.all;
    struct printer printer = start_printing(tree, query, out);
    write_heading(&printer, "Method");
    write_row(&printer, &neighbours.method, !neighbours.is_overloaded);
    if (tree->merged) {
        write_format(out, "\nSlowest: %s in ", format_duration(spread.all.slowest_ns).text);
        write_terminal_text(out, spread.all.slowest_trace);
        write_char(out, '\n');
    }
    printer.has_spreads = false;
    write_table(&printer, &neighbours.callers, "When called from");
    write_table(&printer, &neighbours.callees, "Callee");
    return true;
}
