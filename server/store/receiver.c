#include "server/store/receiver.h"

#include "parser/base/cancel.h"
#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "parser/base/writer.h"
#include "parser/read/archive.h"
#include "parser/read/perfetto.h"
#include "server/store/base/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/sha2.h>

enum { WRITE_BACK_STEP_BYTES = 4 << 20 };

// The worker keeps its slot until the network has fallen this far behind a pace of 100 MB/s. Below
// that pace, indexing afterwards adds little to the time of the transfer.
#define MAX_LAG_NS (100 * NS_PER_MS)
enum { PACE_NS_PER_BYTE = 10 };

struct receiver {
    struct received_file received;
    struct receiver_parts parts;
    struct scratch_share share;
    struct sha256_ctx hash;
    uint64_t written_back_bytes;
    pthread_t worker;
    bool is_worker_running;
    struct cancel_token token; // Of the worker.
    bool is_checked;           // Only the worker uses it.

    // The mutex guards these, and changes to `received.size_bytes`.
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_complete;
    uint64_t completed_ns;
    uint64_t lag_ns;
    bool has_lagged;      // The worker's reads have failed because the bytes came too slowly.
    struct error refusal; // Of the worker.
};

// The mutex is held.
static bool must_wait(const struct receiver *receiver, uint64_t offset)
{
    return !receiver->is_complete && !receiver->token.is_cancelled &&
           receiver->received.size_bytes <= offset;
}

// For a worker without a slot: waits for the byte at `offset`, or else for the end of the file.
static void wait_for_byte(struct receiver *receiver, uint64_t offset)
{
    pthread_mutex_lock(&receiver->mutex);
    while (must_wait(receiver, offset))
        pthread_cond_wait(&receiver->changed, &receiver->mutex);
    pthread_mutex_unlock(&receiver->mutex);
}

// The same for a worker with a slot, which does not wait long. Gives the number of bytes that can
// be read at `offset`, up to `capacity`.
static bool expect_bytes(struct receiver *receiver, uint64_t offset, size_t capacity,
                         size_t *count_out, struct error *err)
{
    pthread_mutex_lock(&receiver->mutex);
    while (must_wait(receiver, offset) && !receiver->has_lagged) {
        uint64_t started_ns = steady_now_ns();
        wait_until(&receiver->changed, &receiver->mutex,
                   started_ns + saturating_sub(MAX_LAG_NS, receiver->lag_ns));
        receiver->lag_ns += steady_now_ns() - started_ns;
        receiver->has_lagged = !receiver->is_complete && receiver->lag_ns >= MAX_LAG_NS;
    }
    *count_out = min_u64(capacity, saturating_sub(receiver->received.size_bytes, offset));
    receiver->lag_ns = saturating_sub(receiver->lag_ns, *count_out * PACE_NS_PER_BYTE);
    bool is_stopped = receiver->has_lagged || receiver->token.is_cancelled;
    pthread_mutex_unlock(&receiver->mutex);
    return !is_stopped ||
           (cancel_check(err) && error_set(err, ERROR_BUSY, "busy", "The upload has stalled."));
}

static bool read_growing_file(void *context, uint64_t offset, void *buffer, size_t capacity,
                              size_t *count_out, struct error *err)
{
    struct receiver *receiver = context;
    struct input file = input_from_descriptor(&receiver->received.original.fd);
    size_t available;
    return expect_bytes(receiver, offset, capacity, &available, err) &&
           file.read_at(file.context, offset, buffer, available, count_out, err);
}

static bool check_file(struct receiver *receiver, struct error *err)
{
    struct received_file *received = &receiver->received;
    struct incoming_file file = {{read_growing_file, receiver},
                                 received->original.fd,
                                 received->index_file.fd,
                                 receiver->parts.limits};
    // Only its first member's name tells a zip that is one Perfetto trace from any other.
    size_t count;
    if (is_zip_file(file.fd) && !expect_bytes(receiver, PERFETTO_ZIP_PEEK_BYTES, 0, &count, err))
        return false;
    // A zip is recognised by its directory, which comes last.
    if ((!received->kind || received->kind->may_be_bundled) && is_zip_file(file.fd)) {
        received->kind = NULL;
        return true;
    }
    if (!received->kind)
        received->kind = file_kind_of_start(file.input);
    return received->kind->check(&file, err);
}

