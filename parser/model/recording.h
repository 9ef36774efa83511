// All that a reader learns about a trace, other than its events.
#pragma once
#include "parser/base/id_map.h"
#include "parser/base/string_set.h"
#include "parser/model/kinds.h"
#include "parser/model/limits.h"
#include "parser/model/warnings.h"

struct recording {
    struct trace_limits limits;
    enum layout layout;
    uint32_t tick_ns; // Set before the first event.
    bool has_wall;
    bool has_cpu;
    bool is_sampled;      // The format says so; otherwise the records decide.
    uint64_t interval_ns; // Likewise, or 0.
    uint64_t record_count;
    uint64_t stated_duration_ns;
    // How many records of one thread make this kind of recording stop unannounced, or 0.
    uint64_t silent_stop_records;
    uint64_t warnings[WARNING_COUNT];

    ARRAY(char) text;      // Repaired strings, each with its NUL. The maps hold offsets into it.
    struct id_map methods; // To "class.name", which the signature follows.
    struct id_map threads;
    struct string_set property_keys;
    ARRAY(uint32_t) property_values; // By the number of the key.
};

// Call recording_deinit() even if this fails.
MUST_CHECK bool recording_init(struct recording *recording, const struct trace_limits *limits,
                               struct error *err);
void recording_deinit(struct recording *recording);

// These copy and repair their text. A later entry replaces an earlier one.
MUST_CHECK bool recording_name_method(struct recording *recording, uint64_t id, struct span owner,
                                      struct span name, struct span signature, struct error *err);
MUST_CHECK bool recording_name_frame(struct recording *recording, uint64_t id, struct span name,
                                     struct span signature, struct error *err);
MUST_CHECK bool recording_name_thread(struct recording *recording, uint32_t id, struct span name,
                                      struct error *err);
MUST_CHECK bool recording_set_property(struct recording *recording, struct span key,
                                       struct span value, struct error *err);

// Empty if the trace does not have it. Lent until text is added.
const char *recording_property(const struct recording *recording, const char *key);

// False, with `*value_out` untouched, if it is absent or not a number.
bool recording_number(const struct recording *recording, const char *key, uint64_t *value_out);
