#include "parser/synth/recording.h"

#include "parser/base/numbers.h"

#include <stdio.h>

void recording_deinit(struct recording *recording)
{
    for (size_t i = 0; i < recording->threads.count; i++)
        free(recording->threads.items[i].text);
    for (size_t i = 0; i < recording->methods.count; i++)
        free(recording->methods.items[i].text);
    free(recording->threads.items);
    free(recording->methods.items);
    free(recording->records.items);
    *recording = (struct recording){0};
}

bool recording_add_thread(struct recording *recording, uint32_t id, const char *name,
                          struct error *err)
{
    if (!array_reserve(&recording->threads, 1, err))
        return false;
    char *text = strdup(name);
    if (!text)
        return error_no_memory(err);
    recording->threads.items[recording->threads.count++] = (struct synth_name){id, text};
    return true;
}

// The columns of a method table, which the caller frees. NULL if memory ran out.
static char *method_columns(const char *method)
{
    const char *signature = method + strcspn(method, "(");
    const char *dot = memrchr(method, '.', (size_t)(signature - method));
    const char *name = dot ? dot + 1 : method;
    size_t class_length = dot ? (size_t)(dot - method) : 0;
    const char *package_end = memrchr(method, '.', class_length);
    const char *file = package_end ? package_end + 1 : method;
    char *text;
    int length = asprintf(&text, "%.*s\t%.*s\t%s\t%.*s.java", (int)class_length, method,
                          (int)(signature - name), name, *signature ? signature : "()V",
                          (int)strcspn(file, "$.("), file);
    return length < 0 ? NULL : text;
}

bool recording_add_method(struct recording *recording, uint64_t id, const char *method,
                          struct error *err)
{
    if (!array_reserve(&recording->methods, 1, err))
        return false;
    char *text = method_columns(method);
    if (!text)
        return error_no_memory(err);
    recording->methods.items[recording->methods.count++] = (struct synth_name){id, text};
    return true;
}

bool recording_method_id(struct recording *recording, const char *method, uint64_t *id_out,
                         struct error *err)
{
    uint64_t next_id = 4 * (recording->methods.count + 1);
    if (!recording_add_method(recording, next_id, method, err))
        return false;
    struct synth_name *added = &recording->methods.items[recording->methods.count - 1];
    const struct synth_name *first = recording->methods.items;
    while (strcmp(first->text, added->text) != 0)
        first++;
    *id_out = first->id;
    if (first != added) {
        free(added->text);
        recording->methods.count--;
    }
    return true;
}

bool recording_add_record(struct recording *recording, struct synth_record record,
                          struct error *err)
{
    recording->elapsed_ns = max_u64(recording->elapsed_ns, record.wall_ns);
    return array_push(&recording->records, err, record);
}
