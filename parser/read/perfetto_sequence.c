#include "parser/read/perfetto_sequence.h"

#include "parser/base/units.h"

// The numbers of protobuf fields, by message.
enum { DEFAULTS_TRACK_EVENT = 11, DEFAULTS_SAMPLE = 12, DEFAULTS_CLOCK = 58 };
enum { TRACK_EVENT_TRACK = 11 };
enum { SAMPLE_TIMEBASE = 1 };
enum {
    TIMEBASE_PERIOD = 1,
    TIMEBASE_HERTZ = 2,
    TIMEBASE_TRACEPOINT = 3,
    TIMEBASE_COUNTER = 4,
    TIMEBASE_RAW_EVENT = 5,
};
enum { ENTRY_ID = 1, ENTRY_TEXT = 2 };

enum { COUNTER_CPU_CLOCK = 1, COUNTER_TASK_CLOCK = 3 };

void sequence_deinit(struct sequence *sequence)
{
    free(sequence->clocks.items);
    free(sequence->bytes.items);
    free(sequence->entries.items);
    id_map_deinit(&sequence->numbers);
}

void sequence_clear(struct sequence *sequence)
{
    sequence_read_defaults(sequence, span_of(""));
    sequence->bytes.count = sequence->entries.count = 0;
    id_map_deinit(&sequence->numbers);
    sequence->is_valid = true;
}

static uint64_t period_ns_of(struct span timebase)
{
    uint64_t hertz = field_value(timebase, TIMEBASE_HERTZ);
    if (hertz)
        return NS_PER_SECOND / hertz;
    uint64_t counter = field_value(timebase, TIMEBASE_COUNTER);
    bool counts_time = counter ? counter == COUNTER_CPU_CLOCK || counter == COUNTER_TASK_CLOCK
                               : !field_find(timebase, TIMEBASE_TRACEPOINT).number &&
                                     !field_find(timebase, TIMEBASE_RAW_EVENT).number;
    return counts_time ? field_value(timebase, TIMEBASE_PERIOD) : 0;
}

void sequence_read_defaults(struct sequence *sequence, struct span defaults)
{
    struct field clock = field_find(defaults, DEFAULTS_CLOCK);
    sequence->clock = clock.value ? (uint32_t)clock.value : PERFETTO_BOOTTIME;
    sequence->default_track =
        field_find(field_message(defaults, DEFAULTS_TRACK_EVENT), TRACK_EVENT_TRACK);
    sequence->sample_period_ns =
        period_ns_of(field_message(field_message(defaults, DEFAULTS_SAMPLE), SAMPLE_TIMEBASE));
}

// Writers count their ids up from 1, so the top bits are free for the table.
static uint64_t key_of(uint32_t table, uint64_t id)
{
    return id ^ (uint64_t)table << 59;
}

static bool is_read_table(uint32_t number)
{
    return number == INTERNED_EVENT_NAMES || number == INTERNED_FUNCTIONS ||
           number == INTERNED_FRAMES || number == INTERNED_STACKS ||
           number == INTERNED_PATH_PARTS || number == INTERNED_MAPPINGS;
}

bool sequence_intern(struct sequence *sequence, struct span data, struct error *err)
{
    struct cursor in = fields_of(data);
    for (struct field field; field_next(&in, &field);) {
        if (!is_read_table(field.number) || !field.bytes.length)
            continue;
        uint32_t *number = id_map_at(
            &sequence->numbers, key_of(field.number, field_value(field.bytes, ENTRY_ID)), 0, err);
        struct interned entry = {sequence->bytes.count, field.bytes.length, NO_INDEX};
        if (!number || !array_reserve(&sequence->bytes, entry.length, err) ||
            !array_push(&sequence->entries, err, entry))
            return false;
        *number = (uint32_t)sequence->entries.count - 1;
        memcpy(sequence->bytes.items + entry.offset, field.bytes.start, entry.length);
        sequence->bytes.count += entry.length;
    }
    return true;
}

struct interned *sequence_find(const struct sequence *sequence, enum interned_table table,
                               uint64_t id)
{
    uint32_t number = id_map_get(&sequence->numbers, key_of(table, id));
    return number == NO_INDEX ? NULL : &sequence->entries.items[number];
}

struct span sequence_message(const struct sequence *sequence, const struct interned *entry)
{
    return entry ? (struct span){sequence->bytes.items + entry->offset, entry->length}
                 : span_of("");
}

struct span sequence_text(const struct sequence *sequence, enum interned_table table, uint64_t id)
{
    return field_text(sequence_message(sequence, sequence_find(sequence, table, id)), ENTRY_TEXT);
}
