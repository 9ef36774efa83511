// The regular layout of Dalvik and ART: a text part, then fixed-size records.
#include "parser/read/fixed_records.h"
#include "parser/read/tables.h"

// The length of the text part in the window with its "*end" line, or 0. Looks from `from` on.
static size_t find_text_length(const struct stream *stream, size_t from)
{
    static const char mark[] = "\n*end";
    const uint8_t *at = stream->at + from;
    while ((at = memmem(at, (size_t)(stream->end - at), mark, sizeof mark - 1))) {
        at += sizeof mark - 1;
        at += at < stream->end && *at == '\r';
        if (at < stream->end && *at == '\n')
            return (size_t)(at + 1 - stream->at);
    }
    return 0;
}

static bool read_whole_text_part(struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    size_t length = find_text_length(stream, 0);
    while (!length) {
        size_t seen = stream_left(stream);
        if (stream->exhausted)
            return error_cut_off(err, "text part");
        if (seen > reader->recording->limits.max_name_bytes)
            return error_too_many_name_bytes(err, reader->recording->limits.max_name_bytes);
        if (!stream_fill(stream, seen + 1, err))
            return false;
        length = find_text_length(stream, excess_u64(seen, sizeof "\n*end\r\n"));
    }
    struct span text = {(const char *)stream->at, length};
    stream->at += length;
    return read_text_part(reader->recording, text, err);
}

bool read_regular(struct reader *reader, struct error *err)
{
    struct stream *stream = &reader->stream;
    struct recording *recording = reader->recording;
    CLEANUP(fixed_records_deinit) struct fixed_records records = {0};
    if (!read_whole_text_part(reader, err) || !fixed_records_init(&records, reader, err))
        return false;
    settle_clocks(recording, fixed_records_have_both_clocks(&records));

    do {
        if (!fixed_records_decode(&records, reader, err) ||
            !stream_fill(stream, records.record_bytes, err))
            return false;
    } while (stream_left(stream) >= records.record_bytes);

    // Despite its name, the property counts records.
    uint64_t promised = 0;
    recording_number(recording, "num-method-calls", &promised);
    recording->warnings[WARNING_TRUNCATED] =
        recording->record_count + reader->event_count < promised;
    recording->warnings[WARNING_PARTIAL_RECORD] = stream_left(stream) > 0;
    stream->at = stream->end;
    return true;
}
