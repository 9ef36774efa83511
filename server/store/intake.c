#include "server/store/intake.h"

#include "parser/base/numbers.h"
#include "parser/base/writer.h"
#include "parser/index/ingest.h"
#include "parser/mapping/renaming.h"
#include "parser/profile/profile_file.h"
#include "parser/read/archive.h"
#include "parser/read/read_trace.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/sha2.h>

enum { WRITE_BACK_STEP_BYTES = 4 << 20 };

enum file_state { FILE_GROWING, FILE_COMPLETE, FILE_ABANDONED };

struct intake {
    struct received received;
    enum intake_kind kind;
    struct ingest_options options;
    bool is_indexed; // Set by the indexer.
    struct sha256_ctx hash;
    uint64_t written_back_bytes;
    struct slots *slots; // NULL once the slot is given back.
    pthread_t indexer;
    bool indexer_runs;

    // The mutex guards these, and changes to `received.size_bytes`.
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    enum file_state state;
    struct error refusal; // Of the indexer.
};

static bool read_growing_file(void *context, uint64_t offset, void *buffer, size_t capacity,
                              size_t *count_out, struct error *err)
{
    struct intake *intake = context;
    pthread_mutex_lock(&intake->mutex);
    while (intake->state == FILE_GROWING && intake->received.size_bytes <= offset)
        pthread_cond_wait(&intake->changed, &intake->mutex);
    uint64_t available = excess_u64(intake->received.size_bytes, offset);
    bool abandoned = intake->state == FILE_ABANDONED;
    pthread_mutex_unlock(&intake->mutex);
    if (abandoned)
        return error_set(err, ERROR_SYSTEM, "upload_abandoned", "The upload was abandoned.");
    struct input file = input_from_descriptor(&intake->received.original.fd);
    return file.read_at(file.context, offset, buffer, min_u64(capacity, available), count_out, err);
}

static bool check_mapping(struct input input, uint64_t max_unpacked_bytes, struct error *err)
{
    struct renaming *nothing = renaming_create(input, max_unpacked_bytes, NULL, 0, err);
    bool is_mapping = nothing != NULL;
    renaming_destroy(nothing);
    return is_mapping;
}

static bool check_no_trace(struct input input, struct error *err)
{
    return !check_starts_as_trace(input, err) ||
           error_set(err, ERROR_UNSUPPORTED, "not_a_profile",
                     "This is a trace, not a compilation profile. Send it to /api/v1/traces.");
}

static bool follow_file(struct intake *intake, struct error *err)
{
    enum { MAGIC_BYTES = 8 };
    struct input input = {read_growing_file, intake};
    if (intake->kind == INTAKE_MAPPING)
        return check_mapping(input, intake->options.limits.max_unpacked_bytes, err);
    if (intake->kind == INTAKE_PROFILE)
        return check_no_trace(input, err);
    // Waits for the first bytes, by reading the last of them.
    char byte;
    size_t count;
    if (!read_growing_file(intake, MAGIC_BYTES - 1, &byte, 1, &count, err))
        return false;
    if (intake->kind == INTAKE_TRACE_OR_OTHER &&
        (is_zip_file(intake->received.original.fd) || starts_as_profile(input)))
        return true;
    intake->is_indexed = true;
    return ingest(&input, &intake->options, intake->received.index_file.fd, err);
}

static void *run_indexer(void *context)
{
    struct intake *intake = context;
    struct error err;
    if (!follow_file(intake, &err)) {
        pthread_mutex_lock(&intake->mutex);
        intake->refusal = err;
        pthread_mutex_unlock(&intake->mutex);
    }
    return NULL;
}

// Tells the indexer what has changed. False if it has refused the file.
static bool publish(struct intake *intake, size_t added_bytes, enum file_state state,
                    struct error *err)
{
    pthread_mutex_lock(&intake->mutex);
    intake->received.size_bytes += added_bytes;
    intake->state = state;
    bool refused = intake->refusal.kind != ERROR_NONE;
    if (refused)
        *err = intake->refusal;
    pthread_mutex_unlock(&intake->mutex);
    pthread_cond_signal(&intake->changed);
    return !refused;
}

static void join_indexer(struct intake *intake)
{
    if (intake->indexer_runs)
        pthread_join(intake->indexer, NULL);
    intake->indexer_runs = false;
    if (intake->slots)
        slots_release(intake->slots);
    intake->slots = NULL;
}

