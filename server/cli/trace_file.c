#include "server/cli/trace_file.h"

#include "parser/index/ingest.h"
#include "parser/query/frames.h"
#include "parser/query/trace_warnings.h"
#include "parser/read/archive.h"
#include "parser/read/read_trace.h"
#include "server/cli/files.h"
#include "server/cli/heap.h"
#include "server/cli/options.h"
#include "server/cli/progress.h"

static bool read_index(struct trace_file *trace, struct input source, const char *name,
                       uint64_t size_bytes, bool with_timeline, struct error *err)
{
    CLEANUP(close_descriptor) int index_fd = create_scratch_file(err);
    if (index_fd < 0)
        return false;
    struct progress progress;
    struct input input = progress_start(&progress, source, name, size_bytes);
    struct ingest_options options = {.limits = DEFAULT_TRACE_LIMITS, .totals_only = !with_timeline};
    trace->index = ingest(&input, &options, index_fd, err) ? index_open(index_fd, err) : NULL;
    progress_end(&progress);
    return trace->index != NULL;
}

// Such an entry may well be a trace, so if the zip has no other, this is the error to show.
static bool hides_its_content(const struct error *err)
{
    return err->kind != ERROR_UNSUPPORTED || strcmp(err->code, "unsupported_zip") == 0 ||
           strcmp(err->code, "unsupported_version") == 0;
}

static bool find_only_trace(struct archive *archive, size_t *number_out, struct error *err)
{
    size_t count = archive_count(archive);
    struct error best_reason;
    error_no_trace_in_zip(&best_reason, count);
    *number_out = count;
    for (size_t i = 0; i < count; i++) {
        if (!check_starts_as_trace(archive_input(archive, i), err)) {
            if (hides_its_content(err))
                best_reason = *err;
        } else if (*number_out == count) {
            *number_out = i;
        } else {
            return error_set(err, ERROR_UNSUPPORTED, "several_traces",
                             "The zip holds more than one trace: '%.100s' and '%.100s'. Unpack it "
                             "and name one, or upload the zip to the server, which stores each.",
                             archive_entry(archive, *number_out).name,
                             archive_entry(archive, i).name);
        }
    }
    *err = best_reason;
    return *number_out < count;
}

static bool read_from_zip(struct trace_file *trace, int fd, bool with_timeline, struct error *err)
{
    struct archive *archive = archive_open(fd, DEFAULT_TRACE_LIMITS.max_unpacked_bytes, err);
    size_t number;
    bool was_read = archive && find_only_trace(archive, &number, err);
    if (was_read) {
        struct archive_entry entry = archive_entry(archive, number);
        was_read = read_index(trace, archive_input(archive, number), entry.name, entry.size_bytes,
                              with_timeline, err);
    }
    archive_close(archive);
    return was_read;
}

bool trace_file_init(struct trace_file *trace, const char *path, bool with_timeline,
                     struct error *err)
{
    *trace = (struct trace_file){0};
    tune_heap_for_one_trace();
    uint64_t size_bytes = 0;
    CLEANUP(close_descriptor) int fd = open_input_file(path, &size_bytes, err);
    if (fd < 0)
        return false;
    return is_zip_file(fd) ? read_from_zip(trace, fd, with_timeline, err)
                           : read_index(trace, input_from_descriptor(&fd), path, size_bytes,
                                        with_timeline, err);
}

void trace_file_deinit(struct trace_file *trace)
{
    renaming_destroy(trace->renaming);
    index_close(trace->index);
    *trace = (struct trace_file){0};
}

bool trace_file_apply_mapping(struct trace_file *trace, const char *mapping_path, struct error *err)
{
    uint64_t size_bytes = 0;
    CLEANUP(close_descriptor) int fd = open_input_file(mapping_path, &size_bytes, err);
    if (fd < 0)
        return false;
    struct progress progress;
    struct input input =
        progress_start(&progress, input_from_descriptor(&fd), mapping_path, size_bytes);
    trace->renaming =
        rename_methods(trace->index, input, DEFAULT_TRACE_LIMITS.max_unpacked_bytes, err);
    progress_end(&progress);
    return trace->renaming != NULL;
}

void trace_file_print_warnings(const struct trace_file *trace, const char *name)
{
    struct trace_warnings warnings = warnings_of_trace(trace->index, trace->renaming);
    for (size_t i = 0; i < warnings.count; i++)
        print_warning(name, "%s", warnings.items[i].message);
}
