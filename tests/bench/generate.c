// Writes the benchmark's synthetic traces to standard output.
//
//     generate SHAPE MEGABYTES [FORMAT [SEED]]
//
// MEGABYTES is the size in the regular layout; other formats get the same records.
#include "parser/base/numbers.h"
#include "parser/base/text.h"
#include "tests/bench/shapes.h"
#include "tests/support/encoder.h"

#include <stdio.h>

enum { RECORD_BYTES = 14, TABLE_ID_BYTES = 9 };

// As many as fill what the tables leave of `bytes`, and at least a quarter of it.
static uint64_t records_that_fit(const struct synth_trace *tables, uint64_t bytes)
{
    uint64_t table_bytes = 0;
    for (size_t i = 0; i < tables->threads.count; i++)
        table_bytes += TABLE_ID_BYTES + strlen(tables->threads.items[i].text);
    for (size_t i = 0; i < tables->methods.count; i++)
        table_bytes += TABLE_ID_BYTES + strlen(tables->methods.items[i].text);
    return max_u64(saturating_sub(bytes, table_bytes), bytes / 4) / RECORD_BYTES;
}

static bool generate(const struct shape *shape, uint64_t bytes, const struct synth_format *format,
                     uint64_t seed, struct error *err)
{
    CLEANUP(synth_trace_deinit)
    struct synth_trace tables = {.properties = "pid=1\nsynthetic=true\n"};
    CLEANUP(writer_deinit) struct writer out = {0};
    CLEANUP(encoder_deinit) struct encoder encoder = {0};

    if (!shape_name_all(shape, &tables, err))
        return false;
    uint64_t record_count = records_that_fit(&tables, bytes);

    // The summary precedes the records, so a first run only counts them.
    struct run rehearsal = {.wanted_records = record_count, .random_state = seed};
    if (!shape_play(shape, &rehearsal, err))
        return false;
    tables.elapsed_ns = rehearsal.latest_ns;

    struct run run = {.wanted_records = record_count, .random_state = seed, .encoder = &encoder};
    if (!writer_init(&out, (struct writer_options){.fd = STDOUT_FILENO}, err) ||
        !encoder_init(&encoder, &tables, rehearsal.record_count, format, &out, err) ||
        !shape_play(shape, &run, err))
        return false;
    encoder_finish(&encoder);
    return writer_finish(&out, err);
}

static void print_usage(void)
{
    (void)fputs("Usage: generate SHAPE MEGABYTES [FORMAT [SEED]] > FILE\nShapes:", stderr);
    for (const struct shape *shape = shapes; shape->name; shape++)
        (void)fprintf(stderr, " %s", shape->name);
    (void)fputs("\nFormats:", stderr);
    for (size_t i = 0; i < SYNTH_FORMAT_COUNT; i++)
        (void)fprintf(stderr, " %s", synth_formats[i].name);
    (void)fputs("\n", stderr);
}

int main(int argc, char **argv)
{
    const struct shape *shape = shapes;
    while (shape->name && (argc < 3 || strcmp(shape->name, argv[1]) != 0))
        shape++;
    const struct synth_format *format = synth_format_named(argc > 3 ? argv[3] : "regular");
    uint64_t megabytes = 0;
    uint64_t seed = 1;
    if (!shape->name || !format || !span_to_u64(span_of(argv[2]), 10, &megabytes) ||
        (argc > 4 && !span_to_u64(span_of(argv[4]), 10, &seed))) {
        print_usage();
        return 2;
    }
    struct error err;
    if (generate(shape, megabytes * 1000000, format, seed, &err))
        return 0;
    (void)fprintf(stderr, "generate: %s\n", err.message);
    return 1;
}
