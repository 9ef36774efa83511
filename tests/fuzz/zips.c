#include "tests/fuzz/zips.h"

#include "parser/read/archive.h"
#include "parser/read/read_trace.h"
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

static void read_traces(struct archive *archive)
{
    for (size_t i = 0; i < archive_count(archive); i++) {
        struct error err = {0};
        require(text_is_utf8(span_of(archive_entry(archive, i).name)) ||
                    error_set(&err, ERROR_SYSTEM, "bad_text", "An entry's name is not text."),
                &err);
        if (check_starts_as_trace(archive_input(archive, i), &err))
            index_close(index_of(archive_input(archive, i)));
        else
            require_input_error(&err);
    }
}

void run_zip(const uint8_t *bytes, size_t size)
{
    const struct span file = {(const char *)bytes, size};
    CLEANUP(close_descriptor) int fd = descriptor_of(file);
    if (!is_zip_file(fd))
        return;
    struct error err = {0};
    struct archive *archive = archive_open(fd, 1 << 20, &err);
    if (archive)
        read_traces(archive);
    else
        require_input_error(&err);
    archive_close(archive);
    read_profile(file, file);
}
