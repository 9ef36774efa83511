// Bounds-checked reading, and LEB128.
#include "parser/base/cursor.h"
#include "parser/base/random.h"
#include "tests/unit/support/test.h"

TEST(a_failure_sticks_and_later_reads_give_zeros)
{
    struct cursor in = cursor_over("\x01\x02\x03", 3);
    ck_assert_uint_eq(cursor_number(&in, 2, "a number"), 0x0201);
    ck_assert_uint_eq(cursor_number(&in, 2, "a number"), 0);
    ck_assert_uint_eq(cursor_number(&in, 1, "a number"), 0);
    ck_assert_uint_eq(cursor_uleb128(&in, "a number"), 0);
    must(!cursor_ok(&in) && cursor_left(&in) == 1);
}

TEST(the_first_failure_of_a_part_is_described_and_fails_the_whole)
{
    struct error err = {0};
    struct cursor_source source = {"damaged_test", "The test", "the file", &err};
    struct cursor in = cursor_describing("\x00\x00\x80\x80\x01", 5, source);
    cursor_take(&in, 2, "the header");
    struct cursor part = cursor_part(&in, 2, "the body");
    cursor_uleb128(&part, "a count");
    cursor_take(&in, 9, "the rest");
    must(!cursor_ok(&in));
    expect_error(err, ERROR_DAMAGED, "damaged_test", "offset 2 of the file: a count does not end");
}

static size_t encode_leb128(uint64_t value, bool is_signed, uint8_t bytes_out[10])
{
    for (size_t count = 0;;) {
        uint8_t low = value & 0x7f;
        value = is_signed ? (uint64_t)((int64_t)value >> 7) : value >> 7;
        bool is_last = value == (is_signed && low & 0x40 ? UINT64_MAX : 0);
        bytes_out[count++] = is_last ? low : low | 0x80;
        if (is_last)
            return count;
    }
}

LOOP_TEST(leb128_of_any_size_is_read_whole_and_refused_when_cut, 2)
{
    uint64_t seed = 1;
    for (unsigned round = 0; round < 2000; round++) {
        uint64_t value = random_below(&seed, UINT64_MAX) >> round % 64;
        value = round & 64 ? ~value : value;
        uint8_t bytes[10];
        size_t size = encode_leb128(value, _i, bytes);
        struct cursor whole = cursor_over(bytes, size);
        must(cursor_leb128(&whole, _i, "a number") == value);
        must(cursor_ok(&whole) && !cursor_left(&whole));
        struct cursor cut = cursor_over(bytes, size - 1);
        must(cursor_leb128(&cut, _i, "a number") == 0 && !cursor_ok(&cut));
    }
}

TEST(leb128_of_more_than_ten_bytes_is_refused)
{
    struct cursor in = cursor_over("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00", 11);
    cursor_uleb128(&in, "a number");
    must(!cursor_ok(&in));
}
