#include "tests/fuzz/traces.h"

#include "parser/index/ingest.h"
#include "parser/synth/outline.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/reports.h"
#include "tests/support/encoder.h"

#include <sys/mman.h>

static const char seed_outline[] = "thread 1 main\n"
                                   "  android.app.Activity.performCreate\n"
                                   "  > com.example.Main.run 100us\n"
                                   "    com.example.Tree.walk x2\n"
                                   "      com.example.Tree.walk\n"
                                   "        org.lib.Json.load 50us\n"
                                   "    java.lang.Object.wait(JI)V wait 300us\n"
                                   "  android.os.MessageQueue.nativePollOnce wait 200us\n"
                                   "thread 2 worker\n"
                                   "  org.lib.Json.load 200us\n";

// Besides whole calls, it has one that began before the recording and one that never ends.
static void write_trace(const struct synth_format *format, bool gzip, size_t extra_calls,
                        struct writer *out)
{
    struct error err;
    CLEANUP(synth_trace_deinit) struct synth_trace trace = {.properties = "pid=1\n"};
    require(synth_trace_from_outline(seed_outline, (struct synth_variant){0}, &trace, &err), &err);
    struct synth_record record = trace.records.items[trace.records.count - 1];
    for (size_t i = 0; i < 2 + 2 * extra_calls; i++) {
        record.action = i % 2 ? SYNTH_ENTER : SYNTH_EXIT;
        record.wall_ns += 2000;
        require(synth_trace_add_record(&trace, record, &err), &err);
    }
    trace.elapsed_ns += 100000;
    require(writer_init(out, (struct writer_options){.fd = -1, .gzip = gzip}, &err) &&
                synth_trace_write(&trace, format, out, &err) && writer_finish(out, &err),
            &err);
}

void write_seed_trace(struct writer *out)
{
    write_trace(&synth_formats[0], false, 0, out);
}

// A descriptor of the trace's index, or -1 if the trace was refused.
static int ingest_input(struct input input)
{
    struct ingest_options options = {.limits = DEFAULT_TRACE_LIMITS};
    options.limits.max_unpacked_bytes = 1 << 20;
    struct error err = {0};
    int fd = memfd_create("index", 0);
    if (ingest(&input, &options, fd, &err))
        return fd;
    require_input_error(&err);
    close(fd);
    return -1;
}

static int ingest_bytes(const void *bytes, size_t size)
{
    return ingest_input(input_from_memory(&(struct memory_file){bytes, size}));
}

// Whatever ingest accepts must give an index that opens.
struct index *index_of(struct input trace)
{
    CLEANUP(close_descriptor) int fd = ingest_input(trace);
    struct error err;
    struct index *index = fd < 0 ? NULL : index_open(fd, &err);
    require(index || fd < 0, &err);
    return index;
}

static int ingest_seed(const struct synth_format *format, size_t extra_calls)
{
    CLEANUP(writer_deinit) struct writer trace = {0};
    write_trace(format, false, extra_calls, &trace);
    return ingest_bytes(trace.memory.items, trace.memory.count);
}

static void save_trace_seeds(enum synth_layout layout, bool gzip)
{
    for (size_t i = 0; i < 2 * SYNTH_FORMAT_COUNT; i++) {
        const struct synth_format *format = &synth_formats[i / 2];
        if (format->layout != layout)
            continue;
        CLEANUP(writer_deinit) struct writer trace = {0};
        write_trace(format, gzip, i % 2 * 300, &trace);
        save_seed(trace.memory.items, trace.memory.count);
        if (!format->android17 || gzip)
            continue;
        // The same records in the dialect that has neither a first tick nor a tick rate.
        enum { FIRST_TICK_AT = 14 };
        memset(trace.memory.items + FIRST_TICK_AT, 0, 2 * sizeof(uint64_t));
        save_seed(trace.memory.items, trace.memory.count);
    }
}

void save_regular_seeds(void)
{
    save_trace_seeds(SYNTH_REGULAR, false);
}

