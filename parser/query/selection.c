#include "parser/query/selection.h"

#include "parser/base/cancel.h"
#include "parser/base/units.h"

const struct index *index_for_query(const struct index *index, const struct query *query,
                                    struct error *err)
{
    const struct index *chosen = index_with_source(index, query->source);
    if (chosen)
        return chosen;
    char others[64] = "";
    for (int source = SOURCE_METHODS; source < SOURCE_COUNT; source++)
        if (index_with_source(index, (enum source)source))
            text_join(others, " and ", "%s", source_names[source]);
    error_format(err, ERROR_NO_MATCH, "no_such_source", "The trace has no %s, only %s.",
                 source_names[query->source], others);
    return NULL;
}

uint32_t index_default_thread(const struct index *index)
{
    uint32_t busiest = NO_INDEX;
    uint64_t most_ns = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const struct index_thread *thread = &index->threads[i];
        if (thread->is_main)
            return i;
        uint64_t busy_ns = index->metadata.has_wall && index->metadata.has_cpu ? thread->busy_cpu_ns
                                                                               : thread->busy_ns;
        if (busiest == NO_INDEX || busy_ns > most_ns) {
            busiest = i;
            most_ns = busy_ns;
        }
    }
    return busiest;
}

static bool error_no_thread(const struct index *index, const char *wanted, struct error *err)
{
    uint32_t count = index->counts[SECTION_THREADS];
    if (!count)
        return error_set(err, ERROR_NO_MATCH, "no_such_thread",
                         "There is no thread '%.80s': the trace has no records.", wanted);
    return error_set(
        err, ERROR_NO_MATCH, "no_such_thread",
        "No thread with records has the name or id '%.80s'. The trace's info lists its "
        "%s; one is '%.80s'. 'all' selects every thread.",
        wanted, count == 1 ? "thread" : "threads",
        index->text + index->threads[index_default_thread(index)].name);
}

// An id goes before a name, and "main" means the main thread whatever its name.
static bool choose_threads(const struct index *index, const char *wanted, bool *is_chosen,
                           struct error *err)
{
    uint32_t count = index->counts[SECTION_THREADS];
    uint64_t id = UINT64_MAX;
    span_to_u64(span_of(wanted), 10, &id);
    for (uint32_t i = 0; i < count; i++)
        if (index->threads[i].id == id)
            return is_chosen[i] = true;

    bool wants_all = strcmp(wanted, "all") == 0;
    bool wants_main = strcmp(wanted, "main") == 0;
    bool found = wants_all;
    for (uint32_t i = 0; i < count; i++)
        if (wants_all || (wants_main && index->threads[i].is_main) ||
            strcmp(index->text + index->threads[i].name, wanted) == 0)
            found = is_chosen[i] = true;
    return found || error_no_thread(index, wanted, err);
}

static bool select_threads(struct selection *selection, enum default_threads fallback,
                           struct error *err)
{
    const struct index *index = selection->index;
    const struct query *query = selection->query;
    uint32_t count = index->counts[SECTION_THREADS];
    CLEANUP(free_pointer) bool *is_chosen = allocate(count, sizeof *is_chosen, err);
    if (!is_chosen)
        return false;
    for (size_t i = 0; i < query->threads.count; i++)
        if (!cancel_check(err) || !choose_threads(index, query->threads.items[i], is_chosen, err))
            return false;
    if (!query->threads.count && fallback == DEFAULT_ALL_THREADS)
        memset(is_chosen, true, count);
    else if (!query->threads.count && count)
        is_chosen[index_default_thread(index)] = true;

    for (int is_main = 1; is_main >= 0; is_main--)
        for (uint32_t i = 0; i < count; i++)
            if (is_chosen[i] && (index->threads[i].is_main != 0) == is_main &&
                !array_push(&selection->threads, err, i))
                return false;
    return true;
}

