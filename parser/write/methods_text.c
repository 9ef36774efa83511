// Tables of methods for a terminal.
#include "parser/base/escape.h"
#include "parser/query/methods.h"
#include "parser/write/caption.h"
#include "parser/write/text_table.h"
#include "parser/write/writers.h"

enum { TIME_WIDTH = 9, SHARE_WIDTH = 6, CALLS_WIDTH = 11, CATEGORY_WIDTH = -8 };

struct printer {
    const struct selection *selection;
    struct writer *out;
    uint64_t whole_ns; // What shares are of.
};

static void write_heading(const struct printer *printer, const char *last_column)
{
    write_format(printer->out, "\n  %*s  %*s  %*s  %*s", TIME_WIDTH, "Self", SHARE_WIDTH, "",
                 TIME_WIDTH, "Total", SHARE_WIDTH, "");
    if (has_calls(printer->selection))
        write_cell(printer->out, CALLS_WIDTH, "Calls");
    write_format(printer->out, "  %*s  %s\n", CATEGORY_WIDTH, "Category", last_column);
}

static void write_time(const struct printer *printer, struct times times)
{
    uint64_t ns = on_clock(printer->selection->clock, times);
    write_cell(printer->out, TIME_WIDTH, format_duration(ns).text);
    write_cell(printer->out, SHARE_WIDTH, format_share(ns, printer->whole_ns).text);
}

static void write_row(const struct printer *printer, const struct method_row *row,
                      bool with_signature)
{
    write_time(printer, row->self);
    write_time(printer, row->total);
    if (has_calls(printer->selection))
        write_cell(printer->out, CALLS_WIDTH, format_count(row->calls).text);
    write_cell(printer->out, CATEGORY_WIDTH, category_names[row->frame->category]);
    write_unescaped(printer->out, "  ");
    write_terminal_text(printer->out, row->frame->name);
    if (with_signature)
        write_terminal_text(printer->out, row->frame->signature);
    write_char(printer->out, '\n');
}

// Signatures are long, so they stand only where two rows would look the same. The index keeps each
// text once, which makes that a comparison of pointers; beyond a screenful, all rows have them.
static bool needs_signature(const struct method_table *table, const struct method_row *row)
{
    enum { MAX_COMPARED_ROWS = 2000 };
    for (size_t i = 0; i < table->count; i++)
        if (table->count > MAX_COMPARED_ROWS ||
            (&table->rows[i] != row && table->rows[i].frame->name == row->frame->name))
            return true;
    return false;
}

static void write_table(const struct printer *printer, const struct method_table *table,
                        const char *last_column)
{
    write_heading(printer, last_column);
    for (size_t i = 0; i < table->count; i++)
        write_row(printer, &table->rows[i], needs_signature(table, &table->rows[i]));
    if (!table->uncut_count)
        write_unescaped(printer->out, "  (none)\n");
    else if (table->count < table->uncut_count)
        write_format(printer->out, "\n%s of %s rows; --limit 0 shows all.\n",
                     format_count(table->count).text, format_count(table->uncut_count).text);
}

static struct printer start_printing(const struct selection *selection, const struct tree *tree,
                                     struct writer *out)
{
    write_format(out, "%s\n", describe_selection(selection, tree).text);
    return (struct printer){selection, out, on_clock(selection->clock, tree->total)};
}

bool write_methods_text(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(method_table_deinit) struct method_table table = {0};
    if (!tree_init(&tree, selection, err) || !method_table_init(&table, selection, &tree, err))
        return false;
    struct printer printer = start_printing(selection, &tree, out);
    write_table(&printer, &table, "Method");
    return true;
}

bool write_method_text(const struct selection *selection, struct writer *out, struct error *err)
{
    CLEANUP(tree_deinit) struct tree tree = {0};
    CLEANUP(neighbours_deinit) struct neighbours neighbours = {0};
    if (!tree_init(&tree, selection, err) || !neighbours_init(&neighbours, selection, &tree, err))
        return false;
    if (!neighbours.method.frame)
        return error_set(
            err, ERROR_NO_MATCH, "no_such_method",
            "'%.200s' is on no stack of the selection. Give the name with its package, "
            "or try --thread all.",
            selection->query->method);
    struct printer printer = start_printing(selection, &tree, out);
    write_heading(&printer, "Method");
    write_row(&printer, &neighbours.method, !neighbours.is_overloaded);
    write_table(&printer, &neighbours.callers, "When called from");
    write_table(&printer, &neighbours.callees, "Callee");
    return true;
}
