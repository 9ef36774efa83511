#include "parser/results/trace_names.h"

#include <ctype.h>
#include <stdio.h>

static const char *const extensions[] = {".gz", ".zip", ".perfetto-trace", ".trace"};
static const char *const profilers[] = {"-methodTracing", "-stackSampling", "-stackSamplingLegacy"};

const char *file_name_of(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static bool take_suffix(struct span *text, const char *suffix)
{
    const bool is_there = span_ends_with(*text, suffix);
    text->length -= is_there ? strlen(suffix) : 0;
    return is_there;
}

// Each 0 of the shape stands for a digit. One character parts the date from what comes before it.
static struct span take_date(struct span *text, const char *shape)
{
    if (text->length <= strlen(shape))
        return span_of("");
    const struct span date = span_after(*text, text->length - strlen(shape));
    for (size_t i = 0; i < date.length; i++)
        if (shape[i] == '0' ? !isdigit((unsigned char)date.start[i]) : date.start[i] != '-')
            return span_of("");
    text->length -= date.length + 1;
    return date;
}

struct trace_name trace_name_parse(const char *path)
{
    struct trace_name name = {span_of(file_name_of(path)), .iteration = NO_INDEX, .profiler = ""};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        take_suffix(&name.stem, extensions[i]);
    name.date = take_date(&name.stem, "0000-00-00-00-00-00");
    if (!name.date.length)
        name.date = take_date(&name.stem, "0000-00-00");
    for (size_t i = 0; i < COUNT_OF(profilers) && !*name.profiler; i++)
        if (take_suffix(&name.stem, profilers[i]))
            name.profiler = profilers[i];

    struct span rest = name.base_stem = name.stem;
    while (rest.length && isdigit((unsigned char)rest.start[rest.length - 1]))
        rest.length--;
    uint64_t number;
    if (span_to_u64(span_after(name.stem, rest.length), 10, &number) && number < NO_INDEX &&
        take_suffix(&rest, "_iter")) {
        name.iteration = (uint32_t)number;
        name.base_stem = rest;
    }
    return name;
}

static bool is_kept_in_file_names(char character)
{
    return isalnum((unsigned char)character) || character == '.' || character == '_' ||
           character == '-';
}

struct trace_stem trace_stem_of(const struct benchmark *benchmark, bool with_warnings)
{
    const char *class_end = benchmark->name + benchmark->test_offset - 1;
    const char *dot = memrchr(benchmark->name, '.', benchmark->test_offset - 1);
    const char *class_name = dot ? dot + 1 : benchmark->name;
    struct trace_stem raw;
    (void)snprintf(raw.text, sizeof raw.text, "%.*s_%s%s", (int)(class_end - class_name),
                   class_name, with_warnings ? benchmark->warnings : "", class_end + 1);
    struct trace_stem stem = {0};
    char *to = stem.text;
    for (const char *at = raw.text; *at; at++) {
        if (is_kept_in_file_names(*at))
            *to++ = *at;
        else if (at == raw.text || is_kept_in_file_names(at[-1]))
            *to++ = '_';
    }
    return stem;
}