static bool describe(struct received_file *received, struct error *err)
{
    if (!received->kind)
        received->kind = file_kind_of_zip(received->original.fd);
    const struct file_kind *kind = received->kind;
    if (!kind)
        return true;
    struct index *index = kind->has_index ? index_open(received->index_file.fd, err) : NULL;
    if (kind->has_index && !index)
        return false;
    received->details = kind->describe(received->original.fd, index, err);
    index_close(index);
    if (!received->details)
        return false;
    received->summary = kind->summarise(received->details);
    return received->summary || error_no_memory(err);
}

static bool examine_in_slot(struct receiver *receiver, uint64_t since_ns, struct error *err)
{
    if (!slots_take_since(receiver->parts.slots, since_ns, err))
        return false;
    if (!receiver->is_checked)
        receiver->is_checked = check_file(receiver, err) && !receiver->has_lagged;
    size_t count;
    bool is_done = (receiver->is_checked || receiver->has_lagged) &&
                   expect_bytes(receiver, UINT64_MAX, 0, &count, err) &&
                   describe(&receiver->received, err);
    slots_release(receiver->parts.slots);
    return is_done;
}

static bool is_complete(struct receiver *receiver)
{
    pthread_mutex_lock(&receiver->mutex);
    bool result = receiver->is_complete;
    pthread_mutex_unlock(&receiver->mutex);
    return result;
}

// Forgets a check that did not get to its end. `kind` is the one that the caller gave.
static bool reset_check(struct receiver *receiver, const struct file_kind *kind, struct error *err)
{
    receiver->has_lagged = false;
    if (receiver->is_checked)
        return true;
    receiver->received.kind = kind;
    int fd = receiver->received.index_file.fd;
    return (ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0) ||
           error_from_errno(err, "Storing the upload failed");
}

// The first attempt follows the growing file. If the bytes or a slot do not come in time for that,
// the second has the whole file.
static bool examine(struct receiver *receiver, struct error *err)
{
    enum { MAGIC_BYTES = 8 };
    const struct file_kind *kind = receiver->received.kind;
    wait_for_byte(receiver, MAGIC_BYTES - 1);
    if (!is_complete(receiver)) {
        if (examine_in_slot(receiver, steady_now_ns(), err))
            return true;
        if (err->kind != ERROR_BUSY || !reset_check(receiver, kind, err))
            return false;
        wait_for_byte(receiver, UINT64_MAX);
    }
    return cancel_check(err) && examine_in_slot(receiver, receiver->completed_ns, err);
}

static void *run_worker(void *context)
{
    struct receiver *receiver = context;
    lower_thread_priority();
    cancel_token_swap(&receiver->token);
    struct error err;
    if (!examine(receiver, &err)) {
        pthread_mutex_lock(&receiver->mutex);
        receiver->refusal = err;
        pthread_mutex_unlock(&receiver->mutex);
    }
    return NULL;
}

// Tells the worker what has changed. False if it has refused the file.
static bool publish(struct receiver *receiver, size_t added_bytes, bool is_last, struct error *err)
{
    pthread_mutex_lock(&receiver->mutex);
    receiver->received.size_bytes += added_bytes;
    if (is_last && !receiver->is_complete)
        receiver->completed_ns = steady_now_ns();
    receiver->is_complete |= is_last;
    bool refused = receiver->refusal.kind != ERROR_NONE;
    if (refused)
        *err = receiver->refusal;
    pthread_mutex_unlock(&receiver->mutex);
    pthread_cond_signal(&receiver->changed);
    return !refused;
}

static void join_worker(struct receiver *receiver)
{
    if (receiver->is_worker_running)
        pthread_join(receiver->worker, NULL);
    receiver->is_worker_running = false;
}

