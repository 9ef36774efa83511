#include "parser/index/index.h"

#include "parser/base/cancel.h"
#include "parser/base/numbers.h"
#include "parser/base/search.h"
#include "parser/base/text.h"
#include "parser/index/chunk.h"
#include "parser/index/system.h"
#include "parser/model/kinds.h"
#include "parser/model/limits.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <xxhash.h>

static const size_t item_bytes[SECTION_COUNT] = {
    [SECTION_TEXT] = 1,
    [SECTION_METHODS] = sizeof(struct index_method),
    [SECTION_PROPERTIES] = sizeof(struct index_property),
    [SECTION_THREADS] = sizeof(struct index_thread),
    [SECTION_NODES] = sizeof(struct index_node),
    [SECTION_NODE_NUMBERS] = sizeof(uint32_t),
    [SECTION_BLOCKS] = sizeof(struct index_block),
    [SECTION_CHECKPOINTS] = sizeof(struct index_checkpoint),
    [SECTION_SYSTEM_THREADS] = sizeof(struct system_thread),
    [SECTION_STATE_CHANGES] = sizeof(struct state_change),
    [SECTION_LAUNCHES] = sizeof(struct system_launch),
    [SECTION_FRAMES] = sizeof(struct system_frame),
    [SECTION_ASYNC] = sizeof(struct async_section),
    [SECTION_WAITS] = sizeof(struct system_wait),
    [SECTION_PROCESSES] = sizeof(struct system_process),
};

static bool find_sections(struct index *index, struct error *err)
{
    struct index_footer footer;
    size_t footer_at = index->file_bytes - sizeof footer;
    memcpy(&footer, index->file + footer_at, sizeof footer);
    if (memcmp(footer.magic, INDEX_MAGIC, sizeof footer.magic) != 0 ||
        footer.version != INDEX_VERSION)
        return error_bad_index(err, "version");

    const void *starts[SECTION_COUNT];
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        uint64_t offset = footer.sections[i].offset;
        uint64_t bytes = footer.sections[i].bytes;
        if (offset % 8 || offset > footer_at || bytes > footer_at - offset ||
            bytes / item_bytes[i] >= NO_INDEX)
            return error_bad_index(err, "sections");
        starts[i] = index->file + offset;
        index->counts[i] = (uint32_t)(bytes / item_bytes[i]);
    }
    index->chunks_end = footer.sections[0].offset;
    size_t summed_bytes = footer_at + offsetof(struct index_footer, checksum) - index->chunks_end;
    if (!checksums_agree(footer.checksum, XXH3_64bits(starts[0], summed_bytes)))
        return error_bad_index(err, "checksum");

    index->metadata = footer.metadata;
    index->text = starts[SECTION_TEXT];
    index->methods = starts[SECTION_METHODS];
    index->properties = starts[SECTION_PROPERTIES];
    index->threads = starts[SECTION_THREADS];
    index->nodes = starts[SECTION_NODES];
    index->node_numbers = starts[SECTION_NODE_NUMBERS];
    index->blocks = starts[SECTION_BLOCKS];
    index->checkpoints = starts[SECTION_CHECKPOINTS];
    index->system_threads = starts[SECTION_SYSTEM_THREADS];
    index->state_changes = starts[SECTION_STATE_CHANGES];
    index->launches = starts[SECTION_LAUNCHES];
    index->frames = starts[SECTION_FRAMES];
    index->async_sections = starts[SECTION_ASYNC];
    index->waits = starts[SECTION_WAITS];
    index->processes = starts[SECTION_PROCESSES];
    return true;
}

static bool is_metadata_valid(const struct index_metadata *metadata)
{
    return metadata->mode < MODE_COUNT && metadata->tick_ns &&
           (metadata->has_wall || metadata->has_cpu) && metadata->duration_ns <= MAX_TIME_NS;
}

// Every writer relies on names being UTF-8. Nearly all are ASCII, which is quick to see.
static bool is_text_valid(const char *text, size_t bytes)
{
    if (!bytes || text[bytes - 1])
        return false;
    for (size_t at = 0; at < bytes;) {
        if (at + 8 <= bytes && !(load_u64((const uint8_t *)text + at) & 0x8080808080808080)) {
            at += 8;
            continue;
        }
        struct span rest = span_of(text + at);
        if (!text_is_utf8(rest))
            return false;
        at += rest.length + 1;
    }
    return true;
}

static bool are_strings_valid(const struct index *index)
{
    bool is_valid = is_text_valid(index->text, index->counts[SECTION_TEXT]) &&
                    index_has_text_at(index, index->metadata.mode_evidence) &&
                    index_has_text_at(index, index->metadata.format_name);
    for (uint32_t i = 0; i < index->counts[SECTION_METHODS]; i++)
        is_valid &= index_has_text_at(index, index->methods[i].name) &&
                    index_has_text_at(index, index->methods[i].signature) &&
                    index_has_text_at(index, index->methods[i].source_file);
    for (uint32_t i = 0; i < index->counts[SECTION_PROPERTIES]; i++)
        is_valid &= index_has_text_at(index, index->properties[i].key) &&
                    index_has_text_at(index, index->properties[i].value);
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        is_valid &= index_has_text_at(index, index->threads[i].name);
    return is_valid;
}

static bool is_within(struct index_slice slice, uint32_t count)
{
    return slice.first <= count && slice.count <= count - slice.first;
}

