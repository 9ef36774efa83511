#include "parser/model/thread_queues.h"

#include "parser/model/step.h"

// Queues start small, since most threads have few records. Past this capacity (16 MiB) they stop
// growing, and a trace with very many busy threads gets shorter blocks.
enum { FIRST_CAPACITY = 32, MAX_TOTAL_CAPACITY = 1 << 20 };

void thread_queues_deinit(struct thread_queues *queues)
{
    for (size_t i = 0; i < queues->queues.count; i++)
        free(queues->queues.items[i].records);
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
                                            .first_wall = first->wall,
                                            .first_cpu = first->cpu});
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

static bool flush_queue(struct thread_queues *queues, struct thread_queue *queue, struct error *err)
{
    struct record_block block = {.records = queue->records,
                                 .count = (size_t)(queue->next - queue->records),
                                 .thread_number = (uint32_t)(queue - queues->queues.items),
                                 .thread_id = queue->thread_id,
                                 .first_wall = queue->first_wall,
                                 .first_cpu = queue->first_cpu,
                                 .blocks_before = queues->delivered_blocks++,
                                 .records_before = queues->delivered_records};
    queues->delivered_records += block.count;
    queue->next = queue->records;
    return !block.count || queues->sink.take(queues->sink.context, &block, err);
}

static bool grow_or_flush(struct thread_queues *queues, struct thread_queue *queue,
                          struct error *err)
{
    size_t capacity = (size_t)(queue->end - queue->records);
    if (capacity == BLOCK_STEPS || (capacity && queues->capacity > MAX_TOTAL_CAPACITY))
        return flush_queue(queues, queue, err);
    size_t count = (size_t)(queue->next - queue->records);
    size_t new_capacity = capacity ? 4 * capacity : FIRST_CAPACITY;
    struct record *records = aligned_alloc(CACHE_LINE_BYTES, new_capacity * sizeof *records);
    if (!records)
        return error_no_memory(err);
    if (count)
        memcpy(records, queue->records, count * sizeof *records);
    free(queue->records);
    queues->capacity += new_capacity - capacity;
    queue->records = records;
    queue->next = records + count;
    queue->end = records + new_capacity;
    return true;
}

// Moves one of a thread's clocks on to `time`, and returns by how much. It never runs backwards,
// but a 32-bit time that drops by more than half its range has wrapped.
static uint64_t advance_clock(struct recording *recording, uint64_t *clock, uint64_t time)
{
    uint64_t gap = time - *clock;
    if (time < *clock) {
        if (!recording->has_32_bit_times || *clock - time <= UINT64_C(1) << 31)
            return 0;
        gap += UINT64_C(1) << 32;
        recording->warnings[WARNING_CLOCK_WRAPPED]++;
    }
    *clock = time;
    return gap;
}

bool thread_queues_add_slowly(struct thread_queues *queues, const struct event *event, struct error *err)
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
    struct gaps gaps = {advance_clock(recording, &queue->wall, event->wall),
                        advance_clock(recording, &queue->cpu, event->cpu)};
    recording->warnings[WARNING_TIME_STEPPED_BACK] +=
        queue->wall != event->wall || queue->cpu != event->cpu;

    bool is_long = max_u64(gaps.wall, gaps.cpu) > MAX_SHORT_GAP;
    if (queue->end - queue->next < 1 + is_long && !grow_or_flush(queues, queue, err))
        return false;
    if (is_long)
        *queue->next++ = record_of_long_gaps(gaps);
    *queue->next++ = is_long ? record_of(event, 0, 0) : record_of(event, gaps.wall, gaps.cpu);
    return true;
}

bool thread_queues_finish(struct thread_queues *queues, struct error *err)
{
    for (size_t i = 0; i < queues->queues.count; i++)
        if (!flush_queue(queues, &queues->queues.items[i], err))
            return false;
    return true;
}
