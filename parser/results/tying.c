#include "parser/results/tying.h"

#include "parser/base/text_buffer.h"
#include "parser/results/trace_names.h"

// An input, and what is known of it so far.
struct candidate {
    struct output_trace trace;
    struct trace_name name;
    struct span folder;
    bool is_trace;
    bool is_listed; // In its benchmark's `profilerOutputs`.
    bool is_older;
};

// The benchmark whose traces have a certain stem in a certain folder.
struct owner {
    const struct results_file *file;
    const struct benchmark *benchmark;
    bool has_listed_traces; // If so, any other with the stem is left from an earlier run.
    bool is_ambiguous;
};

struct tying {
    struct benchmark_output *output;
    struct candidate *candidates; // By input.
    struct string_set paths;
    ARRAY(size_t) inputs; // By path.
    struct string_set stems;
    ARRAY(struct owner) owners; // By stem.
    struct text_buffer key;
};

static void tying_deinit(struct tying *tying)
{
    free(tying->candidates);
    string_set_deinit(&tying->paths);
    free(tying->inputs.items);
    string_set_deinit(&tying->stems);
    free(tying->owners.items);
    text_buffer_deinit(&tying->key);
}

bool report_skip(const struct benchmark_output *output, const char *name, const char *code,
                 const char *message, struct error *err)
{
    struct error reason;
    error_format(&reason, ERROR_NO_MATCH, code, "%s", message);
    return !output->search.on_skip ||
           output->search.on_skip(output->search.context, name, &reason, err);
}

// The result is valid until the next call.
static bool join_path(struct tying *tying, struct span folder, struct span name,
                      struct span *path_out, struct error *err)
{
    text_clear(&tying->key);
    text_append_replacing(&tying->key, folder, '\\', '/');
    text_append_replacing(&tying->key, name, '\\', '/');
    return text_result(&tying->key, path_out, err);
}

// A trace that was gzipped after the run is found under the name that it had before.
static bool list_candidates(struct tying *tying, struct error *err)
{
    const struct trace_search *search = &tying->output->search;
    tying->candidates = allocate(search->inputs.items.count, sizeof *tying->candidates, err);
    if (!tying->candidates)
        return false;
    for (size_t i = 0; i < search->inputs.items.count; i++) {
        const char *name = search->inputs.items.items[i].name;
        struct candidate *candidate = &tying->candidates[i];
        *candidate = (struct candidate){{.input = i, .iteration = NO_INDEX, .run = NO_INDEX},
                                        trace_name_parse(name),
                                        .folder = {name, (size_t)(file_name_of(name) - name)}};
        struct span path;
        if (!join_path(tying, candidate->folder, span_of(file_name_of(name)), &path, err))
            return false;
        path.length -= span_ends_with(path, ".gz") ? strlen(".gz") : 0;
        const uint32_t number = string_set_add(&tying->paths, path, err);
        if (number == NO_INDEX ||
            (number == tying->inputs.count && !array_push(&tying->inputs, err, i)))
            return false;
    }
    for (size_t i = 0; i < search->traces.count; i++)
        tying->candidates[search->traces.items[i]].is_trace = true;
    return true;
}

static bool leaves_folder(struct span path)
{
    if (span_starts_with(path, "/") || (path.length > 1 && path.start[1] == ':'))
        return true;
    while (path.length)
        if (span_equals(span_split(&path, '/'), ".."))
            return true;
    return false;
}

// "Trace Iteration 3" gives 3.
static uint32_t iteration_in_label(const char *label, uint32_t otherwise)
{
    const char *word = strcasestr(label, "iteration ");
    uint64_t number;
    return word && span_to_u64(span_of(word + strlen("iteration ")), 10, &number) &&
                   number < NO_INDEX
               ? (uint32_t)number
               : otherwise;
}

