#include "parser/profile/app.h"

#include "parser/base/units.h"

#include <stdio.h>
#include <zlib.h>

enum { MAX_SHOWN_CHECKSUMS = 4 };

// Takes ownership of `buffer`, which is NULL if allocating it failed.
static bool keep_buffer(struct app *app, char *buffer, struct error *err)
{
    if (buffer && array_push(&app->buffers, err, buffer))
        return true;
    free(buffer);
    return false;
}

static bool read_code(struct app *app, struct input input, struct span *bytes_out,
                      struct error *err)
{
    if (!keep_buffer(app, input_read_whole(input, MAX_APP_DEX_BYTES, "A DEX file", bytes_out, err),
                     err))
        return false;
    app->dex_bytes += bytes_out->length;
    return app->dex_bytes <= MAX_APP_DEX_BYTES ||
           error_set(err, ERROR_TOO_LARGE, "app_too_large",
                     "The app's DEX files are larger than %s together, which is the limit.",
                     format_size(MAX_APP_DEX_BYTES).text);
}

// In a DEX container (version 041), each file's checksum is one more than the previous file's.
static bool add_dexes(struct app *app, const char *name, struct span bytes, uint32_t checksum,
                      bool is_bare, struct error *err)
{
    struct dex dex = {0};
    do {
        size_t header = dex.next_header;
        if (app->dexes.count == MAX_APP_DEX_FILES)
            return error_set(err, ERROR_TOO_LARGE, "app_too_large",
                             "The app has more than %s DEX files, which is the limit.",
                             format_count(MAX_APP_DEX_FILES).text);
        if (!dex_init(&dex, name, bytes, header, err))
            return false;
        dex.checksum = checksum++;
        dex.other_checksum = is_bare ? load_u32(dex.bytes + header + 8) : dex.checksum;
        if (!array_push(&app->dexes, err, dex))
            return false;
    } while (dex.next_header);
    return true;
}

static bool add_archive(struct app *app, struct archive *archive, struct error *err)
{
    size_t count_before = app->dexes.count;
    for (size_t i = 0; i < archive_count(archive); i++) {
        struct archive_entry entry = archive_entry(archive, i);
        if (!container_is_dex_entry(entry.name))
            continue;
        char *name = strdup(entry.name);
        if (!name)
            return error_no_memory(err);
        struct span bytes;
        if (!keep_buffer(app, name, err) ||
            !read_code(app, archive_input(archive, i), &bytes, err) ||
            !add_dexes(app, name, bytes, entry.crc32, false, err))
            return false;
    }
    return app->dexes.count > count_before ||
           error_set(err, ERROR_UNSUPPORTED, "not_an_app",
                     "The zip holds no classes.dex, so it is not an APK or an AAB with code.");
}

static bool add_bare_dex(struct app *app, int fd, struct error *err)
{
    struct span bytes;
    if (!read_code(app, input_from_descriptor(&fd), &bytes, err))
        return false;
    if (!dex_has_magic(bytes))
        return error_set(err, ERROR_UNSUPPORTED, "not_an_app",
                         "This is not an APK, an AAB or a DEX file.");
    uint32_t checksum = (uint32_t)crc32_z(0, (const uint8_t *)bytes.start, bytes.length);
    return add_dexes(app, "The DEX file", bytes, checksum, true, err);
}

bool app_add(struct app *app, int fd, struct error *err)
{
    if (!is_zip_file(fd))
        return add_bare_dex(app, fd, err);
    struct archive *archive = archive_open(fd, MAX_APP_UNPACKED_BYTES, err);
    bool was_added = archive && add_archive(app, archive, err);
    uint32_t mapping = was_added && !app->bundle ? container_survey(archive).mapping : NO_INDEX;
    if (mapping == NO_INDEX) {
        archive_close(archive);
    } else {
        app->bundle = archive;
        app->mapping_entry = mapping;
    }
    return was_added;
}

void app_deinit(struct app *app)
{
    for (size_t i = 0; i < app->buffers.count; i++)
        free(app->buffers.items[i]);
    free(app->buffers.items);
    free(app->dexes.items);
    archive_close(app->bundle);
}

// Guesses from its name which DEX file `key` means, so that an error message can list it first.
static size_t likely_dex(const struct app *app, const char *key)
{
    const char *name = strstr(key, "classes");
    for (size_t i = 0; i < app->dexes.count; i++) {
        const char *own = strstr(app->dexes.items[i].name, "classes");
        if (own && text_starts_with(name ? name : "classes.dex", own))
            return i;
    }
    return 0;
}

static void error_another_build(struct error *err, const struct app *app, const char *key,
                                const struct profile_entry *entry)
{
    char methods[48] = "";
    if (entry->method_id_count != NO_INDEX)
        (void)snprintf(methods, sizeof methods, " (%s methods)",
                       format_count(entry->method_id_count).text);
    char known[MAX_SHOWN_CHECKSUMS * 48] = "";
    size_t first = likely_dex(app, key);
    for (size_t i = 0; i < min_u64(app->dexes.count, MAX_SHOWN_CHECKSUMS); i++) {
        const struct dex *dex = &app->dexes.items[(first + i) % app->dexes.count];
        text_join(known, ", ", "0x%08x (%s methods)", dex->checksum,
                  format_count(dex->methods.count).text);
    }
    error_set(
        err, ERROR_NO_MATCH, "another_build",
        "The profile is from another build: its %.60s has the checksum 0x%08x%s, but the app's "
        "DEX files have %s%s. Use the app that it was made for, with all its splits.",
        key, entry->checksum, methods, known,
        app->dexes.count > MAX_SHOWN_CHECKSUMS ? " and others" : "");
}

const struct dex *app_find_dex(const struct app *app, const struct profile *profile,
                               const struct profile_entry *entry, struct error *err)
{
    for (size_t i = 0; i < app->dexes.count; i++) {
        const struct dex *dex = &app->dexes.items[i];
        if ((entry->checksum == dex->checksum || entry->checksum == dex->other_checksum) &&
            (entry->method_id_count == NO_INDEX || entry->method_id_count == dex->methods.count))
            return dex;
    }
    error_another_build(err, app, profile_entry_key(profile, entry), entry);
    return NULL;
}
