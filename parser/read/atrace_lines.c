#include "parser/read/atrace_lines.h"

#include "parser/base/units.h"

#include <ctype.h>

// RenderThread-7591 ( 7459) [004] ...1   538.738774: tracing_mark_write: E
struct event_line {
    struct span thread_name;
    uint64_t tid;
    uint64_t pid; // 0 if it is absent or unknown.
    uint64_t cpu;
    uint64_t time_ns;
    struct span event;
    struct span arguments;
};

static struct span next_word(struct span *rest)
{
    while (rest->length && is_blank(rest->start[0]))
        *rest = span_after(*rest, 1);
    return span_split(rest, ' ');
}

// Takes the digits off the end of `text`. False if there are none.
static bool take_last_number(struct span *text, uint64_t *value_out)
{
    size_t end = text->length;
    while (text->length && isdigit((unsigned char)text->start[text->length - 1]))
        text->length--;
    return span_to_u64((struct span){text->start + text->length, end - text->length}, 10,
                       value_out);
}

static void drop_last(struct span *text, const char *characters)
{
    while (text->length && text->start[text->length - 1] &&
           strchr(characters, text->start[text->length - 1]))
        text->length--;
}

// Names hold spaces and dashes, so what comes before the CPU is read backwards.
static bool parse_thread(struct span text, struct event_line *line)
{
    line->pid = 0;
    drop_last(&text, " ");
    if (span_ends_with(text, ")")) {
        text.length--;
        take_last_number(&text, &line->pid);
        drop_last(&text, " -");
        if (!span_ends_with(text, "("))
            return false;
        text.length--;
        drop_last(&text, " ");
    }
    if (!take_last_number(&text, &line->tid) || !span_ends_with(text, "-"))
        return false;
    line->thread_name = span_trim((struct span){text.start, text.length - 1});
    if (span_equals(line->thread_name, "<...>"))
        line->thread_name.length = 0;
    return true;
}

// "538.738774:"
static bool parse_time(struct span word, uint64_t *time_ns_out)
{
    enum { NS_DIGITS = 9 };
    if (!span_ends_with(word, ":"))
        return false;
    word.length--;
    uint64_t seconds;
    uint64_t fraction;
    if (!span_to_u64(span_split(&word, '.'), 10, &seconds) ||
        !span_to_u64((struct span){word.start, min_u64(word.length, NS_DIGITS)}, 10, &fraction))
        return false;
    for (size_t digits = word.length; digits < NS_DIGITS; digits++)
        fraction *= 10;
    *time_ns_out = seconds * NS_PER_SECOND + fraction;
    return true;
}

static bool parse_event_line(struct span text, struct event_line *line)
{
    enum { MAX_HEAD_BYTES = 128 };
    for (size_t at = 0; at < min_u64(text.length, MAX_HEAD_BYTES); at++) {
        if (text.start[at] != '[')
            continue;
        struct span rest = span_after(text, at + 1);
        if (!span_to_u64(span_split(&rest, ']'), 10, &line->cpu) ||
            !parse_thread((struct span){text.start, at}, line))
            continue;
        // The flags before the time may be absent.
        bool has_time = false;
        for (int word = 0; word < 2 && !has_time; word++)
            has_time = parse_time(next_word(&rest), &line->time_ns);
        line->event = span_split(&rest, ':');
        line->arguments = span_after(rest, span_starts_with(rest, " "));
        if (has_time)
            return true;
    }
    return false;
}

// All that follows "key=" in the arguments, or nothing. The last one counts, since a name may look
// like an argument, and names come before their ids.
static struct span argument_rest(const struct event_line *line, const char *key)
{
    struct span before = line->arguments;
    for (const char *sign; (sign = memrchr(before.start, '=', before.length));) {
        before.length = (size_t)(sign - before.start);
        size_t key_at = before.length - strlen(key);
        if (span_ends_with(before, key) && (!key_at || before.start[key_at - 1] == ' '))
            return span_after(line->arguments, before.length + 1);
    }
    return span_of("");
}

// 0 if it is absent.
static uint64_t number_argument(const struct event_line *line, const char *key, unsigned base)
{
    struct span rest = argument_rest(line, key);
    struct span digits = span_split(&rest, ' ');
    uint64_t value = 0;
    span_to_u64(span_after(digits, span_starts_with(digits, "0x") ? 2 : 0), base, &value);
    return value;
}

// A name lasts until the argument that the kernel writes after it.
static struct span name_argument(const struct event_line *line, const char *key, const char *next)
{
    struct span rest = argument_rest(line, key);
    const char *end = memmem(rest.start, rest.length, next, strlen(next));
    return (struct span){rest.start, end ? (size_t)(end - rest.start) : rest.length};
}

static uint8_t state_of_letters(struct span letters)
{
    switch (letters.length ? letters.start[0] : 'S') {
    case 'R':
        return STATE_RUNNABLE;
    case 'D':
        return STATE_IO;
    case 'x':
    case 'X':
    case 'Z':
        return STATE_DEAD;
    default:
        return STATE_SLEEPING;
    }
}

