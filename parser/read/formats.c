#include "parser/read/formats.h"

#include "parser/read/other_formats.h"

extern const struct trace_format regular_format, streaming_format, packets_format,
    simpleperf_format, atrace_format, perfetto_format;

static const struct trace_format *const formats[] = {
    &regular_format,  &streaming_format, &packets_format, &simpleperf_format,
    &atrace_format, // Before Perfetto, whose first byte is a line feed.
    &perfetto_format,
};

const struct trace_format *trace_format_detect(struct span start, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->detect(start))
            return formats[i];
    refuse_other_format(start, err);
    return NULL;
}
