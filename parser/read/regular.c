// The regular layout of Dalvik and ART: a text part, then fixed-size records.
#include "parser/read/crlf.h"
#include "parser/read/fixed_records.h"
#include "parser/read/tables.h"

// The length of the text part at the start of `bytes` with its "*end" line, or 0. The search starts
// at `from`.
static size_t find_text_length(struct span bytes, size_t from)
{
    static const char mark[] = "\n*end";
    const char *end = bytes.start + bytes.length;
    for (const char *at = bytes.start + from;
         (at = memmem(at, (size_t)(end - at), mark, strlen(mark)));) {
        at += strlen(mark);
        at += at < end && *at == '\r';
        if (at < end && *at == '\n')
            return (size_t)(at + 1 - bytes.start);
    }
    return 0;
}

static bool read_whole_text_part(struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    size_t length = find_text_length(cursor_peek(&stream->window), 0);
    while (!length) {
        size_t seen = stream_left(stream);
        if (stream->exhausted)
            return error_cut_off(err, "text part");
        if (seen > reader->recording->limits.max_name_bytes)
            return error_too_many_name_bytes(err, reader->recording->limits.max_name_bytes);
        if (!stream_fill(stream, seen + 1, err))
            return false;
        length = find_text_length(cursor_peek(&stream->window),
                                  saturating_sub(seen, sizeof "\n*end\r\n"));
    }
    return read_text_part(reader->recording, cursor_take_up_to(&stream->window, length), err);
}

static bool read_regular(struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    struct recording *recording = reader->recording;
    struct fixed_records records;
    CLEANUP(stream_deinit) struct stream mangled = {0};
    bool was_mangled = false;
    bool starts_with_crlf = span_starts_with(cursor_peek(&stream->window), "*version\r\n");
    if ((starts_with_crlf && !crlf_undo(stream, &mangled, &was_mangled, err)) ||
        !read_whole_text_part(reader, err) || !fixed_records_init(&records, reader, false, err))
        return false;
    recording->warnings[WARNING_CRLF_UNDONE] = was_mangled;
    set_recording_clocks(recording, fixed_records_have_both_clocks(&records));

    do {
        if (!fixed_records_decode(&records, reader, err) ||
            !stream_fill(stream, records.record_bytes, err))
            return false;
    } while (stream_left(stream) >= records.record_bytes);

    // Despite its name, the property counts records.
    uint64_t promised = 0;
    recording_number(recording, "num-method-calls", &promised);
    recording->warnings[WARNING_TRUNCATED] = recording->record_count < promised;
    recording->warnings[WARNING_PARTIAL_RECORD] =
        cursor_take_up_to(&stream->window, SIZE_MAX).length > 0;
    recording->may_stop_silently = strcmp(recording_property(recording, "vm"), "dalvik") != 0;
    return find_whole_thread_ids(recording, err);
}

static bool detect_regular(struct span start)
{
    return span_starts_with(start, "*version");
}

const struct trace_format regular_format = {
    .name = "regular", .detect = detect_regular, .read = read_regular};