// `event` has its time and the thread that wrote it. False if it is of no interest.
static bool describe_event(const struct event_line *line, struct system_event *event)
{
    struct span name = line->event;
    if (span_equals(name, "tracing_mark_write") || span_equals(name, "0") ||
        span_equals(name, "print")) {
        event->kind = SYSTEM_MARKER;
        event->text = line->arguments;
    } else if (span_equals(name, "sched_switch")) {
        event->kind = SYSTEM_SWITCH;
        event->id = (uint32_t)number_argument(line, "prev_pid", 10);
        event->state = state_of_letters(argument_rest(line, "prev_state"));
        event->tid = (uint32_t)number_argument(line, "next_pid", 10);
        event->text = name_argument(line, "next_comm", " next_pid=");
    } else if (span_equals(name, "sched_waking") || span_equals(name, "sched_wakeup")) {
        event->kind = span_equals(name, "sched_waking") ? SYSTEM_WAKING : SYSTEM_WAKEUP;
        event->tid = (uint32_t)number_argument(line, "pid", 10);
    } else if (span_equals(name, "sched_blocked_reason")) {
        event->kind = SYSTEM_BLOCKED;
        event->tid = (uint32_t)number_argument(line, "pid", 10);
        event->flag = number_argument(line, "iowait", 10);
    } else if (span_equals(name, "binder_transaction")) {
        event->id = number_argument(line, "transaction", 10);
        event->pid = (uint32_t)number_argument(line, "dest_proc", 10);
        return describe_binder_send(event, number_argument(line, "reply", 10),
                                    number_argument(line, "flags", 16));
    } else if (span_equals(name, "binder_transaction_received")) {
        event->kind = SYSTEM_BINDER_RECEIVE;
        event->id = number_argument(line, "transaction", 10);
    } else if (span_equals(name, "task_newtask")) {
        event->kind = SYSTEM_SPAWN;
        event->id = event->tid;
        event->tid = (uint32_t)number_argument(line, "pid", 10);
        event->flag = number_argument(line, "clone_flags", 16) & CLONES_THREAD;
        event->text = name_argument(line, "comm", " clone_flags=");
    } else if (span_equals(name, "task_rename")) {
        uint32_t tid = (uint32_t)number_argument(line, "pid", 10);
        event->kind = SYSTEM_THREAD;
        event->tid = tid ? tid : event->tid;
        event->text = name_argument(line, "newcomm", " oom_score_adj=");
    } else {
        return false;
    }
    return true;
}

static bool read_event_line(struct system_reader *system, const struct event_line *line,
                            struct error *err)
{
    struct system_event writer = {SYSTEM_THREAD, .tid = (uint32_t)line->tid,
                                  .pid = (uint32_t)line->pid, .time_ns = line->time_ns,
                                  .text = line->thread_name};
    struct system_event event = {.tid = writer.tid, .time_ns = line->time_ns};
    return system_reader_add(system, &writer, err) &&
           (!describe_event(line, &event) || system_reader_add(system, &event, err));
}

// "USER PID PPID VSZ RSS WCHAN PC S NAME" or "USER PID TID CMD", and the rows below them.
static bool read_listing_line(struct atrace_lines *lines, struct span rest, struct error *err)
{
    enum { NAME_COLUMN = 9 };
    struct span user = next_word(&rest);
    struct span second = next_word(&rest);
    struct span third = next_word(&rest);
    if (span_equals(user, "USER") && span_equals(second, "PID"))
        lines->listing = span_equals(third, "TID") ? LISTING_THREADS : LISTING_PROCESSES;
    uint64_t pid;
    uint64_t tid;
    if (!lines->listing || !span_to_u64(second, 10, &pid) || !span_to_u64(third, 10, &tid))
        return true;
    struct system_event event = {SYSTEM_THREAD, .tid = (uint32_t)tid, .pid = (uint32_t)pid,
                                 .text = span_trim(rest)};
    if (lines->listing == LISTING_PROCESSES) {
        event.kind = SYSTEM_PROCESS;
        for (int column = 4; column <= NAME_COLUMN; column++)
            event.text = next_word(&rest);
    }
    return !event.text.length || system_reader_add(lines->system, &event, err);
}

// "CPU:2 [LOST 10 EVENTS]", or "# entries-in-buffer/entries-written: 10/20   #P:8".
static bool tells_of_loss(struct span line)
{
    static const char counts[] = "# entries-in-buffer/entries-written:";
    if (!span_starts_with(line, counts))
        return span_starts_with(line, "CPU:") && span_contains(line, " [LOST ");
    line = span_after(line, strlen(counts));
    struct span written = next_word(&line);
    struct span kept = span_split(&written, '/');
    return !spans_equal(kept, written);
}

bool atrace_read_line(struct atrace_lines *lines, struct span line, struct error *err)
{
    struct event_line parsed;
    if (!span_starts_with(line, "#") && parse_event_line(line, &parsed))
        return read_event_line(lines->system, &parsed, err);
    lines->system->reader->recording->warnings[WARNING_LOST_EVENTS] |= tells_of_loss(line);
    return read_listing_line(lines, line, err);
}
