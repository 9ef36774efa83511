#include "parser/read/perfetto_samples.h"

#include "parser/base/digits.h"
#include "parser/read/demangle.h"
#include "parser/read/simpleperf_symbols.h"

// The numbers of protobuf fields, by message.
enum {
    SAMPLE_PID = 2,
    SAMPLE_TID = 3,
    SAMPLE_STACK = 4,
    SAMPLE_UNWIND_ERROR = 16,
    SAMPLE_RECORDS_LOST = 17,
    SAMPLE_SKIPPED = 18,
};
enum { STACK_FRAMES = 2 };
enum { FRAME_FUNCTION = 2, FRAME_MAPPING = 3, FRAME_ADDRESS = 4 };
enum { MAPPING_PATH_PARTS = 7 };
enum { DEOBFUSCATION_CLASS = 3, CLASS_METHOD = 4, NAME_OBFUSCATED = 1, NAME_REAL = 2 };
enum {
    MODULE_PATH = 1,
    MODULE_ADDRESS = 3,
    ADDRESS_VALUE = 1,
    ADDRESS_LINE = 2,
    LINE_FUNCTION = 1
};

enum { SKIPPED_OUT_OF_SCOPE = 4, UNWIND_NO_ERROR = 1 };
enum { MAX_PATH_BYTES = 4096, MAX_CANDIDATE_BYTES = 1024 };

// Above the ids of sections and methods.
#define FIRST_SYMBOL_ID (UINT64_C(1) << 32)

void samples_deinit(struct perfetto_samples *samples)
{
    string_set_deinit(&samples->symbols);
    string_set_deinit(&samples->renamed);
    string_set_deinit(&samples->real_names);
    text_buffer_deinit(&samples->key);
    text_buffer_deinit(&samples->name);
    free(samples->real_name_of.items);
}

static void set_joined(struct text_buffer *buffer, struct span first, const char *separator,
                       struct span second)
{
    text_clear(buffer);
    text_append(buffer, first);
    text_append(buffer, span_of(separator));
    text_append(buffer, second);
}

static void append_address(struct text_buffer *key, uint64_t address)
{
    char digits[MAX_NUMBER_BYTES + 1] = "\n";
    text_append(key, (struct span){digits, (size_t)(put_u64(digits + 1, address) - digits)});
}

// Its start is NULL if there is none.
static struct span real_name(const struct perfetto_samples *samples, struct span key)
{
    uint32_t number = string_set_find(&samples->renamed, key);
    return number == NO_INDEX
               ? (struct span){0}
               : string_set_at(&samples->real_names, samples->real_name_of.items[number]);
}

static bool has_candidate(struct span candidates, struct span name)
{
    while (candidates.length)
        if (spans_equal(span_split(&candidates, '|'), name))
            return true;
    return false;
}

// Gives the text in `key` the one in `name`. Several names become candidates, as with a mapping.
static bool add_real_name(struct perfetto_samples *samples, struct error *err)
{
    struct span key;
    struct span name;
    if (!text_result(&samples->key, &key, err) || !text_result(&samples->name, &name, err))
        return false;
    struct span known = real_name(samples, key);
    if (known.start && (known.length > MAX_CANDIDATE_BYTES || spans_equal(known, name) ||
                        has_candidate(known, name)))
        return true;
    if (known.start) {
        text_append(&samples->name, span_of("|"));
        text_append(&samples->name, known);
    }
    uint32_t number = string_set_add(&samples->renamed, key, err);
    if (number == NO_INDEX || !text_result(&samples->name, &name, err) ||
        (!known.start && !array_push(&samples->real_name_of, err, 0)))
        return false;
    samples->real_name_of.items[number] = string_set_add(&samples->real_names, name, err);
    return samples->real_name_of.items[number] != NO_INDEX;
}

