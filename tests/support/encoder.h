// Writes synthetic traces in each of the layouts that artflame reads.
#pragma once
#include "parser/base/writer.h"
#include "parser/synth/trace.h"

enum synth_layout { SYNTH_REGULAR, SYNTH_STREAMING, SYNTH_PACKETS };
enum synth_clocks { SYNTH_BOTH_CLOCKS, SYNTH_WALL_ONLY, SYNTH_CPU_ONLY };

// The regular and streaming layouts keep whole microseconds, 32 bits of a method's id and 16 of a
// thread's (8 in version 1). Android 17 keeps ticks of 24 MHz, and no method on an exit.
struct synth_format {
    const char *name;
    enum synth_layout layout;
    unsigned version; // Without the mark of a streamed file.
    enum synth_clocks clocks;
    bool android17; // Which dialect of the packet layout: Android 17, or else 16.
    bool streamed;
};

// Every layout, version, clock and dialect. The first is what most devices write.
enum { SYNTH_FORMAT_COUNT = 22 };
extern const struct synth_format synth_formats[SYNTH_FORMAT_COUNT];

// NULL if there is none of that name.
const struct synth_format *synth_format_named(const char *name);

// Writes the whole trace. The caller finishes `out`.
MUST_CHECK bool synth_trace_write(const struct synth_trace *trace,
                                  const struct synth_format *format, struct writer *out,
                                  struct error *err);

// Writes records one at a time, for traces too large to hold in memory.
struct encoder {
    const struct synth_trace *tables; // Borrowed. Its records are not used.
    const struct synth_format *format;
    struct writer *out;
    uint64_t record_count;

    // The open block of the packet layout.
    uint8_t *block;
    size_t block_bytes;
    uint32_t block_records;
    uint32_t block_thread_id;
    struct synth_deltas {
        uint64_t word, wall_ns, cpu_ns, method_id;
    } previous;
};

// Writes all that precedes the records, of which the summary will promise `record_count`.
MUST_CHECK bool encoder_init(struct encoder *encoder, const struct synth_trace *tables,
                             uint64_t record_count, const struct synth_format *format,
                             struct writer *out, struct error *err);
void encoder_deinit(struct encoder *encoder); // Accepts a zeroed one.

void encoder_add(struct encoder *encoder, const struct synth_record *record);

// Writes all that follows the records.
void encoder_finish(struct encoder *encoder);
