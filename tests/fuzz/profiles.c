#include "tests/fuzz/profiles.h"

#include "parser/write/profile_reports.h"
#include "tests/fuzz/harness.h"

#include <zlib.h>

#define SPAN(text) ((struct span)SPAN_LITERAL(text))

static const char seed_rules[] = "# comment\nHSPLa/B;->run(I[La/B;)V\nLa/B;\r\nHLa/**->r?n(**)*\n"
                                 "La/*;\n{x}SLa/B;->*\n[La/B;\nPLa/B;->go()V+]La/B;La/C;\n";
static const char seed_mapping[] =
    "x.Long -> a.B:\n    void one(int) -> run\n    void two(int) -> run\n";

// One class, La/B;, with the native method run(I)I.
// clang-format off
static const uint32_t seed_dex[] = {
    0x0a786564, 0x00353330, [8] = 220, 0x70, 0x12345678,
    [14] = 3, 112, 2, 124, 1, 132, 0, 0, 1, 144, 1, 152,
    [28] = 200, 203, 210,           // string_ids
    0, 1,                           // type_ids
    0, 0, 184,                      // proto_ids
    1, 2,                           // method_ids
    1, [44] = 192,                  // class_defs
    [46] = 1, 0,                    // parameters
    0x00010000, 0x00028000,         // class data
    0x05004901, 0x422f614c, 0x7203003b, 0x00006e75, 0, // strings
};
// clang-format on

static void write_all_reports(const struct profile_file *file, const struct app *app)
{
    struct error err = {0};
    CLEANUP(writer_deinit) struct writer out = {0};
    require(writer_init(&out, (struct writer_options){.fd = -1, .max_bytes = 16 << 20}, &err),
            &err);
    write_summary_json(file, app, &out);
    write_summary_text(file, app, &out);
    struct memory_file mapping_file = {seed_mapping, sizeof seed_mapping - 1};
    struct input mapping = input_from_memory(&mapping_file);
    CLEANUP(listing_deinit) struct listing listing = {0};
    bool is_listed = listing_init(&listing, file, app, &mapping, &err);
    if (is_listed)
        write_listing_json(&listing, &out);
    require_clear_refusal(is_listed && write_listing_rules(&listing, true, &out, &err), &err);
}

static bool write_merged(const struct profile *profile, size_t times, struct writer *out,
                         struct error *err)
{
    CLEANUP(profile_deinit) struct profile merged = {0};
    bool is_merged = true;
    while (is_merged && times--)
        is_merged = profile_merge(&merged, profile, err);
    return is_merged && writer_init(out, (struct writer_options){.fd = -1}, err) &&
           profile_write(&merged, out, err) && writer_finish(out, err);
}

// What is written reads again, and merging it with itself changes nothing.
static void check_round_trip(const struct profile *profile)
{
    struct error err = {0};
    CLEANUP(writer_deinit) struct writer first = {0};
    CLEANUP(writer_deinit) struct writer second = {0};
    CLEANUP(profile_deinit) struct profile again = {0};
    if (!write_merged(profile, 1, &first, &err)) {
        require_clear_refusal(false, &err);
        return;
    }
    size_t size = first.memory.count;
    require(profile_read(&again, (struct span){first.memory.items, size}, &err) &&
                write_merged(&again, 2, &second, &err),
            &err);
    require((second.memory.count == size &&
             (!size || memcmp(first.memory.items, second.memory.items, size) == 0)) ||
                error_set(&err, ERROR_SYSTEM, "changed", "The profile changed on the way."),
            &err);
}