static bool select_clock(struct selection *selection, struct error *err)
{
    const struct index_metadata *metadata = &selection->index->metadata;
    enum clock_kind own = metadata->has_wall ? CLOCK_WALL : CLOCK_CPU;
    selection->clock = selection->query->clock == CLOCK_DEFAULT ? own : selection->query->clock;
    if (selection->clock == own || (metadata->has_wall && metadata->has_cpu))
        return true;
    return error_set(err, ERROR_NO_MATCH, "no_such_clock",
                     "The trace has only the %s clock, so it cannot show %s time. Record with both "
                     "clocks (--clock-type dual) for that.",
                     clock_names[own], clock_names[selection->clock]);
}

static bool check_range(const struct query *query, struct error *err)
{
    if (query->from_ns > query->to_ns)
        return error_set(err, ERROR_USAGE, "bad_range",
                         "The range ends (%s) before it starts (%s).",
                         format_duration(query->to_ns).text, format_duration(query->from_ns).text);
    return query->left_ns <= query->right_ns ||
           error_set(err, ERROR_USAGE, "bad_range", "right_ns must not be less than left_ns.");
}

static bool find_transform_frames(struct selection *selection, struct error *err)
{
    const struct query *query = selection->query;
    if (!array_reserve(&selection->transform_frames, query->transforms.count, err))
        return false;
    for (size_t i = 0; i < query->transforms.count; i++) {
        bool *is_named = frames_named(&selection->frames, query->transforms.items[i].method, err);
        if (!is_named)
            return false;
        selection->transform_frames.items[selection->transform_frames.count++] = is_named;
    }
    return true;
}

bool selection_init(struct selection *selection, const struct index *index,
                    const struct query *query, enum default_threads fallback, struct error *err)
{
    *selection = (struct selection){.index = index, .query = query, .first_ns = END_OF_TIME};
    selection->mode =
        query->mode == MODE_UNKNOWN ? (enum trace_mode)index->metadata.mode : query->mode;
    if (selection->mode == MODE_SAMPLED)
        selection->interval_ns =
            query->interval_ns ? query->interval_ns : index->metadata.interval_ns;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        selection->first_ns = min_u64(selection->first_ns, index->threads[i].start_ns);
    return check_range(query, err) && select_clock(selection, err) &&
           select_threads(selection, fallback, err) &&
           frames_init(&selection->frames, index, query, err) &&
           find_transform_frames(selection, err);
}

void selection_deinit(struct selection *selection)
{
    for (size_t i = 0; i < selection->transform_frames.count; i++)
        free(selection->transform_frames.items[i]);
    free(selection->transform_frames.items);
    free(selection->threads.items);
    frames_deinit(&selection->frames);
}

static uint64_t open_calls_tail_ns(const struct index *index, const struct index_thread *thread)
{
    return thread->end_node ? thread_close_ns(index, thread) - thread->end_ns : 0;
}

uint64_t selection_assumed_ns(const struct selection *selection, const struct index_thread *thread)
{
    return selection_is_tail_assumed(selection, thread)
               ? open_calls_tail_ns(selection->index, thread)
               : 0;
}

uint64_t selection_thread_wall_ns(const struct selection *selection,
                                  const struct index_thread *thread)
{
    return thread->busy_ns + open_calls_tail_ns(selection->index, thread) -
           selection_assumed_ns(selection, thread);
}

uint64_t selection_tail_in_range_ns(const struct selection *selection,
                                    const struct index_thread *thread)
{
    return saturating_sub(
        min_u64(selection->query->to_ns, thread_close_ns(selection->index, thread)),
        max_u64(selection->query->from_ns, thread->end_ns));
}

uint64_t selection_counted_tail_ns(const struct selection *selection,
                                   const struct index_thread *thread)
{
    const struct query *query = selection->query;
    bool is_left_out = (query->hide_assumed && selection_is_tail_assumed(selection, thread)) ||
                       (query->trims_workers && !thread->is_main);
    return is_left_out ? 0 : selection_tail_in_range_ns(selection, thread);
}
