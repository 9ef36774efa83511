#include "parser/profile/profile_file.h"

#include "parser/read/formats.h"
#include "parser/read/gzip_layers.h"

enum {
    MAGIC_BYTES = 10,
    PEEK_BYTES = 64 << 10, // Enough for a licence comment before the first rule.
};

bool profile_file_detect(struct input input)
{
    struct error ignored;
    CLEANUP(stream_deinit) struct stream stream = {0};
    CLEANUP(gzip_layers_deinit) struct gzip_layers layers = {0};
    if (!stream_init(&stream, input, &ignored) ||
        !gzip_layers_init(&layers, &stream, MAGIC_BYTES, MAX_PROFILE_FILE_BYTES, &ignored))
        return false;
    // An upload may arrive slowly, so do not wait for more bytes if it starts like a trace.
    struct span start = cursor_peek(&stream.window);
    if (profile_has_magic(start))
        return true;
    if (!start.length || !*start.start || !strchr("HSPL[*{# \t\r\n\xef\xfe\xff", *start.start) ||
        trace_format_detect(start, &ignored))
        return false;
    return stream_fill(&stream, PEEK_BYTES, &ignored) &&
           rule_set_detect(cursor_peek(&stream.window));
}

bool profile_file_detect_container(int fd)
{
    struct error ignored;
    struct archive *archive = is_zip_file(fd) ? archive_open(fd, 0, &ignored) : NULL;
    bool is_container = archive && container_survey(archive).kind != CONTAINER_NONE;
    archive_close(archive);
    return is_container;
}

static bool read_bare(struct profile_file *file, struct input input, struct error *err)
{
    struct span bytes;
    CLEANUP(free_pointer)
    char *buffer = input_read_whole(input, MAX_PROFILE_FILE_BYTES, "The profile", &bytes, err);
    if (!buffer)
        return false;
    if (!bytes.length || profile_has_magic(bytes) || file->container != CONTAINER_NONE)
        return profile_read(&file->binary, bytes, err);
    file->is_text = true;
    if (rule_set_read(&file->rules, bytes, err))
        return true;
    // Read any text as rules, so that the error names its first bad line.
    bool is_other_format = span_starts_with(bytes, "*version") ||
                           (memchr(bytes.start, 0, bytes.length) && !rule_set_detect(bytes));
    return is_other_format &&
           error_set(err, ERROR_UNSUPPORTED, "not_a_profile",
                     "This is not a compilation profile. artflame reads .prof files, bare or in a "
                     ".dm, an APK or an AAB, and the text rules of a baseline-prof.txt.");
}

static bool read_packed(struct profile_file *file, struct archive *archive, struct error *err)
{
    struct container_layout layout = container_survey(archive);
    file->container = layout.kind;
    file->has_code = layout.has_code;
    file->lacks_profile = layout.profile == NO_INDEX;
    if (layout.kind == CONTAINER_NONE)
        return error_set(
            err, ERROR_UNSUPPORTED, "not_a_profile",
            "The zip is no .dm, APK or AAB: it holds neither a compilation profile nor "
            "a DEX file where those do.");
    return file->lacks_profile || read_bare(file, archive_input(archive, layout.profile), err);
}

bool profile_file_init(struct profile_file *file, int fd, struct error *err)
{
    *file = (struct profile_file){0};
    if (!is_zip_file(fd))
        return read_bare(file, input_from_descriptor(&fd), err);
    struct archive *archive = archive_open(fd, MAX_PROFILE_FILE_BYTES, err);
    bool was_read = archive && read_packed(file, archive, err);
    archive_close(archive);
    return was_read;
}

void profile_file_deinit(struct profile_file *file)
{
    rule_set_deinit(&file->rules);
    profile_deinit(&file->binary);
}
