#include "tests/support/encoder.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"

#include <inttypes.h>
#include <stdio.h>

enum { HEADER_BYTES = 32, STREAMED_MARK = 0xf0, SUMMARY_MAX_BYTES = 2048 };
enum { STREAM_METHOD = 1, STREAM_THREAD = 2, STREAM_SUMMARY = 3 };
enum { PACKET_THREAD = 0, PACKET_METHOD = 1, PACKET_BLOCK = 2, PACKET_SUMMARY = 3 };
enum { BLOCK_HEADER_BYTES = 12, ANDROID16_BUFFER_BYTES = 3 << 20 };
enum { TICKS_PER_SECOND = 24000000, FIRST_TICK = 987654321 };

const struct synth_format synth_formats[SYNTH_FORMAT_COUNT] = {
    {"regular", SYNTH_REGULAR, 3, .clocks = SYNTH_BOTH_CLOCKS},
    {"regular-wall", SYNTH_REGULAR, 3, .clocks = SYNTH_WALL_ONLY},
    {"regular-cpu", SYNTH_REGULAR, 3, .clocks = SYNTH_CPU_ONLY},
    {"regular-v2-wall", SYNTH_REGULAR, 2, .clocks = SYNTH_WALL_ONLY},
    {"regular-v2-cpu", SYNTH_REGULAR, 2, .clocks = SYNTH_CPU_ONLY},
    {"regular-v1-wall", SYNTH_REGULAR, 1, .clocks = SYNTH_WALL_ONLY},
    {"regular-v1-cpu", SYNTH_REGULAR, 1, .clocks = SYNTH_CPU_ONLY},
    {"streaming", SYNTH_STREAMING, 3, SYNTH_BOTH_CLOCKS, .streamed = true},
    {"streaming-v2-wall", SYNTH_STREAMING, 2, SYNTH_WALL_ONLY, .streamed = true},
    {"streaming-v2-cpu", SYNTH_STREAMING, 2, SYNTH_CPU_ONLY, .streamed = true},
    {"android16", SYNTH_PACKETS, 5, SYNTH_BOTH_CLOCKS, .streamed = true},
    {"android16-wall", SYNTH_PACKETS, 4, SYNTH_WALL_ONLY, .streamed = true},
    {"android16-cpu", SYNTH_PACKETS, 4, SYNTH_CPU_ONLY, .streamed = true},
    {"android16-file", SYNTH_PACKETS, 5, .clocks = SYNTH_BOTH_CLOCKS},
    {"android16-file-wall", SYNTH_PACKETS, 4, .clocks = SYNTH_WALL_ONLY},
    {"android16-file-cpu", SYNTH_PACKETS, 4, .clocks = SYNTH_CPU_ONLY},
    {"android17", SYNTH_PACKETS, 5, SYNTH_BOTH_CLOCKS, .android17 = true, .streamed = true},
    {"android17-wall", SYNTH_PACKETS, 4, SYNTH_WALL_ONLY, .android17 = true, .streamed = true},
    {"android17-cpu", SYNTH_PACKETS, 4, SYNTH_CPU_ONLY, .android17 = true, .streamed = true},
    {"android17-file", SYNTH_PACKETS, 5, SYNTH_BOTH_CLOCKS, .android17 = true},
    {"android17-file-wall", SYNTH_PACKETS, 4, SYNTH_WALL_ONLY, .android17 = true},
    {"android17-file-cpu", SYNTH_PACKETS, 4, SYNTH_CPU_ONLY, .android17 = true},
};

const struct synth_format *synth_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(synth_formats); i++)
        if (strcmp(synth_formats[i].name, name) == 0)
            return &synth_formats[i];
    return NULL;
}

// The low `bytes` of `value`, little-endian.
static void write_integer(struct writer *out, uint64_t value, size_t bytes)
{
    store_u64((uint8_t *)writer_reserve(out, sizeof value), value);
    out->at += bytes;
}

static void write_counted_text(struct writer *out, const char *text, size_t length_bytes)
{
    write_integer(out, strlen(text), length_bytes);
    write_unescaped(out, text);
}

// The text part up to its tables, followed by `ending`.
static void format_summary(const struct encoder *encoder, const char *ending,
                           char text_out[SUMMARY_MAX_BYTES])
{
    const struct synth_format *format = encoder->format;
    const struct synth_trace *tables = encoder->tables;
    const char *clocks[] = {"dual", format->version == 1 ? "global" : "wall", "thread-cpu"};
    bool in_ns = format->layout == SYNTH_PACKETS;
    (void)snprintf(text_out, SUMMARY_MAX_BYTES,
                   "*version\n%u\ndata-file-overflow=%s\nclock=%s\nelapsed-time-%s=%" PRIu64
                   "\nnum-method-calls=%" PRIu64 "\nvm=%s\n%s%s",
                   format->version, tables->overflow ? "true" : "false", clocks[format->clocks],
                   in_ns ? "nsec" : "usec", tables->elapsed_ns / (in_ns ? 1 : NS_PER_US),
                   encoder->record_count, format->version == 1 ? "dalvik" : "art",
                   tables->properties ? tables->properties : "", ending);
}

