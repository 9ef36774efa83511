#include "parser/index/facts.h"

// In ART's layouts the name decides first: recent ART numbers threads from 1, so an id can equal
// the pid by chance. simpleperf has true ids, but Linux's names, and "main" is what the zygote and
// its fresh children are called.
static void mark_main_thread(struct sections *sections, const struct recording *recording)
{
    uint64_t pid = UINT64_MAX;
    recording_number(recording, "pid", &pid);
    int id_score = recording->layout == LAYOUT_SIMPLEPERF ? 3 : 1;
    struct index_thread *best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < sections->threads.count; i++) {
        struct index_thread *thread = &sections->threads.items[i];
        int score = 2 * (strcmp(sections->text.bytes.items + thread->name, "main") == 0) +
                    id_score * (thread->id == pid);
        if (score > best_score) {
            best = thread;
            best_score = score;
        }
    }
    if (best)
        best->is_main = true;
}

static bool lists_sampler_thread(const struct recording *recording)
{
    for (size_t i = 0; i < recording->threads.entries.count; i++)
        if (is_sampler_thread_name(recording->text.items +
                                   recording->threads.entries.items[i].value))
            return true;
    return false;
}

static uint64_t count_full_threads(const struct sections *sections, uint64_t full_records)
{
    uint64_t margin = full_records / 200;
    uint64_t count = 0;
    for (size_t i = 0; i < sections->threads.count; i++) {
        uint64_t records = sections->threads.items[i].record_count;
        count += records + margin >= full_records && records <= full_records + margin;
    }
    return count;
}

struct mode_verdict settle_facts(struct sections *sections, struct builder *builder)
{
    const struct recording *recording = builder->recording;
    struct index_facts *facts = &sections->facts;
    mark_main_thread(sections, recording);
    builder->signs.has_sampler_thread = lists_sampler_thread(recording);
    struct mode_verdict verdict =
        recording->is_sampled
            ? stated_as_sampled(&builder->signs, recording->interval_ns)
            : judge_mode(&builder->signs, recording->tick_ns, recording->has_wall);

    facts->layout = (uint8_t)recording->layout;
    facts->mode = (uint8_t)verdict.mode;
    facts->interval_ns = verdict.interval_ns;
    facts->tick_ns = recording->tick_ns;
    facts->has_wall = recording->has_wall;
    facts->has_cpu = recording->has_cpu;
    facts->record_count = recording->record_count;
    memcpy(facts->warnings, recording->warnings, sizeof facts->warnings);
    if (recording->silent_stop_records && verdict.mode == MODE_INSTRUMENTED)
        facts->warnings[WARNING_THREAD_BUFFER_FULL] =
            count_full_threads(sections, recording->silent_stop_records);

    // A hang that lasts to the end leaves no record, and shows only as calls that stay open. But
    // where records are missing, nothing is known past each thread's last one.
    facts->runs_to_end = recording->has_wall && !facts->warnings[WARNING_OVERFLOW] &&
                         !facts->warnings[WARNING_TRUNCATED];
    facts->duration_ns = facts->runs_to_end ? recording->stated_duration_ns : 0;
    for (size_t i = 0; i < sections->threads.count; i++)
        facts->duration_ns = max_u64(facts->duration_ns, sections->threads.items[i].end_ns);
    return verdict;
}
