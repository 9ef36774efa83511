#include "parser/index/sections.h"

#include "parser/base/beside.h"
#include "parser/base/cancel.h"
#include "parser/base/search.h"
#include "parser/index/metadata.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

// One thread names the methods. It writes the last three members, the sections' text and methods,
// and warnings. Another meanwhile lays out the trace's threads, and touches none of those.
struct section_builder {
    struct sections *sections;
    struct recording *recording;
    const struct builder *builder;
    struct timeline_writer *timeline;

    uint32_t *node_methods; // In the order of the sections' `node_numbers`.
    struct id_map method_of_id;
    struct id_map method_of_text; // By the offsets of its name and signature.
};

static void section_builder_deinit(struct section_builder *tables)
{
    free(tables->node_methods);
    id_map_deinit(&tables->method_of_id);
    id_map_deinit(&tables->method_of_text);
}

static bool add_text(struct sections *sections, const char *text, uint32_t *offset_out,
                     struct error *err)
{
    uint32_t number = string_set_add(&sections->text, span_of(text), err);
    if (number != NO_INDEX)
        *offset_out = sections->text.starts.items[number];
    return number != NO_INDEX;
}

static bool add_method_text(struct section_builder *tables, uint64_t id,
                            struct index_method *method_out, struct error *err)
{
    char unlisted[64] = "<unknown method>";
    const char *name = unlisted;
    const char *signature = "";
    const char *source_file = "";
    uint32_t offset = id_map_get(&tables->recording->methods, id);
    if (offset != NO_INDEX) {
        name = tables->recording->text.items + offset;
        signature = name + strlen(name) + 1;
        source_file = signature + strlen(signature) + 1;
    } else if (id != UNNAMED_METHOD) {
        (void)snprintf(unlisted, sizeof unlisted, "<unknown method ID 0x%" PRIx64 ">", id);
        tables->recording->warnings[WARNING_UNKNOWN_METHOD]++;
    }
    return add_text(tables->sections, name, &method_out->name, err) &&
           add_text(tables->sections, signature, &method_out->signature, err) &&
           add_text(tables->sections, source_file, &method_out->source_file, err);
}

// The method for one of the file's ids, or NO_INDEX on failure. Ids with equal text are one method.
static uint32_t method_of(struct section_builder *tables, uint64_t id, struct error *err)
{
    uint32_t *known = id_map_at(&tables->method_of_id, id, NO_INDEX, err);
    if (!known || *known != NO_INDEX)
        return known ? *known : NO_INDEX;
    struct index_method method;
    if (!limit_check_count(tables->method_of_id.entries.count,
                           tables->recording->limits.max_methods, "methods", err) ||
        !add_method_text(tables, id, &method, err))
        return NO_INDEX;
    uint32_t count = (uint32_t)tables->sections->methods.count;
    const uint32_t *number = id_map_at(&tables->method_of_text,
                                       (uint64_t)method.name << 32 | method.signature, count, err);
    if (!number || (*number == count && !array_push(&tables->sections->methods, err, method)))
        return NO_INDEX;
    return *known = *number;
}

static bool name_methods(void *context, struct error *err)
{
    struct section_builder *tables = context;
    uint32_t *method = tables->node_methods;
    for (size_t thread = 0; thread < tables->builder->threads.count; thread++) {
        const struct call_tree *tree = &tables->builder->threads.items[thread]->tree;
        for (size_t i = 0; i < tree->nodes.count; i++, method++) {
            const struct call_node *node = &tree->nodes.items[i];
            *method = NO_INDEX;
            if (!cancel_check_step((size_t)(method - tables->node_methods), err) ||
                (node->parent != NO_INDEX &&
                 (*method = method_of(tables, node->method_id, err)) == NO_INDEX))
                return false;
        }
    }
    return true;
}

// Leaves out their methods.
static bool add_nodes(struct section_builder *tables, const struct call_tree *tree,
                      const uint32_t *positions, struct index_thread *thread, struct error *err)
{
    struct sections *sections = tables->sections;
    size_t count = tree->nodes.count;
    thread->nodes = (struct index_slice){(uint32_t)sections->nodes.count, (uint32_t)count};
    struct index_node *nodes = sections->nodes.items + thread->nodes.first;
    nodes[0].parent = NO_INDEX;
    struct ticks busy = {0};
    for (size_t i = 0; i < count; i++) {
        if (!cancel_check_step(thread->nodes.first + i, err))
            return false;
        const struct call_node *node = &tree->nodes.items[i];
        if (node->parent == NO_INDEX)
            continue;
        nodes[positions[i]].parent = positions[node->parent];
        busy.wall += node->self_wall;
        busy.cpu += node->self_cpu;
    }
    thread->busy_ns = busy.wall * tables->recording->tick_ns;
    thread->busy_cpu_ns = busy.cpu * tables->recording->tick_ns;
    sections->nodes.count = sections->node_numbers.count += count;
    return true;
}

