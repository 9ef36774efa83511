// Files that are cut, corrupted or slow to arrive, and indexes that are damaged.
#include "parser/base/numbers.h"
#include "parser/base/random.h"
#include "tests/unit/support/replies.h"

#include <xxhash.h>

static void expect_input_error(void)
{
    must(last_error.kind == ERROR_UNSUPPORTED || last_error.kind == ERROR_DAMAGED);
    must(last_error.code && strlen(last_error.message) > 20);
}

static void check_cuts(struct span whole, size_t header_bytes)
{
    int64_t records_before = 0;
    for (size_t length = 0; length < whole.length; length++) {
        size_t mark = kept_count();
        struct span index_bytes = try_ingest(first_bytes(whole, length), &default_options);
        if (!index_bytes.start) {
            expect_input_error();
            expect(length < header_bytes, "cut at %zu: %s", length, last_error.message);
            continue;
        }
        const struct index *index = try_open(index_bytes);
        must(index);
        int64_t records = integer_at(info(index, ""), "records");
        expect(records >= records_before, "cut at %zu: records were lost", length);
        expect(strstr(warnings(index), "truncated") || strstr(warnings(index), "gzip_cut"),
               "cut at %zu: no warning", length);
        ask(index, &flame_report, "thread=all");
        records_before = records;
        release_since(mark);
    }
    ck_assert_int_ge(records_before, 29);
}

static const char *const cut_formats[] = {"regular",   "regular-v1-wall", "streaming",
                                          "android16", "android17",       "android17-file-cpu"};

LOOP_TEST(a_file_cut_anywhere_after_its_headers_opens_with_a_warning, COUNT_OF(cut_formats))
{
    struct span whole = encode(random_trace((uint64_t)_i, 30, BALANCED), cut_formats[_i]);
    check_cuts(whole, offset_of(whole, "SLOW") + 32);
}

TEST(a_gzipped_file_cut_anywhere_gives_a_result_or_an_error)
{
    struct span whole = gzipped(encode(random_trace(1, 30, BALANCED), "streaming"));
    check_cuts(whole, whole.length / 2);
}

LOOP_TEST(a_corrupted_file_gives_a_result_or_an_error, COUNT_OF(cut_formats))
{
    uint64_t seed = (uint64_t)_i;
    struct span whole = encode(random_trace(seed, 60, BALANCED), cut_formats[_i]);
    for (int i = 0; i < 300; i++) {
        size_t mark = kept_count();
        size_t offset = random_below(&seed, whole.length);
        struct span index_bytes =
            try_ingest(with_byte(whole, offset, (int)random_below(&seed, 256)), &default_options);
        if (index_bytes.start) {
            const struct index *index = try_open(index_bytes);
            must(index);
            ask(index, &methods_report, "thread=all&from_ns=1");
        } else {
            expect_input_error();
        }
        release_since(mark);
    }
}

struct trickle {
    struct span bytes;
    uint64_t fails_at;
};

static bool read_a_few_bytes(void *context, uint64_t offset, void *buffer, size_t capacity,
                             size_t *count_out, struct error *err)
{
    const struct trickle *trickle = context;
    if (offset >= trickle->fails_at)
        return error_set(err, ERROR_SYSTEM, "system_error", "The disk failed.");
    *count_out =
        min_u64(min_u64(capacity, 1 + offset % 7), saturating_sub(trickle->bytes.length, offset));
    memcpy(buffer, trickle->bytes.start + offset, *count_out);
    return true;
}

LOOP_TEST(bytes_that_arrive_a_few_at_a_time_read_the_same, 2 * COUNT_OF(cut_formats))
{
    struct span plain = encode(random_trace(5, 2000, BALANCED), cut_formats[_i / 2]);
    struct trickle trickle = {_i % 2 ? gzipped(plain) : plain, UINT64_MAX};
    struct input input = {read_a_few_bytes, &trickle};
    const struct index *index = try_open(try_ingest_input(&input, &default_options));
    must(index);
    expect_text(exported(index, "folded", ""), exported(load(plain), "folded", ""));
    expect_text(warnings(index), "");

    trickle.fails_at = trickle.bytes.length / 2;
    must(!try_ingest_input(&input, &default_options).start);
    expect_error(last_error, ERROR_SYSTEM, "system_error", "The disk failed.");
}

