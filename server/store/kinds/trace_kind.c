#include "server/store/kinds/file_kind.h"

#include "parser/index/ingest.h"
#include "parser/write/report.h"

static bool write_index(const struct incoming_file *file, struct error *err)
{
    return ingest(&file->input, &(struct ingest_options){.limits = *file->limits}, file->index_fd,
                  err);
}

static json_t *describe(int fd, const struct index *index, struct error *err)
{
    (void)fd;
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    return report_info(index, &query, err);
}

static json_t *summarise(json_t *info)
{
    // clang-format off
    return json_pack("{s:O, s:O, s:O, s:O, s:I, s:O}",
        "layout", json_object_get(info, "layout"),
        "mode", json_object_get(info, "mode"),
        "duration_ns", json_object_get(info, "duration_ns"),
        "records", json_object_get(info, "records"),
        "thread_count", (json_int_t)json_array_size(json_object_get(info, "threads")),
        "app_packages", json_object_get(info, "app_packages"));
    // clang-format on
}

const struct file_kind trace_kind = {
    .name = "trace",
    .plural = "traces",
    .noun = "trace",
    .not_found_code = "trace_not_found",
    .page_path = "/t/",
    .fields = (const char *const[]){"title", "file_name", "labels", "app", "mapping", "pinned",
                                    "recorded_at", NULL},
    .has_index = true,
    .check = write_index,
    .describe = describe,
    .summarise = summarise,
};