static bool add_chunks(struct section_builder *tables, const struct thread_chunks *chunks,
                       const uint32_t *positions, struct index_thread *thread, struct error *err)
{
    struct sections *sections = tables->sections;
    thread->blocks =
        (struct index_slice){(uint32_t)sections->blocks.count, (uint32_t)chunks->blocks.count};
    thread->checkpoints = (struct index_slice){(uint32_t)sections->checkpoints.count,
                                               (uint32_t)chunks->checkpoints.count};
    for (size_t i = 0; i < chunks->blocks.count; i++) {
        struct index_block block = chunks->blocks.items[i];
        block.start_ns *= tables->recording->tick_ns;
        block.start_cpu_ns *= tables->recording->tick_ns;
        block.start_node = positions[block.start_node];
        block.shallowest_node = positions[block.shallowest_node];
        block.heaviest_node = positions[block.heaviest_node];
        if (!array_push(&sections->blocks, err, block))
            return false;
    }
    for (size_t i = 0; i < chunks->checkpoints.count; i++)
        if (!array_push(&sections->checkpoints, err, chunks->checkpoints.items[i]))
            return false;
    return true;
}

static bool name_thread(struct section_builder *tables, struct index_thread *thread,
                        struct error *err)
{
    struct recording *recording = tables->recording;
    uint32_t offset = id_map_get(&recording->threads, thread->id);
    const char *name = offset == NO_INDEX ? "" : recording->text.items + offset;
    char unnamed[32];
    if (!*name) {
        (void)snprintf(unnamed, sizeof unnamed, "thread %" PRIu32, thread->id);
        name = unnamed;
        recording->warnings[WARNING_UNNAMED_THREAD]++;
    }
    return add_text(tables->sections, name, &thread->name, err);
}

static void set_source(const struct recording *recording, struct index_thread *thread)
{
    thread->source = recording->traits & TRAIT_STACK_SAMPLES ? SOURCE_SAMPLES : SOURCE_METHODS;
    if (recording->traits & TRAIT_SYSTEM) {
        thread->source = (uint8_t)(thread->id >> SOURCE_SHIFT);
        thread->id &= THREAD_ID_MASK;
    }
}

static bool add_thread(struct section_builder *tables, const struct thread_state *state,
                       const struct thread_chunks *chunks, struct error *err)
{
    uint32_t *positions = tables->sections->node_numbers.items + tables->sections->nodes.count;
    if (!call_tree_preorder(&state->tree, positions, err))
        return false;
    uint32_t tick_ns = tables->recording->tick_ns;
    uint32_t whole_id = id_map_get(&tables->recording->whole_thread_ids, state->id);
    struct index_thread thread = {
        .id = whole_id == NO_INDEX ? state->id : whole_id,
        .record_count = state->record_count,
        .gap_count = state->gap_count,
        .start_ns = state->first_wall * tick_ns,
        .end_ns = state->end.wall * tick_ns,
        .end_cpu_ns = state->end.cpu * tick_ns,
        .start_node = positions[0],
        .first_stack = positions[state->first_stack],
        .end_node = positions[state->now.node],
    };
    set_source(tables->recording, &thread);
    return add_nodes(tables, &state->tree, positions, &thread, err) &&
           add_chunks(tables, chunks, positions, &thread, err) &&
           array_push(&tables->sections->threads, err, thread);
}

static bool add_threads(void *context, struct error *err)
{
    struct section_builder *tables = context;
    const struct builder *builder = tables->builder;
    if (!timeline_writer_finish(tables->timeline, builder, err))
        return false;
    for (size_t i = 0; i < builder->threads.count; i++)
        if (!add_thread(tables, builder->threads.items[i], &tables->timeline->threads.items[i],
                        err))
            return false;
    return true;
}

static bool give_names(struct section_builder *tables, struct index_thread *thread,
                       struct error *err)
{
    struct sections *sections = tables->sections;
    const struct index_slice slice = thread->nodes;
    for (uint32_t i = slice.first; i < slice.first + slice.count; i++)
        sections->nodes.items[slice.first + sections->node_numbers.items[i]].method =
            tables->node_methods[i];
    return cancel_check(err) && name_thread(tables, thread, err);
}

static bool reserve_nodes(struct section_builder *tables, struct error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < tables->builder->threads.count; i++)
        count += tables->builder->threads.items[i]->tree.nodes.count;
    tables->node_methods = allocate_unzeroed(count, sizeof *tables->node_methods, err);
    return tables->node_methods && array_reserve(&tables->sections->nodes, count, err) &&
           array_reserve(&tables->sections->node_numbers, count, err);
}