static bool start(struct receiver *receiver, struct error *err)
{
    if (!scratch_file_init(&receiver->received.original, receiver->parts.scratch_fd, err) ||
        !scratch_file_init(&receiver->received.index_file, receiver->parts.scratch_fd, err))
        return false;
    errno = pthread_create(&receiver->worker, NULL, run_worker, receiver);
    receiver->is_worker_running = errno == 0;
    return receiver->is_worker_running || error_from_errno(err, "Cannot start a thread");
}

struct receiver *receiver_create(const struct file_kind *kind, struct receiver_parts parts,
                                 struct error *err)
{
    struct receiver *receiver = allocate(1, sizeof *receiver, err);
    if (!receiver)
        return NULL;
    receiver->received.kind = kind;
    receiver->parts = parts;
    receiver->share.space = parts.space;
    receiver->token.parent = cancel_token_current();
    sha256_init(&receiver->hash);
    pthread_mutex_init(&receiver->mutex, NULL);
    pthread_cond_init(&receiver->changed, NULL);
    if (start(receiver, err))
        return receiver;
    receiver_destroy(receiver);
    return NULL;
}

void receiver_destroy(struct receiver *receiver)
{
    if (!receiver)
        return;
    receiver->token.is_cancelled = true;
    receiver_end(receiver);
    join_worker(receiver);
    json_decref(receiver->received.details);
    json_decref(receiver->received.summary);
    scratch_file_deinit(&receiver->received.index_file);
    scratch_file_deinit(&receiver->received.original);
    scratch_share_release(&receiver->share);
    pthread_cond_destroy(&receiver->changed);
    pthread_mutex_destroy(&receiver->mutex);
    free(receiver);
}

// Starts writing what has arrived to disk, without waiting, so that little is left for the final
// sync.
static void start_write_back(struct receiver *receiver)
{
    uint64_t steps =
        (receiver->received.size_bytes - receiver->written_back_bytes) / WRITE_BACK_STEP_BYTES;
    if (!steps)
        return;
    (void)sync_file_range(receiver->received.original.fd, (off_t)receiver->written_back_bytes,
                          (off_t)(steps * WRITE_BACK_STEP_BYTES), SYNC_FILE_RANGE_WRITE);
    receiver->written_back_bytes += steps * WRITE_BACK_STEP_BYTES;
}

bool receiver_write(struct receiver *receiver, const void *bytes, size_t count, struct error *err)
{
    if (!cancel_check(err) || !scratch_share_grow(&receiver->share, count, err))
        return false;
    if (!write_fully(receiver->received.original.fd, bytes, count))
        return error_from_errno(err, "Storing the upload failed");
    if (!publish(receiver, count, false, err))
        return false;
    sha256_update(&receiver->hash, count, bytes);
    start_write_back(receiver);
    return true;
}

bool receiver_copy(struct receiver *receiver, struct input input, struct error *err)
{
    char buffer[64 << 10];
    size_t count = 1;
    for (uint64_t offset = 0; count; offset += count)
        if (!input.read_at(input.context, offset, buffer, sizeof buffer, &count, err) ||
            !receiver_write(receiver, buffer, count, err))
            return false;
    return true;
}

bool receiver_holds_id(const struct receiver *receiver, struct content_id *id_out)
{
    char text[CONTENT_ID_DIGITS];
    return receiver->received.size_bytes == sizeof text &&
           pread(receiver->received.original.fd, text, sizeof text, 0) == sizeof text &&
           content_id_parse((struct span){text, sizeof text}, id_out);
}

void receiver_end(struct receiver *receiver)
{
    struct error ignored;
    (void)publish(receiver, 0, true, &ignored);
}

static bool complete(struct receiver *receiver, struct error *err)
{
    if (!publish(receiver, 0, true, err))
        return false;
    if (fdatasync(receiver->received.original.fd) != 0)
        return error_from_errno(err, "Storing the upload failed");
    join_worker(receiver);
    return publish(receiver, 0, true, err);
}

struct received_file *receiver_finish(struct receiver *receiver, struct error *err)
{
    if (!complete(receiver, err))
        return NULL;
    uint8_t digest[CONTENT_ID_DIGITS / 2];
    sha256_digest(&receiver->hash, sizeof digest, digest);
    format_hex(digest, sizeof digest, receiver->received.id.text);
    return &receiver->received;
}