bool samples_read_deobfuscation(struct perfetto_samples *samples, struct span mapping,
                                struct error *err)
{
    struct cursor classes = fields_of(mapping);
    for (struct span class; field_next_of(&classes, DEOBFUSCATION_CLASS, &class);) {
        struct span obfuscated = field_text(class, NAME_OBFUSCATED);
        struct span real = field_text(class, NAME_REAL);
        real = real.length ? real : obfuscated;
        if (max_u64(real.length, obfuscated.length) > MAX_CANDIDATE_BYTES)
            continue;
        set_joined(&samples->key, obfuscated, "", span_of(""));
        set_joined(&samples->name, real, "", span_of(""));
        if (!add_real_name(samples, err))
            return false;
        struct cursor methods = fields_of(class);
        for (struct span method; field_next_of(&methods, CLASS_METHOD, &method);) {
            struct span name = field_text(method, NAME_REAL);
            bool is_qualified = span_contains(name, ".");
            set_joined(&samples->key, obfuscated, ".", field_text(method, NAME_OBFUSCATED));
            set_joined(&samples->name, is_qualified ? span_of("") : real, is_qualified ? "" : ".",
                       name);
            if (!add_real_name(samples, err))
                return false;
        }
    }
    return true;
}

// An address's last line is the function that the others were inlined into.
bool samples_read_symbols(struct perfetto_samples *samples, struct span module, struct error *err)
{
    struct span path = field_text(module, MODULE_PATH);
    struct cursor in = fields_of(module);
    for (struct span address;
         path.length <= MAX_PATH_BYTES && field_next_of(&in, MODULE_ADDRESS, &address);) {
        struct span function = field_text(field_message(address, ADDRESS_LINE), LINE_FUNCTION);
        set_joined(&samples->key, path, "", span_of(""));
        append_address(&samples->key, field_value(address, ADDRESS_VALUE));
        set_joined(&samples->name, function, "", span_of(""));
        if (function.length && !add_real_name(samples, err))
            return false;
    }
    return true;
}

// Perfetto splits a path at its slashes. A name in brackets, such as "[vdso]", has no leading one.
static void set_path(struct text_buffer *path, const struct sequence *sequence, uint64_t mapping_id)
{
    struct span mapping =
        sequence_message(sequence, sequence_find(sequence, INTERNED_MAPPINGS, mapping_id));
    struct number_list parts = number_list_of(mapping, MAPPING_PATH_PARTS);
    text_clear(path);
    for (uint64_t id; path->bytes.count < MAX_PATH_BYTES && number_list_next(&parts, &id);) {
        struct span part = sequence_text(sequence, INTERNED_PATH_PARTS, id);
        if (path->bytes.count || !(span_starts_with(part, "[") || span_starts_with(part, "/")))
            text_append(path, span_of("/"));
        text_append_replacing(path, part, '\n', ' ');
    }
}

// Puts the frame's function into `name`. `key` holds its path before and after.
static bool set_function(struct perfetto_samples *samples, const struct sequence *sequence,
                         struct span frame, struct error *err)
{
    size_t path_bytes = samples->key.bytes.count;
    struct span text;
    append_address(&samples->key, field_value(frame, FRAME_ADDRESS));
    if (!text_result(&samples->key, &text, err))
        return false;
    samples->key.bytes.count = path_bytes;
    struct span function =
        sequence_text(sequence, INTERNED_FUNCTIONS, field_value(frame, FRAME_FUNCTION));
    struct span real = real_name(samples, text);
    real = real.start ? real : real_name(samples, function);
    const char *dot = memrchr(function.start, '.', function.length);
    struct span rest = span_of("");
    if (!real.start && dot) {
        real = real_name(samples, (struct span){function.start, (size_t)(dot - function.start)});
        rest = real.start ? span_after(function, (size_t)(dot - function.start)) : rest;
    }
    set_joined(&samples->name, real.start ? real : function, "", rest);
    return true;
}

