// The pieces of the findings' report for people, each in a terminal's form and in Markdown.
#pragma once
#include "parser/findings/findings.h"
#include "parser/write/report.h"

enum { PAGE_TIME_WIDTH = 9 };

// In a terminal, lines that explain a time start below the text that follows it.
#define PAGE_INDENT "             "

struct page {
    const struct selection *selection;
    const struct findings *findings;
    struct writer *out;
    bool is_markdown;
};

void page_write_name(const struct page *page, const char *name);
void page_write_heading(const struct page *page, const char *heading);

// A line such as "3.1 ms running, 96.0 ms sleeping", or nothing if the states are not known.
void page_write_states(const struct page *page, const struct state_times *states);

// Starts a line of a list of times, which the caller ends.
void page_start_item(const struct page *page, uint64_t time_ns);

// Ends a line with the names of a section and of its caller.
void page_write_section(const struct page *page, const struct heavy_section *section);

// The launch's phases and its largest costs, in startup_text.c.
void page_write_startup(const struct page *page);