static void write_binary_header(const struct synth_format *format, struct writer *out)
{
    uint64_t start = writer_offset(out);
    write_unescaped(out, "SLOW");
    write_integer(out, format->version | (format->streamed ? STREAMED_MARK : 0), 2);
    if (format->layout != SYNTH_PACKETS) {
        write_integer(out, HEADER_BYTES, 2);
        write_integer(out, 0, 8);
        if (format->version == 3)
            write_integer(out, format->clocks == SYNTH_BOTH_CLOCKS ? 14 : 10, 2);
    } else if (format->android17) {
        write_integer(out, 0, 8);
        write_integer(out, FIRST_TICK, 8);
        write_integer(out, format->clocks == SYNTH_CPU_ONLY ? 1 : TICKS_PER_SECOND, 8);
    }
    while (writer_offset(out) < start + HEADER_BYTES)
        write_char(out, 0);
}

static void write_table_line(struct writer *out, const char *id, const char *text)
{
    write_unescaped(out, id);
    write_unescaped(out, text);
    write_char(out, '\n');
}

static void write_thread(enum synth_layout layout, const struct synth_name *thread,
                         struct writer *out)
{
    if (layout == SYNTH_REGULAR) {
        write_u64(out, thread->id);
        write_table_line(out, "\t", thread->text);
        return;
    }
    if (layout == SYNTH_STREAMING) {
        write_integer(out, 0, 2);
        write_char(out, STREAM_THREAD);
        write_integer(out, thread->id, 2);
    } else {
        write_char(out, PACKET_THREAD);
        write_integer(out, thread->id, 4);
    }
    write_counted_text(out, thread->text, 2);
}

static void write_method(enum synth_layout layout, const struct synth_name *method,
                         struct writer *out)
{
    char id[24] = "";
    if (layout == SYNTH_PACKETS) {
        write_char(out, PACKET_METHOD);
        write_integer(out, method->id, 8);
    } else {
        (void)snprintf(id, sizeof id, "%#" PRIx64 "\t", method->id);
    }
    if (layout == SYNTH_STREAMING) {
        write_integer(out, 0, 2);
        write_char(out, STREAM_METHOD);
    }
    if (layout != SYNTH_REGULAR)
        write_integer(out, strlen(id) + strlen(method->text) + 1, 2);
    write_table_line(out, id, method->text);
}

static void write_tables(const struct encoder *encoder)
{
    const struct synth_trace *tables = encoder->tables;
    enum synth_layout layout = encoder->format->layout;
    for (size_t i = 0; i < tables->threads.count; i++)
        write_thread(layout, &tables->threads.items[i], encoder->out);
    if (layout == SYNTH_REGULAR)
        write_unescaped(encoder->out, "*methods\n");
    for (size_t i = 0; i < tables->methods.count; i++)
        write_method(layout, &tables->methods.items[i], encoder->out);
}

// An unstreamed packet file names its methods after their use, which readers must cope with.
static bool tables_come_last(const struct synth_format *format)
{
    return format->layout == SYNTH_PACKETS && !format->streamed;
}

bool encoder_init(struct encoder *encoder, const struct synth_trace *tables, uint64_t record_count,
                  const struct synth_format *format, struct writer *out, struct error *err)
{
    *encoder = (struct encoder){tables, format, out, .record_count = record_count};
    if (format->layout == SYNTH_PACKETS) {
        encoder->block = allocate(ANDROID16_BUFFER_BYTES, 1, err);
        if (!encoder->block)
            return false;
    }
    if (format->layout == SYNTH_REGULAR) {
        char summary[SUMMARY_MAX_BYTES];
        format_summary(encoder, "*threads\n", summary);
        write_unescaped(out, summary);
        write_tables(encoder);
        write_unescaped(out, "*end\n");
    }
    write_binary_header(format, out);
    if (format->streamed)
        write_tables(encoder);
    return true;
}

void encoder_deinit(struct encoder *encoder)
{
    free(encoder->block);
    encoder->block = NULL;
}

static void add_fixed_record(const struct encoder *encoder, const struct synth_record *record)
{
    const struct synth_format *format = encoder->format;
    write_integer(encoder->out, record->thread_id, format->version == 1 ? 1 : 2);
    write_integer(encoder->out, record->method_id | record->action, 4);
    if (format->clocks != SYNTH_WALL_ONLY)
        write_integer(encoder->out, record->cpu_ns / NS_PER_US, 4);
    if (format->clocks != SYNTH_CPU_ONLY)
        write_integer(encoder->out, record->wall_ns / NS_PER_US, 4);
}

