#include "server/http/routes/side_filter.h"

#include "parser/base/clock.h"
#include "parser/base/escape.h"
#include "parser/merge/merged_set.h"

#include <inttypes.h>

enum { DEFAULT_LABELLED_RUNS = 10 };

static struct short_text parameter_name(enum side side, const char *suffix)
{
    struct short_text name = {""};
    text_join(name.text, "", "%s_%s", side_names[side], suffix);
    return name;
}

const char *request_side_parameter(const struct request *request, enum side side,
                                   const char *suffix)
{
    return request_parameter(request, parameter_name(side, suffix).text);
}

static bool has_words_or_dates(const struct request *request, enum side side)
{
    static const char *const suffixes[] = {"q", "since", "until"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *value = request_side_parameter(request, side, suffixes[i]);
        if (value && *value)
            return true;
    }
    return false;
}

bool request_has_side_filter(const struct request *request, enum side side)
{
    return request_side_parameter(request, side, "label") || has_words_or_dates(request, side);
}

bool request_side_filter(const struct request *request, enum side side,
                         struct file_filter *filter_out, struct error *err)
{
    if (!request_named_filter(request, parameter_name(side, "label").text, filter_out, err))
        return false;
    filter_out->words = request_side_parameter(request, side, "q");
    const char *snapshot = request_side_parameter(request, side, "snapshot");
    struct span rest = span_of(snapshot ? snapshot : "0");
    if (!span_to_u64(span_split(&rest, '-'), 10, &filter_out->uploaded_until_ms))
        return error_set(err, ERROR_USAGE, "bad_parameter",
                         "%s_snapshot is damaged. Copy the whole link again.", side_names[side]);
    return parse_calendar_range(request_side_parameter(request, side, "since"),
                                request_side_parameter(request, side, "until"), calendar_now_ms(),
                                &filter_out->recorded, err);
}

bool side_filter_find_traces(const struct request *request, enum side side,
                             struct file_list *traces_out, struct error *err)
{
    const bool has_only_labels = !has_words_or_dates(request, side);
    const bool has_count = request_parameter(request, "runs");
    const uint64_t count = has_count         ? request_number(request, "runs")
                           : has_only_labels ? DEFAULT_LABELLED_RUNS
                                             : MAX_RUNS_PER_SIDE;
    struct file_filter filter;
    if (!request_side_filter(request, side, &filter, err) ||
        !catalog_list(request->server->store->catalog, &trace_kind, &filter, 0, count, traces_out,
                      err))
        return false;
    if (!has_count && !has_only_labels && traces_out->total > MAX_RUNS_PER_SIDE)
        return error_set(err, ERROR_TOO_LARGE, SET_TOO_LARGE,
                         "The %s has %s traces, and a side can have at most %s. Narrow it with "
                         "labels or a time span, or add runs=%d to take the newest.",
                         side_names[side], format_count(traces_out->total).text,
                         format_count(MAX_RUNS_PER_SIDE).text, MAX_RUNS_PER_SIDE);
    if (traces_out->files.count)
        return true;
    if (has_only_labels)
        return error_set(err, ERROR_NOT_FOUND, trace_kind.not_found_code,
                         "No trace has the labels of %s_label. Check them, or upload one that has "
                         "them.",
                         side_names[side]);
    return error_set(err, ERROR_NOT_FOUND, trace_kind.not_found_code,
                     "No trace matches the labels, words and dates of the %s. Check them.",
                     side_names[side]);
}

// The order of the traces does not matter.
static struct short_text snapshot_of(const struct file_list *traces)
{
    uint64_t last_upload_ms = 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < traces->files.count; i++) {
        const struct stored_file *trace = &traces->files.items[i];
        uint64_t id_start = 0;
        span_to_u64((struct span){trace->id.text, 16}, 16, &id_start);
        hash ^= id_start; // An id is a hash already.
        last_upload_ms = max_u64(last_upload_ms, trace->uploaded_at_ms);
    }
    struct short_text snapshot = {""};
    text_join(snapshot.text, "", "%" PRIu64 "-%" PRIx64, last_upload_ms + 1, hash);
    return snapshot;
}

bool side_snapshot_differs(const struct request *request, enum side side,
                           const struct file_list *traces)
{
    const char *snapshot = request_side_parameter(request, side, "snapshot");
    return snapshot && strcmp(snapshot, snapshot_of(traces).text) != 0;
}

static void write_parameter(struct writer *out, const char *name, const char *value)
{
    write_format(out, "&%s=", name);
    write_url_text(out, span_of(value));
}

void side_snapshot_write(const struct request *request, enum side side,
                         const struct file_list *traces, struct writer *out)
{
    const struct stored_file *newest = traces->files.items;
    const struct stored_file *oldest = newest + traces->files.count - 1;
    write_format(out, "%s_snapshot=%s", side_names[side], snapshot_of(traces).text);
    for (size_t i = 0; i < request->parameters.count; i++) {
        const struct argument parameter = request->parameters.items[i];
        if (strcmp(parameter.name, parameter_name(side, "label").text) == 0 ||
            strcmp(parameter.name, parameter_name(side, "q").text) == 0)
            write_parameter(out, parameter.name, parameter.value);
    }
    write_parameter(out, parameter_name(side, "since").text,
                    format_timestamp(oldest->recorded_at_ms).text);
    write_parameter(out, parameter_name(side, "until").text,
                    format_timestamp(newest->recorded_at_ms).text);
}
