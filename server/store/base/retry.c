#include "server/store/base/retry.h"

#include "parser/base/cancel.h"
#include "parser/base/clock.h"
#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "parser/base/random.h"

#define OUTAGE_NS (500 * NS_PER_MS)
#define FIRST_THROTTLED_PAUSE_NS (250 * NS_PER_MS)
#define CANCEL_CHECK_NS (100 * NS_PER_MS)

enum { MAX_THROTTLED_PAUSES = 5 };

static const uint64_t pauses_ns[] = {50 * NS_PER_MS, 400 * NS_PER_MS};

void outage_begin(struct outage *outage, const struct error *cause)
{
    pthread_mutex_lock(&outage->mutex);
    outage->until_ns = steady_now_ns() + OUTAGE_NS;
    outage->error = *cause;
    pthread_mutex_unlock(&outage->mutex);
}

static bool is_in_outage(struct outage *outage, struct error *err)
{
    pthread_mutex_lock(&outage->mutex);
    bool is_active = steady_now_ns() < outage->until_ns;
    if (is_active)
        *err = outage->error;
    pthread_mutex_unlock(&outage->mutex);
    return is_active;
}

// Returns 0 if it is time to give up.
static uint64_t pause_after_ns(enum attempt result, size_t earlier_failures)
{
    if (result == ATTEMPT_FAILED && earlier_failures < COUNT_OF(pauses_ns))
        return pauses_ns[earlier_failures];
    if (result != ATTEMPT_THROTTLED || earlier_failures >= MAX_THROTTLED_PAUSES)
        return 0;
    // The random part keeps callers that were throttled together from returning together.
    uint64_t pause_ns = FIRST_THROTTLED_PAUSE_NS << earlier_failures;
    return pause_ns + random_below(&(uint64_t){steady_now_ns()}, pause_ns / 4);
}

static bool pause_for(uint64_t pause_ns, struct error *err)
{
    for (; pause_ns; pause_ns = saturating_sub(pause_ns, CANCEL_CHECK_NS)) {
        struct timespec step = timespec_of(min_u64(pause_ns, CANCEL_CHECK_NS));
        nanosleep(&step, NULL);
        if (!cancel_check(err))
            return false;
    }
    return true;
}

bool retry_call(struct outage *outage, enum attempt (*attempt)(void *context, struct error *),
                void *context, struct error *err)
{
    for (size_t failures = 0; !is_in_outage(outage, err); failures++) {
        enum attempt result = attempt(context, err);
        if (result == ATTEMPT_DONE || result == ATTEMPT_REFUSED)
            return result == ATTEMPT_DONE;
        uint64_t pause_ns = pause_after_ns(result, failures);
        if (!pause_ns)
            outage_begin(outage, err);
        if (!pause_ns || !pause_for(pause_ns, err))
            break;
    }
    return false;
}
