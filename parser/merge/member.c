#include "parser/merge/member.h"

#include "parser/base/digits.h"
#include "parser/query/trace_warnings.h"

unsigned setup_number(struct setup setup)
{
    // A trace that is too short to tell its mode comes last.
    const unsigned mode = (setup.mode + MODE_COUNT - 1) % MODE_COUNT;
    return (setup.source * MODE_COUNT + mode) * 8 + setup.has_stack_samples * 4U +
           !setup.has_wall * 2U + !setup.has_cpu;
}

const char *setup_describe_clocks(struct setup setup)
{
    return !setup.has_wall  ? "only the CPU clock"
           : !setup.has_cpu ? "only wall time"
                            : "both clocks";
}

struct setup_text setup_describe(struct setup setup)
{
    struct setup_text description = {""};
    text_join(description.text, "", "%s with %s",
              setup.source == SOURCE_SECTIONS ? "sections of a system trace"
              : setup.has_stack_samples       ? "samples of native stacks"
              : setup.mode == MODE_SAMPLED    ? "sampled methods"
              : setup.mode == MODE_UNKNOWN    ? "too few records to tell the mode,"
                                              : "instrumented methods",
              setup_describe_clocks(setup));
    return description;
}

struct set_member *set_member_create(struct member_name name, struct error *err)
{
    struct set_member *member = allocate(1, sizeof *member, err);
    if (!member)
        return NULL;
    member->references = 1;
    member->id = strdup(name.id);
    member->version = strdup(name.version);
    if (member->id && member->version)
        return member;
    set_member_release(&member);
    error_no_memory(err);
    return NULL;
}

void set_member_release(struct set_member **member)
{
    struct set_member *own = *member;
    *member = NULL;
    if (!own || --own->references)
        return;
    free(own->id);
    free(own->version);
    free(own->failure);
    free(own->threads.items);
    free(own->app_packages.items);
    free(own->other_files.items);
    free(own->warnings.items);
    free(own->nodes.items);
    free(own);
}

bool set_member_describe(struct set_member *member, const struct selection *selection,
                         const struct tree *tree, struct error *err)
{
    const struct index *index = selection->index;
    member->setup = (struct setup){
        .source = index->source,
        .mode = selection->mode,
        .has_stack_samples = index_has_trait(index, TRAIT_STACK_SAMPLES),
        .has_wall = index->metadata.has_wall,
        .has_cpu = index->metadata.has_cpu,
    };
    member->interval_ns = selection->interval_ns;
    member->duration_ns = saturating_sub(selection_end_ns(selection), selection->query->from_ns);
    member->record_count = index->metadata.record_count;
    member->assumed = tree->assumed;
    member->kept_assumed_ns = tree->kept_assumed_ns;

    const struct warning_list warnings = trace_warnings_list(index, selection->query->renaming);
    const size_t count = warnings.count;
    if (!(member->warnings.items = allocate(count, sizeof warnings.items[0], err)))
        return false;
    memcpy(member->warnings.items, warnings.items, count * sizeof warnings.items[0]);
    member->warnings.count = member->warnings.capacity = count;
    return true;
}

static char *pack_node(char *to, const struct tree *tree, const struct tree_node *node,
                       uint32_t path, uint32_t earlier_path)
{
    const bool is_app =
        node->parent != NO_INDEX && tree->frames->items[node->frame].category == CATEGORY_APP;
    const bool has_self = node->self.wall_ns || node->self.cpu_ns;
    const bool goes_back = path < earlier_path;
    const uint64_t distance = goes_back ? earlier_path - path : path - earlier_path;
    to = put_varint(to, distance << PACKED_FLAG_BITS | (goes_back ? PACKED_BACKWARDS : 0) |
                            (has_self ? PACKED_SELF : 0) | (is_app ? PACKED_APP : 0));
    to = put_varint(to, node->calls);
    return has_self ? put_varint(put_varint(to, node->self.wall_ns), node->self.cpu_ns) : to;
}

bool set_member_pack_nodes(struct set_member *member, const struct tree *tree,
                           const uint32_t *paths, struct error *err)
{
    CLEANUP(free_pointer) char *packed = allocate_unzeroed(tree->count, 4 * MAX_LEB128_BYTES, err);
    if (!packed)
        return false;
    char *end = packed;
    for (uint32_t i = 0; i < tree->count; i++)
        end = pack_node(end, tree, &tree->nodes[i], paths[i], i ? paths[i - 1] : 0);
    const size_t bytes = (size_t)(end - packed);
    if (!(member->nodes.items = allocate_unzeroed(bytes, 1, err)))
        return false;
    memcpy(member->nodes.items, packed, bytes);
    member->nodes.count = member->nodes.capacity = bytes;
    return true;
}

size_t set_member_bytes(const struct set_member *member)
{
    return sizeof *member + strlen(member->id) + strlen(member->version) +
           (member->failure ? sizeof *member->failure : 0) + array_bytes(&member->threads) +
           array_bytes(&member->app_packages) + array_bytes(&member->warnings) +
           array_bytes(&member->other_files) + array_bytes(&member->nodes);
}
