// Durations, sizes and counts as people write and read them.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_SECOND UINT64_C(1000000000)

// Returned by value, so that `format_count(n).text` can stand in a printf call.
struct short_text {
    char text[32];
};

// "1.5s", "250ms", "100us", "30d": a number and one of ns, us, µs, ms, s, m, min, h, d. Only zero
// may go without a unit.
bool parse_duration(const char *text, uint64_t *ns_out);

// "4096", "512K", "1.5G": bytes, or K, M, G or T with or without B or iB, all in powers of 1024.
bool parse_size(const char *text, uint64_t *bytes_out);

// "5", "0.025": digits with or without a point, and then nothing or `suffix`.
bool parse_real(const char *text, const char *suffix, double *number_out);

struct short_text format_duration(uint64_t ns); // "244.8 ms", "6.37 s"
struct short_text format_size(uint64_t bytes);  // "4 GiB", "1.2 MiB"
struct short_text format_count(uint64_t count); // "13,295"
