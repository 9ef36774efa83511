#include "parser/compare/runs.h"

#include "parser/compare/stable_names.h"
#include "parser/model/limits.h"
#include "parser/query/early_stop.h"

#include <stdio.h>

const char *const side_names[SIDE_COUNT] = {"base", "head"};

// A run's paths below this share of its time are left out; its methods' numbers still hold them.
enum { SMALLEST_PATH_DIVISOR = 100000, MAX_PATHS = 1 << 21 };

bool runs_init(struct runs *runs, struct error *err)
{
    *runs = (struct runs){0};
    return string_set_init(&runs->names, err) && id_map_init(&runs->path_numbers, err) &&
           string_set_add(&runs->names, (struct span){"\0\0", 3}, err) == WHOLE &&
           array_push(&runs->methods, err, (struct compared_method){.category = CATEGORY_OTHER}) &&
           array_push(&runs->paths, err, (struct compared_path){.parent = NONE, .method = WHOLE});
}

void runs_deinit(struct runs *runs)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < runs->sides[side].count; i++)
            free(runs->sides[side].items[i].values);
        free(runs->sides[side].items);
    }
    string_set_deinit(&runs->names);
    free(runs->methods.items);
    free(runs->paths.items);
    id_map_deinit(&runs->path_numbers);
    *runs = (struct runs){0};
}

static const char *describe_recorder(enum trace_mode mode, bool is_simpleperf)
{
    return is_simpleperf          ? "a simpleperf recording"
           : mode == MODE_UNKNOWN ? "too short to tell its mode"
                                  : mode_names[mode];
}

static const char *describe_clocks(enum clock_kind clock, bool has_both)
{
    return has_both ? "both clocks" : clock == CLOCK_CPU ? "only the CPU clock" : "only wall time";
}

static bool check_alike(struct runs *runs, const struct selection *selection, struct error *err)
{
    const struct index_facts *facts = &selection->index->facts;
    bool is_simpleperf = facts->layout == LAYOUT_SIMPLEPERF;
    bool has_both_clocks = facts->has_wall && facts->has_cpu;
    runs->interval_ns = max_u64(runs->interval_ns, selection->interval_ns);
    if (!runs->sides[SIDE_BASE].count && !runs->sides[SIDE_HEAD].count) {
        runs->clock = selection->clock;
        runs->mode = selection->mode;
        runs->is_simpleperf = is_simpleperf;
        runs->has_both_clocks = has_both_clocks;
    }
    if (runs->mode != selection->mode || runs->is_simpleperf != is_simpleperf)
        return error_set(err, ERROR_NO_MATCH, "different_modes",
                         "This run is %s, but the first is %s, so their times cannot be compared. "
                         "Record all runs in the same mode.",
                         describe_recorder(selection->mode, is_simpleperf),
                         describe_recorder(runs->mode, runs->is_simpleperf));
    // Reading a second clock slows every call down, so even the clock that they share differs.
    if (runs->clock != selection->clock || runs->has_both_clocks != has_both_clocks)
        return error_set(err, ERROR_NO_MATCH, "different_clocks",
                         "This run has %s, but the first has %s, so their times cannot be "
                         "compared. Record all runs with the same clocks.",
                         describe_clocks(selection->clock, has_both_clocks),
                         describe_clocks(runs->clock, runs->has_both_clocks));
    return true;
}

// A tree on its way in.
struct intake {
    struct runs *runs;
    const struct selection *selection;
    const struct tree *tree;
    struct text_buffer text;
    ARRAY(char) key;
    uint32_t *frame_methods; // By frame; WHOLE until it is looked up.
    uint32_t *node_methods;
    uint32_t *node_paths;    // NONE for a node that is left out.
    uint32_t *counted_until; // By method: where the last subtree in its total ends.
    struct error *err;
};

static void intake_deinit(struct intake *intake)
{
    text_buffer_deinit(&intake->text);
    free(intake->key.items);
    free(intake->frame_methods);
    free(intake->node_methods);
    free(intake->node_paths);
    free(intake->counted_until);
}

// Moves the text, and a NUL, to the end of the key.
static bool extend_key(struct intake *intake)
{
    struct span text;
    if (!text_result(&intake->text, &text, intake->err) ||
        !array_reserve(&intake->key, text.length + 1, intake->err))
        return false;
    memcpy(intake->key.items + intake->key.count, text.start, text.length + 1);
    intake->key.count += text.length + 1;
    text_clear(&intake->text);
    return true;
}

// The method whose name is in `intake->text`; NONE on failure.
static uint32_t intern_method(struct intake *intake, const char *signature,
                              struct compared_method if_new)
{
    struct runs *runs = intake->runs;
    intake->key.count = 0;
    if (!extend_key(intake))
        return NONE;
    append_stable_name(&intake->text, signature);
    if (!extend_key(intake))
        return NONE;
    uint32_t method = string_set_add(
        &runs->names, (struct span){intake->key.items, intake->key.count}, intake->err);
    if (method == NONE ||
        (method == runs->methods.count && !array_push(&runs->methods, intake->err, if_new)))
        return NONE;
    // The app's packages are guessed for each run; one that found them is enough.
    if (if_new.category == CATEGORY_APP)
        runs->methods.items[method].category = CATEGORY_APP;
    return method;
}

