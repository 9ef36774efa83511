#include "parser/read/packet_dialects.h"

#include "parser/base/units.h"
#include "parser/model/mode.h"

enum { EXAMINED_RECORDS = 4096, MIN_EVIDENCE = 10, FASTEST_RECORD_NS = 5 };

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

static bool is_too_fast_for_nanoseconds(const struct dialect_signs *signs)
{
    bool looks_sampled = !signs->instant_calls && signs->shared_times >= signs->gaps;
    return signs->gaps >= MIN_EVIDENCE &&
           (signs->gaps_too_short_for_a_record * 10 > signs->gaps ||
            (looks_sampled && signs->gaps_too_short_for_a_sampler * 2 > signs->gaps));
}

void dialect_find_time_unit(const struct dialect_signs *signs, struct recording *recording)
{
    bool is_guessed = recording->warnings[WARNING_TRUNCATED] && is_too_fast_for_nanoseconds(signs);
    recording->warnings[WARNING_GUESSED_TIME_UNIT] = is_guessed;
    if (is_guessed || (*recording_property(recording, "elapsed-time-usec") &&
                       !*recording_property(recording, "elapsed-time-nsec")))
        recording->late_tick_ns = NS_PER_US;
}

bool dialect_starts_with_named_call(struct packet_dialect dialect, struct span records,
                                    const struct recording *recording)
{
    struct cursor in = cursor_over(records.start, records.length);
    struct event event;
    // A first time of zero, read as a method, would match a method of that id.
    return packet_records_decode(&dialect, &(struct packet_sums){0}, 0, &in, 0, 1, &event) &&
           event.method_id && id_map_get(&recording->methods, event.method_id) != NO_INDEX;
}

bool dialect_complete_rateless(struct packet_dialect *dialect, const struct tick_survey *survey,
                               const struct recording *surveyed, struct recording *recording,
                               struct error *err)
{
    dialect->is_rateless = true;
    dialect->ticks_per_second = UNSCALED_TICKS;
    if (!dialect->has_both_clocks &&
        strcmp(recording_property(surveyed, "clock"), "thread-cpu") == 0)
        return true;
    uint64_t rate = tick_survey_rate(survey, dialect->start_ns, surveyed->stated_duration_ns);
    if (rate) {
        dialect->ticks_per_second = rate;
        dialect->first_tick = survey->first_tick;
        recording->warnings[WARNING_INFERRED_TICK_RATE] = 1;
        return true;
    }
    dialect->kept_times = dialect->has_both_clocks ? KEEP_CPU_TIMES : KEEP_NO_TIMES;
    recording->warnings[dialect->has_both_clocks ? WARNING_NO_WALL_CLOCK : WARNING_NO_TIMES] = 1;
    return dialect->has_both_clocks || recording->is_stored ||
           error_set(err, ERROR_UNSUPPORTED, "unknown_dialect",
                     "The trace is in a packet dialect from a development build of ART (Android "
                     "17's records without a tick rate), and nothing in it tells how long a tick "
                     "is. Record it again with both clocks, or on a released Android version.");
}
