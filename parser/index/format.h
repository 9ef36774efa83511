// The index file. It is a cache in this machine's byte order, so any change to it, or to the
// numbers that reading a trace gives, needs only a new INDEX_VERSION.
//
//     chunks    the timeline's blocks and the checkpoints, as they arose (see chunk.h)
//     sections  the arrays below, each on a multiple of 8 bytes
//     footer
//
// It stores methods and nodes, never categories or rows: names and the app can change later.
#pragma once
#include "parser/model/warnings.h"

#include <stdint.h>

enum { INDEX_VERSION = 3 };
#define INDEX_MAGIC "artflame"

// Strings are offsets into SECTION_TEXT.
struct index_method {
    uint32_t name;
    uint32_t signature;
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

// Up to BLOCK_STEPS steps of one thread, and enough about them to skip them.
struct index_block {
    uint64_t offset;
    uint64_t start_ns; // The state before its first step. It ends where the next block starts.
    uint64_t start_cpu_ns;
    uint32_t start_node;
    uint32_t shallowest_node; // The start counts too.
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

struct index_thread {
    uint32_t id;
    uint32_t name;
    uint64_t record_count;
    uint64_t gap_count; // How often time moved on.
    uint64_t start_ns;  // Of its first record.
    uint64_t end_ns;    // Of its last record.
    uint64_t end_cpu_ns;
    uint64_t busy_ns; // Recorded time with a stack.
    uint64_t busy_cpu_ns;
    struct index_slice nodes; // Of SECTION_NODES and SECTION_NODE_NUMBERS.
    struct index_slice blocks;
    struct index_slice checkpoints;
    // Nodes 1 to this one are calls that began before the recording, and the stack at its start.
    uint32_t start_node;
    uint32_t first_stack; // The node that time first passed in.
    uint32_t end_node;
    uint32_t is_main;
};

enum index_section {
    SECTION_TEXT,
    SECTION_METHODS,
    SECTION_PROPERTIES,
    SECTION_THREADS, // Sorted by id.
    SECTION_NODES,
    // Chunks were written before the nodes had their order. This takes their numbers to nodes.
    SECTION_NODE_NUMBERS,
    SECTION_BLOCKS,
    SECTION_CHECKPOINTS,
    SECTION_COUNT,
};

struct index_facts {
    uint64_t record_count;
    uint64_t duration_ns;
    uint64_t interval_ns;
    uint64_t warnings[WARNING_COUNT];
    uint32_t tick_ns;
    uint32_t mode_evidence;
    uint8_t layout;
    uint8_t mode;
    uint8_t has_wall; // If not, CPU time is the axis, and is stored where wall time would be.
    uint8_t has_cpu;
    uint8_t runs_to_end; // Calls still open stay open until `duration_ns`.
    uint8_t has_timeline;
    uint8_t unused[2];
};

struct index_footer {
    struct index_facts facts;
    struct {
        uint64_t offset;
        uint64_t bytes;
    } sections[SECTION_COUNT];
    uint64_t checksum; // Of all from the first section up to this field.
    uint64_t version;
    char magic[8];
};