static bool are_nodes_valid(const struct index *index, const struct index_thread *thread)
{
    const struct index_node *nodes = index->nodes + thread->nodes.first;
    uint32_t count = thread->nodes.count;
    if (thread->start_node >= count || thread->first_stack >= count || thread->end_node >= count ||
        nodes[0].parent != NO_INDEX)
        return false;
    for (uint32_t node = 1; node < count && cancel_allows_step(node); node++) {
        // Depth first: the parent is on the path to the node before. Each node is passed only once.
        uint32_t above = node - 1;
        while (above > nodes[node].parent)
            above = nodes[above].parent;
        if (above != nodes[node].parent || nodes[node].method >= index->counts[SECTION_METHODS])
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        if (index->node_numbers[thread->nodes.first + i] >= count)
            return false;
    return true;
}

static bool are_chunks_valid(const struct index *index, const struct index_thread *thread)
{
    uint32_t nodes = thread->nodes.count;
    uint64_t time_ns = thread->start_ns;
    bool is_valid = thread->checkpoints.count > 0 &&
                    (thread->blocks.count > 0) == (index->metadata.has_timeline != 0);
    for (uint32_t i = 0; i < thread->blocks.count; i++) {
        const struct index_block *block = &index->blocks[thread->blocks.first + i];
        is_valid &= block->start_node < nodes && block->shallowest_node < nodes &&
                    block->heaviest_node < nodes && block->start_ns >= time_ns;
        time_ns = block->start_ns;
    }
    for (uint32_t i = 0; i < thread->checkpoints.count; i++) {
        const struct index_checkpoint *checkpoint =
            &index->checkpoints[thread->checkpoints.first + i];
        is_valid &= checkpoint->block <= thread->blocks.count && checkpoint->node_count <= nodes;
    }
    return is_valid && time_ns <= thread->end_ns && thread->end_ns <= index->metadata.duration_ns;
}

static bool are_threads_valid(const struct index *index)
{
    uint64_t node_count = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const struct index_thread *thread = &index->threads[i];
        node_count += thread->nodes.count;
        if (node_count > index->counts[SECTION_NODES] || thread->source == SOURCE_DEFAULT ||
            thread->source >= SOURCE_COUNT || (i && thread->source < thread[-1].source) ||
            !is_within(thread->nodes, index->counts[SECTION_NODES]) ||
            !is_within(thread->nodes, index->counts[SECTION_NODE_NUMBERS]) ||
            !is_within(thread->blocks, index->counts[SECTION_BLOCKS]) ||
            !is_within(thread->checkpoints, index->counts[SECTION_CHECKPOINTS]) ||
            !are_nodes_valid(index, thread) || !are_chunks_valid(index, thread))
            return false;
    }
    return true;
}

// Cancelling cuts the check of the nodes short.
static bool check_tables(const struct index *index, struct error *err)
{
    bool is_valid = is_metadata_valid(&index->metadata) && are_strings_valid(index) &&
                    are_threads_valid(index) && index_system_tables_are_valid(index);
    return cancel_check(err) && (is_valid || error_bad_index(err, "tables"));
}

static bool map_file(struct index *index, int fd, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_from_errno(err, "Reading the index failed");
    if ((size_t)status.st_size < sizeof(struct index_footer))
        return error_bad_index(err, "size");
    void *file = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED)
        return error_from_errno(err, "Mapping the index failed");
    index->file = file;
    index->file_bytes = (size_t)status.st_size;
    return true;
}

// The file has a system trace's metadata as it is for sections and methods.
static void show_as_samples(struct index_metadata *metadata)
{
    metadata->traits |= TRAIT_STACK_SAMPLES | TRAIT_SYMBOL_NAMES;
    metadata->mode = MODE_SAMPLED;
    metadata->has_cpu = true;
}

// `index` holds the threads of all sources, and becomes the one with the default source.
static void split_by_source(struct index *index)
{
    index->source = index_has_trait(index, TRAIT_STACK_SAMPLES) ? SOURCE_SAMPLES : SOURCE_METHODS;
    uint32_t count = index->counts[SECTION_THREADS];
    if (!count)
        index[index->source] = *index;
    for (uint32_t i = 0; i < count; i++) {
        struct index *view = &index[index->threads[i].source];
        if (!view->file) {
            *view = *index;
            view->source = (enum source)index->threads[i].source;
            view->threads += i;
            view->counts[SECTION_THREADS] = 0;
            if (view->source == SOURCE_SAMPLES && index_is_system_trace(index))
                show_as_samples(&view->metadata);
        }
        view->counts[SECTION_THREADS]++;
    }
    *index = index[count ? index->threads[0].source : index->source];
}

struct index *index_open(int fd, struct error *err)
{
    struct index *index = allocate(SOURCE_COUNT, sizeof *index, err);
    if (index)
        index->by_source = index;
    if (index && map_file(index, fd, err) && find_sections(index, err) &&
        check_tables(index, err)) {
        split_by_source(index);
        return index;
    }
    index_close(index);
    return NULL;
}

void index_close(const struct index *index)
{
    if (index && index->file)
        munmap((void *)index->file, index->file_bytes);
    free(index ? index->by_source : NULL);
}

const struct index_thread *index_find_thread(const struct index *index, uint32_t id)
{
    size_t count = index->counts[SECTION_THREADS];
    size_t at = FIRST_WHERE(i, count, index->threads[i].id >= id);
    return at < count && index->threads[at].id == id ? &index->threads[at] : NULL;
}

const char *index_property(const struct index *index, const char *key)
{
    for (uint32_t i = 0; i < index->counts[SECTION_PROPERTIES]; i++)
        if (strcmp(index->text + index->properties[i].key, key) == 0)
            return index->text + index->properties[i].value;
    return "";
}

uint64_t index_pid(const struct index *index)
{
    uint64_t pid = 0;
    span_to_u64(span_of(index_property(index, "pid")), 10, &pid);
    return pid;
}
