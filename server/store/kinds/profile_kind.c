// Compilation profiles, and the apps that hold them.
#include "server/store/kinds/file_kind.h"

#include "parser/read/read_trace.h"
#include "parser/write/profile_reports.h"

static bool refuse_trace(const struct incoming_file *file, struct error *err)
{
    return !check_starts_as_trace(file->input, err) ||
           error_set(err, ERROR_UNSUPPORTED, "not_a_profile",
                     "This is a trace, not a compilation profile. Send it to /api/v1/traces.");
}

// Gives what `profile show --json` prints.
static json_t *describe(int fd, const struct index *index, struct error *err)
{
    (void)index;
    CLEANUP(profile_file_deinit) struct profile_file file = {0};
    CLEANUP(app_deinit) struct app app = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    if (!profile_file_init(&file, fd, err) || (file.has_code && !app_add(&app, fd, err)) ||
        !writer_init(&out, (struct writer_options){.fd = -1}, err))
        return NULL;
    write_summary_json(&file, &app, &out);
    if (!writer_finish(&out, err))
        return NULL;
    json_t *details = json_loadb(out.memory.items, out.memory.count, 0, NULL);
    if (!details)
        error_no_memory(err);
    return details;
}

// Leaves out the DEX entries, of which there can be 65,535.
static json_t *summarise(json_t *details)
{
    json_t *summary = json_copy(details);
    json_object_del(summary, "dex");
    return summary;
}

const struct file_kind profile_kind = {
    .name = "profile",
    .plural = "profiles",
    .noun = "profile",
    .not_found_code = "profile_not_found",
    .page_path = "/p/",
    .fields = (const char *const[]){"title", "file_name", "labels", "mapping", "pinned",
                                    "recorded_at", NULL},
    .matches_start = profile_file_detect,
    .matches_zip = profile_file_detect_container,
    .check = refuse_trace,
    .describe = describe,
    .summarise = summarise,
};