void save_streaming_seeds(void)
{
    save_trace_seeds(SYNTH_STREAMING, false);
}

void save_packet_seeds(void)
{
    save_trace_seeds(SYNTH_PACKETS, false);
}

void save_gzip_seeds(void)
{
    save_trace_seeds(SYNTH_REGULAR, true);
    save_trace_seeds(SYNTH_STREAMING, true);
    save_trace_seeds(SYNTH_PACKETS, true);
}

// Protobuf by hand. Each record is its length, then one field's tag, length and bytes.
void save_simpleperf_seed(void)
{
    static const char seed[] =
        "SIMPLEPERF\1\0"
        "\45\0\0\0\52\43\12\11cpu-clock\12\22sched:sched_switch\60\1\42\0"        // Event types.
        "\30\0\0\0\12\26\10\12\20\1\32\4\20\0\30\1\32\4\20\0\30\0\40\7\50\0\60\0" // A sample.
        "\20\0\0\0\12\16\10\36\20\1\32\4\20\0\30\0\40\1\50\1" // One as it leaves the CPU.
        "\10\0\0\0\62\6\10\0\20\37\30\1"                      // Switched off,
        "\10\0\0\0\62\6\10\1\20\74\30\1"                      // and on.
        "\16\0\0\0\12\14\10\120\20\2\32\4\10\5\20\0\40\7"     // A frame without a symbol.
        "\6\0\0\0\22\4\10\3\20\1"                             // Losses.
        "\24\0\0\0\32\22\10\0\22\4/a.o\32\3a.b\32\3c.d"       // A file and its symbols.
        "\14\0\0\0\42\12\10\1\20\1\32\4main"                  // A thread.
        "\0\0\0\0";
    CLEANUP(close_descriptor) int fd = ingest_bytes(seed, sizeof seed - 1);
    struct error err;
    require(fd >= 0 || error_set(&err, ERROR_SYSTEM, "bad_seed", "The seed is refused."), &err);
    save_seed(seed, sizeof seed - 1);
}

void run_trace(const uint8_t *bytes, size_t size)
{
    struct index *index = index_of(input_from_memory(&(struct memory_file){bytes, size}));
    if (index)
        run_some_query(index, size + bytes[size - 1]);
    index_close(index);
}

// An input of this target is an index, then one byte that chooses the query and the report.
void save_index_seeds(void)
{
    for (size_t i = 0; i < 3 * seed_query_count; i++) {
        CLEANUP(close_descriptor)
        int fd = ingest_seed(&synth_formats[i / seed_query_count], i % 2 * 600);
        static uint8_t bytes[1 << 20];
        ssize_t size = pread(fd, bytes, sizeof bytes - 1, 0);
        struct error err;
        require(size > 0 || error_from_errno(&err, "Cannot read an index"), &err);
        bytes[size] = (uint8_t)(i * 7);
        save_seed(bytes, (size_t)size + 1);
    }
}

void run_index(const uint8_t *bytes, size_t size)
{
    CLEANUP(close_descriptor) int fd = memfd_create("index", 0);
    if (!size || !write_fully(fd, bytes, size - 1))
        return;
    struct error err = {0};
    struct index *index = index_open(fd, &err);
    require(index || err.kind == ERROR_BAD_INDEX, &err);
    if (index)
        run_some_query(index, bytes[size - 1]);
    index_close(index);
}

void save_query_seeds(void)
{
    for (size_t i = 0; i < seed_query_count; i++)
        save_seed(seed_queries[i], strlen(seed_queries[i]));
}

void run_query(const uint8_t *bytes, size_t size)
{
    static struct index *index;
    if (!index) {
        CLEANUP(close_descriptor) int fd = ingest_seed(&synth_formats[0], 600);
        struct error err;
        index = index_open(fd, &err);
        require(index, &err);
    }
    run_query_text(index, (struct span){(const char *)bytes, size}, size);
}