static bool tie_listed_trace(struct tying *tying, struct span folder,
                             const struct profiler_output *listed, struct owner *owner,
                             struct error *err)
{
    struct span path;
    if (!join_path(tying, folder, span_of(listed->file_name), &path, err))
        return false;
    if (leaves_folder(span_after(path, folder.length)))
        return report_skip(tying->output, listed->file_name, "path_outside_folder",
                           "The results list this trace, but its path leaves their folder.", err);
    const uint32_t number = string_set_find(&tying->paths, path);
    if (number == NO_INDEX)
        return report_skip(tying->output, path.start, "missing_trace",
                           "The results list this trace, but it is not beside them.", err);
    struct candidate *candidate = &tying->candidates[tying->inputs.items[number]];
    owner->has_listed_traces = candidate->is_listed = true;
    candidate->trace.file = owner->file;
    candidate->trace.benchmark = owner->benchmark;
    candidate->trace.iteration = iteration_in_label(listed->label, candidate->name.iteration);
    candidate->trace.is_profiled = listed->is_profile || *candidate->name.profiler;
    return true;
}

static bool add_owner(struct tying *tying, struct span folder, const char *stem, struct owner owner,
                      struct error *err)
{
    struct span key;
    if (!join_path(tying, folder, span_of(stem), &key, err))
        return false;
    const uint32_t number = string_set_add(&tying->stems, key, err);
    if (number == NO_INDEX || number == tying->owners.count)
        return number != NO_INDEX && array_push(&tying->owners, err, owner);
    struct owner *first = &tying->owners.items[number];
    first->is_ambiguous |=
        first->benchmark->text != owner.benchmark->text || first->file != owner.file;
    first->has_listed_traces |= owner.has_listed_traces;
    return true;
}

static bool add_results(struct tying *tying, struct results_place place, struct error *err)
{
    const struct results_file *file = &tying->output->files.items[place.file];
    const struct span folder = tying->candidates[place.input].folder;
    for (size_t i = 0; i < file->results.benchmarks.count; i++) {
        const struct benchmark *benchmark = &file->results.benchmarks.items[i];
        struct owner owner = {.file = file, .benchmark = benchmark};
        for (size_t k = 0; k < benchmark->outputs.count; k++)
            if (!tie_listed_trace(tying, folder, &benchmark->outputs.items[k], &owner, err))
                return false;
        if (!add_owner(tying, folder, trace_stem_of(benchmark, false).text, owner, err) ||
            !add_owner(tying, folder, trace_stem_of(benchmark, true).text, owner, err))
            return false;
    }
    return true;
}

// The longer stem is tried first, since a test may itself be called "scroll_iter2".
static bool tie_by_name(struct tying *tying, struct candidate *candidate, struct error *err)
{
    const struct trace_name *name = &candidate->name;
    for (int is_short = 0; is_short <= (name->iteration != NO_INDEX); is_short++) {
        struct span key;
        if (!join_path(tying, candidate->folder, is_short ? name->base_stem : name->stem, &key,
                       err))
            return false;
        const uint32_t number = string_set_find(&tying->stems, key);
        if (number == NO_INDEX)
            continue;
        const struct owner *owner = &tying->owners.items[number];
        if (owner->is_ambiguous)
            break;
        candidate->is_older = owner->has_listed_traces;
        candidate->trace.file = owner->file;
        candidate->trace.benchmark = owner->benchmark;
        candidate->trace.iteration = is_short ? name->iteration : NO_INDEX;
        break;
    }
    candidate->trace.is_profiled = *name->profiler;
    return true;
}

static int compare_dates(const struct candidate *a, const struct candidate *b)
{
    const int order = compare_u64(a->name.date.length, b->name.date.length);
    return order ? order : memcmp(a->name.date.start, b->name.date.start, a->name.date.length);
}

// Two traces that compare equal claim the same place.
static int compare_places(const struct candidate *a, const struct candidate *b)
{
    int order = compare_u64((uintptr_t)a->trace.benchmark, (uintptr_t)b->trace.benchmark);
    order = order ? order : b->trace.is_profiled - a->trace.is_profiled;
    order = order ? order : strcmp(a->name.profiler, b->name.profiler);
    return order ? order : compare_u64(a->trace.iteration, b->trace.iteration);
}

