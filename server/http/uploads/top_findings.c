#include "server/http/uploads/top_findings.h"

#include "parser/findings/findings.h"
#include "parser/write/viewer_link.h"
#include "server/http/core/job.h"

enum { TOP_COUNT = 3 };

static json_t *describe_states(const uint64_t *ns)
{
    return json_pack("{sI sI sI sI}", "running_ns", (json_int_t)ns[STATE_RUNNING], "runnable_ns",
                     (json_int_t)ns[STATE_RUNNABLE], "sleeping_ns", (json_int_t)ns[STATE_SLEEPING],
                     "io_ns", (json_int_t)ns[STATE_IO]);
}

// NULL if memory ran out.
static json_t *describe_finding(const struct selection *selection, const struct finding *finding,
                                const char *trace_url, struct error *err)
{
    CLEANUP(writer_deinit) struct writer link = {0};
    if (!writer_init(&link, (struct writer_options){.fd = -1}, err))
        return NULL;
    write_format(&link, "%s?", trace_url);
    write_finding_query(&link, selection, finding);
    if (!writer_finish(&link, err))
        return NULL;
    const struct frame *blamed = finding->blame.methods[0].share.frame;
    // clang-format off
    return json_pack("{s:s, s:s, s:I, s:o, s:s?, s:s, s:s%}",
        "rule", finding->rule->name,
        "title", finding->rule->title,
        "time_ns", (json_int_t)times_on_clock(selection->clock, finding->time),
        "states", selection_has_states(selection) ? describe_states(finding->states.ns) : json_null(),
        "blamed_method", blamed ? blamed->name : NULL,
        "advice", finding->advice,
        "url", link.memory.items, link.memory.count);
    // clang-format on
}

static bool describe_findings(struct job *job, const struct index *index, const struct query *query,
                              struct error *err)
{
    json_t *description = job->context;
    CLEANUP(selection_deinit) struct selection selection = {0};
    struct findings findings;
    if (!selection_init(&selection, findings_index(index, query), query, DEFAULT_MAIN_THREAD,
                        err) ||
        !findings_init(&findings, &selection, err))
        return false;
    const char *trace_url = json_string_value(json_object_get(description, "url"));
    json_t *top = json_array();
    for (size_t i = 0; i < min_u64(findings.count, TOP_COUNT); i++)
        json_array_append_new(top,
                              describe_finding(&selection, &findings.items[i], trace_url, err));
    json_t *notes = json_array();
    for (const struct note *note = findings.notes; note < findings.notes + findings.note_count;
         note++)
        json_array_append_new(
            notes, json_pack("{s:s, s:s}", "code", note->code, "message", note->message));
    json_object_set_new(description, "findings", top);
    json_object_set_new(description, "finding_notes", notes);
    return true;
}

void top_findings_add(struct request *request, const struct stored_file *trace, json_t *description)
{
    struct job job = {
        request, JOB_QUERY, trace, 1, .context = description, .read_trace = describe_findings};
    struct error err;
    if (!job_run(&job, &err)) {
        json_object_set_new(description, "findings", json_null());
        json_object_set_new(description, "finding_notes", json_null());
    }
}
