// The foundations in parser/base.
#include "parser/base/cancel.h"
#include "parser/base/escape.h"
#include "parser/base/id_map.h"
#include "parser/base/random.h"
#include "parser/base/sort.h"
#include "parser/base/string_set.h"
#include "parser/base/units.h"
#include "parser/index/chunk.h"
#include "tests/unit/support/traces.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <zlib.h>

static struct writer memory_writer(uint64_t max_bytes)
{
    struct writer out;
    must(writer_init(&out, (struct writer_options){.fd = -1, .max_bytes = max_bytes}, &last_error));
    return out;
}

static const char *written(struct writer *out)
{
    must(writer_finish(out, &last_error));
    const char *text = joined((struct span){out->memory.items, out->memory.count}, BYTES("")).start;
    writer_deinit(out);
    return text;
}

static const char *escaped(void (*escape)(struct writer *, const char *), const char *text)
{
    struct writer out = memory_writer(0);
    escape(&out, text);
    return written(&out);
}

TEST(text_stays_text_in_each_destination)
{
    expect_text(escaped(write_json_string, "a\"\\\n</b><!--é"),
                "\"a\\\"\\\\\\u000a\\u003c/b>\\u003c!--é\"");
    expect_text(escaped(write_json_string, "\x7f\xc2\x9b\xc2\xa0"), "\"\\u007f\\u009b\xc2\xa0\"");
    expect_text(escaped(write_csv_field, "\t\x1b\x7f\xc2\x9b"), "\"\uFFFD\uFFFD\uFFFD\uFFFD\"");
    expect_text(escaped(write_markup_text, "<a b='c'>&\"\x01\xef\xbf\xbf"),
                "&#60;a b=&#39;c&#39;&#62;&#38;&#34;\uFFFD\uFFFD");
    expect_text(escaped(write_csv_field, "a,\"b\""), "\"a,\"\"b\"\"\"");
    expect_text(escaped(write_csv_field, "=1+1"), "\"'=1+1\"");
    expect_text(escaped(write_csv_field, ""), "\"\"");
    expect_text(escaped(write_terminal_text, "\x1b[2J\xc2\x9b é"), "\uFFFD[2J\uFFFD é");
}

TEST(no_destination_gets_a_bidirectional_control)
{
    // An override and an isolate, each with its end, and a narrow space that is no control.
    const char *text = "a\u202Eb\u202Cc\u2066d\u2069e\u202F";
    const char *replaced = "a\uFFFDb\uFFFDc\uFFFDd\uFFFDe\u202F";
    expect_text(escaped(write_terminal_text, text), replaced);
    expect_text(escaped(write_markup_text, text), replaced);
    expect_text(escaped(write_json_string, text), "\"a\\u202eb\\u202cc\\u2066d\\u2069e\u202F\"");
}

struct counted_sort {
    struct cancel_token token;
    size_t comparisons;
    size_t cancels_at;
};

static int compare_counting(const void *left, const void *right, void *context)
{
    struct counted_sort *sort = context;
    if (++sort->comparisons == sort->cancels_at)
        sort->token.is_cancelled = true;
    return compare_u64(*(const uint32_t *)left, *(const uint32_t *)right);
}

enum { SORTED_COUNT = 150000 };

static bool sort_shuffled(uint32_t *numbers, struct counted_sort *sort)
{
    for (uint32_t i = 0; i < SORTED_COUNT; i++)
        numbers[i] = i * 7919 % SORTED_COUNT;
    cancel_token_swap(&sort->token);
    const bool is_done = sort_cancellable(numbers, SORTED_COUNT, sizeof *numbers, compare_counting,
                                          sort, &last_error);
    cancel_token_swap(NULL);
    return is_done;
}

