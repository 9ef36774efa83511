#include "parser/model/thread_queues.h"

#include "parser/model/step.h"

// Queues start small, since most threads have few records. Past this capacity (32 MiB) they stop
// growing, and a trace with very many busy threads gets shorter blocks.
enum { FIRST_CAPACITY = 32, MAX_TOTAL_CAPACITY = 1 << 20 };

struct thread_queue {
    struct event *events;
    struct event *next;
    struct event *end;
    uint32_t thread_id;
};

bool thread_queues_init(struct thread_queues *queues, struct recording *recording,
                        struct queue_sink sink, struct error *err)
{
    *queues = (struct thread_queues){.recording = recording, .sink = sink};
    return id_map_init(&queues->numbers, err);
}

void thread_queues_deinit(struct thread_queues *queues)
{
    for (size_t i = 0; i < queues->queues.count; i++)
        free(queues->queues.items[i].events);
    free(queues->queues.items);
    id_map_deinit(&queues->numbers);
}

static struct thread_queue *find_queue(struct thread_queues *queues, uint32_t thread_id,
                                       struct error *err)
{
    uint32_t count = (uint32_t)queues->queues.count;
    const uint32_t *number = id_map_at(&queues->numbers, thread_id, count, err);
    if (!number)
        return NULL;
    if (*number == count &&
        (!check_count((uint64_t)count + 1, queues->recording->limits.max_threads, "threads", err) ||
         !array_push(&queues->queues, err, (struct thread_queue){.thread_id = thread_id})))
        return NULL;
    queues->recent[thread_id % RECENT_THREADS] = *number;
    return &queues->queues.items[*number];
}

static bool hand_over(struct thread_queues *queues, struct thread_queue *queue, struct error *err)
{
    size_t count = (size_t)(queue->next - queue->events);
    queue->next = queue->events;
    return !count ||
           queues->sink.take(queues->sink.context, (uint32_t)(queue - queues->queues.items),
                             queue->events, count, err);
}

static bool make_room(struct thread_queues *queues, struct thread_queue *queue, struct error *err)
{
    size_t count = queue->events ? (size_t)(queue->end - queue->events) : 0;
    if (count == BLOCK_STEPS || (count && queues->capacity > MAX_TOTAL_CAPACITY))
        return hand_over(queues, queue, err);
    size_t capacity = count ? 4 * count : FIRST_CAPACITY;
    struct event *events = aligned_alloc(CACHE_LINE_BYTES, capacity * sizeof *events);
    if (!events)
        return error_no_memory(err);
    if (count)
        memcpy(events, queue->events, count * sizeof *events);
    free(queue->events);
    queues->capacity += capacity - count;
    *queue = (struct thread_queue){events, events + count, events + capacity, queue->thread_id};
    return true;
}

// For an event whose thread is not at hand, or whose queue is full.
static bool take_odd_event(struct thread_queues *queues, const struct event *event,
                           struct error *err)
{
    if (event->action == ACTION_UNUSED) {
        queues->recording->warnings[WARNING_UNUSED_ACTION]++;
        return true;
    }
    struct thread_queue *queue = find_queue(queues, event->thread_id, err);
    if (!queue || (queue->next == queue->end && !make_room(queues, queue, err)))
        return false;
    *queue->next++ = *event;
    return true;
}

static bool take_events(void *context, const struct event *events, size_t count, struct error *err)
{
    struct thread_queues *queues = context;
    struct thread_queue *all = queues->queues.items;
    for (const struct event *event = events; event < events + count; event++) {
        struct thread_queue *queue =
            all ? &all[queues->recent[event->thread_id % RECENT_THREADS]] : NULL;
        if (LIKELY(queue && queue->thread_id == event->thread_id && queue->next != queue->end &&
                   event->action != ACTION_UNUSED))
            *queue->next++ = *event;
        else if (take_odd_event(queues, event, err))
            all = queues->queues.items;
        else
            return false;
    }
    return true;
}

struct event_sink thread_queues_sink(struct thread_queues *queues)
{
    return (struct event_sink){take_events, queues};
}

bool thread_queues_finish(struct thread_queues *queues, struct error *err)
{
    for (size_t i = 0; i < queues->queues.count; i++)
        if (!hand_over(queues, &queues->queues.items[i], err))
            return false;
    return true;
}
