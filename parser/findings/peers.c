#include "parser/findings/peers.h"

#include "parser/base/search.h"
#include "parser/mapping/section_renaming.h"

// The order in which the waits for one peer are next to each other.
static int compare_peers(const void *left, const void *right)
{
    const struct system_wait *a = left;
    const struct system_wait *b = right;
    int order = compare_u64(a->peer_id, b->peer_id);
    return order ? order : compare_u64(a->owner_method, b->owner_method);
}

// Leaves out a wait inside another, such as the runtime's own lock within a monitor's.
static size_t copy_waits(const struct selection *selection, struct index_slice slice,
                         uint32_t kinds, struct system_wait *waits_out)
{
    size_t count = 0;
    uint64_t from_ns = selection->query->from_ns;
    for (uint32_t i = 0; i < slice.count; i++) {
        struct system_wait wait = selection->index->waits[slice.first + i];
        wait.start_ns = max_u64(wait.start_ns, from_ns);
        wait.end_ns = min_u64(wait.end_ns, selection->query->to_ns);
        if (kinds >> wait.kind & 1 && wait.start_ns < wait.end_ns) {
            waits_out[count++] = wait;
            from_ns = wait.end_ns;
        }
    }
    return count;
}

static void add_wait(struct peer *peer, const struct system_wait *wait)
{
    uint64_t length_ns = wait->end_ns - wait->start_ns;
    peer->wall_ns += length_ns;
    peer->calls++;
    if (length_ns > peer->longest.to_ns - peer->longest.from_ns)
        peer->longest = (struct place){.from_ns = wait->start_ns, .to_ns = wait->end_ns};
}

static uint64_t waited_ns(struct peer peer)
{
    return peer.wall_ns;
}

static void rank_peer(struct peers *peers, struct peer peer)
{
    keep_largest(peers, peer, waited_ns);
}

bool peers_init(struct peers *peers, const struct selection *selection, uint32_t kinds,
                struct error *err)
{
    *peers = (struct peers){0};
    const struct index *index = selection->index;
    struct index_slice slice =
        index_waits_in(index, selection_thread(selection, 0)->id, 0, selection->query->to_ns);
    CLEANUP(free_pointer) struct system_wait *waits = allocate(slice.count, sizeof *waits, err);
    if (!waits)
        return false;
    size_t count = copy_waits(selection, slice, kinds, waits);
    qsort(waits, count, sizeof *waits, compare_peers);
    for (size_t i = 0; i < count;) {
        const struct system_wait *first = &waits[i];
        struct peer peer = {first->peer_id, index->text + first->peer_name,
                            .method = renaming_of_mentioned_method(
                                selection->query->renaming, index->text + first->owner_method)};
        for (; i < count && compare_peers(first, &waits[i]) == 0; i++)
            add_wait(&peer, &waits[i]);
        rank_peer(peers, peer);
    }
    return true;
}