static bool add_properties(struct sections *sections, const struct recording *recording,
                           struct error *err)
{
    for (uint32_t i = 0; i < recording->property_values.count; i++) {
        struct index_property property;
        const char *value = recording->text.items + recording->property_values.items[i];
        if (!add_text(sections, string_set_at(&recording->property_keys, i).start, &property.key,
                      err) ||
            !add_text(sections, value, &property.value, err) ||
            !array_push(&sections->properties, err, property))
            return false;
    }
    return true;
}

static int compare_threads(const void *left, const void *right)
{
    const struct index_thread *a = left;
    const struct index_thread *b = right;
    return a->source != b->source ? compare_u64(a->source, b->source) : compare_u64(a->id, b->id);
}

bool sections_init(struct sections *sections, struct builder *builder,
                   struct timeline_writer *timeline, struct error *err)
{
    struct system_tables *system = &builder->recording->system;
    *sections = (struct sections){system->text, .system = system,
                                  .metadata.has_timeline = timeline->detail != DETAIL_TOTALS};
    system->text = (struct string_set){0};
    CLEANUP(section_builder_deinit)
    struct section_builder tables = {sections, builder->recording, builder, .timeline = timeline};
    if (!reserve_nodes(&tables, err) || !run_beside(name_methods, add_threads, &tables, err))
        return false;
    for (size_t i = 0; i < builder->threads.count; i++) {
        call_tree_deinit(&builder->threads.items[i]->tree);
        if (!give_names(&tables, &sections->threads.items[i], err))
            return false;
    }
    array_sort(&sections->threads, compare_threads);
    struct mode_verdict verdict = sections_fill_metadata(sections, builder);
    return add_properties(sections, builder->recording, err) &&
           add_text(sections, builder->recording->format_name, &sections->metadata.format_name,
                    err) &&
           add_text(sections, verdict.evidence, &sections->metadata.mode_evidence, err);
}

void sections_deinit(struct sections *sections)
{
    string_set_deinit(&sections->text);
    free(sections->methods.items);
    free(sections->properties.items);
    free(sections->threads.items);
    free(sections->nodes.items);
    free(sections->node_numbers.items);
    free(sections->blocks.items);
    free(sections->checkpoints.items);
}

#define BYTES_OF(array)                                                                            \
    {                                                                                              \
        (const char *)(array).items, (array).count * sizeof *(array).items                         \
    }

static void write_summed(struct writer *out, XXH3_state_t *checksum, const void *bytes,
                         size_t count)
{
    write_bytes(out, bytes, count);
    XXH3_64bits_update(checksum, bytes, count);
}

bool sections_write(const struct sections *sections, struct writer *out, struct error *err)
{
    static const char padding[8];
    const struct span contents[SECTION_COUNT] = {
        [SECTION_TEXT] = BYTES_OF(sections->text.bytes),
        [SECTION_METHODS] = BYTES_OF(sections->methods),
        [SECTION_PROPERTIES] = BYTES_OF(sections->properties),
        [SECTION_THREADS] = BYTES_OF(sections->threads),
        [SECTION_NODES] = BYTES_OF(sections->nodes),
        [SECTION_NODE_NUMBERS] = BYTES_OF(sections->node_numbers),
        [SECTION_BLOCKS] = BYTES_OF(sections->blocks),
        [SECTION_CHECKPOINTS] = BYTES_OF(sections->checkpoints),
        [SECTION_SYSTEM_THREADS] = BYTES_OF(sections->system->threads),
        [SECTION_STATE_CHANGES] = BYTES_OF(sections->system->state_changes),
        [SECTION_LAUNCHES] = BYTES_OF(sections->system->launches),
        [SECTION_FRAMES] = BYTES_OF(sections->system->frames),
        [SECTION_ASYNC] = BYTES_OF(sections->system->async_sections),
        [SECTION_WAITS] = BYTES_OF(sections->system->waits),
        [SECTION_PROCESSES] = BYTES_OF(sections->system->processes),
    };
    XXH3_state_t *checksum = XXH3_createState();
    if (!checksum)
        return error_no_memory(err);
    XXH3_64bits_reset(checksum);

    struct index_footer footer = {
        .metadata = sections->metadata, .version = INDEX_VERSION, .magic = INDEX_MAGIC};
    write_bytes(out, padding, -writer_offset(out) % sizeof padding);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        footer.sections[i].offset = writer_offset(out);
        footer.sections[i].bytes = contents[i].length;
        write_summed(out, checksum, contents[i].start, contents[i].length);
        write_summed(out, checksum, padding, -writer_offset(out) % sizeof padding);
    }
    XXH3_64bits_update(checksum, &footer, offsetof(struct index_footer, checksum));
    footer.checksum = XXH3_64bits_digest(checksum);
    XXH3_freeState(checksum);
    write_bytes(out, &footer, sizeof footer);
    return writer_finish(out, err);
}
