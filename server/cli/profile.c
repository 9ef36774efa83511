// `artflame profile`, and its commands show, rules and merge.
#include "server/cli/files.h"
#include "server/cli/profile_input.h"

#include <stdio.h>

static const struct option_spec naming_options[] = {
    {"apk", "APP",
     "The APK, AAB or DEX file that gives the names. Repeatable,\nfor splits. Default: FILE itself",
     0},
    {"mapping", "FILE", "A mapping.txt, or an AAB with one inside, to restore the\noriginal names",
     0},
    {0},
};

static const struct option_spec show_options[] = {
    {"json", NULL, "Print JSON, as the HTTP API gives it", 0},
    {"contents", NULL, "Print every method, class and inline cache, as JSON", 0},
    {0},
};

static const struct option_spec output_options[] = {
    {"output", "FILE", "Where to write; - for standard output", 'o'},
    {0},
};

static const struct command_spec show_spec = {
    .name = "profile show",
    .operands = "FILE",
    .summary =
        "Counts what a compilation profile holds for each DEX file. FILE is a .prof, a .dm, an\n"
        "APK, an AAB or a baseline-prof.txt.",
    .examples = "artflame profile show app-release.apk\n"
                "artflame profile show primary.prof --contents --apk app-release.aab",
    .tables = {show_options, naming_options},
};

static const struct command_spec rules_spec = {
    .name = "profile rules",
    .operands = "FILE",
    .summary =
        "Writes a compilation profile as the rules of a baseline-prof.txt, in the DEX files' own\n"
        "names unless --mapping is given. Text rules with --apk give what they match in the app.",
    .examples = "artflame profile rules app-release.apk\n"
                "artflame profile rules primary.prof --apk app-release.apk --mapping mapping.txt\n"
                "artflame profile rules app-release.aab --mapping app-release.aab -o rules.txt",
    .tables = {naming_options, output_options},
};

static const struct command_spec merge_spec = {
    .name = "profile merge",
    .operands = "FILE... -o OUT",
    .summary =
        "Merges binary profiles of one build and one version, as ART does. A failure leaves OUT\n"
        "as it was.",
    .examples = "artflame profile merge monday.prof tuesday.prof -o both.prof",
    .tables = {output_options},
};

static bool open_output(struct output_file *output, const struct arguments *arguments,
                        struct error *err)
{
    const char *path = arguments_value(arguments, "output");
    return output_file_init(output, path ? path : "-", 0, err);
}

static bool check_mapping_applies(const struct profile_input *input,
                                  const struct arguments *arguments, struct error *err)
{
    return !arguments_value(arguments, "mapping") || !input->file.is_text ||
           input->app.dexes.count ||
           error_set(err, ERROR_USAGE, "bad_option", "With text rules, --mapping needs --apk.");
}

static bool write_show(struct profile_input *input, const struct arguments *arguments,
                       struct writer *out, struct error *err)
{
    if (arguments_value(arguments, "contents")) {
        CLEANUP(listing_deinit) struct listing listing = {0};
        if (!listing_init(&listing, &input->file, &input->app, profile_input_mapping(input), err))
            return false;
        print_profile_warnings(NULL, warnings_of_listing(&listing));
        write_listing_json(&listing, out);
        return true;
    }
    if (arguments_value(arguments, "mapping"))
        return error_set(err, ERROR_USAGE, "bad_option",
                         "--mapping needs --contents, since the counts have no names.");
    const struct profile *profile = &input->file.binary;
    for (size_t i = 0; i < profile->entries.count && arguments_value(arguments, "apk"); i++)
        if (!app_find_dex(&input->app, profile, &profile->entries.items[i], err))
            return false;
    print_profile_warnings(NULL, warnings_of_file(&input->file));
    (arguments_value(arguments, "json") ? write_summary_json
                                        : write_summary_text)(&input->file, &input->app, out);
    return true;
}

static bool write_rules(struct profile_input *input, const struct arguments *arguments,
                        struct writer *out, struct error *err)
{
    bool restores_names = arguments_value(arguments, "mapping");
    // Text rules are in original names, so they need an AAB's mapping to match its code.
    const struct input *mapping =
        restores_names || input->file.is_text ? profile_input_mapping(input) : NULL;
    CLEANUP(listing_deinit) struct listing listing = {0};
    if (!listing_init(&listing, &input->file, &input->app, mapping, err))
        return false;
    print_profile_warnings(NULL, warnings_of_listing(&listing));
    return write_listing_rules(&listing, restores_names, out, err);
}

