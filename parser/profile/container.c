#include "parser/profile/container.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "parser/base/units.h"
#include "parser/read/gzip_layers.h"

#define MAPPING_ENTRY "BUNDLE-METADATA/com.android.tools.build.obfuscation/proguard.map"

const char *const container_names[CONTAINER_COUNT] = {NULL, "dm", "apk", "aab"};

static const struct {
    const char *name;
    enum container kind;
} profile_entries[] = {
    {"primary.prof", CONTAINER_DM},
    {"assets/dexopt/baseline.prof", CONTAINER_APK},
    {"assets/art-profile/baseline.prof", CONTAINER_APK},
    {"BUNDLE-METADATA/com.android.tools.build.profiles/baseline.prof", CONTAINER_AAB},
    {"BUNDLE-METADATA/assets.dexopt/baseline.prof", CONTAINER_AAB},
};

bool container_is_dex_entry(const char *name)
{
    const char *slash = strchr(name, '/');
    if (slash && slash > name && text_starts_with(slash, "/dex/"))
        name = slash + strlen("/dex/");
    if (!text_starts_with(name, "classes"))
        return false;
    name += strlen("classes");
    return strcmp(name + strspn(name, "0123456789"), ".dex") == 0;
}

struct container_layout container_survey(const struct archive *archive)
{
    struct container_layout layout = {.profile = NO_INDEX, .mapping = NO_INDEX};
    for (uint32_t number = 0; number < archive_count(archive); number++) {
        const char *name = archive_entry(archive, number).name;
        enum container kind = CONTAINER_NONE;
        layout.has_code |= container_is_dex_entry(name);
        if (container_is_dex_entry(name))
            kind = strchr(name, '/') ? CONTAINER_AAB : CONTAINER_APK;
        else if (strcmp(name, "primary.vdex") == 0 || strcmp(name, "primary.profm") == 0)
            kind = CONTAINER_DM;
        else if (strcmp(name, MAPPING_ENTRY) == 0)
            layout.mapping = number;
        for (size_t i = 0; i < COUNT_OF(profile_entries) && layout.profile == NO_INDEX; i++) {
            if (strcmp(name, profile_entries[i].name) == 0) {
                layout.profile = number;
                kind = profile_entries[i].kind;
            }
        }
        layout.kind = kind > layout.kind ? kind : layout.kind;
    }
    return layout;
}

struct archive *container_open_mapping(int fd, uint64_t max_unpacked_bytes, size_t *entry_out,
                                       struct error *err)
{
    struct archive *archive = archive_open(fd, max_unpacked_bytes, err);
    if (!archive)
        return NULL;
    *entry_out = container_survey(archive).mapping;
    if (*entry_out != NO_INDEX)
        return archive;
    archive_close(archive);
    error_set(err, ERROR_UNSUPPORTED, "not_a_mapping",
              "This zip holds no mapping, and an APK never does. Use the build's mapping.txt, or "
              "the AAB of a shrunk app.");
    return NULL;
}

char *input_read_whole(struct input input, size_t max_bytes, const char *what,
                       struct span *bytes_out, struct error *err)
{
    CLEANUP(stream_deinit) struct stream stream = {0};
    CLEANUP(gzip_layers_deinit) struct gzip_layers layers = {0};
    if (!stream_init(&stream, input, err) ||
        !gzip_layers_init(&layers, &stream, 4, max_bytes, err) ||
        !stream_fill(&stream, max_bytes + 1, err))
        return NULL;
    if (stream_left(&stream) > max_bytes) {
        error_set(err, ERROR_TOO_LARGE, "profile_too_large",
                  "%s is larger than %s, which is the limit.", what, format_size(max_bytes).text);
        return NULL;
    }
    if (gzip_layers_were_cut(&layers)) {
        error_set(err, ERROR_DAMAGED, "cut_off", "The gzip data is cut off. Copy the file again.");
        return NULL;
    }
    *bytes_out = cursor_peek(&stream.window);
    char *buffer = (char *)stream.buffer;
    stream.buffer = NULL;
    return buffer;
}
