#include "parser/write/findings_page.h"

#include "parser/base/escape.h"
#include "parser/write/markdown.h"
#include "parser/write/text_table.h"

void page_write_name(const struct page *page, const char *name)
{
    write_report_name(page->out, name, page->is_markdown, false);
}

void page_write_heading(const struct page *page, const char *heading)
{
    write_format(page->out, page->is_markdown ? "\n### %s\n\n" : "\n%s\n", heading);
}

void page_write_states(const struct page *page, const struct state_times *states)
{
    static const char *const words[STATE_COUNT] = {"", "running", "runnable", "sleeping", "in I/O"};
    char text[200] = "";
    for (enum sched_state state = STATE_RUNNING; state < STATE_COUNT; state++)
        if (states->ns[state])
            text_join(text, ", ", "%s %s", format_duration(states->ns[state]).text, words[state]);
    if (*text && page->findings->has_states)
        write_format(page->out, "%s%s\n", page->is_markdown ? "  - " : PAGE_INDENT, text);
}

void page_start_item(const struct page *page, uint64_t time_ns)
{
    if (page->is_markdown) {
        write_format(page->out, "- **%s** ", format_duration(time_ns).text);
    } else {
        write_cell(page->out, PAGE_TIME_WIDTH, format_duration(time_ns).text);
        write_unescaped(page->out, "  ");
    }
}

void page_write_section(const struct page *page, const struct heavy_section *section)
{
    page_write_name(page, section->share.frame->name);
    if (section->caller) {
        write_unescaped(page->out, ", in ");
        page_write_name(page, section->caller->name);
    }
    write_char(page->out, '\n');
}
