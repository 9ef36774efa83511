// Perfetto's files: protobuf packets end to end, some of which hold further packets compressed.
#include "parser/read/perfetto.h"

#include "parser/read/embedded.h"
#include "parser/read/perfetto_packets.h"

enum { PACKET_TAG = 1 << 3 | 2, MAX_PACKET_BYTES = 256 << 20, MAX_NESTING = 2 };

#define ZIP_MEMBER_MAGIC "PK\3\4"
#define ZIP_DESCRIPTOR_MAGIC "PK\7\10"
enum { ZIP_HEADER_BYTES = 30, ZIP_HAS_DESCRIPTOR = 8, ZIP_STORED = 0, ZIP_DEFLATED = 8 };

struct perfetto {
    struct perfetto_packets packets;
    uint64_t *warnings;
    uint64_t max_unpacked_bytes;
    struct embedded member;
    struct nested {
        struct memory_file packed;
        struct stream stream;
        struct embedded unpacked;
    } nested[MAX_NESTING];
};

static void forget_unpacked(struct perfetto *perfetto)
{
    embedded_deinit(&perfetto->member);
    for (size_t i = 0; i < MAX_NESTING; i++) {
        stream_deinit(&perfetto->nested[i].stream);
        embedded_deinit(&perfetto->nested[i].unpacked);
    }
}

static void perfetto_destroy(struct perfetto **perfetto)
{
    if (*perfetto) {
        forget_unpacked(*perfetto);
        perfetto_packets_deinit(&(*perfetto)->packets);
    }
    free(*perfetto);
}

// Gives a packet whose start is NULL at the end, and at a cut or malformed one, which it notes.
static bool next_packet(struct perfetto *perfetto, struct stream *stream, struct span *packet_out,
                        struct error *err)
{
    *packet_out = (struct span){0};
    if (!stream_fill(stream, 1 + MAX_LEB128_BYTES, err))
        return false;
    if (!stream_left(stream))
        return true;
    struct cursor header = fields_of(cursor_peek(&stream->window));
    bool has_tag = cursor_number(&header, 1, "the tag") == PACKET_TAG;
    uint64_t length = cursor_uleb128(&header, "the length");
    if (!has_tag || length > MAX_PACKET_BYTES) {
        perfetto->warnings[WARNING_DAMAGED_DATA] = 1;
        return true;
    }
    cursor_take_up_to(&stream->window, stream_left(stream) - cursor_left(&header));
    if (!stream_fill(stream, length, err))
        return false;
    struct span packet = cursor_take_up_to(&stream->window, length);
    if (cursor_ok(&header) && packet.length == length)
        *packet_out = packet;
    else
        perfetto->warnings[WARNING_TRUNCATED] = 1;
    return true;
}

static bool start_nested(struct perfetto *perfetto, struct nested *nested, struct field payload,
                         struct error *err)
{
    nested->packed = (struct memory_file){payload.bytes.start, payload.bytes.length};
    struct input input = input_from_memory(&nested->packed);
    if (!nested->stream.buffer && !stream_init(&nested->stream, input, err))
        return false;
    stream_restart(&nested->stream, input);
    return embedded_start(&nested->unpacked, &nested->stream,
                          payload.number == PACKET_ZSTD ? PACKED_ZSTD : PACKED_ZLIB, 0,
                          perfetto->max_unpacked_bytes, err);
}

// A malformed packet ends the file, or the compressed packet that it is in.
static bool read_packets(struct perfetto *perfetto, struct stream *file, struct error *err)
{
    perfetto_packets_forget_sequences(&perfetto->packets);
    for (size_t depth = 0;;) {
        struct embedded *inner = depth ? &perfetto->nested[depth - 1].unpacked : NULL;
        struct span bytes;
        struct perfetto_packet packet;
        if (!next_packet(perfetto, inner ? &inner->stream : file, &bytes, err))
            return false;
        if (!bytes.start || !perfetto_packet_parse(bytes, &packet)) {
            perfetto->warnings[WARNING_DAMAGED_DATA] |=
                bytes.start || (inner && (inner->was_damaged || inner->was_cut));
            if (!depth--)
                return true;
        } else if (packet.payload.number != PACKET_ZLIB && packet.payload.number != PACKET_ZSTD) {
            if (!perfetto_packets_add(&perfetto->packets, &packet, err))
                return false;
        } else if (!limit_check_count(depth + 1, MAX_NESTING, "levels of compressed packets",
                                      err) ||
                   !start_nested(perfetto, &perfetto->nested[depth++], packet.payload, err)) {
            return false;
        }
    }
}

struct zip_member {
    bool has_descriptor; // Its checksum and sizes follow its data.
    uint32_t method;
    uint32_t packed_bytes;
    size_t name_bytes;
    size_t extra_bytes;
};