void read_profile(struct span bytes, struct span code)
{
    struct error err = {0};
    CLEANUP(close_descriptor) int fd = descriptor_of(bytes);
    CLEANUP(close_descriptor) int code_fd = descriptor_of(code);
    CLEANUP(profile_file_deinit) struct profile_file file = {0};
    CLEANUP(app_deinit) struct app app = {0};
    profile_file_detect(input_from_descriptor(&fd));
    bool was_read = profile_file_init(&file, fd, &err) && app_add(&app, code_fd, &err);
    require_clear_refusal(was_read, &err);
    if (!was_read)
        return;
    write_all_reports(&file, &(struct app){0});
    write_all_reports(&file, &app);
    check_round_trip(&file.binary);
    for (size_t i = 0; i < app.dexes.count; i++) {
        CLEANUP(free_pointer) uint8_t *definitions = dex_definitions(&app.dexes.items[i], &err);
        require_clear_refusal(definitions != NULL, &err);
    }
}

struct span seed_dex_bytes(void)
{
    return (struct span){(const char *)seed_dex, sizeof seed_dex};
}

// The entries' checksum is 0, which is what the header of `seed_dex` has.
void save_profile_seeds(void)
{
    const struct span seeds[] = {
        SPAN("pro\000001\0\1\0\1\0\1\0\1\0\0\0\0\0k\0\0\0\0"),
        SPAN("pro\000005\0\1\1\0\1\0\13\0\0\0\0\0\0\0k\0\0\1\0\2\0\1\0\1\1\0\1\0"),
        SPAN("pro\000009\0\1\1\0\1\0\7\0\0\0\0\0\0\0\1\0\0\0k\0\0\1\0\2\0\7\1\0\3"),
        SPAN("pro\000010\0\1\1\0\1\0\13\0\0\0\0\0\0\0\1\0\0\0k\0\0\1\0\2\0\1\0\1\1\0\1\0\3"),
        SPAN("pro\000012\0\1\0\1\0\1\0\4\0\0\0\0\0\0\0\1\0\0\0k\0\0\0\0\1\0\377\1"),
        SPAN("pro\000015\0\4\0\0\0"
             "\0\0\0\0\114\0\0\0\21\0\0\0\0\0\0\0\1\0\0\0\135\0\0\0\6\0\0\0\0\0\0\0"
             "\2\0\0\0\143\0\0\0\10\0\0\0\0\0\0\0\3\0\0\0\153\0\0\0\24\0\0\0\0\0\0\0"
             "\1\0\0\0\0\0\2\0\0\0\1\0\0\0\1\0k\1\0\2\0[I\0\0\2\0\1\0\1\0"
             "\0\0\16\0\0\0\7\0\3\0\0\1\0\2\0\2\1\0\1\0"),
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        save_seed(seeds[i].start, seeds[i].length);
}

// A mutation never survives zlib's checksum, so versions 009 to 012 are also tried with all that
// follows the count of entries deflated.
void run_profile(const uint8_t *bytes, size_t size)
{
    read_profile((struct span){(const char *)bytes, size}, seed_dex_bytes());
    if (size < 10 || (memcmp(bytes + 4, "009", 3) != 0 && memcmp(bytes + 4, "010", 3) != 0 &&
                      memcmp(bytes + 4, "012", 3) != 0))
        return;
    size_t head = bytes[6] == '2' ? 10 : 9;
    uLongf packed_bytes = compressBound(size);
    struct error err = {0};
    CLEANUP(free_pointer) uint8_t *file = allocate(head + 8 + packed_bytes, 1, &err);
    if (!file || compress2(file + head + 8, &packed_bytes, bytes + head, size - head, 0) != Z_OK)
        abort();
    memcpy(file, bytes, head);
    store_u64(file + head, (size - head) | (uint64_t)packed_bytes << 32);
    read_profile((struct span){(const char *)file, head + 8 + packed_bytes}, seed_dex_bytes());
}

void save_dex_seed(void)
{
    save_seed(seed_dex, sizeof seed_dex);
}

void run_dex(const uint8_t *bytes, size_t size)
{
    read_profile(SPAN("HSP**->**(**)**\n**\n"), (struct span){(const char *)bytes, size});
}

void save_rules_seed(void)
{
    save_seed(seed_rules, sizeof seed_rules - 1);
}

void run_rules(const uint8_t *bytes, size_t size)
{
    read_profile((struct span){(const char *)bytes, size}, seed_dex_bytes());
}
