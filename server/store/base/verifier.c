#include "server/store/base/verifier.h"

#include "parser/base/clock.h"
#include "parser/base/memory.h"
#include "server/store/base/files.h"
#include "server/store/base/threads.h"

#define PASS_LIFETIME_NS (60 * NS_PER_SECOND)

// Hashing a smaller file is quick, and may take less than one tick of the file system's clock. A
// write right after it could then leave the time stamp unchanged.
enum { MIN_REMEMBERED_BYTES = 16 << 20 };

static bool has_passed(struct verifier *verifier, const struct stat *status)
{
    bool found = false;
    uint64_t now_ns = steady_now_ns();
    pthread_mutex_lock(&verifier->mutex);
    for (size_t i = 0; i < COUNT_OF(verifier->passes); i++)
        found |= now_ns < verifier->passes[i].until_ns &&
                 file_is_unchanged(&verifier->passes[i].status, status);
    pthread_mutex_unlock(&verifier->mutex);
    return found;
}

struct checked_file {
    const struct content_id *id;
    int fd;
};

static bool hash_file(void *context, struct error *err)
{
    const struct checked_file *file = context;
    return content_id_verify(file->id, file->fd, err);
}

bool verifier_check(struct verifier *verifier, const struct content_id *id, int fd,
                    struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_from_errno(err, "Cannot read the stored file %s", id->text);
    if (status.st_size < MIN_REMEMBERED_BYTES)
        return content_id_verify(id, fd, err);
    if (has_passed(verifier, &status))
        return true;
    if (!run_at_low_priority(hash_file, &(struct checked_file){id, fd}, err))
        return false;
    pthread_mutex_lock(&verifier->mutex);
    verifier->passes[verifier->pass_count++ % COUNT_OF(verifier->passes)] =
        (struct verified_file){status, steady_now_ns() + PASS_LIFETIME_NS};
    pthread_mutex_unlock(&verifier->mutex);
    return true;
}
