#include "parser/write/offline_page.h"

#include "parser/base/numbers.h"
#include "parser/base/units.h"

#include <nettle/base64.h>

#define DATA_START "<script id=\"data\" type=\"application/gzip\">"
#define DATA_END "</script>\n"

// A row with its share of names takes about 40 bytes of a page, so the first try errs towards more.
enum { MIN_ROW_BYTES = 24, MIN_ROWS = 16 };

static size_t count_rows(struct page_data data, size_t max_rows)
{
    size_t count = 0;
    for (size_t i = 0; i < data.list_count; i++)
        count += min_u64(data.row_counts[i], max_rows);
    return count;
}

// The most rows for each list with which all lists together have at most `row_count`. So short
// lists stay whole, and the long ones share the rest equally.
static size_t share_rows(struct page_data data, size_t row_count)
{
    size_t low = MIN_ROWS;
    for (size_t high = row_count; low < high;) {
        const size_t middle = high - (high - low) / 2;
        if (count_rows(data, middle) <= row_count)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static bool pack_data(const struct query *query, struct page_data data, size_t max_rows,
                      struct writer *packed, struct error *err)
{
    struct json json = {.out = packed};
    if (!writer_init(packed, (struct writer_options){.fd = -1, .gzip = true}, err))
        return false;
    json_open(&json, NULL, '{');
    json_put_text(&json, "version", ARTFLAME_VERSION);
    json_put_text(&json, "title", query->title);
    json_put_number(&json, "max_bytes", query->max_page_bytes);
    if (!data.put(&json, max_rows, data.context, err))
        return false;
    json_close(&json, '}');
    return writer_finish(packed, err);
}

static void write_base64(struct writer *out, const char *bytes, size_t count)
{
    enum { PIECE_BYTES = 3 << 10 };
    for (size_t at = 0; at < count; at += PIECE_BYTES) {
        const size_t length = min_u64(PIECE_BYTES, count - at);
        base64_encode_raw(writer_reserve(out, BASE64_ENCODE_RAW_LENGTH(length)), length,
                          (const uint8_t *)bytes + at);
        out->at += BASE64_ENCODE_RAW_LENGTH(length);
    }
}

bool write_offline_page(const struct query *query, struct page_data data, struct writer *out,
                        struct error *err)
{
    const char *code = query->page_code ? query->page_code : "";
    const size_t room_bytes =
        saturating_sub(query->max_page_bytes, strlen(code) + strlen(DATA_START DATA_END));
    for (size_t row_count = room_bytes / MIN_ROW_BYTES;;) {
        const size_t max_rows = share_rows(data, row_count);
        CLEANUP(writer_deinit) struct writer packed = {0};
        if (!pack_data(query, data, max_rows, &packed, err))
            return false;
        const size_t bytes = BASE64_ENCODE_RAW_LENGTH(packed.memory.count);
        if (bytes <= room_bytes) {
            write_unescaped(out, code);
            write_unescaped(out, DATA_START);
            write_base64(out, packed.memory.items, packed.memory.count);
            write_unescaped(out, DATA_END);
            return true;
        }
        if (max_rows == MIN_ROWS)
            return error_set(err, ERROR_TOO_LARGE, "page_too_large",
                             "Not even the heaviest calls fit into a page of %s. Allow it more "
                             "with max_size, or select fewer threads.",
                             format_size(query->max_page_bytes).text);
        row_count = scale_u64(count_rows(data, max_rows), room_bytes - room_bytes / 16, bytes);
    }
}
