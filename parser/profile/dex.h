// The tables of a DEX file that lead from an index to a name.
#pragma once
#include "parser/base/text_buffer.h"

// The longest descriptor of a class or a method, and so the longest rule.
enum { MAX_DESCRIPTOR_BYTES = 65535 };

struct dex_table {
    uint32_t count;
    uint32_t offset; // The whole table lies inside the file.
};

// Borrows its name and its bytes.
struct dex {
    const char *name;
    const uint8_t *bytes; // The whole container. All offsets are relative to this.
    size_t size;
    size_t next_header; // In a container of version 041, the offset of the next file's; else 0.
    uint32_t checksum;  // The checksum that profiles store. The caller sets both.
    uint32_t other_checksum; // For a bare DEX file, ART uses the header's checksum instead.
    struct dex_table strings;
    struct dex_table types;
    struct dex_table protos;
    struct dex_table methods;
    struct dex_table class_defs;
};

bool dex_has_magic(struct span start);

// Reads the header at `header_offset`. The tables' contents are bounds-checked when they are read.
MUST_CHECK bool dex_init(struct dex *dex, const char *name, struct span bytes, size_t header_offset,
                         struct error *err);

// These append a descriptor: "La/B;", or "La/B;->run(I)V" for a method.
MUST_CHECK bool dex_append_type(const struct dex *dex, uint32_t type, struct text_buffer *out,
                                struct error *err);
MUST_CHECK bool dex_append_class_def(const struct dex *dex, uint32_t class_def,
                                     struct text_buffer *out, struct error *err);
MUST_CHECK bool dex_append_method(const struct dex *dex, uint32_t method, struct text_buffer *out,
                                  struct error *err);

enum definition { ONLY_REFERRED_TO, DEFINED, DEFINED_NATIVE };

// Returns an `enum definition` for each method id. The caller frees the array.
MUST_CHECK uint8_t *dex_definitions(const struct dex *dex, struct error *err);
