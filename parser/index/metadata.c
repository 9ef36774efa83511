#include "parser/index/metadata.h"

#include "parser/base/units.h"

// In ART's layouts the name decides first: recent ART numbers threads from 1, so an id can equal
// the pid by chance. simpleperf has true ids, but Linux's names, and "main" is what the zygote and
// its fresh children are called.
static void mark_main_thread(struct sections *sections, const struct recording *recording)
{
    uint64_t pid = UINT64_MAX;
    recording_number(recording, "pid", &pid);
    if (recording->traits & TRAIT_SYSTEM) {
        for (size_t i = 0; i < sections->threads.count; i++)
            sections->threads.items[i].is_main = sections->threads.items[i].id == pid;
        return;
    }
    int id_score = recording->traits & TRAIT_LINUX_THREADS ? 3 : 1;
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

// The records that fill a thread's buffer in Android 15 and 16. It holds 512 Ki words, and a record
// takes 2 to 5 of them, depending on the clocks and on whether the process has 32 or 64 bits.
static bool fills_thread_buffer(uint64_t record_count, bool has_both_clocks)
{
    enum { BUFFER_WORDS = 512 << 10 };
    for (uint64_t words = has_both_clocks ? 3 : 2; words <= (has_both_clocks ? 5 : 3); words++) {
        uint64_t full = BUFFER_WORDS / words;
        uint64_t margin = full / 200;
        if (record_count + margin >= full && record_count <= full + margin)
            return true;
    }
    return false;
}

// Whether a thread filled its buffer, and no thread has records after that. Other threads may write
// for an instant while ART stops them; their CPU clocks cannot be compared at all.
static bool stopped_silently(const struct sections *sections, uint64_t last_record_ns)
{
    const struct index_metadata *metadata = &sections->metadata;
    for (size_t i = 0; i < sections->threads.count; i++) {
        const struct index_thread *thread = &sections->threads.items[i];
        if (fills_thread_buffer(thread->record_count, metadata->has_wall && metadata->has_cpu) &&
            (!metadata->has_wall || thread->end_ns + NS_PER_MS >= last_record_ns))
            return true;
    }
    return false;
}

// The position of the main thread in a table that lists the ended threads before it and the living
// ones after it. ART wrote such tables while it still used Linux's thread ids, so that the main
// thread has the process's id. Returns the table's length for any other table.
static size_t find_first_living(const struct recording *recording)
{
    uint64_t pid = 0;
    recording_number(recording, "pid", &pid);
    size_t count = recording->thread_table.count;
    size_t with_pid = count;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = recording->thread_table.items[i];
        const char *name = recording->text.items + id_map_get(&recording->threads, id);
        if (strcmp(name, "main") == 0)
            return !pid || id == pid ? i : count;
        if (pid && id == pid)
            with_pid = i;
    }
    return with_pid;
}

static int compare_id_to_thread(const void *id, const void *thread)
{
    return compare_u64(*(const uint32_t *)id, ((const struct index_thread *)thread)->id);
}

// Only for a recording that ran to its end.
static void decide_fates(struct sections *sections, const struct recording *recording)
{
    size_t first_living = find_first_living(recording);
    enum thread_fate usual =
        first_living < recording->thread_table.count ? FATE_ENDED : FATE_UNSTATED;
    struct index_thread *threads = sections->threads.items;
    for (size_t i = 0; i < sections->threads.count; i++)
        threads[i].fate = (uint16_t)(threads[i].is_main ? FATE_LIVING : usual);
    for (size_t i = first_living; threads && i < recording->thread_table.count; i++) {
        struct index_thread *thread =
            bsearch(&recording->thread_table.items[i], threads, sections->threads.count,
                    sizeof *threads, compare_id_to_thread);
        if (thread)
            thread->fate = FATE_LIVING;
    }
}

static struct mode_verdict decide_mode(const struct builder *builder)
{
    const struct recording *recording = builder->recording;
    if (recording->traits & TRAIT_SYSTEM)
        return (struct mode_verdict){MODE_INSTRUMENTED, recording->interval_ns,
                                     "a system trace says what each record is"};
    if (recording->warnings[WARNING_NO_TIMES])
        return (struct mode_verdict){MODE_UNKNOWN, 0, "the records have no times"};
    return recording->traits & TRAIT_STACK_SAMPLES
               ? mode_of_stack_samples(&builder->signs, recording->interval_ns)
               : mode_detect(&builder->signs, recording->tick_ns, recording->has_wall);
}

struct mode_verdict sections_fill_metadata(struct sections *sections, struct builder *builder)
{
    const struct recording *recording = builder->recording;
    struct index_metadata *metadata = &sections->metadata;
    mark_main_thread(sections, recording);
    builder->signs.has_sampler_thread = lists_sampler_thread(recording);
    struct mode_verdict verdict = decide_mode(builder);

    metadata->traits = recording->traits;
    metadata->mode = (uint8_t)verdict.mode;
    metadata->interval_ns = verdict.interval_ns;
    metadata->tick_ns = recording->tick_ns;
    metadata->has_wall = recording->has_wall;
    metadata->has_cpu = recording->has_cpu;
    metadata->record_count = recording->record_count;
    memcpy(metadata->warnings, recording->warnings, sizeof metadata->warnings);
    for (size_t i = 0; i < sections->threads.count; i++)
        metadata->duration_ns = max_u64(metadata->duration_ns, sections->threads.items[i].end_ns);
    // The reader of a system trace leaves no call open, so no thread's fate matters.
    if (recording->traits & TRAIT_SYSTEM) {
        metadata->duration_ns = max_u64(metadata->duration_ns, recording->stated_duration_ns);
        return verdict;
    }
    if (metadata->warnings[WARNING_OVERFLOW] || metadata->warnings[WARNING_TRUNCATED])
        return verdict;
    metadata->warnings[WARNING_THREAD_BUFFER_FULL] =
        recording->may_stop_silently && verdict.mode == MODE_INSTRUMENTED &&
        stopped_silently(sections, metadata->duration_ns);

    // A hang that lasts to the end leaves no record, and shows only as calls that stay open. But
    // where records are missing, nothing is known past each thread's last one.
    if (recording->has_wall && !metadata->warnings[WARNING_THREAD_BUFFER_FULL]) {
        metadata->duration_ns = max_u64(metadata->duration_ns, recording->stated_duration_ns);
        decide_fates(sections, recording);
    }
    return verdict;
}
