#include "tests/fuzz/system_traces.h"

#include "parser/base/digits.h"
#include "parser/index/system.h"
#include "parser/mapping/renaming.h"
#include "parser/query/frames.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/reports.h"
#include "tests/fuzz/traces.h"

#include <zlib.h>
#include <zstd.h>

// Protobuf fields, each its number and then ":5" for a number, "'text'", or "{...}" for a message.
static const char packets[] =
    "1{45{1{3'5.10'}2'seed'5:33}} 1{69{2:1}8:5} 1{33{2{1{100{3'a.app'}}}}} 1{78{3{2'a.app'}}}"
    "1{2{1{1:7 3'a.app'}1{1:3 3'system_server'}2{1:8 2'RenderThread'3:7}}}"
    "1{6{1{1:6 2:100}1{1:3 2:50}1{1:64 2:1 3:1 4:10}} 10:2 13:1 59{58:64 11{11:1}12{1{2:1000}}}}"
    "1{1{1:0 2{1:10 2:3 3{2'B|3|MetricsLogger:launchObserverNotifyIntentStarted'}}"
    "  2{1:11 2:3 3{2'S|3|launching: a.app|0'}} 2{1:12 2:7 3{2'B|7|Choreographer#doFrame 5'}}"
    "  2{1:13 2:7 50{1:1 3:3}} 2{1:14 2:3 51{1:1}} 2{1:15 2:3 50{1:2 3:7 5:1}} 2{1:16 2:7 51{1:2}}"
    "  2{1:17 2:8 3{2'B|7|DrawFrames 5'}} 2{1:18 2:7 3{2'E|7'}} 2{1:19 2:8 3{2'E'}}"
    "  2{1:20 2:3 3{2'F|3|launching: a.app|0'}} 2{1:21 2:7 235{1:9 2'pool'3:65536}}"
    "  2{1:22 2:9 3{2'B|7|monitor contention with owner w (8) at void a.b.c()(B:1) waiters=0'}}"
    "  2{1:23 2:7 3{2'G|7|track|name|1'}} 2{1:24 4{2:7 4:2 5'w'6:8}} 2{1:25 18{1:7 3:1}}"
    "  4{1:9 1:2 2:0 2:1 3:8 3:7 5'main'6:0 6:0 7:26 8:7}}}"
    "1{8:12 76{3{1:1 2:5 4:7}}} 1{8:12 76{4{1:2 2:5 4:7}}} 1{8:15 76{5{1:1}}} 1{8:19 76{5{1:2}}}"
    "1{60{1:1 2'Method Trace'4{1:7 2:7}9:1}} 1{60{1:2 3{1:7 6'a.app'}}} 1{60{1:3 5:2 2'async'}}"
    "1{10:2 8:1 13:2 12{2{1:1 2'a.b.c: ()V'}} 11{9:1 10:1}} 1{10:2 8:1 11{9:2}}"
    "1{8:30 11{9:1 11:3 23'load'}}"
    "1{10:2 8:1 12{5{1:1 2'_ZN1a1bEi'}5{1:2 2'a.b.c'}6{1:1 2:1 3:1}6{1:2 2:2 3:1 4:9}"
    "  7{1:1 2:1 2:2}17{1:1 2'base.apk'}19{1:1 7:1}} 66{2:7 3:7 4:1}}"
    "1{64{3{1'a.b'2'org.C'4{1'c'2'run'}}}} 1{61{1'/base.apk'3{1:0 2{1'start'}}}}"
    "1{34{1:1 2{3:1}}} 1{35{1{3:1}}}";

static const char text[] =
    "# tracer: nop\n"
    "# entries-in-buffer/entries-written: 9/9\n"
    "a.app-7 (  7) [000] ...1 5.000001: tracing_mark_write: B|7|Choreographer#doFrame\n"
    "a.app-7 [000] 5.000002: sched_switch: prev_pid=7 prev_state=D ==> next_comm=r t next_pid=8\n"
    "<...>-8 (-----) [001] d..2 5.000003: 0: B|7|DrawFrame\n"
    "<...>-8 [001] 5.000004: sched_wakeup: comm=a.app pid=7\n"
    "<...>-8 [001] 5.000005: sched_blocked_reason: pid=7 iowait=1\n"
    "<...>-8 [001] 5.000006: binder_transaction: transaction=1 dest_proc=3 reply=0 flags=0x10\n"
    "<...>-7 [001] 5.000007: binder_transaction_received: transaction=1\n"
    "<...>-8 [001] 5.000008: task_newtask: pid=9 comm=pool clone_flags=10000\n"
    "<...>-9 [001] 5.000009: task_rename: pid=9 newcomm=w oom_score_adj=0\n"
    "<...>-9 [001] 5.000010: print: B|7|VerifyClass a.b\n"
    "CPU:1 [LOST 2 EVENTS]\n"
    "USER PID PPID VSZ RSS WCHAN PC S NAME\nu0 7 1 0 0 0 0 S a.app\n"
    "USER PID TID CMD\nu0 7 8 RenderThread\n";

