// The files that the profile commands read: a profile, its app and a mapping.
#pragma once
#include "parser/write/profile_reports.h"
#include "server/cli/options.h"

struct profile_input {
    struct profile_file file;
    struct app app;
    const char *path_at_fault; // The file to name beside an error.
    const char *mapping_path;  // Of the file that profile_input_mapping() reads, or NULL.

    // The rest is its own.
    int mapping_fd;         // -1 unless --mapping names a text file.
    struct app mapping_app; // The AAB that --mapping names.
    struct input mapping;
};

#define EMPTY_PROFILE_INPUT ((struct profile_input){.mapping_fd = -1})

// Reads the profile alone.
MUST_CHECK bool read_profile_file(struct profile_file *file, const char *path, struct error *err);

// Reads the profile, and the code of each --apk or else of its own container, into an
// EMPTY_PROFILE_INPUT.
MUST_CHECK bool profile_input_read(struct profile_input *input, const char *path,
                                   const struct arguments *arguments, struct error *err);
void profile_input_deinit(struct profile_input *input);

// That of --mapping, or else that inside the app; NULL if there is neither. Good for one reading.
const struct input *profile_input_mapping(struct profile_input *input);

// The file to name beside an error from using the profile together with its mapping.
const char *profile_input_culprit(const struct profile_input *input, const struct error *err);

// To standard error, each after `path` unless that is NULL.
void print_profile_warnings(const char *path, struct profile_warnings warnings);

// `artflame profile coverage`, whose name is argv[0].
enum exit_status profile_coverage_command(int argc, char **argv);
