// `artflame profile`, and its commands show, rules and merge.
#include "server/cli/profile_input.h"

static const struct parameter_spec naming_options[] = {
    {"apk", PARAMETER_TEXT, "APP", .is_repeatable = true,
     .help = "The APK, AAB or DEX file that has the names, if that is not FILE itself. Name each "
             "split of the app."},
    MAPPING_OPTION,
    {0},
};

static const struct parameter_spec show_options[] = {
    JSON_OPTION,
    {"contents", PARAMETER_FLAG, .help = "Print every method, class and inline cache, as JSON."},
    {0},
};

static const struct parameter_spec output_options[] = {
    OUTPUT_OPTION,
    {0},
};

static bool check_mapping_applies(const struct profile_input *input,
                                  const struct arguments *arguments, struct error *err)
{
    return !arguments_value(arguments, "mapping") || !input->file.is_text ||
           input->app.dexes.count ||
           error_bad_option(err, "With text rules, --mapping needs --apk.");
}

static bool check_one_profile(const struct arguments *arguments, struct error *err)
{
    if (arguments->operands.count != 1)
        return error_bad_option(err, "Name one profile, or - for standard input.");
    const char *output = arguments_value(arguments, "output");
    bool is_input = output && would_overwrite_input(output, arguments->operands.items[0]);
    for (size_t i = 0; output && i < arguments->options.count; i++)
        is_input |= strcmp(arguments->options.items[i].name, "output") != 0 &&
                    would_overwrite_input(output, arguments->options.items[i].value);
    return !is_input ||
           error_bad_option(err, "Writing to %s would destroy an input. Name another file.",
                            output);
}

static bool open_files(struct profile_input *input, struct invocation *call, struct error *err)
{
    return check_one_profile(&call->arguments, err) &&
           invocation_open_output(call, false, 0, err) && profile_input_read(input, call, err) &&
           check_mapping_applies(input, &call->arguments, err);
}

// Lists the profile as listing_init() does, and prints the warnings.
static bool list_profile(struct profile_input *input, bool with_mapping, struct listing *listing,
                         struct invocation *call, struct error *err)
{
    const struct input *mapping = with_mapping ? profile_input_mapping(input) : NULL;
    if (!listing_init(listing, &input->file, &input->app, mapping, err)) {
        if (listing->has_bad_mapping)
            call->path_at_fault = input->mapping.path;
        return false;
    }
    print_warnings(NULL, listing_warnings(listing));
    return true;
}

static bool write_show(struct profile_input *input, struct invocation *call, struct error *err)
{
    struct writer *out = &call->output.writer;
    if (invocation_option(call, "contents")) {
        CLEANUP(listing_deinit) struct listing listing = {0};
        if (!list_profile(input, true, &listing, call, err))
            return false;
        write_listing_json(&listing, out);
        return true;
    }
    if (invocation_option(call, "mapping"))
        return error_bad_option(err, "--mapping needs --contents, since the counts have no names.");
    const struct profile *profile = &input->file.binary;
    for (size_t i = 0; i < profile->entries.count && invocation_option(call, "apk"); i++)
        if (!app_find_dex(&input->app, profile, &profile->entries.items[i], err))
            return false;
    print_warnings(NULL, profile_file_warnings(&input->file));
    (invocation_option(call, "json") ? write_summary_json : write_summary_text)(&input->file,
                                                                                &input->app, out);
    return true;
}

static bool run_show(struct invocation *call, struct error *err)
{
    CLEANUP(profile_input_deinit) struct profile_input input = {0};
    return open_files(&input, call, err) && write_show(&input, call, err) &&
           invocation_commit_output(call, err);
}

static bool run_rules(struct invocation *call, struct error *err)
{
    bool restores_names = invocation_option(call, "mapping");
    CLEANUP(profile_input_deinit) struct profile_input input = {0};
    CLEANUP(listing_deinit) struct listing listing = {0};
    // Text rules are in original names, so they need an AAB's mapping to match its code.
    return open_files(&input, call, err) &&
           list_profile(&input, restores_names || input.file.is_text, &listing, call, err) &&
           write_listing_rules(&listing, restores_names, &call->output.writer, err) &&
           invocation_commit_output(call, err);
}

static bool merge_file(struct profile *merged, const char *path, struct error *err)
{
    CLEANUP(profile_file_deinit) struct profile_file file = {0};
    CLEANUP(close_descriptor) int fd = open_input_file(path, err);
    if (fd < 0 || !profile_file_init(&file, fd, err))
        return false;
    if (file.is_text)
        return error_set(
            err, ERROR_UNSUPPORTED, "not_a_binary_profile",
            "Only binary profiles merge. Text rules are combined by joining the files.");
    print_warnings(path, profile_file_warnings(&file));
    return profile_merge(merged, &file.binary, err);
}

static bool run_merge(struct invocation *call, struct error *err)
{
    const text_list *paths = &call->arguments.operands;
    if (!paths->count || !invocation_option(call, "output"))
        return error_bad_option(err, "Name the profiles to merge, and the result with -o.");
    CLEANUP(profile_deinit) struct profile merged = {0};
    for (size_t i = 0; i < paths->count; i++) {
        call->path_at_fault = paths->items[i];
        if (!merge_file(&merged, paths->items[i], err))
            return false;
    }
    return invocation_open_output(call, false, 0, err) &&
           profile_write(&merged, &call->output.writer, err) && invocation_commit_output(call, err);
}

static const struct command show_command = {
    .name = "profile show",
    .brief = "Count what a profile holds",
    .operands = "FILE",
    .summary =
        "Counts what a compilation profile holds for each DEX file. FILE is a .prof, a .dm, an\n"
        "APK, an AAB or a baseline-prof.txt.",
    .examples = "artflame profile show app-release.apk\n"
                "artflame profile show primary.prof --contents --apk app-release.aab",
    .tables = {show_options, naming_options},
    .run = run_show,
};

static const struct command rules_command = {
    .name = "profile rules",
    .brief = "Write it as the rules of a baseline-prof.txt",
    .operands = "FILE",
    .summary =
        "Writes a compilation profile as the rules of a baseline-prof.txt, in the DEX files' own\n"
        "names unless --mapping is given. Text rules with --apk give what they match in the app.",
    .examples = "artflame profile rules app-release.apk\n"
                "artflame profile rules primary.prof --apk app-release.apk --mapping mapping.txt\n"
                "artflame profile rules app-release.aab --mapping app-release.aab -o rules.txt",
    .tables = {naming_options, output_options},
    .run = run_rules,
};

static const struct command merge_command = {
    .name = "profile merge",
    .brief = "Merge profiles of one build",
    .operands = "FILE... -o OUT",
    .summary =
        "Merges binary profiles of one build and one version, as ART does. A failure leaves OUT\n"
        "as it was.",
    .examples = "artflame profile merge monday.prof tuesday.prof -o both.prof",
    .tables = {output_options},
    .run = run_merge,
};

const struct command profile_command = {
    .name = "profile",
    .brief = "Read compilation profiles, and check one against a trace",
    .summary = "Reads ART compilation profiles, such as an app's Baseline Profile.",
    .examples = "artflame profile show app-release.apk\n"
                "artflame profile coverage baseline-prof.txt --trace startup.trace",
    .members = (const struct command *const[]){&show_command, &rules_command, &merge_command,
                                               &profile_coverage_command, NULL},
};
