#include "parser/model/thread_queues.h"

#include "parser/model/step.h"

// Queues start small, since most threads have few records. Past this capacity (16 MiB) they stop
// growing, and a trace with very many busy threads gets shorter blocks.
enum { FIRST_CAPACITY = 32, MAX_TOTAL_CAPACITY = 1 << 20 };

void thread_queues_deinit(struct thread_queues *queues)
{
    for (size_t i = 0; i < queues->queues.count; i++)
        free(queues->queues.items[i].block);
    free(queues->queues.items);
    id_map_deinit(&queues->numbers);
}

static bool add_queue(struct thread_queues *queues, const struct event *first, struct error *err)
{
    if (queues->queues.count == queues->queues.capacity) // The array is about to move.
        memset(queues->recent, 0, sizeof queues->recent);
    return limit_check_count(queues->queues.count + 1, queues->recording->limits.max_threads,
                             "threads", err) &&
           array_push(&queues->queues, err,
                      (struct thread_queue){.thread_id = first->thread_id,
                                            .wall = first->wall,
                                            .cpu = first->cpu,
                                            .block_start = {first->wall, first->cpu}});
}

static struct thread_queue *find_queue(struct thread_queues *queues, const struct event *event,
                                       struct error *err)
{
    uint32_t count = (uint32_t)queues->queues.count;
    const uint32_t *number = id_map_at(&queues->numbers, event->thread_id, count, err);
    if (!number)
        return NULL;
    if (*number == count && !add_queue(queues, event, err))
        return NULL;
    return queues->recent[event->thread_id % RECENT_THREADS] = &queues->queues.items[*number];
}

static size_t queue_length(const struct thread_queue *queue)
{
    return queue->block ? (size_t)(queue->next - queue->block->records) : 0;
}

// Hands the queue's block to the sink, and leaves in its place a spare one or none.
static bool deliver_block(struct thread_queues *queues, struct thread_queue *queue,
                          struct error *err)
{
    uint32_t count = (uint32_t)queue_length(queue);
    struct ticks end = {queue->wall + queue->wrapped.wall, queue->cpu + queue->wrapped.cpu};
    *queue->block = (struct record_block){.capacity = queue->capacity,
                                          .count = count,
                                          .thread_number = (uint32_t)(queue - queues->queues.items),
                                          .thread_id = queue->thread_id,
                                          .start = queue->block_start,
                                          .end = end,
                                          .blocks_before = queues->delivered_blocks++,
                                          .records_before = queues->delivered_records};
    queues->delivered_records += count;
    queue->block_start = end;
    queue->next = queue->end = NULL;
    return queues->sink.exchange(queues->sink.context, &queue->block, err);
}

// Gives the queue a block of its capacity, and keeps the first `count` records of the one it has.
static bool fit_block(struct thread_queue *queue, size_t count, struct error *err)
{
    struct record_block *block = queue->block;
    if (!block || block->capacity != queue->capacity)
        block = realloc(block, sizeof *block + queue->capacity * sizeof *block->records);
    if (!block)
        return error_no_memory(err);
    for (size_t ahead = 0; ahead <= CLAIMED_AHEAD_BYTES; ahead += CACHE_LINE_BYTES)
        prefetch_for_writing(block->records + count, ahead);
    block->capacity = queue->capacity;
    queue->block = block;
    queue->next = block->records + count;
    queue->end = block->records + queue->capacity;
    return true;
}

static bool make_room(struct thread_queues *queues, struct thread_queue *queue, struct error *err)
{
    if (queue->capacity == BLOCK_STEPS ||
        (queue->capacity && queues->capacity > MAX_TOTAL_CAPACITY))
        return deliver_block(queues, queue, err) && fit_block(queue, 0, err);
    uint32_t capacity = queue->capacity ? 4 * queue->capacity : FIRST_CAPACITY;
    queues->capacity += capacity - queue->capacity;
    queue->capacity = capacity;
    return fit_block(queue, queue_length(queue), err);
}

// How far one of a thread's clocks moves on to `time`. It never runs backwards, but a 32-bit time
// that drops by more than half its range has wrapped.
static uint64_t gap_until(const struct recording *recording, uint64_t clock, uint64_t time)
{
    if (time >= clock)
        return time - clock;
    bool has_wrapped = recording->has_32_bit_times && clock - time > UINT64_C(1) << 31;
    return has_wrapped ? time + (UINT64_C(1) << 32) - clock : 0;
}

static void advance_clock(struct recording *recording, uint64_t *clock, uint64_t *wrapped,
                          uint64_t time)
{
    uint64_t gap = gap_until(recording, *clock, time);
    if (!gap)
        return;
    recording->warnings[WARNING_CLOCK_WRAPPED] += time < *clock;
    *wrapped += *clock + gap - time;
    *clock = time;
}

bool thread_queues_add_slowly(struct thread_queues *queues, const struct event *event,
                              struct error *err)
{
    struct recording *recording = queues->recording;
    if (event->action == ACTION_UNUSED) {
        recording->warnings[WARNING_UNUSED_ACTION]++;
        return true;
    }
    if (max_u64(event->wall, event->cpu) > MAX_TIME_NS)
        return error_impossible_time(err, event->thread_id);
    struct thread_queue *queue = find_queue(queues, event, err);
    if (!queue)
        return false;
    struct ticks gaps = {gap_until(recording, queue->wall, event->wall),
                         gap_until(recording, queue->cpu, event->cpu)};
    bool is_long = max_u64(gaps.wall, gaps.cpu) > MAX_SHORT_GAP;
    if (queue->end - queue->next < 1 + is_long && !make_room(queues, queue, err))
        return false;

    advance_clock(recording, &queue->wall, &queue->wrapped.wall, event->wall);
    advance_clock(recording, &queue->cpu, &queue->wrapped.cpu, event->cpu);
    recording->warnings[WARNING_TIME_STEPPED_BACK] +=
        queue->wall != event->wall || queue->cpu != event->cpu;
    if (is_long)
        *queue->next++ = record_of_long_gaps(gaps);
    *queue->next++ = is_long ? record_of(event, 0, 0) : record_of(event, gaps.wall, gaps.cpu);
    return true;
}

bool thread_queues_finish(struct thread_queues *queues, struct error *err)
{
    for (size_t i = 0; i < queues->queues.count; i++) {
        struct thread_queue *queue = &queues->queues.items[i];
        if (queue_length(queue) && !deliver_block(queues, queue, err))
            return false;
    }
    return true;
}
