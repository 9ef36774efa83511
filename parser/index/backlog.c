#include "parser/index/backlog.h"

#include <errno.h>

// The worker starts after DIRECT_BLOCKS. A turn on a lane builds at most BLOCKS_PER_TURN, and the
// worker is woken only for that many, since a wake-up costs as much as the work on a block.
enum { DIRECT_BLOCKS = 64, MAX_BLOCKS = 128, BLOCKS_PER_TURN = 32 };

struct block_lane {
    struct thread_state *thread;
    struct record_block *first; // Its waiting blocks, or NULL.
    struct record_block *last;
    uint32_t next_ready;
    bool is_taken;
};

void backlog_init(struct backlog *backlog, struct builder *builder)
{
    *backlog = (struct backlog){.builder = builder,
                                .token = cancel_token_current(),
                                .mutex = PTHREAD_MUTEX_INITIALIZER,
                                .changed = PTHREAD_COND_INITIALIZER,
                                .first_ready = NO_INDEX};
}

static void free_blocks(struct record_block *block)
{
    for (struct record_block *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

void backlog_deinit(struct backlog *backlog)
{
    for (size_t i = 0; i < backlog->lanes.count; i++)
        free_blocks(backlog->lanes.items[i].first);
    free(backlog->lanes.items);
    free_blocks(backlog->spares);
    pthread_cond_destroy(&backlog->changed);
    pthread_mutex_destroy(&backlog->mutex);
}

// From here on, a function that does not take the mutex is called with it held.

static bool has_failed(const struct backlog *backlog)
{
    return backlog->error.kind != ERROR_NONE;
}

static void make_ready(struct backlog *backlog, uint32_t number)
{
    backlog->lanes.items[number].next_ready = NO_INDEX;
    if (backlog->first_ready == NO_INDEX)
        backlog->first_ready = number;
    else
        backlog->lanes.items[backlog->last_ready].next_ready = number;
    backlog->last_ready = number;
}

// Cuts a turn's blocks off the lane, and returns their list.
static struct record_block *take_turn(struct block_lane *lane)
{
    struct record_block *first = lane->first;
    struct record_block *last = first;
    for (size_t count = 1; count < BLOCKS_PER_TURN && last->next; count++)
        last = last->next;
    lane->first = last->next;
    last->next = NULL;
    lane->is_taken = true;
    return first;
}

static void end_turn(struct backlog *backlog, uint32_t number, struct record_block *blocks)
{
    for (struct record_block *next; blocks; blocks = next) {
        next = blocks->next;
        backlog->block_count--;
        if (blocks->capacity == BLOCK_STEPS) {
            blocks->next = backlog->spares;
            backlog->spares = blocks;
        } else {
            free(blocks);
        }
    }
    backlog->lanes.items[number].is_taken = false;
    if (backlog->lanes.items[number].first)
        make_ready(backlog, number);
    pthread_cond_signal(&backlog->changed);
}

// Builds a turn's blocks of the first ready lane, and releases the mutex meanwhile. If there is no
// such lane, it waits for a change instead.
static void work_or_wait(struct backlog *backlog)
{
    uint32_t number = backlog->first_ready;
    if (number == NO_INDEX) {
        pthread_cond_wait(&backlog->changed, &backlog->mutex);
        return;
    }
    struct block_lane *lane = &backlog->lanes.items[number];
    struct thread_state *thread = lane->thread;
    struct record_block *blocks = take_turn(lane);
    backlog->first_ready = lane->next_ready;

    pthread_mutex_unlock(&backlog->mutex);
    struct error err;
    const struct record_block *block = blocks;
    while (block && builder_take_block(backlog->builder, thread, block, &err))
        block = block->next;
    pthread_mutex_lock(&backlog->mutex);

    if (block && !has_failed(backlog))
        backlog->error = err;
    end_turn(backlog, number, blocks);
}

static void *run_worker(void *context)
{
    struct backlog *backlog = context;
    cancel_token_swap(backlog->token);
    pthread_mutex_lock(&backlog->mutex);
    while (!backlog->is_closed && !has_failed(backlog))
        work_or_wait(backlog);
    pthread_mutex_unlock(&backlog->mutex);
    return NULL;
}

static bool start_worker(struct backlog *backlog, struct error *err)
{
    errno = pthread_create(&backlog->worker, NULL, run_worker, backlog);
    backlog->has_worker = !errno;
    return backlog->has_worker || error_from_errno(err, "Cannot start a thread");
}

static bool work_down_to(struct backlog *backlog, size_t block_count, struct error *err)
{
    while (backlog->block_count > block_count && !has_failed(backlog))
        work_or_wait(backlog);
    if (has_failed(backlog))
        *err = backlog->error;
    return !has_failed(backlog);
}

// On failure the block stays the caller's.
static bool add_block(struct backlog *backlog, struct record_block *block, struct error *err)
{
    struct thread_state *thread = builder_find_thread(backlog->builder, block, err);
    if (!thread || (block->blocks_before == DIRECT_BLOCKS && !start_worker(backlog, err)))
        return false;
    while (backlog->lanes.count <= block->thread_number)
        if (!array_push(&backlog->lanes, err, (struct block_lane){0}))
            return false;
    struct block_lane *lane = &backlog->lanes.items[block->thread_number];
    if (!lane->first && !lane->is_taken)
        make_ready(backlog, block->thread_number);
    *(lane->first ? &lane->last->next : &lane->first) = block;
    lane->last = block;
    lane->thread = thread;
    if (++backlog->block_count == BLOCKS_PER_TURN)
        pthread_cond_signal(&backlog->changed);
    return true;
}

static bool exchange_block(void *context, struct record_block **block, struct error *err)
{
    struct backlog *backlog = context;
    pthread_mutex_lock(&backlog->mutex);
    bool is_added = add_block(backlog, *block, err);
    bool is_well = is_added && work_down_to(backlog, backlog->has_worker ? MAX_BLOCKS : 0, err);
    if (is_added && (*block = backlog->spares))
        backlog->spares = backlog->spares->next;
    pthread_mutex_unlock(&backlog->mutex);
    return is_well;
}

struct queue_sink backlog_sink(struct backlog *backlog)
{
    return (struct queue_sink){exchange_block, backlog};
}

bool backlog_finish(struct backlog *backlog, struct error *err)
{
    pthread_mutex_lock(&backlog->mutex);
    pthread_cond_signal(&backlog->changed);
    bool is_built = work_down_to(backlog, 0, err);
    backlog->is_closed = true;
    pthread_cond_signal(&backlog->changed);
    pthread_mutex_unlock(&backlog->mutex);
    if (backlog->has_worker)
        pthread_join(backlog->worker, NULL);
    return is_built;
}
