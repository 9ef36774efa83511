#include "parser/synth/example.h"

#include "parser/base/units.h"

#include <inttypes.h>

extern const char example_outline[];
__asm__(".pushsection .rodata\n"
        "example_outline:\n"
        ".incbin \"parser/synth/framework.outline\"\n"
        ".incbin \"parser/synth/example.outline\"\n"
        ".byte 0\n"
        ".popsection");

static void write_text_part(const struct synth_trace *trace, struct writer *out)
{
    write_format(out,
                 "*version\n3\ndata-file-overflow=false\nclock=dual\nelapsed-time-usec=%" PRIu64
                 "\nnum-method-calls=%zu\nvm=art\npid=4242\nsynthetic=true\n"
                 "description=The start-up of an invented app, written by artflame\n*threads\n",
                 trace->elapsed_ns / NS_PER_US, trace->records.count);
    for (size_t i = 0; i < trace->threads.count; i++)
        write_format(out, "%" PRIu64 "\t%s\n", trace->threads.items[i].id,
                     trace->threads.items[i].text);
    write_unescaped(out, "*methods\n");
    for (size_t i = 0; i < trace->methods.count; i++)
        write_format(out, "%#" PRIx64 "\t%s\n", trace->methods.items[i].id,
                     trace->methods.items[i].text);
    write_unescaped(out, "*end\n");
}

// Writes the regular layout, version 3, with both clocks: what most devices write. The file is
// little-endian, like the machine.
bool write_example_variant(struct synth_variant variant, struct writer *out, struct error *err)
{
    enum { HEADER_BYTES = 32, RECORD_BYTES = 14 };
    static const char header[HEADER_BYTES] = {
        'S', 'L', 'O', 'W', [4] = 3, [6] = HEADER_BYTES, [16] = RECORD_BYTES};
    CLEANUP(synth_trace_deinit) struct synth_trace trace = {0};
    if (!synth_trace_from_outline(example_outline, variant, &trace, err))
        return false;
    write_text_part(&trace, out);
    write_bytes(out, header, sizeof header);
    for (size_t i = 0; i < trace.records.count; i++) {
        const struct synth_record *record = &trace.records.items[i];
        const uint32_t fields[] = {(uint32_t)record->method_id | record->action,
                                   (uint32_t)(record->cpu_ns / NS_PER_US),
                                   (uint32_t)(record->wall_ns / NS_PER_US)};
        write_bytes(out, &record->thread_id, sizeof(uint16_t));
        write_bytes(out, fields, sizeof fields);
    }
    return true;
}

bool write_example_trace(struct writer *out, struct error *err)
{
    return write_example_variant((struct synth_variant){0}, out, err);
}
