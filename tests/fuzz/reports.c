#include "tests/fuzz/reports.h"

#include "parser/write/report.h"
#include "tests/fuzz/harness.h"

enum { MAX_OUTPUT_BYTES = 64 << 10 };

const char *const seed_queries[] = {
    "",
    "thread=all\nclock=cpu\nsort=total\nlimit=3\noffset=1\ntheme=dark\ntitle=<t>",
    "from_ns=20000\nto=900us\nclock=waiting\nwidth=40\nsearch=ma.n|load\nsort=name",
    "thread=main\nthread=2\ninverted=true\nhide_idle=true\nhide_assumed=true\nsort=calls",
    "tracks=true\nthread=all\nwidth=16\nmode=sampled\ninterval=50us\napp=org.lib,com.example",
    "part=asynchronous\nwidth=16\nrows=2",
    "part=frames\nwidth=4\nfrom=1us",
    "part=states\nmethod=inflate\nthread=all",
    "transform=recursion:com.example.Tree.walk\ntransform=merge:com.example.Main.run\nfrom=1us",
    "transform=drop:java.lang.Object.wait(JI)V\ncategory=app,other",
    "transform=focus:com.example.Tree.walk\ntransform=collapse:org.lib.Json.load",
    "top_row=1\nrows=2\nleft_ns=1000\nright_ns=90000",
    "callers_of=org.lib.Json.load\nmethod=org.lib.Json.load\nwidth=0\nopen=1\nmode=instrumented",
    "width=0\ninverted=true\nsearch=load\nfind=previous\noffset=1\nlimit=2",
    "sort=total\nlocate=org.lib.Json.load",
    "select=12345\nunfolded=true\nmethod=com.example.Tree.walk()V\nto_ns=700000",
};
const size_t seed_query_count = COUNT_OF(seed_queries);

static void run_report(const struct report *report, const struct index *index,
                       const struct query *query)
{
    struct error err = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    struct writer_options options = {.fd = -1, .max_bytes = MAX_OUTPUT_BYTES};
    require(writer_init(&out, options, &err), &err);
    if (!report_write(report, index, query, &out, &err) || !writer_finish(&out, &err))
        require(err.code && err.message[0] && text_is_utf8(span_of(err.message)), &err);
    else if (strstr(report->content_type, "json"))
        require_json(report->name, &out);
}

// The JSON replies, then `info`, then the export formats, and round again.
static void run_chosen_report(const struct index *index, const struct query *query, size_t choice)
{
    const struct report *replies[] = {&methods_report,  &method_report,   &flame_report,
                                      &timeline_report, &findings_report, &metrics_report};
    size_t format_count = 0;
    while (export_formats[format_count].name)
        format_count++;
    choice %= COUNT_OF(replies) + 1 + format_count;
    struct error err;
    if (choice < COUNT_OF(replies))
        run_report(replies[choice], index, query);
    else if (choice == COUNT_OF(replies))
        json_decref(report_info(index, query, &err));
    else
        run_report(&export_formats[choice - COUNT_OF(replies) - 1], index, query);
}

void set_query_lines(struct query *query, char *text)
{
    while (text) {
        char *value = strsep(&text, "\n");
        const char *name = strsep(&value, "=");
        struct error err;
        if (value && !query_set(query, name, value, &err))
            require(err.kind == ERROR_USAGE && text_is_utf8(span_of(err.message)), &err);
    }
}

void run_query_text(const struct index *index, struct span text, size_t report_choice)
{
    char *copy = strndup(text.start, text.length);
    struct query query;
    query_init(&query);
    set_query_lines(&query, copy);
    run_chosen_report(index, &query, report_choice);
    query_deinit(&query);
    free(copy);
}

void run_some_query(const struct index *index, size_t choice)
{
    run_query_text(index, span_of(seed_queries[choice % seed_query_count]),
                   choice / seed_query_count);
}