// False if `in` is not at a member's header. Otherwise it moves on to the name.
static bool read_zip_header(struct cursor *in, struct zip_member *member_out)
{
    if (cursor_left(in) < ZIP_HEADER_BYTES || !span_starts_with(cursor_peek(in), ZIP_MEMBER_MAGIC))
        return false;
    cursor_take(in, 6, "the magic number and the version");
    member_out->has_descriptor = cursor_number(in, 2, "the flags") & ZIP_HAS_DESCRIPTOR;
    member_out->method = cursor_number(in, 2, "the method");
    cursor_take(in, 8, "the time and the checksum");
    member_out->packed_bytes = cursor_number(in, 4, "the packed size");
    cursor_take(in, 4, "the size");
    member_out->name_bytes = cursor_number(in, 2, "the name's length");
    member_out->extra_bytes = cursor_number(in, 2, "the extra field's length");
    return true;
}

bool is_perfetto_zip(struct span start)
{
    struct cursor in = cursor_over(start.start, start.length);
    struct zip_member member;
    if (!read_zip_header(&in, &member))
        return false;
    struct span name = cursor_take_up_to(&in, member.name_bytes);
    return (span_equals(name, "Trace_output.pb") || span_equals(name, "MethodTrace.pb")) &&
           (member.method == ZIP_DEFLATED ||
            (member.method == ZIP_STORED && !member.has_descriptor));
}

// A descriptor has 12 to 24 bytes, and then comes the next member or the directory.
static bool skip_zip_descriptor(struct stream *file, struct error *err)
{
    if (!stream_fill(file, 24 + ZIP_HEADER_BYTES, err))
        return false;
    bool has_magic = span_starts_with(cursor_peek(&file->window), ZIP_DESCRIPTOR_MAGIC);
    cursor_take_up_to(&file->window, has_magic ? 16 : 12);
    if (!span_starts_with(cursor_peek(&file->window), "PK"))
        cursor_take_up_to(&file->window, 8);
    return true;
}

// The zip is read from its front, without its directory. So it can be read while it arrives, when
// it is cut off, and inside another zip, where Gradle and CI systems put it.
static bool read_zip_members(struct perfetto *perfetto, struct stream *file, struct error *err)
{
    struct embedded *unpacked = &perfetto->member;
    for (struct zip_member member; stream_fill(file, ZIP_HEADER_BYTES, err);) {
        if (!read_zip_header(&file->window, &member))
            return true;
        if (!stream_fill(file, member.name_bytes + member.extra_bytes, err))
            return false;
        bool has_packets =
            span_ends_with(cursor_take_up_to(&file->window, member.name_bytes), ".pb");
        cursor_take_up_to(&file->window, member.extra_bytes);
        if (!embedded_start(unpacked, file,
                            member.method == ZIP_STORED ? PACKED_STORED : PACKED_DEFLATE,
                            member.packed_bytes, perfetto->max_unpacked_bytes, err) ||
            (has_packets && !read_packets(perfetto, &unpacked->stream, err)) ||
            !stream_skip_to_end(&unpacked->stream, err) ||
            (member.has_descriptor && !skip_zip_descriptor(file, err)))
            return false;
        perfetto->warnings[WARNING_TRUNCATED] |= unpacked->was_cut;
        perfetto->warnings[WARNING_DAMAGED_DATA] |= unpacked->was_damaged;
    }
    return false;
}

static bool read_pass(struct system_reader *system, void *context, struct error *err)
{
    struct perfetto *perfetto = context;
    struct stream *file = &system->reader->stream;
    forget_unpacked(perfetto);
    perfetto_packets_start_pass(&perfetto->packets, system);
    if (!stream_fill(file, PERFETTO_ZIP_PEEK_BYTES, err))
        return false;
    bool is_zip = is_perfetto_zip(cursor_peek(&file->window));
    return (is_zip ? read_zip_members : read_packets)(perfetto, file, err) &&
           stream_skip_to_end(file, err);
}

static bool read_perfetto(struct reader *reader, struct error *err)
{
    CLEANUP(perfetto_destroy) struct perfetto *perfetto = allocate(1, sizeof *perfetto, err);
    if (!perfetto)
        return false;
    perfetto->warnings = reader->recording->warnings;
    perfetto->max_unpacked_bytes = reader->recording->limits.max_unpacked_bytes;
    return read_system_trace(reader, read_pass, perfetto, err);
}

// The tag is a line feed, so text can start the same way. A packet must follow, and then another.
static bool detect_perfetto(struct span start)
{
    struct cursor in = cursor_over(start.start, start.length);
    if (cursor_number(&in, 1, "a tag") != PACKET_TAG)
        return is_perfetto_zip(start);
    uint64_t length = cursor_uleb128(&in, "a length");
    struct span bytes = cursor_take_up_to(&in, length);
    if (!cursor_ok(&in) || length > MAX_PACKET_BYTES)
        return false;
    if (bytes.length < length)
        return start.length >= DETECTION_BYTES;
    return perfetto_packet_parse(bytes, &(struct perfetto_packet){0}) &&
           (cursor_left(&in) ? cursor_number(&in, 1, "a tag") == PACKET_TAG : length > 0);
}

const struct trace_format perfetto_format = {
    .name = "perfetto",
    .detect = detect_perfetto,
    .read = read_perfetto,
    .traits = TRAIT_SYSTEM | TRAIT_LINUX_THREADS,
};
