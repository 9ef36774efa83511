#include "server/store/base/retry.h"

#include "parser/base/clock.h"
#include "parser/base/memory.h"

#define OUTAGE_NS (500 * NS_PER_MS)

static const uint64_t pauses_ns[] = {50 * NS_PER_MS, 400 * NS_PER_MS};

void outage_begin(struct outage *outage, const struct error *cause)
{
    pthread_mutex_lock(&outage->mutex);
    outage->until_ns = steady_now_ns() + OUTAGE_NS;
    outage->error = *cause;
    pthread_mutex_unlock(&outage->mutex);
}

static bool is_out(struct outage *outage, struct error *err)
{
    pthread_mutex_lock(&outage->mutex);
    bool lasts = steady_now_ns() < outage->until_ns;
    if (lasts)
        *err = outage->error;
    pthread_mutex_unlock(&outage->mutex);
    return lasts;
}

bool retry(struct outage *outage, enum attempt (*attempt)(void *context, struct error *),
           void *context, struct error *err)
{
    for (size_t failures = 0; !is_out(outage, err); failures++) {
        enum attempt result = attempt(context, err);
        if (result == ATTEMPT_DONE || result == ATTEMPT_REFUSED)
            return result == ATTEMPT_DONE;
        if (result == ATTEMPT_TIMED_OUT || failures == COUNT_OF(pauses_ns)) {
            outage_begin(outage, err);
            break;
        }
        struct timespec pause = timespec_of(pauses_ns[failures]);
        nanosleep(&pause, NULL);
    }
    return false;
}
