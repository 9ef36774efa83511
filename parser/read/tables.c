#include "parser/read/tables.h"

#include "parser/base/cancel.h"
#include "parser/base/cursor.h"
#include "parser/base/units.h"

uint32_t binary_header_version(struct span header)
{
    struct cursor in = cursor_over(header.start, header.length);
    cursor_take(&in, strlen("SLOW"), "the magic number");
    uint32_t version = cursor_number(&in, 2, "the version");
    return cursor_ok(&in) && span_starts_with(header, "SLOW") ? version : NO_INDEX;
}

static struct span without_line_ending(struct span line)
{
    while (line.length &&
           (line.start[line.length - 1] == '\n' || line.start[line.length - 1] == '\r'))
        line.length--;
    return line;
}

static bool skip_bad_line(struct recording *recording)
{
    recording->warnings[WARNING_BAD_TABLE_LINE]++;
    return true;
}

bool read_method_columns(struct recording *recording, uint64_t id, struct span columns,
                         struct error *err)
{
    columns = without_line_ending(columns);
    struct method_columns method;
    method.owner = span_split(&columns, '\t');
    method.name = span_split(&columns, '\t');
    method.signature = span_split(&columns, '\t');
    method.source_file = span_split(&columns, '\t');
    return recording_name_method(recording, id, &method, err);
}

bool read_method_line(struct recording *recording, struct span line, struct error *err)
{
    struct span digits = span_split(&line, '\t');
    if (digits.length > 2 && digits.start[0] == '0' && (digits.start[1] | 0x20) == 'x')
        digits = span_after(digits, 2);
    uint64_t id;
    if (!line.length || !span_to_u64(digits, 16, &id))
        return skip_bad_line(recording);
    return read_method_columns(recording, id, line, err);
}

static bool read_thread_line(struct recording *recording, struct span line, struct error *err)
{
    uint64_t id;
    if (!span_to_u64(span_split(&line, '\t'), 10, &id) || id > UINT32_MAX)
        return skip_bad_line(recording);
    return recording_name_thread(recording, (uint32_t)id, line, err) &&
           array_push(&recording->thread_table, err, (uint32_t)id);
}

static bool read_property_line(struct recording *recording, struct span line, struct error *err)
{
    uint64_t version;
    if (!memchr(line.start, '=', line.length))
        return span_to_u64(line, 10, &version) || skip_bad_line(recording);
    struct span key = span_split(&line, '=');
    return recording_set_property(recording, key, line, err);
}

static bool read_line(struct recording *recording, struct span section, struct span line,
                      struct error *err)
{
    if (span_equals(section, "*methods"))
        return read_method_line(recording, line, err);
    if (span_equals(section, "*threads"))
        return read_thread_line(recording, line, err);
    if (span_equals(section, "*version"))
        return read_property_line(recording, line, err);
    return skip_bad_line(recording);
}

static void apply_properties(struct recording *recording)
{
    if (strcmp(recording_property(recording, "data-file-overflow"), "true") == 0)
        recording->warnings[WARNING_OVERFLOW] = 1;

    uint64_t elapsed = 0;
    uint64_t unit_ns = 1;
    if (!recording_number(recording, "elapsed-time-nsec", &elapsed) || !elapsed) {
        recording_number(recording, "elapsed-time-usec", &elapsed);
        unit_ns = NS_PER_US;
    }
    if (elapsed <= MAX_TIME_NS / unit_ns)
        recording->stated_duration_ns = elapsed * unit_ns;
    else
        skip_bad_line(recording);
}

bool read_text_part(struct recording *recording, struct span text, struct error *err)
{
    // Nearly all of it is kept, so one allocation will do.
    if (!array_reserve(&recording->text, text.length, err))
        return false;
    struct span section = span_of("");
    for (size_t count = 0; text.length; count++) {
        if (!cancel_check_step(count, err))
            return false;
        struct span line = without_line_ending(span_split(&text, '\n'));
        if (line.length && line.start[0] == '*')
            section = line;
        else if (line.length && !read_line(recording, section, line, err))
            return false;
    }
    apply_properties(recording);
    return true;
}

void set_recording_clocks(struct recording *recording, bool has_both)
{
    bool names_cpu = strcmp(recording_property(recording, "clock"), "thread-cpu") == 0;
    recording->has_wall = has_both || !names_cpu;
    recording->has_cpu = has_both || names_cpu;
}

bool find_whole_thread_ids(struct recording *recording, struct error *err)
{
    uint64_t pid = 0;
    recording_number(recording, "pid", &pid);
    for (size_t i = 0; i < recording->thread_table.count; i++) {
        uint32_t id = recording->thread_table.items[i];
        uint32_t *whole = id_map_at(&recording->whole_thread_ids, (uint16_t)id, id, err);
        if (!whole)
            return false;
        // Of two threads with the same low bits, the main thread or else the later one is shown.
        recording->warnings[WARNING_SHARED_THREAD_ID] += *whole != id;
        *whole = *whole == pid ? *whole : id;
    }
    return true;
}
