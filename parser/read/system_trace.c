#include "parser/read/system_trace.h"

#include "parser/read/sample_events.h"
#include "parser/system/replay.h"

static void system_reader_destroy(struct system_reader **address)
{
    struct system_reader *system = *address;
    if (!system)
        return;
    app_events_deinit(&system->kept);
    traced_app_deinit(&system->app);
    survey_deinit(&system->survey);
    free(system->stacks.items);
    free(system);
}

static bool replay_samples(struct system_reader *system, struct error *err)
{
    struct recording *recording = system->reader->recording;
    CLEANUP(sample_events_deinit) struct sample_events samples = {.reader = system->reader};
    uint64_t count = 0;
    for (size_t i = 0; i < system->kept.events.count; i++) {
        const struct app_event *event = &system->kept.events.items[i];
        if (event->kind != APP_SAMPLE)
            continue;
        struct system_thread *thread = &recording->system.threads.items[event->place];
        const uint64_t *stack = system->stacks.items + event->text;
        struct stack_sample sample = {thread_id_with_source(thread->id, SOURCE_SAMPLES),
                                      event->time_ns,
                                      event->value ? SAMPLE_TIMED : SAMPLE_UNTIMED,
                                      event->value,
                                      stack + 1,
                                      stack[0]};
        count++;
        thread->sample_count++;
        recording->interval_ns = min_u64(event->value, MAX_TIME_NS);
        recording->warnings[WARNING_WEIGHTED_BY_TIME] |= !event->value;
        if (!sample_events_add_sample(&samples, &sample, err))
            return false;
    }
    if (!sample_events_finish(&samples, err))
        return false;
    recording->record_count = count;
    return true;
}

bool read_system_trace(struct reader *reader, system_pass *pass, void *context, struct error *err)
{
    struct recording *recording = reader->recording;
    CLEANUP(system_reader_destroy) struct system_reader *system = allocate(1, sizeof *system, err);
    if (!system)
        return false;
    system->reader = reader;
    system->is_surveying = true;
    if (!survey_init(&system->survey, &recording->limits, err) || !pass(system, context, err) ||
        !survey_finish(&system->survey, err))
        return false;

    bool was_cut =
        recording->warnings[WARNING_TRUNCATED] || recording->warnings[WARNING_DAMAGED_DATA];
    memset(recording->warnings, 0, sizeof recording->warnings);
    if (!traced_app_choose(&system->app, &system->survey, recording, err))
        return was_cut && err->kind == ERROR_UNSUPPORTED &&
               error_set(err, ERROR_DAMAGED, "cut_off",
                         "The system trace is cut off or damaged before any app's records. Wait "
                         "until the recording has stopped, then copy it with 'adb pull'.");

    system->is_surveying = false;
    recording->has_wall = true;
    recording->has_cpu = system->survey.has_switches;
    stream_restart(&reader->stream, reader->stream.input);
    return app_events_init(&system->kept, recording, &system->survey, &system->app, err) &&
           pass(system, context, err) && app_events_finish(&system->kept, err) &&
           recording_set_number(recording, "boot-time-ns", system->kept.first_ns, err) &&
           replay_samples(system, err) && replay_app_events(&system->kept, reader->queues, err);
}
