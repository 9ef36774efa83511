// Checks stored files against their ids before they are used.
//
// A large file may be opened many times in a row, as when it is downloaded in ranges. So a pass is
// remembered for a minute, or until the file system shows that the file has changed.
#pragma once
#include "server/store/base/content_id.h"

#include <pthread.h>
#include <sys/stat.h>

struct verifier {
    pthread_mutex_t mutex;
    struct verified_file {
        struct stat status;
        uint64_t until_ns;
    } passes[16];
    size_t pass_count; // Ever recorded. The oldest is overwritten.
};

#define VERIFIER_INITIALIZER ((struct verifier){.mutex = PTHREAD_MUTEX_INITIALIZER})

// Fails as content_id_verify() does. Any thread may call it.
MUST_CHECK bool verifier_check(struct verifier *verifier, const struct content_id *id, int fd,
                               struct error *err);