static int compare_newest_first(const void *left, const void *right)
{
    const struct candidate *a = *(const struct candidate *const *)left;
    const struct candidate *b = *(const struct candidate *const *)right;
    int order = compare_places(a, b);
    order = order ? order : compare_dates(b, a);
    return order ? order : compare_u64(b->trace.input, a->trace.input);
}

static void mark_unmeasured(struct output_trace *trace)
{
    trace->iteration = NO_INDEX;
    trace->is_profiled = true;
}

// The traces from `start` to `end` claim one place, and `count` is that of their benchmark's. Tells
// whether the newest is a second iter000 that followed the other iterations.
static bool starts_with_extra_iteration(struct candidate *const *traces, size_t start, size_t end,
                                        size_t count)
{
    const struct candidate *newest = traces[start];
    return !newest->trace.is_profiled && newest->trace.iteration == 0 && end - start > 1 &&
           (newest->is_listed || end == count || compare_dates(newest, traces[end]) > 0);
}

// Numbers the traces of one benchmark, which are in the order of compare_newest_first(). Method
// tracing adds an iteration after the measured ones, whose system trace is called iter000 again.
static void number_benchmark_traces(struct candidate *const *traces, size_t count)
{
    const struct benchmark *benchmark = traces[0]->trace.benchmark;
    const bool has_profile = traces[0]->trace.is_profiled;
    const struct candidate *first_iteration = NULL;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_places(traces[start], traces[end]) == 0)
            end++;
        struct candidate *newest = traces[start];
        if (has_profile && starts_with_extra_iteration(traces, start, end, count)) {
            mark_unmeasured(&newest->trace);
            newest = traces[++start];
        }
        for (size_t i = start + 1; i < end; i++)
            traces[i]->is_older = !traces[i]->is_listed && compare_dates(traces[i], newest) < 0;
        const uint32_t iteration = newest->trace.iteration;
        if (newest->trace.is_profiled || iteration == NO_INDEX)
            continue;
        first_iteration = first_iteration ? first_iteration : newest;
        if (iteration < benchmark->iterations)
            newest->trace.run = benchmark->has_every_run ? iteration : NO_INDEX;
        else if (newest->is_listed && has_profile && benchmark->iterations)
            mark_unmeasured(&newest->trace);
        else
            newest->is_older = !newest->is_listed && compare_dates(newest, first_iteration) < 0;
    }
}

static bool number_iterations(struct tying *tying, struct error *err)
{
    const size_t input_count = tying->output->search.inputs.items.count;
    CLEANUP(free_pointer) struct candidate **tied = allocate(input_count, sizeof(void *), err);
    if (!tied)
        return false;
    size_t count = 0;
    for (struct candidate *at = tying->candidates; at < tying->candidates + input_count; at++)
        if (at->is_trace && at->trace.benchmark && !at->is_older)
            tied[count++] = at;
    qsort(tied, count, sizeof(void *), compare_newest_first);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && tied[end]->trace.benchmark == tied[start]->trace.benchmark)
            end++;
        number_benchmark_traces(tied + start, end - start);
    }
    return true;
}

bool tie_traces(struct benchmark_output *output, const struct results_place *places,
                size_t place_count, struct error *err)
{
    const struct trace_search *search = &output->search;
    CLEANUP(tying_deinit) struct tying tying = {.output = output};
    if (!list_candidates(&tying, err))
        return false;
    for (size_t i = 0; i < place_count; i++)
        if (!add_results(&tying, places[i], err))
            return false;
    for (size_t i = 0; i < search->traces.count; i++) {
        struct candidate *candidate = &tying.candidates[search->traces.items[i]];
        if (!candidate->is_listed && !tie_by_name(&tying, candidate, err))
            return false;
    }
    if (!number_iterations(&tying, err))
        return false;
    for (size_t i = 0; i < search->traces.count; i++) {
        const size_t input = search->traces.items[i];
        if (tying.candidates[input].is_older
                ? !report_skip(output, search->inputs.items.items[input].name, "older_trace",
                               "This trace is left from an earlier run of its benchmark.", err)
                : !array_push(&output->traces, err, tying.candidates[input].trace))
            return false;
    }
    return true;
}