TEST(a_gzip_header_with_every_field_may_arrive_a_few_bytes_at_a_time)
{
    enum { FIXED_BYTES = 10, FLAGS_AT = 3, HAS_EXTRA_NAME_AND_COMMENT = 4 | 8 | 16 };
    struct span plain = encode(random_trace(5, 200, BALANCED), "regular");
    struct span bare = gzipped(plain);
    struct span header =
        joined(with_byte(first_bytes(bare, FIXED_BYTES), FLAGS_AT, HAS_EXTRA_NAME_AND_COMMENT),
               BYTES("\11\0AP\5\0extra"
                     "startup.trace\0A comment of some length\0"));
    struct trickle trickle = {joined(header, span_after(bare, FIXED_BYTES)), UINT64_MAX};
    struct input input = {read_a_few_bytes, &trickle};
    const struct index *index = try_open(try_ingest_input(&input, &default_options));
    must(index);
    expect_text(exported(index, "folded", ""), exported(load(plain), "folded", ""));
}

TEST(a_long_gzipped_file_is_read_ahead_and_ends_as_a_short_one_does)
{
    struct span plain = encode(random_trace(5, 300000, BALANCED), "regular");
    struct span packed = gzipped(gzipped(plain));
    expect_text(table(load(packed), "thread=all"), table(load(plain), "thread=all"));
    expect_text(warnings(load(without_last(packed, 6))), "gzip_cut:1");
    expect_text(warnings(load(joined(packed, BYTES("more")))), "trailing_bytes:1");
    size_t checksum_at = packed.length - 8;
    expect_error(refusal(with_byte(packed, checksum_at, ~packed.start[checksum_at])), ERROR_DAMAGED,
                 "damaged_gzip", "checksum");

    // The builder gives up while the other two threads are still at work.
    struct ingest_options options = default_options;
    options.limits.max_call_paths = load(plain)->counts[SECTION_NODES] / 2;
    must(!try_ingest(packed, &options).start);
    expect_error(last_error, ERROR_TOO_LARGE, "trace_too_complex", "call paths");
}

static const struct {
    const struct report *report;
    const char *query;
} probes[] = {
    {&methods_report, "thread=all"},
    {&methods_report, "thread=all&from=1ms&to=9ms"},
    {&timeline_report, "width=200"},
};

TEST(a_damaged_index_is_noticed_or_gives_the_right_answer)
{
    uint64_t seed = 1;
    struct span good =
        try_ingest(encode(random_trace(seed, 2500, UNBALANCED), "regular"), &default_options);
    const char *answers[COUNT_OF(probes)];
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        answers[i] =
            keep(strdup(try_report(try_open(good), probes[i].report, probes[i].query)), free);
    for (size_t offset = 0; offset < good.length;
         offset += 1 + random_below(&seed, good.length / 300)) {
        size_t mark = kept_count();
        const struct index *index =
            try_open(with_byte(good, offset, good.start[offset] ^ 1 << random_below(&seed, 8)));
        for (size_t i = 0; i < COUNT_OF(probes); i++) {
            const char *answer =
                index ? try_report(index, probes[i].report, probes[i].query) : NULL;
            expect(answer ? strcmp(answer, answers[i]) == 0 : last_error.kind == ERROR_BAD_INDEX,
                   "damage at byte %zu changed the answer to %s", offset, probes[i].query);
        }
        release_since(mark);
    }
}

TEST(an_index_that_is_cut_or_extended_is_refused)
{
    struct span good = try_ingest(encode(script("0 +a 10 -a"), "regular"), &default_options);
    for (size_t length = 0; length < good.length; length++)
        must(!try_open(first_bytes(good, length)) && last_error.kind == ERROR_BAD_INDEX);
    must(!try_open(joined(good, BYTES("12345678"))) && last_error.kind == ERROR_BAD_INDEX);
    must(try_open(good));
}

// Makes the checksum fit the damage, so that only the checks behind it can notice.
static struct span resealed(struct span index_bytes)
{
    struct index_footer footer;
    size_t footer_at = index_bytes.length - sizeof footer;
    memcpy(&footer, index_bytes.start + footer_at, sizeof footer);
    size_t summed_end = footer_at + offsetof(struct index_footer, checksum);
    footer.checksum = XXH3_64bits(index_bytes.start + footer.sections[0].offset,
                                  summed_end - footer.sections[0].offset);
    return joined(first_bytes(index_bytes, footer_at),
                  (struct span){(char *)&footer, sizeof footer});
}

TEST(an_index_with_a_name_that_is_not_text_is_refused)
{
    struct span good = try_ingest(encode(script("0 +name 10 -name"), "regular"), &default_options);
    must(try_open(resealed(replaced(good, BYTES("t.name"), BYTES("t.naé")))));
    must(!try_open(resealed(replaced(good, BYTES("t.name"), BYTES("t.nam\xff")))));
    must(last_error.kind == ERROR_BAD_INDEX);
}
