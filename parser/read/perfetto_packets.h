// The meaning of Perfetto's packets. perfetto.c finds them in the file.
#pragma once
#include "parser/read/perfetto_ftrace.h"
#include "parser/read/perfetto_samples.h"

// All zeros is an empty one.
struct perfetto_packets {
    struct system_reader *system;
    struct perfetto_clocks clocks;
    struct perfetto_ftrace ftrace;
    struct perfetto_samples samples;
    ARRAY(struct sequence) sequences;
    struct id_map sequence_numbers;
    uint64_t interned_bytes; // Held by all sequences together.
    uint64_t started_ns;     // When tracing started, or 0.
    uint64_t losses_at_start;
};

void perfetto_packets_deinit(struct perfetto_packets *packets);

// Call this at the start of each pass.
void perfetto_packets_start_pass(struct perfetto_packets *packets, struct system_reader *system);

// Call this before each file's packets: a zip's members share their clocks, but not their
// sequences.
void perfetto_packets_forget_sequences(struct perfetto_packets *packets);

// The fields of a packet, by number.
enum packet_field {
    PACKET_FTRACE = 1,
    PACKET_PROCESS_TREE = 2,
    PACKET_CLOCK_SNAPSHOT = 6,
    PACKET_TIME = 8,
    PACKET_SEQUENCE = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED = 12,
    PACKET_FLAGS = 13,
    PACKET_CONFIG = 33,
    PACKET_FTRACE_STATS = 34,
    PACKET_BUFFER_STATS = 35,
    PACKET_STATE_CLEARED = 41,
    PACKET_PREVIOUS_DROPPED = 42,
    PACKET_SYSTEM = 45,
    PACKET_ZLIB = 50,
    PACKET_CLOCK = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK = 60,
    PACKET_SYMBOLS = 61,
    PACKET_DEOBFUSCATION = 64,
    PACKET_SAMPLE = 66,
    PACKET_SERVICE_EVENT = 69,
    PACKET_FRAME_TIMELINE = 76,
    PACKET_UI_STATE = 78,
    PACKET_ZSTD = 133,
};

// A packet has a few fields that any may have, and then one payload.
struct perfetto_packet {
    struct field time;
    uint32_t clock; // 0 if it does not say.
    uint32_t sequence;
    uint64_t flags;
    bool follows_drop;
    struct span interned;
    struct span defaults;
    struct span snapshot;
    struct span track;
    struct field payload; // All zeros if it has none.
};

// False if the packet is malformed.
bool perfetto_packet_parse(struct span bytes, struct perfetto_packet *packet_out);

MUST_CHECK bool perfetto_packets_add(struct perfetto_packets *packets,
                                     const struct perfetto_packet *packet, struct error *err);
