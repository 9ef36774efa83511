#include "tests/unit/support/traces.h"

#include "parser/base/random.h"
#include "parser/base/units.h"

#include <sys/mman.h>

const struct ingest_options default_options = {.limits = DEFAULT_TRACE_LIMITS};

static void destroy_trace(void *trace)
{
    synth_trace_deinit(trace);
    free(trace);
}

struct synth_trace *empty_trace(void)
{
    return keep(calloc(1, sizeof(struct synth_trace)), destroy_trace);
}

static uint64_t number_in(struct span digits, unsigned base)
{
    uint64_t value = 0;
    expect(span_to_u64(digits, base, &value), "'%s' in a script is no number", digits.start);
    return value;
}

static void add_scripted_record(struct synth_trace *trace, struct synth_record record,
                                const char *method)
{
    if (*method == '#')
        record.method_id = number_in(span_of(method + 1), 16);
    else
        must(synth_trace_method_id(trace, strchr(method, '.') ? method : text_of("t.%s", method),
                                   &record.method_id, &last_error));
    must(synth_trace_add_record(trace, record, &last_error));
}

struct synth_trace *script(const char *words)
{
    static const char actions[] = "+-!?";
    struct synth_trace *trace = empty_trace();
    struct synth_record now = {.thread_id = 1};
    if (*words != '@')
        must(synth_trace_add_thread(trace, 1, "main", &last_error));
    for (char *rest = keep(strdup(words), free); rest && *rest;) {
        const char *word = strsep(&rest, " ");
        struct span tail = span_of(word);
        if (strchr(actions, *word)) {
            now.action = (enum synth_action)(strchr(actions, *word) - actions);
            add_scripted_record(trace, now, word + 1);
        } else if (*word == '@') {
            tail = span_of(word + 1);
            now.thread_id = (uint32_t)number_in(span_split(&tail, ':'), 10);
            must(!tail.length ||
                 synth_trace_add_thread(trace, now.thread_id, tail.start, &last_error));
        } else if (text_starts_with(word, "end=")) {
            trace->elapsed_ns = number_in(span_of(word + 4), 10) * NS_PER_US;
        } else if (strcmp(word, "overflow") == 0) {
            trace->overflow = true;
        } else {
            now.wall_ns = number_in(span_split(&tail, '/'), 10) * NS_PER_US;
            now.cpu_ns = tail.length ? number_in(tail, 10) * NS_PER_US : now.wall_ns;
        }
    }
    return trace;
}

enum { RANDOM_THREADS = 3, RANDOM_METHODS = 12, RANDOM_DEPTH = 14, REPETITIVE_DEPTH = 4 };

struct random_thread {
    struct synth_record now;
    uint64_t stack[RANDOM_DEPTH];
    size_t depth;
};

// Mostly short steps, some of no time at all, and a few long waits.
static void pass_random_time(struct synth_record *now, uint64_t *seed)
{
    uint64_t cpu_us = random_below(seed, 4) ? random_below(seed, 20) : 0;
    uint64_t wait_us =
        random_below(seed, 200) ? random_below(seed, 3) / 2 : random_below(seed, 9000);
    now->cpu_ns += cpu_us * NS_PER_US;
    now->wall_ns += (cpu_us + wait_us) * NS_PER_US;
}

static void choose_random_action(struct random_thread *thread, uint64_t *seed,
                                 enum randomness randomness)
{
    struct synth_record *now = &thread->now;
    uint64_t caller = thread->depth ? thread->stack[thread->depth - 1] / 4 : 0;
    uint64_t max_depth = randomness == REPETITIVE ? REPETITIVE_DEPTH : RANDOM_DEPTH;
    if (randomness == UNBALANCED && random_below(seed, thread->depth ? 300 : 20) == 0) {
        now->action = SYNTH_EXIT;
        now->method_id = 4 * (1 + random_below(seed, RANDOM_METHODS));
        for (size_t depth = thread->depth; depth--;)
            if (thread->stack[depth] == now->method_id) {
                thread->depth = depth;
                break;
            }
    } else if (!thread->depth || random_below(seed, max_depth) >= thread->depth) {
        now->action = SYNTH_ENTER;
        now->method_id = 4 * (1 + (caller * 5 + random_below(seed, 3)) % RANDOM_METHODS);
        thread->stack[thread->depth++] = now->method_id;
    } else {
        now->action = random_below(seed, 50) ? SYNTH_EXIT : SYNTH_UNWIND;
        now->method_id = thread->stack[--thread->depth];
    }
}

