// One libFuzzer program with several targets, of which the variable FUZZ_TARGET picks one.
#include "tests/fuzz/comparison.h"
#include "tests/fuzz/forms.h"
#include "tests/fuzz/mapping.h"
#include "tests/fuzz/profiles.h"
#include "tests/fuzz/results.h"
#include "tests/fuzz/system_traces.h"
#include "tests/fuzz/traces.h"
#include "tests/fuzz/zips.h"

#include <stdio.h>

static const struct fuzz_target {
    const char *name;
    void (*save_seeds)(void);
    void (*run)(const uint8_t *bytes, size_t size);
} targets[] = {
    {"regular", save_regular_seeds, run_trace},
    {"streaming", save_streaming_seeds, run_trace},
    {"packets", save_packet_seeds, run_trace},
    {"gzip", save_gzip_seeds, run_trace},
    {"simpleperf", save_simpleperf_seed, run_trace},
    {"perfetto", save_perfetto_seeds, run_system_trace},
    {"atrace", save_atrace_seeds, run_system_trace},
    {"zip", save_zip_seeds, run_zip},
    {"mapping", save_mapping_seed, run_mapping},
    {"profile", save_profile_seeds, run_profile},
    {"dex", save_dex_seed, run_dex},
    {"rules", save_rules_seed, run_rules},
    {"index", save_index_seeds, run_index},
    {"query", save_query_seeds, run_query},
    {"compare", save_comparison_seeds, run_comparison},
    {"results", save_results_seeds, run_results},
    {"form", save_form_seeds, run_form},
};

static const struct fuzz_target *chosen_target;

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            chosen_target = &targets[i];
    if (!chosen_target) {
        (void)fputs("Set FUZZ_TARGET to one of the targets in tests/fuzz/fuzz.mk.\n", stderr);
        exit(2);
    }
    if (getenv("FUZZ_SEEDS"))
        chosen_target->save_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    chosen_target->run(bytes, size);
    return 0;
}
