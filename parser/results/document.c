#include "parser/results/document.h"

#include "parser/base/units.h"
#include "parser/read/gzip_layers.h"

#include <iconv.h>

// PowerShell's > writes UTF-16, with a byte order mark.
static bool is_utf16(struct span text)
{
    return span_starts_with(text, "\xff\xfe") || span_starts_with(text, "\xfe\xff");
}

// Stops at the first bad or cut-off character. `utf8_out` has room for twice the text's length.
static bool convert_utf16(struct span text, char *utf8_out, size_t *length_out)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    char *from = (char *)text.start;
    char *to = utf8_out;
    size_t room = 2 * text.length;
    if ((intptr_t)converter != -1) {
        (void)iconv(converter, &from, &text.length, &to, &room);
        iconv_close(converter);
    }
    *length_out = (size_t)(to - utf8_out);
    return !text.length;
}

// Other tools' reports have "benchmarks", "context" or "className" too, but only one or two of
// them.
bool starts_as_results(struct span start)
{
    char converted[2 * RESULTS_START_BYTES];
    start.length = min_u64(start.length, RESULTS_START_BYTES);
    if (is_utf16(start)) {
        (void)convert_utf16(start, converted, &start.length);
        start.start = converted;
    }
    start = span_skip_space(start);
    const bool has_class = span_contains(start, "\"className\"");
    if (span_starts_with(start, "["))
        return has_class && span_contains(start, "\"nanos\"");
    return span_starts_with(start, "{") &&
           ((has_class && span_contains(start, "\"benchmarks\"")) ||
            (span_contains(start, "\"context\"") && span_contains(start, "\"build\"") &&
             span_contains(start, "\"fingerprint\"")));
}

struct content {
    struct stream stream;
    struct gzip_layers layers;
};

static void content_deinit(struct content *content)
{
    stream_deinit(&content->stream);
    gzip_layers_deinit(&content->layers);
}

// Afterwards the stream's window holds the first `bytes`, or all that there is.
static bool content_init(struct content *content, struct input input, size_t bytes,
                         struct error *err)
{
    return stream_init(&content->stream, input, err) &&
           gzip_layers_init(&content->layers, &content->stream, RESULTS_START_BYTES,
                            2 * (uint64_t)MAX_RESULTS_BYTES, err) &&
           stream_fill(&content->stream, bytes, err);
}

bool input_starts_as_results(struct input input)
{
    struct error ignored;
    CLEANUP(content_deinit) struct content content = {0};
    return content_init(&content, input, RESULTS_START_BYTES, &ignored) &&
           starts_as_results(cursor_peek(&content.stream.window));
}

static bool error_too_large(struct error *err, const char *limit, const char *noun)
{
    return error_set(err, ERROR_TOO_LARGE, "results_too_large",
                     "The benchmark results are past the limit of %s%s. Run the benchmarks in "
                     "several parts, so that each writes its own file.",
                     limit, noun);
}

// Jansson takes some 40 bytes for a number and 200 for an object, however short their text is.
static bool check_value_counts(struct span text, struct error *err)
{
    size_t commas = 0;
    size_t brackets = 0;
    for (size_t i = 0; i < text.length; i++) {
        commas += text.start[i] == ',';
        brackets += text.start[i] == '[' || text.start[i] == '{';
    }
    if (commas >= MAX_RESULTS_VALUES)
        return error_too_large(err, format_count(MAX_RESULTS_VALUES).text, " values");
    return brackets <= MAX_RESULTS_CONTAINERS ||
           error_too_large(err, format_count(MAX_RESULTS_CONTAINERS).text, " objects and arrays");
}

static json_t *parse(struct span text, struct error *err)
{
    if (span_starts_with(text, BYTE_ORDER_MARK))
        text = span_after(text, strlen(BYTE_ORDER_MARK));
    if (!span_skip_space(text).length) {
        error_malformed_results(err, "The file is empty. The benchmark may not have finished.");
        return NULL;
    }
    if (!check_value_counts(text, err))
        return NULL;
    json_error_t fault;
    json_t *document = json_loadb(text.start, text.length,
                                  JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &fault);
    if (document)
        return document;
    if (json_error_code(&fault) == json_error_out_of_memory)
        error_no_memory(err);
    else if (json_error_code(&fault) == json_error_premature_end_of_input)
        error_malformed_results(err, "The results are cut off at line %d, column %d.", fault.line,
                                fault.column);
    else
        error_malformed_results(err, "The results are not valid JSON at line %d, column %d: %s.",
                                fault.line, fault.column, fault.text);
    return NULL;
}

static json_t *parse_utf16(struct span text, struct error *err)
{
    CLEANUP(free_pointer) char *converted = allocate_unzeroed(text.length, 2, err);
    size_t length;
    if (converted && convert_utf16(text, converted, &length))
        return parse((struct span){converted, length}, err);
    if (converted)
        error_malformed_results(err, "The results are UTF-16 text that is damaged or cut off.");
    return NULL;
}

json_t *results_load_document(struct results *results, struct input input, struct error *err)
{
    CLEANUP(content_deinit) struct content content = {0};
    if (!content_init(&content, input, MAX_RESULTS_BYTES + 1, err))
        return NULL;
    const struct span text = cursor_peek(&content.stream.window);
    if (text.length > MAX_RESULTS_BYTES) {
        error_too_large(err, format_size(MAX_RESULTS_BYTES).text, "");
        return NULL;
    }
    results->size_bytes = text.length;
    return is_utf16(text) ? parse_utf16(text, err) : parse(text, err);
}
