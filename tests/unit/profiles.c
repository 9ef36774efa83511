// The binary form of compilation profiles. The commands' tests read files from another writer.
#include "parser/profile/profile.h"
#include "tests/unit/support/test.h"

static const unsigned versions[] = {10, 12, 15, 16};

static void write_sample(unsigned version, struct writer *out)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    profile.version = version;
    struct profile_entry entry = {
        .key = string_set_add(&profile.text, span_of("base.apk"), &last_error),
        .method_id_count = 65536,
        .type_id_count = 100};
    struct call_site site = {.method = 65535, .dex_pc = 3};
    call_site_add_receiver(&site, (struct receiver){.type = 99});
    must(array_push(&entry.methods, &last_error, (struct profile_method){65535, RULE_FLAGS}) &&
         array_push(&entry.sites, &last_error, site) &&
         array_push(&entry.classes, &last_error, 7) &&
         array_push(&profile.entries, &last_error, entry));
    must(writer_init(out, (struct writer_options){.fd = -1}, &last_error) &&
         profile_write(&profile, out, &last_error) && writer_finish(out, &last_error));
}

LOOP_TEST(the_last_method_of_a_full_dex_file_is_kept, COUNT_OF(versions))
{
    CLEANUP(writer_deinit) struct writer out = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    write_sample(versions[_i], &out);
    must(profile_read(&profile, (struct span){out.memory.items, out.memory.count}, &last_error));
    const struct profile_entry *entry = profile.entries.items;
    ck_assert_uint_eq(entry->methods.count, 1);
    ck_assert_uint_eq(entry->methods.items[0].index, 65535);
    ck_assert_uint_eq(entry->methods.items[0].flags, RULE_FLAGS);
    ck_assert_uint_eq(entry->sites.items[0].receivers[0].type, 99);
}

LOOP_TEST(a_profile_cut_at_any_length_is_refused_with_an_offset, COUNT_OF(versions))
{
    CLEANUP(writer_deinit) struct writer out = {0};
    write_sample(versions[_i], &out);
    for (size_t length = 1; length < out.memory.count; length++) {
        CLEANUP(profile_deinit) struct profile profile = {0};
        expect(!profile_read(&profile, (struct span){out.memory.items, length}, &last_error),
               "%zu bytes were read", length);
        expect_error(last_error, ERROR_DAMAGED, "damaged_profile", "at offset");
    }
}