struct synth_trace *random_trace(uint64_t seed, size_t record_count, enum randomness randomness)
{
    struct synth_trace *trace = script("@1:main @2:second @3:third");
    for (uint64_t i = 1; i <= RANDOM_METHODS; i++)
        must(synth_trace_add_method(trace, 4 * i, text_of("t.m%d", (int)i), &last_error));
    struct random_thread threads[RANDOM_THREADS] = {0};
    for (uint32_t current = 0; trace->records.count < record_count;) {
        struct random_thread *thread = &threads[current];
        thread->now.thread_id = current + 1;
        pass_random_time(&thread->now, &seed);
        choose_random_action(thread, &seed, randomness);
        must(synth_trace_add_record(trace, thread->now, &last_error));
        if (random_below(&seed, 12) == 0)
            current = (uint32_t)random_below(&seed, RANDOM_THREADS + 1) % RANDOM_THREADS;
    }
    trace->elapsed_ns += random_below(&seed, 3) * 500 * NS_PER_US;
    return trace;
}

static struct span finish(struct writer *out)
{
    must(writer_finish(out, &last_error));
    struct span bytes = joined((struct span){out->memory.items, out->memory.count}, BYTES(""));
    writer_deinit(out);
    return bytes;
}

struct span encode(const struct synth_trace *trace, const char *format)
{
    struct writer out;
    must(synth_format_named(format));
    must(writer_init(&out, (struct writer_options){.fd = -1}, &last_error));
    must(synth_trace_write(trace, synth_format_named(format), &out, &last_error));
    return finish(&out);
}

struct span gzipped(struct span bytes)
{
    struct writer out;
    must(writer_init(&out, (struct writer_options){.fd = -1, .gzip = true}, &last_error));
    write_bytes(&out, bytes.start, bytes.length);
    return finish(&out);
}

struct span joined(struct span first, struct span second)
{
    char *bytes = keep(calloc(first.length + second.length + 1, 1), free);
    if (first.length)
        memcpy(bytes, first.start, first.length);
    memcpy(bytes + first.length, second.start, second.length);
    return (struct span){bytes, first.length + second.length};
}

struct span first_bytes(struct span bytes, size_t count)
{
    must(count <= bytes.length);
    return (struct span){bytes.start, count};
}

struct span without_last(struct span bytes, size_t count)
{
    return first_bytes(bytes, bytes.length - count);
}

static struct span spliced(struct span bytes, size_t offset, size_t length, struct span new)
{
    struct span rest = {bytes.start + offset + length, bytes.length - offset - length};
    return joined(joined(first_bytes(bytes, offset), new), rest);
}

struct span with_byte(struct span bytes, size_t offset, int value)
{
    char byte = (char)value;
    return spliced(bytes, offset, 1, (struct span){&byte, 1});
}

static size_t offset_of_bytes(struct span bytes, struct span part)
{
    const char *found = memmem(bytes.start, bytes.length, part.start, part.length);
    expect(found, "'%s' is not in the file", part.start);
    return (size_t)(found - bytes.start);
}

size_t offset_of(struct span bytes, const char *text)
{
    return offset_of_bytes(bytes, span_of(text));
}

struct span replaced(struct span bytes, struct span old, struct span new)
{
    return spliced(bytes, offset_of_bytes(bytes, old), old.length, new);
}

struct span try_ingest_input(const struct input *input, const struct ingest_options *options)
{
    CLEANUP(close_descriptor) int fd = memfd_create("index", 0);
    if (!ingest(input, options, fd, &last_error))
        return (struct span){0};
    off_t size = lseek(fd, 0, SEEK_END);
    must(size > 0);
    char *bytes = keep(malloc((size_t)size), free);
    must(pread(fd, bytes, (size_t)size, 0) == size);
    return (struct span){bytes, (size_t)size};
}

struct span try_ingest(struct span trace, const struct ingest_options *options)
{
    struct memory_file file = {trace.start, trace.length};
    struct input input = input_from_memory(&file);
    return try_ingest_input(&input, options);
}

static void close_index(void *index)
{
    index_close(index);
}

struct index *try_open(struct span index_bytes)
{
    must(index_bytes.start);
    CLEANUP(close_descriptor) int fd = memfd_create("index", 0);
    must(write_fully(fd, index_bytes.start, index_bytes.length));
    struct index *index = index_open(fd, &last_error);
    return index ? keep(index, close_index) : NULL;
}

struct index *load(struct span trace)
{
    struct index *index = try_open(try_ingest(trace, &default_options));
    must(index);
    return index;
}

struct index *load_script(const char *words)
{
    return load(encode(script(words), "regular"));
}

struct error refusal(struct span trace)
{
    expect(!try_ingest(trace, &default_options).start, "the trace was accepted");
    return last_error;
}
