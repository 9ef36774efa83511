#include "parser/synth/example.h"

#include "parser/synth/encoder.h"
#include "parser/synth/outline.h"

extern const char example_outline[];
__asm__(".pushsection .rodata\n"
        "example_outline:\n"
        ".incbin \"parser/synth/framework.outline\"\n"
        ".incbin \"parser/synth/example.outline\"\n"
        ".byte 0\n"
        ".popsection");

bool write_example_trace(struct writer *out, struct error *err)
{
    CLEANUP(synth_trace_deinit)
    struct synth_trace trace = {
        .properties = "pid=4242\nsynthetic=true\n"
                      "description=The start-up of an invented app, written by artflame\n",
    };
    return record_outline(example_outline, &trace, err) &&
           write_synth_trace(&trace, synth_format_named("regular"), out, err);
}