struct seed {
    uint8_t bytes[8192];
    size_t length;
};

static void put_bytes(struct seed *seed, const void *bytes, size_t count)
{
    memcpy(seed->bytes + seed->length, bytes, count);
    seed->length += count;
}

static void put_number(struct seed *seed, uint64_t value)
{
    char *start = (char *)seed->bytes;
    seed->length = (size_t)(put_varint(start + seed->length, value) - start);
}

// A length has two bytes, padded as Perfetto pads them, and is filled in when its field ends.
static size_t open_field(struct seed *seed, uint64_t number)
{
    put_number(seed, number << 3 | 2);
    return seed->length += 2;
}

static void close_field(struct seed *seed, size_t start)
{
    seed->bytes[start - 2] = (uint8_t)((seed->length - start) | 0x80);
    seed->bytes[start - 1] = (uint8_t)((seed->length - start) >> 7);
}

static struct seed encode_packets(void)
{
    struct seed seed = {0};
    size_t starts[8] = {0};
    size_t depth = 0;
    for (char *at = (char *)packets; *(at += strspn(at, " "));) {
        uint64_t number = strtoul(at, &at, 10);
        char sign = *at++;
        if (sign == ':') {
            put_number(&seed, number << 3);
            put_number(&seed, strtoul(at, &at, 10));
        } else if (sign == '\'') {
            size_t start = open_field(&seed, number);
            put_bytes(&seed, at, strcspn(at, "'"));
            close_field(&seed, start);
            at += strcspn(at, "'") + 1;
        } else if (sign == '{') {
            starts[depth++] = open_field(&seed, number);
        } else if (depth) {
            close_field(&seed, starts[--depth]);
        }
    }
    return seed;
}

static void put_zlib(struct seed *seed, const void *bytes, size_t count)
{
    uLongf length = sizeof seed->bytes - seed->length;
    compress(seed->bytes + seed->length, &length, bytes, count);
    seed->length += length;
}

static void save_readable_seed(const struct seed *seed)
{
    struct index *index =
        index_of(input_from_memory(&(struct memory_file){seed->bytes, seed->length}));
    struct error err;
    require(index || error_set(&err, ERROR_SYSTEM, "bad_seed", "The seed is refused."), &err);
    index_close(index);
    save_seed(seed->bytes, seed->length);
}

void save_perfetto_seeds(void)
{
    enum { ZLIB_FIELD = 50, ZSTD_FIELD = 133 };
    const struct seed plain = encode_packets();
    save_readable_seed(&plain);
    for (int is_zstd = 0; is_zstd < 2; is_zstd++) {
        struct seed seed = {0};
        size_t packet = open_field(&seed, 1);
        size_t field = open_field(&seed, is_zstd ? ZSTD_FIELD : ZLIB_FIELD);
        if (is_zstd)
            seed.length += ZSTD_compress(seed.bytes + field, sizeof seed.bytes - field, plain.bytes,
                                         plain.length, 1);
        else
            put_zlib(&seed, plain.bytes, plain.length);
        close_field(&seed, field);
        close_field(&seed, packet);
        save_readable_seed(&seed);
    }
    // A zip's header for a stored member, with its size at 18 and its name's length at 26.
    struct seed zip = {
        {'P', 'K', 3, 4, [18] = (uint8_t)plain.length, (uint8_t)(plain.length >> 8), [26] = 15},
        30};
    put_bytes(&zip, "Trace_output.pb", 15);
    put_bytes(&zip, plain.bytes, plain.length);
    save_readable_seed(&zip);
}

void save_atrace_seeds(void)
{
    static const char *const wrappings[][2] = {
        {"", ""}, {"<html><script class=\"trace-data\">\n", "</script>"}, {"TRACE:\n", "TRACE:\n"}};
    for (size_t i = 0; i < COUNT_OF(wrappings); i++) {
        struct seed seed = {0};
        put_bytes(&seed, wrappings[i][0], strlen(wrappings[i][0]));
        (*wrappings[i][0] == 'T' ? put_zlib : put_bytes)(&seed, text, strlen(text));
        put_bytes(&seed, wrappings[i][1], strlen(wrappings[i][1]));
        save_readable_seed(&seed);
    }
}

void run_system_trace(const uint8_t *bytes, size_t size)
{
    static const char mapping[] = "org.C -> a.b:\n    void run() -> c\n";
    struct index *index = index_of(input_from_memory(&(struct memory_file){bytes, size}));
    if (!index)
        return;
    for (int source = SOURCE_METHODS; source < SOURCE_COUNT; source++)
        if (index_with_source(index, (enum source)source))
            run_some_query(index_with_source(index, (enum source)source), size + bytes[size - 1]);
    struct error err;
    require_clear_refusal(index_find_app(index, "system_server", &(struct other_app){0}, &err),
                          &err);
    struct renaming *renaming = index_rename_methods(
        index, input_from_memory(&(struct memory_file){mapping, strlen(mapping)}), 1 << 20, &err);
    require(renaming, &err);
    renaming_destroy(renaming);
    index_close(index);
}
