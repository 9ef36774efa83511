#include "parser/index/sections.h"

#include "parser/index/facts.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum { RECENT_METHODS = 1 << 12 };

struct gatherer {
    struct sections *sections;
    struct recording *recording;
    struct id_map method_of_id;
    struct id_map method_of_text; // By the offsets of its name and signature.
    // Neighbouring nodes have much the same methods. The value is a method plus one, or 0.
    struct id_entry recent[RECENT_METHODS];
};

static void gatherer_deinit(struct gatherer *gatherer)
{
    id_map_deinit(&gatherer->method_of_id);
    id_map_deinit(&gatherer->method_of_text);
}

static bool add_text(struct sections *sections, const char *text, uint32_t *offset_out,
                     struct error *err)
{
    uint32_t number = string_set_add(&sections->text, span_of(text), err);
    if (number != NONE)
        *offset_out = sections->text.starts.items[number];
    return number != NONE;
}

static bool add_method_text(struct gatherer *gatherer, uint64_t id, struct index_method *method_out,
                            struct error *err)
{
    char unlisted[64] = "<unknown method>";
    const char *name = unlisted;
    const char *signature = "";
    uint32_t offset = id_map_get(&gatherer->recording->methods, id);
    if (offset != NONE) {
        name = gatherer->recording->text.items + offset;
        signature = name + strlen(name) + 1;
    } else if (id != UNNAMED_METHOD) {
        (void)snprintf(unlisted, sizeof unlisted, "<unknown method ID 0x%" PRIx64 ">", id);
        gatherer->recording->warnings[WARNING_UNKNOWN_METHOD]++;
    }
    return add_text(gatherer->sections, name, &method_out->name, err) &&
           add_text(gatherer->sections, signature, &method_out->signature, err);
}

// The method for one of the file's ids, or NONE on failure. Ids with equal text are one method.
static uint32_t look_up_method(struct gatherer *gatherer, uint64_t id, struct error *err)
{
    uint32_t *known = id_map_at(&gatherer->method_of_id, id, NONE, err);
    if (!known || *known != NONE)
        return known ? *known : NONE;
    struct index_method method;
    if (!check_count(gatherer->method_of_id.entries.count, gatherer->recording->limits.max_methods,
                     "methods", err) ||
        !add_method_text(gatherer, id, &method, err))
        return NONE;
    uint32_t count = (uint32_t)gatherer->sections->methods.count;
    const uint32_t *number = id_map_at(&gatherer->method_of_text,
                                       (uint64_t)method.name << 32 | method.signature, count, err);
    if (!number || (*number == count && !array_push(&gatherer->sections->methods, err, method)))
        return NONE;
    return *known = *number;
}

static uint32_t method_of(struct gatherer *gatherer, uint64_t id, struct error *err)
{
    struct id_entry *recent =
        &gatherer->recent[table_hash_pair(&gatherer->method_of_id.table, id, 0) % RECENT_METHODS];
    if (recent->id != id || !recent->value)
        *recent = (struct id_entry){id, look_up_method(gatherer, id, err) + 1};
    return recent->value - 1;
}

static bool add_nodes(struct gatherer *gatherer, const struct call_tree *tree,
                      const uint32_t *positions, struct index_thread *thread, struct error *err)
{
    struct sections *sections = gatherer->sections;
    size_t count = tree->nodes.count;
    if (!array_reserve(&sections->nodes, count, err) ||
        !array_reserve(&sections->node_numbers, count, err))
        return false;
    thread->nodes = (struct index_slice){(uint32_t)sections->nodes.count, (uint32_t)count};
    struct index_node *nodes = sections->nodes.items + thread->nodes.first;
    nodes[0] = (struct index_node){NONE, NONE};
    for (size_t i = 0; i < count; i++) {
        const struct call_node *node = &tree->nodes.items[i];
        sections->node_numbers.items[sections->node_numbers.count++] = positions[i];
        if (node->parent == NONE)
            continue;
        nodes[positions[i]] =
            (struct index_node){positions[node->parent], method_of(gatherer, node->method_id, err)};
        if (nodes[positions[i]].method == NONE)
            return false;
        thread->busy_ns += node->self_wall * gatherer->recording->tick_ns;
        thread->busy_cpu_ns += node->self_cpu * gatherer->recording->tick_ns;
    }
    sections->nodes.count += count;
    return true;
}