TEST(a_long_sort_is_right_and_stops_when_it_is_cancelled)
{
    static uint32_t numbers[SORTED_COUNT];
    struct counted_sort whole = {0};
    must(sort_shuffled(numbers, &whole));
    size_t misplaced = 0;
    for (uint32_t i = 0; i < SORTED_COUNT; i++)
        misplaced += numbers[i] != i;
    must(!misplaced);

    struct counted_sort early = {.cancels_at = 1};
    must(!sort_shuffled(numbers, &early) && early.comparisons < whole.comparisons / 4);
    struct counted_sort late = {.cancels_at = whole.comparisons - 50000};
    must(!sort_shuffled(numbers, &late) && late.comparisons < late.cancels_at + 5000);
    must(error_is_cancellation(&last_error));
}

TEST(numbers_are_written_exactly)
{
    const uint64_t values[][2] = {{0, 6},       {1, 6},   {1500000, 6},
                                  {2000000, 6}, {120, 0}, {UINT64_MAX, 19}};
    struct writer out = memory_writer(0);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        write_decimal(&out, values[i][0], (unsigned)values[i][1]);
        write_char(&out, ' ');
    }
    write_u64(&out, UINT64_MAX);
    expect_text(written(&out), "0 0.000001 1.5 2 120 1.8446744073709551615 18446744073709551615");
}

TEST(numbers_of_every_length_are_written_as_printf_writes_them)
{
    uint64_t state = 1;
    for (unsigned i = 0; i < 100000; i++) {
        uint64_t value = i < 20000 ? i : random_next(&state) >> i % 64;
        char text[MAX_NUMBER_BYTES + 1];
        char expected[MAX_NUMBER_BYTES];
        *put_u64(text, value) = '\0';
        (void)snprintf(expected, sizeof expected, "%" PRIu64, value);
        expect(!strcmp(text, expected), "%s is not %s", text, expected);

        *put_decimal(text, value, 6) = '\0';
        int length = snprintf(expected, sizeof expected, "%" PRIu64 ".%06" PRIu64, value / 1000000,
                              value % 1000000);
        while (expected[length - 1] == '0')
            length--;
        expected[length - (expected[length - 1] == '.')] = '\0';
        expect(!strcmp(text, expected), "%s is not %s", text, expected);
    }
}

// From no triple that is too large for a word, to all.
TEST(a_chunk_reads_back_whatever_the_sizes_of_its_numbers)
{
    uint64_t state = 1;
    for (unsigned round = 0; round < 2000; round++) {
        struct triple triples[BLOCK_STEPS];
        size_t count = round % 2 ? BLOCK_STEPS : 1 + random_below(&state, BLOCK_STEPS);
        for (size_t i = 0; i < count; i++) {
            uint64_t word = random_next(&state) % 97 ? random_next(&state) : UINT64_MAX;
            triples[i] = (struct triple){word & 0xffff, word >> 16 & 0xff, word >> 56};
            if (random_below(&state, 2000) < round)
                triples[i] = (struct triple){word >> i % 64, word >> (8 + i % 56), word >> 8};
        }
        CLEANUP(writer_deinit) struct writer out = memory_writer(0);
        struct chunk chunk;
        struct chunk_end filled = chunk_start(&chunk);
        for (size_t i = 0; i < count; i++)
            chunk_add(&filled, triples[i]);
        chunk_seal(&chunk, filled);
        chunk_write(&out, &chunk);
        uint64_t end = writer_offset(&out);
        write_unescaped(&out, "trailing");
        must(writer_finish(&out, &last_error));
        struct triple exceptions[BLOCK_STEPS];
        uint64_t offset = 0;
        struct chunk_cursor cursor =
            chunk_open((const uint8_t *)out.memory.items, end, &offset, exceptions);
        must(offset == end && chunk_count_left(&cursor) == count);
        struct triple read[BLOCK_STEPS];
        for (size_t i = 0; i < count; i++)
            read[i] = chunk_take(&cursor);
        must(!chunk_has_more(&cursor) && memcmp(read, triples, count * sizeof *read) == 0);
    }
}

