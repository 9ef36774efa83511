#include "parser/index/index.h"

#include "parser/base/numbers.h"
#include "parser/base/text.h"
#include "parser/index/chunk.h"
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
            bytes / item_bytes[i] >= NONE)
            return error_bad_index(err, "sections");
        starts[i] = index->file + offset;
        index->counts[i] = (uint32_t)(bytes / item_bytes[i]);
    }
    index->chunks_end = footer.sections[0].offset;
    size_t summed_bytes = footer_at + offsetof(struct index_footer, checksum) - index->chunks_end;
    if (!checksums_agree(footer.checksum, XXH3_64bits(starts[0], summed_bytes)))
        return error_bad_index(err, "checksum");

    index->facts = footer.facts;
    index->text = starts[SECTION_TEXT];
    index->methods = starts[SECTION_METHODS];
    index->properties = starts[SECTION_PROPERTIES];
    index->threads = starts[SECTION_THREADS];
    index->nodes = starts[SECTION_NODES];
    index->node_numbers = starts[SECTION_NODE_NUMBERS];
    index->blocks = starts[SECTION_BLOCKS];
    index->checkpoints = starts[SECTION_CHECKPOINTS];
    return true;
}

static bool are_facts_sound(const struct index_facts *facts)
{
    return facts->layout < LAYOUT_COUNT && facts->mode < MODE_COUNT && facts->tick_ns &&
           (facts->has_wall || facts->has_cpu) && facts->duration_ns <= MAX_TIME_NS;
}

// Every writer relies on names being UTF-8. Nearly all are ASCII, which is quick to see.
static bool is_text_sound(const char *text, size_t bytes)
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

static bool starts_character(const struct index *index, uint32_t offset)
{
    return offset < index->counts[SECTION_TEXT] && (index->text[offset] & 0xc0) != 0x80;
}

static bool are_strings_sound(const struct index *index)
{
    bool sound = is_text_sound(index->text, index->counts[SECTION_TEXT]) &&
                 starts_character(index, index->facts.mode_evidence);
    for (uint32_t i = 0; i < index->counts[SECTION_METHODS]; i++)
        sound &= starts_character(index, index->methods[i].name) &&
                 starts_character(index, index->methods[i].signature);
    for (uint32_t i = 0; i < index->counts[SECTION_PROPERTIES]; i++)
        sound &= starts_character(index, index->properties[i].key) &&
                 starts_character(index, index->properties[i].value);
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++)
        sound &= starts_character(index, index->threads[i].name);
    return sound;
}

static bool is_within(struct index_slice slice, uint32_t count)
{
    return slice.first <= count && slice.count <= count - slice.first;
}

static bool are_nodes_sound(const struct index *index, const struct index_thread *thread)
{
    const struct index_node *nodes = index->nodes + thread->nodes.first;
    uint32_t count = thread->nodes.count;
    if (thread->start_node >= count || thread->first_stack >= count || thread->end_node >= count ||
        nodes[0].parent != NONE)
        return false;
    for (uint32_t node = 1; node < count; node++) {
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

static bool are_chunks_sound(const struct index *index, const struct index_thread *thread)
{
    uint32_t nodes = thread->nodes.count;
    uint64_t time_ns = thread->start_ns;
    bool sound = thread->checkpoints.count > 0 &&
                 (thread->blocks.count > 0) == (index->facts.has_timeline != 0);
    for (uint32_t i = 0; i < thread->blocks.count; i++) {
        const struct index_block *block = &index->blocks[thread->blocks.first + i];
        sound &= block->start_node < nodes && block->shallowest_node < nodes &&
                 block->heaviest_node < nodes && block->start_ns >= time_ns;
        time_ns = block->start_ns;
    }
    for (uint32_t i = 0; i < thread->checkpoints.count; i++) {
        const struct index_checkpoint *checkpoint =
            &index->checkpoints[thread->checkpoints.first + i];
        sound &= checkpoint->block <= thread->blocks.count && checkpoint->node_count <= nodes;
    }
    return sound && time_ns <= thread->end_ns && thread->end_ns <= index->facts.duration_ns;
}

static bool are_threads_sound(const struct index *index)
{
    uint64_t node_count = 0;
    for (uint32_t i = 0; i < index->counts[SECTION_THREADS]; i++) {
        const struct index_thread *thread = &index->threads[i];
        node_count += thread->nodes.count;
        if (node_count > index->counts[SECTION_NODES] ||
            !is_within(thread->nodes, index->counts[SECTION_NODES]) ||
            !is_within(thread->nodes, index->counts[SECTION_NODE_NUMBERS]) ||
            !is_within(thread->blocks, index->counts[SECTION_BLOCKS]) ||
            !is_within(thread->checkpoints, index->counts[SECTION_CHECKPOINTS]) ||
            !are_nodes_sound(index, thread) || !are_chunks_sound(index, thread))
            return false;
    }
    return true;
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

struct index *index_open(int fd, struct error *err)
{
    struct index *index = allocate(1, sizeof *index, err);
    if (index && map_file(index, fd, err) && find_sections(index, err)) {
        if (are_facts_sound(&index->facts) && are_strings_sound(index) && are_threads_sound(index))
            return index;
        error_bad_index(err, "tables");
    }
    index_close(index);
    return NULL;
}

void index_close(struct index *index)
{
    if (index && index->file)
        munmap((void *)index->file, index->file_bytes);
    free(index);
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
