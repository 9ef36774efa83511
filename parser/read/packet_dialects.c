#include "parser/read/packet_dialects.h"

#include "parser/base/units.h"
#include "parser/model/mode.h"

enum { EXAMINED_RECORDS = 4096, MIN_EVIDENCE = 10, FASTEST_RECORD_NS = 5 };

static bool refuse_rateless_dialect(struct error *err, const char *verb)
{
    return error_set(err, ERROR_UNSUPPORTED, "unknown_dialect",
                     "The trace %s in a packet dialect from a development build of ART (Android "
                     "17's records without a tick rate), which artflame does not read. Record it "
                     "again on a released Android version.",
                     verb);
}

bool dialect_from_summary(struct recording *recording, struct error *err)
{
    if (*recording_property(recording, "is_streaming"))
        return refuse_rateless_dialect(err, "is");
    if (*recording_property(recording, "elapsed-time-usec") &&
        !*recording_property(recording, "elapsed-time-nsec"))
        recording->late_tick_ns = NS_PER_US;
    return true;
}

void dialect_signs_add(struct dialect_signs *signs, const struct event *events, size_t count)
{
    for (size_t i = 0; i < count && signs->records < EXAMINED_RECORDS; i++) {
        signs->records++;
        if (!i)
            continue;
        bool ends_leaf = events[i - 1].action == ACTION_ENTER && events[i].action != ACTION_ENTER;
        uint64_t gap = events[i].wall - events[i - 1].wall;
        signs->shared_times += !gap;
        signs->instant_calls += !gap && ends_leaf;
        signs->gaps += gap > 0;
        signs->gaps_too_short_for_a_record += gap && gap < FASTEST_RECORD_NS;
        signs->gaps_too_short_for_a_sampler += gap && gap < FASTEST_SAMPLER_NS;
    }
}

bool dialect_from_signs(const struct dialect_signs *signs, struct recording *recording,
                        struct error *err)
{
    // Android 17's exits have a field less, so its records decode to fewer of Android 16's.
    if (signs->has_short_block)
        return refuse_rateless_dialect(err, "has no summary, and is damaged or is");
    bool looks_sampled = !signs->instant_calls && signs->shared_times >= signs->gaps;
    bool is_too_fast = signs->gaps_too_short_for_a_record * 10 > signs->gaps ||
                       (looks_sampled && signs->gaps_too_short_for_a_sampler * 2 > signs->gaps);
    if (signs->gaps >= MIN_EVIDENCE && is_too_fast) {
        recording->late_tick_ns = NS_PER_US;
        recording->warnings[WARNING_GUESSED_TIME_UNIT] = 1;
    }
    return true;
}
