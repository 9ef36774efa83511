#include "tests/fuzz/zips.h"

#include "parser/read/archive.h"
#include "parser/results/benchmark_output.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/profiles.h"
#include "tests/fuzz/traces.h"

#include <zip.h>

struct seed_entry {
    const char *name; // NULL ends a list.
    struct span bytes;
};

static void save_zip(const struct seed_entry *entries, int32_t compression)
{
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(buffer);
    zip_t *zip = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    for (size_t i = 0; entries[i].name; i++) {
        struct span bytes = entries[i].bytes;
        zip_file_add(zip, entries[i].name, zip_source_buffer(zip, bytes.start, bytes.length, 0), 0);
        zip_set_file_compression(zip, i, compression, 0);
    }
    char bytes[1 << 16];
    zip_int64_t size = zip_close(zip) == 0 && zip_source_open(buffer) == 0
                           ? zip_source_read(buffer, bytes, sizeof bytes)
                           : -1;
    struct error err;
    require(size > 0 || error_set(&err, ERROR_SYSTEM, "bad_seed", "Cannot write a zip."), &err);
    zip_source_free(buffer);
    save_seed(bytes, (size_t)size);
}

void save_zip_seeds(void)
{
    CLEANUP(writer_deinit) struct writer out = {0};
    write_seed_trace(&out);
    const struct span trace = {out.memory.items, out.memory.count};
    const struct span profile = {"pro\000001\0\0\0", 10};
    const struct seed_entry seeds[][4] = {
        {{"a/one.trace", trace}, {"notes.txt", span_of("Notes")}, {"two.trace", trace}},
        {{"a/benchmarkData.json", span_of("[{\"name\":\"c\",\"className\":\"B\",\"runs\":[1]}]")},
         {"a/B_c_iter000_2026-01-02-03-04-05.trace", trace},
         {"a/B_c_iter000-methodTracing-2026-01-02-03-04-06.trace", trace}},
        {{"primary.prof", profile}, {"primary.vdex", span_of("")}},
        {{"classes.dex", seed_dex_bytes()}, {"assets/dexopt/baseline.prof", profile}},
        {{"base/dex/classes2.dex", seed_dex_bytes()},
         {"BUNDLE-METADATA/com.android.tools.build.profiles/baseline.prof", profile},
         {"BUNDLE-METADATA/com.android.tools.build.obfuscation/proguard.map",
          span_of("x.Long -> a.B:\n")}},
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        save_zip(seeds[i], ZIP_CM_STORE);
        save_zip(seeds[i], ZIP_CM_DEFLATE);
    }
}

static bool read_traces(struct benchmark_output *output, int fd, struct error *err)
{
    struct trace_search *search = &output->search;
    if (!input_list_init_file(&search->inputs, fd, 1 << 20, err) ||
        !benchmark_output_read(output, err))
        return false;
    for (size_t i = 0; i < search->traces.count; i++) {
        struct input input;
        require(text_is_utf8(span_of(search->inputs.items.items[search->traces.items[i]].name)) ||
                    error_set(err, ERROR_SYSTEM, "bad_text", "An entry's name is not text."),
                err);
        require(input_list_open(&search->inputs, search->traces.items[i], &input, err), err);
        index_close(index_of(input));
    }
    return true;
}

void run_zip(const uint8_t *bytes, size_t size)
{
    const struct span file = {(const char *)bytes, size};
    CLEANUP(close_descriptor) int fd = descriptor_of(file);
    if (!is_zip_file(fd))
        return;
    struct error err = {0};
    CLEANUP(benchmark_output_deinit) struct benchmark_output output = {0};
    if (!read_traces(&output, fd, &err))
        require_input_error(&err);
    read_profile(file, file);
}
