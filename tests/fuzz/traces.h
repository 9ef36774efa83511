// The targets for traces, their indexes and queries.
#pragma once
#include "parser/base/writer.h"
#include "parser/index/index.h"
#include "parser/read/input.h"

// A small trace in the regular layout, into the memory of a zeroed writer.
void write_seed_trace(struct writer *out);

// The index of a trace, for the caller to close; NULL if the trace is refused.
struct index *index_of(struct input trace);

void save_regular_seeds(void);
void save_streaming_seeds(void);
void save_packet_seeds(void);
void save_gzip_seeds(void);
void save_simpleperf_seed(void);
void run_trace(const uint8_t *bytes, size_t size);

void save_index_seeds(void);
void run_index(const uint8_t *bytes, size_t size);

void save_query_seeds(void);
void run_query(const uint8_t *bytes, size_t size);
