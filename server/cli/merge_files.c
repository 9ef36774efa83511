#include "server/cli/merge_files.h"

#include "parser/base/units.h"
#include "parser/mapping/excerpt.h"
#include "parser/merge/set_notes.h"
#include "parser/model/limits.h"
#include "server/cli/heap.h"
#include "server/cli/progress.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_SET_BYTES (UINT64_C(4) << 30)

struct file_merge {
    struct invocation *call;
    enum index_detail detail;
    bool has_mapping;
    struct excerpt mapping;
    struct merged_set set;
    bool has_findings;
    struct merged_set findings; // Beside the call tree, for a page.
    struct unseen_packages unseen_packages;
    struct count_progress progress;
};

static void file_merge_deinit(struct file_merge *merge)
{
    progress_end(&merge->progress.line);
    excerpt_deinit(&merge->mapping);
    merged_set_deinit(&merge->set);
    merged_set_deinit(&merge->findings);
    unseen_packages_deinit(&merge->unseen_packages);
}

static bool read_mapping(struct file_merge *merge, struct error *err)
{
    CLEANUP(mapping_file_deinit) struct mapping_file file = {0};
    if (!mapping_file_init(&file, invocation_option(merge->call, "mapping"), merge->call, err))
        return false;
    merge->has_mapping = file.path != NULL;
    return !file.path || excerpt_init_whole(&merge->mapping, file.input,
                                            DEFAULT_TRACE_LIMITS.max_unpacked_bytes, err);
}

// The path of a file, followed by the name of an entry if it is a zip or a folder. The caller frees
// it.
static char *name_trace(const char *path, const char *entry, struct error *err)
{
    char *name;
    if (asprintf(&name, "%s%s%s", path, *entry && !text_ends_with(path, "/") ? "/" : "", entry) <
        0) {
        error_no_memory(err);
        return NULL;
    }
    if (!text_is_utf8(span_of(name)))
        text_make_printable(name);
    return name;
}

// `name` is from name_trace(). The entry of a zip is no path.
static bool is_missing(const char *path, const char *name)
{
    return strcmp(path, "-") != 0 && access(is_folder(path) ? name : path, F_OK) != 0 &&
           errno == ENOENT;
}

static bool leave_out(struct file_merge *merge, const char *path, const char *entry,
                      struct error reason, struct error *err)
{
    CLEANUP(free_pointer) char *name = name_trace(path, entry, err);
    if (!name)
        return false;
    *err = reason;
    if (reason.kind == ERROR_SYSTEM && is_missing(path, name))
        error_set(err, ERROR_NOT_FOUND, "trace_not_found", "There is no such file.");
    return merged_set_leave_out(&merge->set, (struct member_name){name, ""}, err);
}

static bool add_trace(struct file_merge *merge, struct trace_inputs *inputs, size_t number,
                      struct error *err)
{
    const char *entry = inputs->search.inputs.items.items[number].name;
    CLEANUP(trace_file_deinit) struct trace_file trace = {.query = merge->call->query};
    if (!trace_file_read_quietly(&trace, inputs, number, merge->detail, err))
        return leave_out(merge, inputs->path, entry, *err, err);
    if (merge->has_mapping &&
        !(trace.query.renaming = trace.renaming = index_rename_from(
              trace.index, (struct mapping_source){.whole = &merge->mapping}, err)))
        return false;
    CLEANUP(free_pointer) char *name = name_trace(inputs->path, entry, err);
    const struct member_name member = {name, ""};
    const struct query whole = query_without_filters(&trace.query);
    return name && unseen_packages_note(&merge->unseen_packages, &trace, err) &&
           merged_set_add(&merge->set, member, trace.index, &trace.query, err) &&
           (!merge->has_findings ||
            merged_set_add(&merge->findings, member, trace.index, &whole, err));
}

static bool add_inputs(struct file_merge *merge, struct trace_inputs *inputs, struct error *err)
{
    const struct trace_search *search = &inputs->search;
    for (size_t i = 0; i < inputs->refused.count; i++)
        if (!leave_out(merge, inputs->path, inputs->refused.items[i].name,
                       inputs->refused.items[i].reason, err))
            return false;
    merge->progress.total_count += search->traces.count - 1;
    for (size_t i = 0; i < search->traces.count; i++) {
        count_progress_show(&merge->progress);
        if (!add_trace(merge, inputs, search->traces.items[i], err))
            return false;
        merge->progress.done_count++;
    }
    return true;
}

static bool add_path(struct file_merge *merge, const char *path, struct error *err)
{
    CLEANUP(trace_inputs_deinit) struct trace_inputs inputs = {0};
    if (trace_inputs_init(&inputs, path, err))
        return add_inputs(merge, &inputs, err);
    merge->progress.done_count++;
    // A folder or a zip with too many entries is no fault of one trace.
    return err->kind != ERROR_TOO_LARGE && leave_out(merge, path, "", *err, err);
}

static bool add_operands(struct file_merge *merge, struct trace_inputs *first, struct error *err)
{
    const text_list *paths = &merge->call->arguments.operands;
    merge->progress = count_progress_start("Merging", "traces", paths->count);
    for (size_t i = 0; i < paths->count; i++) {
        merge->call->path_at_fault = paths->items[i];
        if (i == 0 && first ? !add_inputs(merge, first, err)
                            : !add_path(merge, paths->items[i], err))
            return false;
    }
    merge->call->path_at_fault = NULL;
    progress_end(&merge->progress.line);
    return merged_set_finish(&merge->set, err) &&
           (!merge->has_findings || merged_set_finish(&merge->findings, err));
}

static void print_notes(const set_notes *notes, const char *prefix)
{
    for (const struct set_note *note = notes->items; note < notes->items + notes->count; note++) {
        if (note->trace_count == 1)
            print_warning(note->ids[0], "%s%s", prefix, note->message);
        else
            print_warning(NULL, "%s traces, such as %.150s: %s%s",
                          format_count(note->trace_count).text, note->ids[0], prefix,
                          note->message);
    }
}

static bool print_set_warnings(const struct merged_tree *merged, struct error *err)
{
    CLEANUP(set_notes_deinit) set_notes left_out = {0};
    CLEANUP(set_notes_deinit) set_notes warnings = {0};
    if (!set_notes_init_left_out(&left_out, merged->set, err) ||
        !set_notes_init_warnings(&warnings, merged->set, err))
        return false;
    print_notes(&left_out, "Left out. ");
    print_notes(&warnings, "");
    return true;
}

bool merge_files_write(struct invocation *call, const struct report *report,
                       struct trace_inputs *first, struct error *err)
{
    CLEANUP(file_merge_deinit)
    struct file_merge merge = {call, .detail = report_index_detail(report, &call->query),
                               .has_findings = report->is_page};
    CLEANUP(merged_tree_deinit) struct merged_tree merged = {0};
    enum set_content content;
    tune_heap_for_one_trace();
    if (!report_choose_content(report, &content, err) ||
        !merged_set_init(&merge.set, content, MAX_SET_BYTES, err) ||
        !merged_set_init(&merge.findings, SET_FINDINGS, MAX_SET_BYTES, err) ||
        !read_mapping(&merge, err) || !add_operands(&merge, first, err) ||
        !merged_tree_init(&merged, &merge.set, &call->query, err))
        return false;
    merged.findings = &merge.findings;
    if (!print_set_warnings(&merged, err))
        return false;
    warn_of_query_on_set(&merged, &merge.unseen_packages);
    return report_write_merged(report, &merged, &call->output.writer, err);
}