static bool add_chunks(struct gatherer *gatherer, const struct thread_chunks *chunks,
                       const uint32_t *positions, struct index_thread *thread, struct error *err)
{
    struct sections *sections = gatherer->sections;
    thread->blocks =
        (struct index_slice){(uint32_t)sections->blocks.count, (uint32_t)chunks->blocks.count};
    thread->checkpoints = (struct index_slice){(uint32_t)sections->checkpoints.count,
                                               (uint32_t)chunks->checkpoints.count};
    for (size_t i = 0; i < chunks->blocks.count; i++) {
        struct index_block block = chunks->blocks.items[i];
        block.start_ns *= gatherer->recording->tick_ns;
        block.start_cpu_ns *= gatherer->recording->tick_ns;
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

static bool name_thread(struct gatherer *gatherer, struct index_thread *thread, struct error *err)
{
    struct recording *recording = gatherer->recording;
    uint32_t offset = id_map_get(&recording->threads, thread->id);
    const char *name = offset == NONE ? "" : recording->text.items + offset;
    char unnamed[32];
    if (!*name) {
        (void)snprintf(unnamed, sizeof unnamed, "thread %" PRIu32, thread->id);
        name = unnamed;
        recording->warnings[WARNING_UNNAMED_THREAD]++;
    }
    return add_text(gatherer->sections, name, &thread->name, err);
}

static bool add_thread(struct gatherer *gatherer, const struct thread_state *state,
                       const struct thread_chunks *chunks, struct error *err)
{
    CLEANUP(free_pointer) uint32_t *positions = call_tree_preorder(&state->tree, err);
    if (!positions)
        return false;
    uint32_t tick_ns = gatherer->recording->tick_ns;
    struct step last = state->now;
    struct index_thread thread = {
        .id = state->id,
        .record_count = state->record_count,
        .gap_count = state->gap_count,
        .start_ns = state->first_wall * tick_ns,
        .end_ns = last.wall * tick_ns,
        .end_cpu_ns = last.cpu * tick_ns,
        .start_node = positions[0],
        .first_stack = positions[state->first_stack],
        .end_node = positions[last.node],
    };
    return name_thread(gatherer, &thread, err) &&
           add_nodes(gatherer, &state->tree, positions, &thread, err) &&
           add_chunks(gatherer, chunks, positions, &thread, err) &&
           array_push(&gatherer->sections->threads, err, thread);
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

static int compare_thread_ids(const void *a, const void *b)
{
    return compare_u64(((const struct index_thread *)a)->id, ((const struct index_thread *)b)->id);
}

bool sections_init(struct sections *sections, struct builder *builder,
                   const struct timeline_writer *timeline, struct error *err)
{
    *sections = (struct sections){.facts.has_timeline = !timeline->totals_only};
    CLEANUP(gatherer_deinit)
    struct gatherer gatherer = {.sections = sections, .recording = builder->recording};
    if (!string_set_init(&sections->text, err) || !id_map_init(&gatherer.method_of_id, err) ||
        !id_map_init(&gatherer.method_of_text, err))
        return false;
    for (size_t i = 0; i < builder->threads.count; i++) {
        if (!add_thread(&gatherer, &builder->threads.items[i], &timeline->threads.items[i], err))
            return false;
        call_tree_deinit(&builder->threads.items[i].tree);
    }
    if (sections->threads.count)
        qsort(sections->threads.items, sections->threads.count, sizeof *sections->threads.items,
              compare_thread_ids);
    struct mode_verdict verdict = settle_facts(sections, builder);
    return add_properties(sections, builder->recording, err) &&
           add_text(sections, verdict.evidence, &sections->facts.mode_evidence, err);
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
    };
    XXH3_state_t *checksum = XXH3_createState();
    if (!checksum)
        return error_no_memory(err);
    XXH3_64bits_reset(checksum);

    struct index_footer footer = {
        .facts = sections->facts, .version = INDEX_VERSION, .magic = INDEX_MAGIC};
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
