// The names of simpleperf's frames: which are Java, and how each kind is spelled.
#pragma once
#include "parser/model/recording.h"

#define NO_SYMBOL UINT32_MAX

static inline uint64_t simpleperf_method_id(uint32_t file_id, uint32_t symbol)
{
    return (uint64_t)file_id << 32 | symbol;
}

// Names the symbols of one file, and its frames that have none. `path` may be NULL. A native frame
// gets its file, in brackets, for a signature; a Java frame gets a descriptor if its symbol has
// one.
MUST_CHECK bool simpleperf_name_symbols(struct recording *recording, uint32_t file_id,
                                        const char *path, char *const *symbols, size_t count,
                                        struct error *err);

// Names one frame of Perfetto's samples by the same rules. Without a symbol it is "[its file]".
MUST_CHECK bool name_sampled_frame(struct recording *recording, uint64_t id, const char *path,
                                   const char *symbol, struct error *err);

// Whether a stack that starts with this function is whole.
bool is_root_symbol(const char *name);