TEST(a_failure_on_the_thread_that_writes_behind_is_reported)
{
    enum { ROOM_BYTES = 3 << 20 };
    CLEANUP(close_descriptor) int fd = memfd_create("small", MFD_ALLOW_SEALING);
    must(ftruncate(fd, ROOM_BYTES) == 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_GROW) == 0);
    const size_t sizes[] = {ROOM_BYTES, ROOM_BYTES + 1, (size_t)3 * ROOM_BYTES};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        CLEANUP(writer_deinit) struct writer out = {0};
        must(lseek(fd, 0, SEEK_SET) == 0 &&
             writer_init(&out, (struct writer_options){.fd = fd, .writes_behind = true},
                         &last_error));
        write_bytes(&out, keep(calloc(sizes[i], 1), free), sizes[i]);
        ck_assert(writer_finish(&out, &last_error) == (sizes[i] == ROOM_BYTES));
    }
    expect_contains(last_error.message, "Writing failed");
}

TEST(gzipped_output_of_many_buffers_unpacks)
{
    struct span plain = encode(random_trace(1, 30000, BALANCED), "regular");
    struct span packed = gzipped(plain);
    char *unpacked = keep(malloc(plain.length), free);
    z_stream stream = {.next_in = (Bytef *)packed.start,
                       .avail_in = (uInt)packed.length,
                       .next_out = (Bytef *)unpacked,
                       .avail_out = (uInt)plain.length};
    must(inflateInit2(&stream, 15 + 16) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END);
    must(stream.total_out == plain.length && memcmp(unpacked, plain.start, plain.length) == 0);
    inflateEnd(&stream);
}

TEST(a_writers_failure_sticks_until_it_is_finished)
{
    CLEANUP(writer_deinit) struct writer limited = memory_writer(4);
    write_unescaped(&limited, "12345");
    must(!writer_finish(&limited, &last_error));
    expect_error(last_error, ERROR_TOO_LARGE, "export_too_large", "4 bytes");

    CLEANUP(close_descriptor) int fd = open("/dev/full", O_WRONLY);
    CLEANUP(writer_deinit) struct writer full = {0};
    must(fd >= 0 && writer_init(&full, (struct writer_options){.fd = fd}, &last_error));
    for (int i = 0; i < WRITER_BUFFER_BYTES; i++)
        write_unescaped(&full, "abc");
    must(writer_failed(&full) && !writer_finish(&full, &last_error));
    expect_error(last_error, ERROR_DISK_FULL, "disk_full", "No space");
}

TEST(an_errors_message_is_one_line_of_valid_text)
{
    error_format(&last_error, ERROR_USAGE, "code", "a\nb\xff");
    expect_text(last_error.message, "a?b?");
    error_format(&last_error, ERROR_USAGE, "code", "%398s€", "");
    must(text_is_utf8(span_of(last_error.message)));
    errno = EACCES;
    error_format_errno(&last_error, "Cannot open %s", "x");
    expect_text(last_error.message, "Cannot open x: Permission denied.");
}

static const char *repaired(struct span text)
{
    char *out = keep(calloc(text.length * TEXT_REPAIR_GROWTH + 1, 1), free);
    uint64_t bad_bytes = 0;
    size_t length = text_repair(text, out, &bad_bytes);
    must(text_is_utf8((struct span){out, length}));
    return text_of("%.*s %d", (int)length, out, (int)bad_bytes);
}

TEST(bad_text_is_repaired)
{
    expect_text(repaired(BYTES("aé名😀")), "aé名😀 0");
    expect_text(repaired(BYTES("\xed\xa0\xbd\xed\xb8\x80")), "😀 0");
    expect_text(repaired(BYTES("\xed\xa0\xbdx")), "\uFFFD\uFFFD\uFFFDx 3"); // Half a pair.
    expect_text(repaired(BYTES("\xc0\x80")), "\uFFFD\uFFFD 2");             // Overlong.
    expect_text(repaired(BYTES("\xf4\x90\x80\x80")),
                "\uFFFD\uFFFD\uFFFD\uFFFD 4"); // Past U+10FFFF.
    expect_text(repaired(BYTES("a\0z")), "a\uFFFDz 1");
    expect_text(repaired(BYTES("a\xc3")), "a\uFFFD 1");
}

