// One trace's part of a merged set: how it was recorded, and its numbers for each call path.
#pragma once
#include "parser/base/cursor.h"
#include "parser/query/selection.h"

#include <stdatomic.h>

// Only the times of traces with equal setups can be added.
struct setup {
    enum source source;
    enum trace_mode mode;
    bool has_stack_samples;
    bool has_wall;
    bool has_cpu;
};

enum { SETUP_COUNT = SOURCE_COUNT * MODE_COUNT * 8 };

// Below SETUP_COUNT, and equal for equal setups. Of two that are equally common, the lower wins.
unsigned setup_number(struct setup setup);

struct setup_text {
    char text[80];
};

// Such as "both clocks".
const char *setup_describe_clocks(struct setup setup);

// Such as "sampled methods with both clocks".
struct setup_text setup_describe(struct setup setup);

struct member_name {
    const char *id;      // What replies call the trace: its id on a server, or else its path.
    const char *version; // Differs once the trace would be read differently. May be empty.
};

// A thread with records, whether or not it is selected.
struct member_thread {
    uint32_t frame; // Among the merged frames.
    uint64_t record_count;
    struct times busy;
};

// A node whose method has another source file in this trace than in the first that named one.
struct other_file {
    uint32_t frame;
    uint32_t file; // Among the merge's source files.
};

// It never changes once it is in a set, so several sets and threads may share it.
struct set_member {
    atomic_uint references;
    char *id;
    char *version;
    struct error *failure; // If the trace could not be read, why. The rest is then empty.

    struct setup setup;
    uint64_t interval_ns;
    uint64_t duration_ns; // Of the selected range.
    uint64_t record_count;
    struct times assumed;
    uint64_t kept_assumed_ns;
    ARRAY(struct member_thread) threads;
    ARRAY(uint32_t) app_packages; // Merged frames that hold only their names.
    ARRAY(struct other_file) other_files;
    ARRAY(struct described_warning) warnings;
    ARRAY(uint8_t) nodes; // Packed, with each caller before its callees.
};

// The result has one reference.
MUST_CHECK struct set_member *set_member_create(struct member_name name, struct error *err);

// Drops one reference. Accepts a pointer to NULL.
void set_member_release(struct set_member **member);

// Copies all but the nodes and what refers to merged frames from the selection and its tree.
MUST_CHECK bool set_member_describe(struct set_member *member, const struct selection *selection,
                                    const struct tree *tree, struct error *err);

// `paths` has the merged path of each of the tree's nodes.
MUST_CHECK bool set_member_pack_nodes(struct set_member *member, const struct tree *tree,
                                      const uint32_t *paths, struct error *err);

size_t set_member_bytes(const struct set_member *member);

// A path can come more than once.
struct member_node {
    uint32_t path;
    bool is_app; // This trace counts the path's frame among the app's.
    uint64_t calls;
    struct times self;
};

struct member_reader {
    struct cursor in;
    struct member_node node;
};

static inline struct member_reader set_member_read(const struct set_member *member)
{
    return (struct member_reader){.in = cursor_over(member->nodes.items, member->nodes.count)};
}

// A node starts with these bits, and above them the distance from the path before it.
enum { PACKED_APP = 1, PACKED_SELF = 2, PACKED_BACKWARDS = 4, PACKED_FLAG_BITS = 3 };

// Fills `reader->node`. False after the last one.
static inline bool set_member_next_node(struct member_reader *reader)
{
    struct cursor *in = &reader->in;
    if (!cursor_left(in))
        return false;
    const uint64_t head = cursor_uleb128(in, "path");
    const uint32_t distance = (uint32_t)(head >> PACKED_FLAG_BITS);
    reader->node.path += head & PACKED_BACKWARDS ? -distance : distance;
    reader->node.is_app = head & PACKED_APP;
    reader->node.calls = cursor_uleb128(in, "calls");
    reader->node.self.wall_ns = head & PACKED_SELF ? cursor_uleb128(in, "wall time") : 0;
    reader->node.self.cpu_ns = head & PACKED_SELF ? cursor_uleb128(in, "CPU time") : 0;
    return true;
}