static bool start(struct intake *intake, int scratch_fd, struct slots *slots, struct error *err)
{
    if (slots && !slots_take(slots, err))
        return false;
    intake->slots = slots;
    if (!scratch_file_init(&intake->received.original, scratch_fd, err) ||
        !scratch_file_init(&intake->received.index_file, scratch_fd, err))
        return false;
    errno = pthread_create(&intake->indexer, NULL, run_indexer, intake);
    intake->indexer_runs = errno == 0;
    return intake->indexer_runs || error_from_errno(err, "Cannot start a thread");
}

struct intake *intake_create(int scratch_fd, enum intake_kind kind,
                             const struct trace_limits *limits, struct slots *slots,
                             struct error *err)
{
    struct intake *intake = allocate(1, sizeof *intake, err);
    if (!intake)
        return NULL;
    intake->kind = kind;
    intake->options.limits = *limits;
    sha256_init(&intake->hash);
    pthread_mutex_init(&intake->mutex, NULL);
    pthread_cond_init(&intake->changed, NULL);
    if (start(intake, scratch_fd, slots, err))
        return intake;
    intake_destroy(intake);
    return NULL;
}

void intake_destroy(struct intake *intake)
{
    if (!intake)
        return;
    struct error ignored;
    (void)publish(intake, 0, FILE_ABANDONED, &ignored);
    join_indexer(intake);
    index_close(intake->received.index);
    scratch_file_deinit(&intake->received.index_file);
    scratch_file_deinit(&intake->received.original);
    pthread_cond_destroy(&intake->changed);
    pthread_mutex_destroy(&intake->mutex);
    free(intake);
}

// Starts the disk on what has arrived, without waiting, so that little is left for the final sync.
static void start_write_back(struct intake *intake)
{
    uint64_t steps =
        (intake->received.size_bytes - intake->written_back_bytes) / WRITE_BACK_STEP_BYTES;
    if (!steps)
        return;
    (void)sync_file_range(intake->received.original.fd, (off_t)intake->written_back_bytes,
                          (off_t)(steps * WRITE_BACK_STEP_BYTES), SYNC_FILE_RANGE_WRITE);
    intake->written_back_bytes += steps * WRITE_BACK_STEP_BYTES;
}

bool intake_write(struct intake *intake, const void *bytes, size_t count, struct error *err)
{
    if (!write_fully(intake->received.original.fd, bytes, count))
        return error_from_errno(err, "Storing the upload failed");
    if (!publish(intake, count, FILE_GROWING, err))
        return false;
    sha256_update(&intake->hash, count, bytes);
    start_write_back(intake);
    return true;
}

bool intake_copy(struct intake *intake, struct input input, struct error *err)
{
    char buffer[64 << 10];
    size_t count = 1;
    for (uint64_t offset = 0; count; offset += count)
        if (!input.read_at(input.context, offset, buffer, sizeof buffer, &count, err) ||
            !intake_write(intake, buffer, count, err))
            return false;
    return true;
}

bool intake_holds_id(const struct intake *intake, struct content_id *id_out)
{
    char text[CONTENT_ID_DIGITS];
    return intake->received.size_bytes == sizeof text &&
           pread(intake->received.original.fd, text, sizeof text, 0) == sizeof text &&
           content_id_parse((struct span){text, sizeof text}, id_out);
}

static bool complete(struct intake *intake, struct error *err)
{
    if (!publish(intake, 0, FILE_COMPLETE, err))
        return false;
    if (fdatasync(intake->received.original.fd) != 0)
        return error_from_errno(err, "Storing the upload failed");
    join_indexer(intake);
    if (intake->refusal.kind == ERROR_NONE)
        return true;
    *err = intake->refusal;
    return false;
}

struct received *intake_finish(struct intake *intake, struct error *err)
{
    if (!complete(intake, err))
        return NULL;
    struct received *received = &intake->received;
    uint8_t digest[CONTENT_ID_DIGITS / 2];
    sha256_digest(&intake->hash, sizeof digest, digest);
    format_hex(digest, sizeof digest, received->id.text);
    if (!intake->is_indexed)
        return received;
    received->index = index_open(received->index_file.fd, err);
    return received->index ? received : NULL;
}