static bool check_one_profile(const struct arguments *arguments, struct error *err)
{
    if (arguments->operands.count != 1)
        return error_set(err, ERROR_USAGE, "bad_option",
                         "Name one profile, or - for standard input.");
    const char *output = arguments_value(arguments, "output");
    bool is_input = output && is_same_file(output, arguments->operands.items[0]);
    for (size_t i = 0; output && i < arguments->options.count; i++)
        is_input |= strcmp(arguments->options.items[i].name, "output") != 0 &&
                    is_same_file(output, arguments->options.items[i].value);
    return !is_input ||
           error_set(err, ERROR_USAGE, "bad_option",
                     "Writing to %s would destroy an input. Name another file.", output);
}

typedef bool profile_writer(struct profile_input *input, const struct arguments *arguments,
                            struct writer *out, struct error *err);

static enum exit_status run_on_profile(const struct command_spec *spec, profile_writer *write,
                                       int argc, char **argv)
{
    CLEANUP(arguments_deinit) struct arguments arguments = {0};
    enum exit_status status;
    if (!arguments_init(&arguments, spec, argc, argv, &status))
        return status;
    struct error err;
    CLEANUP(output_file_deinit) struct output_file output = {0};
    if (!check_one_profile(&arguments, &err) || !open_output(&output, &arguments, &err))
        return report_failure(spec->name, NULL, &err);
    CLEANUP(profile_input_deinit) struct profile_input input = EMPTY_PROFILE_INPUT;
    if (!profile_input_read(&input, arguments.operands.items[0], &arguments, &err) ||
        !check_mapping_applies(&input, &arguments, &err))
        return report_failure(spec->name, input.path_at_fault, &err);
    if (!write(&input, &arguments, &output.writer, &err))
        return report_failure(spec->name, profile_input_culprit(&input, &err), &err);
    return output_file_commit(&output, &err) ? STATUS_DONE : report_failure(spec->name, NULL, &err);
}

static enum exit_status show_command(int argc, char **argv)
{
    return run_on_profile(&show_spec, write_show, argc, argv);
}

static enum exit_status rules_command(int argc, char **argv)
{
    return run_on_profile(&rules_spec, write_rules, argc, argv);
}

static bool merge_file(struct profile *merged, const char *path, struct error *err)
{
    CLEANUP(profile_file_deinit) struct profile_file file = {0};
    if (!read_profile_file(&file, path, err))
        return false;
    if (file.is_text)
        return error_set(
            err, ERROR_UNSUPPORTED, "not_a_binary_profile",
            "Only binary profiles merge. Text rules are combined by joining the files.");
    print_profile_warnings(path, warnings_of_file(&file));
    return profile_merge(merged, &file.binary, err);
}

static enum exit_status merge_command(int argc, char **argv)
{
    CLEANUP(arguments_deinit) struct arguments arguments = {0};
    enum exit_status status;
    if (!arguments_init(&arguments, &merge_spec, argc, argv, &status))
        return status;
    struct error err;
    if (!arguments.operands.count || !arguments_value(&arguments, "output")) {
        error_set(&err, ERROR_USAGE, "bad_option",
                  "Name the profiles to merge, and the result with -o.");
        return report_failure(merge_spec.name, NULL, &err);
    }
    CLEANUP(profile_deinit) struct profile merged = {0};
    if (!profile_init(&merged, &err))
        return report_failure(merge_spec.name, NULL, &err);
    for (size_t i = 0; i < arguments.operands.count; i++)
        if (!merge_file(&merged, arguments.operands.items[i], &err))
            return report_failure(merge_spec.name, arguments.operands.items[i], &err);
    CLEANUP(output_file_deinit) struct output_file output = {0};
    return open_output(&output, &arguments, &err) && profile_write(&merged, &output.writer, &err) &&
                   output_file_commit(&output, &err)
               ? STATUS_DONE
               : report_failure(merge_spec.name, NULL, &err);
}

static const struct {
    const char *name;
    enum exit_status (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"show", show_command, "Count what a profile holds"},
    {"rules", rules_command, "Write it as the rules of a baseline-prof.txt"},
    {"merge", merge_command, "Merge profiles of one build"},
    {"coverage", profile_coverage_command, "Say how much of what a trace ran is in the profile"},
};

static void print_usage(FILE *out)
{
    (void)fputs("Usage: artflame profile COMMAND [OPTIONS]\n\n"
                "Reads ART compilation profiles, such as an app's Baseline Profile.\n\n",
                out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
    (void)fputs("\nExamples:\n  artflame profile show app-release.apk\n"
                "  artflame profile coverage baseline-prof.txt --trace startup.trace\n\n"
                "'artflame profile COMMAND --help' tells more about each.\n",
                out);
}

enum exit_status profile_command(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < COUNT_OF(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        print_usage(stdout);
        return STATUS_DONE;
    }
    struct error err;
    error_set(&err, ERROR_USAGE, "bad_option",
              "After 'profile' comes show, rules, merge or coverage.");
    return report_failure("profile", NULL, &err);
}