static bool resolve_frame(struct perfetto_samples *samples, struct recording *recording,
                          const struct sequence *sequence, struct interned *entry,
                          struct error *err)
{
    struct span frame = sequence_message(sequence, entry);
    struct span function;
    struct span key;
    set_path(&samples->key, sequence, field_value(frame, FRAME_MAPPING));
    size_t path_bytes = samples->key.bytes.count;
    if (!set_function(samples, sequence, frame, err) ||
        !text_result(&samples->name, &function, err))
        return false;
    text_append(&samples->key, span_of("\n"));
    text_append(&samples->key, function);
    if (!text_result(&samples->key, &key, err))
        return false;
    size_t known_count = samples->symbols.starts.count;
    entry->resolved = string_set_add(&samples->symbols, key, err);
    if (entry->resolved == NO_INDEX || entry->resolved < known_count)
        return entry->resolved != NO_INDEX;
    char buffer[MAX_DEMANGLED_BYTES];
    samples->key.bytes.items[path_bytes] = '\0';
    return name_sampled_frame(recording, FIRST_SYMBOL_ID + entry->resolved,
                              samples->key.bytes.items, demangle(function.start, buffer), err);
}

// Appends the stack to the reader's list. A run of frames without names in one file is one frame.
static bool add_stack(struct perfetto_samples *samples, struct system_reader *system,
                      const struct sequence *sequence, struct span stack, struct error *err)
{
    struct recording *recording = system->reader->recording;
    stack_list *list = &system->stacks;
    size_t start = list->count;
    if (!array_push(list, err, 0))
        return false;
    struct number_list frames = number_list_of(stack, STACK_FRAMES);
    for (uint64_t id; number_list_next(&frames, &id);) {
        struct interned *frame = sequence_find(sequence, INTERNED_FRAMES, id);
        if (frame && frame->resolved == NO_INDEX &&
            !resolve_frame(samples, recording, sequence, frame, err))
            return false;
        uint64_t method_id = frame ? FIRST_SYMBOL_ID + frame->resolved : UNNAMED_METHOD;
        bool repeats =
            list->items[list->count - 1] == method_id &&
            (!frame || span_ends_with(string_set_at(&samples->symbols, frame->resolved), "\n"));
        if (!repeats && !array_push(list, err, method_id))
            return false;
    }
    if (list->count == start + 1 && !array_push(list, err, UNNAMED_METHOD))
        return false;
    list->items[start] = list->count - start - 1;
    return limit_check_count(list->count, recording->limits.max_app_events,
                             "frames in its sampled stacks", err);
}

bool samples_read_sample(struct perfetto_samples *samples, struct system_reader *system,
                         const struct sequence *sequence, struct span sample, uint64_t time_ns,
                         struct error *err)
{
    uint64_t *warnings = system->reader->recording->warnings;
    struct field lost = field_find(sample, SAMPLE_RECORDS_LOST);
    struct field skipped = field_find(sample, SAMPLE_SKIPPED);
    struct system_event event = {SYSTEM_SAMPLE, .tid = (uint32_t)field_value(sample, SAMPLE_TID),
                                 .pid = (uint32_t)field_value(sample, SAMPLE_PID),
                                 .time_ns = time_ns, .value = sequence->sample_period_ns};
    if (lost.number || skipped.number || !event.tid) {
        warnings[WARNING_LOST_SAMPLES] += min_u64(lost.value, UINT32_MAX) +
                                          (skipped.number && skipped.value != SKIPPED_OUT_OF_SCOPE);
        return true;
    }
    if (!system->is_surveying &&
        traced_app_thread_at(&system->app, event.tid, time_ns) != NO_INDEX) {
        warnings[WARNING_PARTIAL_STACKS] +=
            field_value(sample, SAMPLE_UNWIND_ERROR) > UNWIND_NO_ERROR;
        struct interned *stack =
            sequence_find(sequence, INTERNED_STACKS, field_value(sample, SAMPLE_STACK));
        event.id = stack && stack->resolved != NO_INDEX ? stack->resolved : system->stacks.count;
        if (event.id == system->stacks.count &&
            !add_stack(samples, system, sequence, sequence_message(sequence, stack), err))
            return false;
        if (stack)
            stack->resolved = (uint32_t)event.id;
    }
    return system_reader_add(system, &event, err);
}