TEST(a_span_is_a_number_only_as_a_whole)
{
    uint64_t value = 0;
    must(span_to_u64(BYTES("18446744073709551615"), 10, &value) && value == UINT64_MAX);
    must(span_to_u64(BYTES("1fA"), 16, &value) && value == 0x1fa);
    const char *bad[] = {"", "18446744073709551616", "-1", "+1", " 1", "1 ", "1f"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        expect(!span_to_u64(span_of(bad[i]), 10, &value), "'%s' was read", bad[i]);
}

TEST(durations_and_sizes_are_read_exactly)
{
    uint64_t value = 0;
    must(parse_duration("0.1s", &value) && value == 100000000);
    must(parse_duration("250 µs", &value) && value == 250000);
    must(parse_duration("30d", &value) && value == NS_PER_SECOND * 30 * 86400);
    must(parse_duration("0", &value) && value == 0);
    must(parse_size("1.5G", &value) && value == 3U << 29);
    must(parse_size("512KiB", &value) && value == 512 << 10);
    must(parse_size("4096", &value) && value == 4096);
    const char *bad[] = {"", "s", "-1s", "1e3s", "1.s", "1 parsec", "999999999999d", "9999999999T"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        expect(!parse_duration(bad[i], &value) && !parse_size(bad[i], &value), "'%s' was read",
               bad[i]);
    must(!parse_duration("5", &value));
}

TEST(durations_sizes_and_counts_are_shown_with_fitting_units)
{
    expect_text(format_duration(999).text, "999 ns");
    expect_text(format_duration(12000).text, "12 µs");
    expect_text(format_duration(999999).text, "1.00 ms");
    expect_text(format_duration(244800000).text, "244.8 ms");
    expect_text(format_duration(999999999).text, "1.00 s");
    expect_text(format_size(UINT64_C(4) << 30).text, "4 GiB");
    expect_text(format_size(1536).text, "1.5 KiB");
    expect_text(format_count(999).text, "999");
    expect_text(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

TEST(an_array_too_large_to_address_is_refused)
{
    ARRAY(uint64_t) array = {0};
    must(!array_reserve(&array, SIZE_MAX / 4, &last_error) && !array.items);
    expect_error(last_error, ERROR_SYSTEM, "out_of_memory", "memory");
}

TEST(an_id_map_keeps_its_values_as_it_grows)
{
    CLEANUP(id_map_deinit) struct id_map map = {0};
    must(id_map_get(&map, 0) == NO_INDEX);
    for (uint32_t i = 0; i < 20000; i++) {
        const uint32_t *value = id_map_at(&map, (uint64_t)(i % 10000) << 40, i, &last_error);
        must(value && *value == i % 10000);
    }
    must(id_map_get(&map, 0) == 0 && id_map_get(&map, 1) == NO_INDEX);
}

TEST(a_string_set_numbers_distinct_strings)
{
    CLEANUP(string_set_deinit) struct string_set set = {0};
    must(string_set_find(&set, BYTES("")) == NO_INDEX);
    for (uint32_t i = 0; i < 2000; i++)
        must(string_set_add(&set, span_of(text_of("%u", i % 1000)), &last_error) == i % 1000);
    must(string_set_add(&set, BYTES("1\0"), &last_error) == 1000);
    must(string_set_find(&set, BYTES("")) == NO_INDEX && string_set_at(&set, 1000).length == 2);
    expect_text(string_set_at(&set, 999).start, "999");
}
