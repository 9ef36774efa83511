// The index file. It is a cache in this machine's byte order, so any change to it, or to the
// numbers that reading a trace gives, needs only a new INDEX_VERSION.
//
//     chunks    the timeline's blocks and the checkpoints, in the order written (see chunk.h)
//     sections  the arrays below, each on a multiple of 8 bytes
//     footer
//
// It stores methods and nodes, never categories or rows: names and the app can change later.
#pragma once
#include "parser/model/system_tables.h"
#include "parser/model/warnings.h"

#include <stdint.h>

enum { INDEX_VERSION = 12 };
#define INDEX_MAGIC "artflame"

// How much an index holds. Less is quicker to write, for a command that asks one question.
enum index_detail {
    DETAIL_RANGES,   // The timeline, and checkpoints along it. Only such an index is stored.
    DETAIL_TIMELINE, // It answers the same, but replays the whole of each range.
    DETAIL_TOTALS,   // No timeline, and so no ranges.
};

// Strings are offsets into SECTION_TEXT.
struct index_method {
    uint32_t name;
    uint32_t signature;
    uint32_t source_file; // As recorded, so it may be empty or a placeholder.
};

struct index_property {
    uint32_t key;
    uint32_t value;
};

// One call path. A thread's nodes are in depth-first order and numbered from 0, its empty stack.
// Two siblings can have one method, if the file gave that method two ids.
struct index_node {
    uint32_t parent;
    uint32_t method;
};

// Up to BLOCK_STEPS steps of one thread, with a summary that lets a query skip decoding them.
struct index_block {
    uint64_t offset;
    uint64_t start_ns; // The state before its first step. It ends where the next block starts.
    uint64_t start_cpu_ns;
    uint32_t start_node;
    uint32_t shallowest_node; // `start_node` is a candidate too.
    uint32_t heaviest_node;   // The one on top for the longest stretch.
    uint32_t unused;
};

// The calls and self times of each node over all blocks before `block`. A thread's last checkpoint
// comes after its last block, and so holds its totals.
struct index_checkpoint {
    uint64_t offset;
    uint32_t block;
    uint32_t node_count;
};

// Part of a section.
struct index_slice {
    uint32_t first;
    uint32_t count;
};

// What became of a thread after its last record. ART writes no exits for a thread that ends, so the
// records alone cannot tell an ended thread from one that hangs.
enum thread_fate {
    FATE_UNRECORDED, // The recording stopped early or has no wall clock, so nothing is known.
    FATE_ENDED,      // The thread table says that it ended.
    FATE_LIVING, // It is the main thread, or the thread table says that it outlived the recording.
    FATE_UNSTATED, // The recording is complete, but does not say.
};

struct index_thread {
    uint32_t id;
    uint32_t name;
    uint64_t record_count;
    uint64_t gap_count; // How many records are later than the one before.
    uint64_t start_ns;  // The time of its first record.
    uint64_t end_ns;    // The time of its last record.
    uint64_t end_cpu_ns;
    uint64_t busy_ns; // Recorded time with a stack.
    uint64_t busy_cpu_ns;
    struct index_slice nodes; // Of SECTION_NODES and SECTION_NODE_NUMBERS.
    struct index_slice blocks;
    struct index_slice checkpoints;
    // The stack when the recording started: nodes 1 to this one are the calls that began before it.
    uint32_t start_node;
    uint32_t first_stack; // The stack after the records that share the first time.
    uint32_t end_node;
    uint8_t is_main;
    uint8_t source;
    uint16_t fate;
};

enum index_section {
    SECTION_TEXT,
    SECTION_METHODS,
    SECTION_PROPERTIES,
    SECTION_THREADS, // Sorted by source, then by id.
    SECTION_NODES,
    // Chunks are written before the nodes are put in depth-first order. This maps the node numbers
    // in chunks to the final ones.
    SECTION_NODE_NUMBERS,
    SECTION_BLOCKS,
    SECTION_CHECKPOINTS,
    // See parser/model/system_tables.h.
    SECTION_SYSTEM_THREADS,
    SECTION_STATE_CHANGES,
    SECTION_LAUNCHES,
    SECTION_FRAMES,
    SECTION_ASYNC,
    SECTION_WAITS,
    SECTION_PROCESSES,
    SECTION_COUNT,
};

struct index_metadata {
    uint64_t record_count;
    uint64_t duration_ns;
    uint64_t interval_ns;
    uint64_t warnings[WARNING_COUNT];
    uint32_t tick_ns;
    uint32_t mode_evidence; // A string, like the next.
    uint32_t format_name;
    uint32_t traits; // Bits of `enum format_trait`.
    uint8_t mode;
    uint8_t has_wall; // If not, CPU time is the axis, and is stored where wall time would be.
    uint8_t has_cpu;
    uint8_t has_timeline;
    uint8_t unused[4];
};

struct index_footer {
    struct index_metadata metadata;
    struct {
        uint64_t offset;
        uint64_t bytes;
    } sections[SECTION_COUNT];
    uint64_t checksum; // Covers the bytes from the first section up to this field.
    uint64_t version;
    char magic[8];
};
