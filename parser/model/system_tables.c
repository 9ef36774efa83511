#include "parser/model/system_tables.h"

#include "parser/base/text_buffer.h"
#include "parser/model/categories.h"

const char *const state_names[STATE_COUNT] = {"unknown", "running", "runnable", "sleeping", "io"};
const char *const launch_kind_names[LAUNCH_KIND_COUNT] = {"cold", "warm", "hot"};

void system_tables_deinit(struct system_tables *tables)
{
    string_set_deinit(&tables->text);
    free(tables->threads.items);
    free(tables->state_changes.items);
    free(tables->launches.items);
    free(tables->frames.items);
    free(tables->async_sections.items);
    free(tables->waits.items);
    free(tables->processes.items);
}

bool system_tables_add_text(struct system_tables *tables, struct span text, uint32_t *offset_out,
                            struct error *err)
{
    if (!tables->text.starts.count && string_set_add(&tables->text, span_of(""), err) == NO_INDEX)
        return false;
    CLEANUP(text_buffer_deinit) struct text_buffer repaired = {0};
    text_append(&repaired, text);
    uint32_t number =
        text_result(&repaired, &text, err) ? string_set_add(&tables->text, text, err) : NO_INDEX;
    if (number != NO_INDEX)
        *offset_out = tables->text.starts.items[number];
    return number != NO_INDEX;
}

bool is_process_of_package(struct span name, struct span package)
{
    // The kernel keeps this much of a name, and Android gives it the end of the package.
    enum { KERNEL_NAME_BYTES = 15 };
    struct span end = span_after(package, saturating_sub(package.length, KERNEL_NAME_BYTES));
    return name.length &&
           (spans_equal(name, package) || spans_equal(package_of_process(name), package) ||
            spans_equal(name, end));
}

bool is_app_within_any(struct span own_package, const char *wanted)
{
    for (struct span rest = span_of(wanted); rest.length;) {
        struct span package = app_package_next(&rest);
        struct span start = {own_package.start, min_u64(own_package.length, package.length)};
        if (package.length && spans_equal(start, package) &&
            (start.length == own_package.length || own_package.start[start.length] == '.'))
            return true;
    }
    return false;
}