static void add_unsigned_delta(struct encoder *encoder, uint64_t value, uint64_t *previous)
{
    uint64_t rest = value - *previous;
    *previous = value;
    for (; rest >= 0x80; rest >>= 7)
        encoder->block[encoder->block_bytes++] = (uint8_t)(rest | 0x80);
    encoder->block[encoder->block_bytes++] = (uint8_t)rest;
}

static void add_signed_delta(struct encoder *encoder, uint64_t value, uint64_t *previous)
{
    int64_t rest = (int64_t)(value - *previous);
    *previous = value;
    for (; rest < -0x40 || rest >= 0x40; rest >>= 7)
        encoder->block[encoder->block_bytes++] = (uint8_t)(rest | 0x80);
    encoder->block[encoder->block_bytes++] = (uint8_t)(rest & 0x7f);
}

static void add_android16_record(struct encoder *encoder, const struct synth_record *record)
{
    add_signed_delta(encoder, record->method_id | record->action, &encoder->previous.word);
    if (encoder->format->clocks != SYNTH_CPU_ONLY)
        add_unsigned_delta(encoder, record->wall_ns, &encoder->previous.wall_ns);
    if (encoder->format->clocks != SYNTH_WALL_ONLY)
        add_unsigned_delta(encoder, record->cpu_ns, &encoder->previous.cpu_ns);
}

static void add_android17_record(struct encoder *encoder, const struct synth_record *record)
{
    uint64_t ticks = encoder->format->clocks == SYNTH_CPU_ONLY
                         ? record->cpu_ns
                         : FIRST_TICK + scale_u64(record->wall_ns, TICKS_PER_SECOND, NS_PER_SECOND);
    add_signed_delta(encoder, ticks << 2 | record->action, &encoder->previous.word);
    if (encoder->format->clocks == SYNTH_BOTH_CLOCKS)
        add_unsigned_delta(encoder, record->cpu_ns, &encoder->previous.cpu_ns);
    if (record->action == SYNTH_ENTER)
        add_signed_delta(encoder, record->method_id, &encoder->previous.method_id);
}

static void close_block(struct encoder *encoder)
{
    if (!encoder->block_records)
        return;
    uint32_t count = encoder->block_records;
    write_char(encoder->out, PACKET_BLOCK);
    write_integer(encoder->out, encoder->block_thread_id, 4);
    write_integer(encoder->out, encoder->format->android17 ? count : (uint16_t)count, 3);
    write_integer(encoder->out, encoder->block_bytes, 4);
    write_bytes(encoder->out, encoder->block, encoder->block_bytes);
    encoder->block_bytes = 0;
    encoder->block_records = 0;
}

static void add_packed_record(struct encoder *encoder, const struct synth_record *record)
{
    const struct synth_format *format = encoder->format;
    size_t longest_record = format->clocks == SYNTH_BOTH_CLOCKS ? 30 : 20;
    bool is_full =
        ANDROID16_BUFFER_BYTES - BLOCK_HEADER_BYTES - encoder->block_bytes < longest_record;
    bool is_same_thread = record->thread_id == encoder->block_thread_id;
    if (is_full || !is_same_thread) {
        close_block(encoder);
        // After a full buffer, Android 16 goes on from the last record in a streamed file.
        if (!is_same_thread || format->android17 || !format->streamed)
            encoder->previous = (struct synth_deltas){0};
    }
    encoder->block_thread_id = record->thread_id;
    encoder->block_records++;
    if (format->android17)
        add_android17_record(encoder, record);
    else
        add_android16_record(encoder, record);
}

void encoder_add(struct encoder *encoder, const struct synth_record *record)
{
    if (encoder->format->layout == SYNTH_PACKETS)
        add_packed_record(encoder, record);
    else
        add_fixed_record(encoder, record);
}

void encoder_finish(struct encoder *encoder)
{
    char summary[SUMMARY_MAX_BYTES];
    format_summary(encoder, "*threads\n*methods\n*end\n", summary);
    if (encoder->format->layout == SYNTH_STREAMING) {
        write_integer(encoder->out, 0, 2);
        write_char(encoder->out, STREAM_SUMMARY);
        write_counted_text(encoder->out, summary, 4);
    } else if (encoder->format->layout == SYNTH_PACKETS) {
        close_block(encoder);
        if (tables_come_last(encoder->format))
            write_tables(encoder);
        write_char(encoder->out, PACKET_SUMMARY);
        write_counted_text(encoder->out, summary, 2);
    }
}

bool synth_trace_write(const struct synth_trace *trace, const struct synth_format *format,
                       struct writer *out, struct error *err)
{
    struct encoder encoder;
    if (!encoder_init(&encoder, trace, trace->records.count, format, out, err))
        return false;
    for (size_t i = 0; i < trace->records.count; i++)
        encoder_add(&encoder, &trace->records.items[i]);
    encoder_finish(&encoder);
    encoder_deinit(&encoder);
    return true;
}
