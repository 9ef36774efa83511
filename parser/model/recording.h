// All that a reader learns about a trace, other than its events.
#pragma once
#include "parser/base/id_map.h"
#include "parser/base/string_set.h"
#include "parser/model/kinds.h"
#include "parser/model/limits.h"
#include "parser/model/system_tables.h"
#include "parser/model/warnings.h"

// Set `limits` and `tick_ns` and zero the rest.
struct recording {
    struct trace_limits limits;
    const char *wanted_app;  // See `app` in struct ingest_options.
    bool is_stored;          // See struct ingest_options.
    const char *format_name; // Static.
    uint32_t traits;         // Bits of `enum format_trait`.
    uint32_t tick_ns;        // 1 unless the reader sets it, before the first event.
    uint32_t late_tick_ns;   // If the file tells its tick only after the events; otherwise 0.
    bool has_32_bit_times;   // Its times can wrap. Set before the first event.
    bool has_wall;
    bool has_cpu;
    uint64_t interval_ns; // The sampling interval if the file states it, or 0.
    uint64_t record_count;
    uint64_t stated_duration_ns;
    // Android 15 or 16 may have written it without streaming. Those versions stop such a recording,
    // without saying so, when one thread's buffer fills.
    bool may_stop_silently;
    uint64_t warnings[WARNING_COUNT];

    ARRAY(char) text;      // NUL-terminated UTF-8 strings. The maps hold offsets into it.
    struct id_map methods; // To "class.name"; the next strings are its signature and source file.
    struct id_map threads; // To the name.
    // The order of ART's "*threads" table, which can tell the ended threads from the living ones.
    ARRAY(uint32_t) thread_table;
    struct id_map whole_thread_ids; // By the low bits, where the records hold only those.
    struct string_set property_keys;
    ARRAY(uint32_t) property_values; // By the number of the key.
    struct system_tables system;
};

void recording_deinit(struct recording *recording);

// A row of ART's table of methods.
struct method_columns {
    struct span owner;
    struct span name;
    struct span signature;
    struct span source_file;
};

// These copy and repair their text. A later entry replaces an earlier one.
MUST_CHECK bool recording_name_method(struct recording *recording, uint64_t id,
                                      const struct method_columns *method, struct error *err);
MUST_CHECK bool recording_name_frame(struct recording *recording, uint64_t id, struct span name,
                                     struct span signature, struct error *err);
MUST_CHECK bool recording_name_thread(struct recording *recording, uint32_t id, struct span name,
                                      struct error *err);
MUST_CHECK bool recording_set_property(struct recording *recording, struct span key,
                                       struct span value, struct error *err);
MUST_CHECK bool recording_set_number(struct recording *recording, const char *key, uint64_t value,
                                     struct error *err);

// The value of a property, or an empty string. It is valid until more text is added.
const char *recording_property(const struct recording *recording, const char *key);

// False, with `*value_out` untouched, if it is absent or not a number.
bool recording_number(const struct recording *recording, const char *key, uint64_t *value_out);