static uint32_t method_of_node(struct intake *intake, const struct tree_node *node)
{
    const struct selection *selection = intake->selection;
    if (node->parent != NONE) {
        const struct frame *frame = &selection->frames.items[node->frame];
        uint32_t *method = &intake->frame_methods[node->frame];
        if (*method == WHOLE) {
            append_stable_name(&intake->text, frame->name);
            *method = intern_method(intake, frame->signature,
                                    (struct compared_method){.category = frame->category});
        }
        return *method;
    }
    // By what was asked for, not by what was found, so that all runs have the same rows.
    const struct query *query = selection->query;
    if (query->threads.count < 2 &&
        (!query->threads.count || strcmp(query->threads.items[0], "all") != 0))
        return WHOLE;
    const struct index_thread *thread = selected_thread(selection, node->origin);
    append_stable_thread_name(&intake->text,
                              thread->is_main ? "main" : thread_name(selection, thread));
    return intern_method(intake, "thread",
                         (struct compared_method){.category = CATEGORY_OTHER, .is_thread = true});
}

// The path of the node, which is added if it is new; NONE on failure.
static uint32_t intern_path(struct intake *intake, uint32_t parent, uint32_t method,
                            bool is_outermost)
{
    struct runs *runs = intake->runs;
    uint32_t next = (uint32_t)runs->paths.count;
    uint32_t *path =
        id_map_at(&runs->path_numbers, (uint64_t)parent << 32 | method, next, intake->err);
    if (path && *path == next &&
        !(check_count(next, MAX_PATHS, "call paths to compare", intake->err) &&
          array_push(&runs->paths, intake->err,
                     (struct compared_path){parent, method, is_outermost, {{0}}})))
        return NONE;
    return path ? *path : NONE;
}

static bool add_node(struct intake *intake, enum side side, struct run *run, uint32_t number)
{
    struct runs *runs = intake->runs;
    const struct tree_node *node = &intake->tree->nodes[number];
    const uint32_t method = intake->node_methods[number];
    const uint64_t values[] = {node->calls, on_clock(runs->clock, node->self),
                               on_clock(runs->clock, node->total)};
    bool is_outermost = number >= intake->counted_until[method];
    intake->node_paths[number] = method == WHOLE ? WHOLE : NONE;
    if (method == WHOLE)
        return true;
    runs->methods.items[method].runs[side] += !intake->counted_until[method];
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        run->values[method][measure] +=
            measure != MEASURE_TOTAL || is_outermost ? values[measure] : 0;
    run->values[WHOLE][MEASURE_CALLS] += node->calls;
    if (is_outermost)
        intake->counted_until[method] = node->end;

    uint32_t parent = node->parent == NONE ? WHOLE : intake->node_paths[node->parent];
    if (parent == NONE ||
        values[MEASURE_TOTAL] < run->values[WHOLE][MEASURE_TOTAL] / SMALLEST_PATH_DIVISOR)
        return true;
    uint32_t path = intake->node_paths[number] = intern_path(intake, parent, method, is_outermost);
    for (enum measure measure = 0; path != NONE && measure < MEASURE_COUNT; measure++)
        runs->paths.items[path].sums[side][measure] += values[measure];
    return path != NONE;
}

static bool fill_run(struct intake *intake, enum side side, struct run *run)
{
    struct runs *runs = intake->runs;
    const struct tree *tree = intake->tree;
    struct error *err = intake->err;
    intake->frame_methods = allocate(intake->selection->frames.count, sizeof(uint32_t), err);
    intake->node_methods = allocate(tree->count, sizeof(uint32_t), err);
    intake->node_paths = allocate(tree->count, sizeof(uint32_t), err);
    if (!intake->frame_methods || !intake->node_methods || !intake->node_paths)
        return false;
    for (uint32_t i = 0; i < tree->count; i++)
        if ((intake->node_methods[i] = method_of_node(intake, &tree->nodes[i])) == NONE)
            return false;

    intake->counted_until = allocate(runs->methods.count, sizeof(uint32_t), err);
    run->values = allocate(runs->methods.count, sizeof *run->values, err);
    if (!intake->counted_until || !run->values)
        return false;
    run->method_count = runs->methods.count;
    run->values[WHOLE][MEASURE_TOTAL] = on_clock(runs->clock, tree->total);
    runs->methods.items[WHOLE].runs[side]++;
    runs->paths.items[WHOLE].sums[side][MEASURE_TOTAL] += run->values[WHOLE][MEASURE_TOTAL];
    for (uint32_t i = 0; i < tree->count; i++)
        if (!add_node(intake, side, run, i))
            return false;
    return true;
}

static bool are_alike(const struct run *a, const struct run *b)
{
    for (uint32_t method = 0; method < max_u64(a->method_count, b->method_count); method++)
        if (run_value(a, method, MEASURE_TOTAL) != run_value(b, method, MEASURE_TOTAL))
            return false;
    return true;
}

bool error_too_many_runs(struct error *err)
{
    return error_set(err, ERROR_USAGE, "too_many_runs", "A side can have at most %d runs.",
                     MAX_RUNS_PER_SIDE);
}

bool runs_add_tree(struct runs *runs, enum side side, struct run_name name,
                   const struct selection *selection, const struct tree *tree, struct error *err)
{
    if (runs->sides[side].count == MAX_RUNS_PER_SIDE)
        return error_too_many_runs(err);
    if (!check_alike(runs, selection, err) ||
        !array_push(&runs->sides[side], err,
                    (struct run){.early_stop = find_early_stop(selection)}))
        return false;
    struct run *run = &runs->sides[side].items[runs->sides[side].count - 1];
    (void)snprintf(run->name, sizeof run->name, "%s", name.title);
    (void)snprintf(run->id, sizeof run->id, "%s", name.id ? name.id : "");
    text_make_printable(run->name);
    CLEANUP(intake_deinit)
    struct intake intake = {.runs = runs, .selection = selection, .tree = tree, .err = err};
    if (!fill_run(&intake, side, run))
        return false;
    for (const struct run *earlier = runs->sides[side].items; earlier < run; earlier++)
        run->is_repeat |= are_alike(run, earlier);
    return true;
}
