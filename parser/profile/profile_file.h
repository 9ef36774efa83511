// A profile as a user has it: binary or text, bare or inside a .dm, an APK or an AAB.
#pragma once
#include "parser/profile/container.h"
#include "parser/profile/profile.h"
#include "parser/profile/rules.h"

enum { MAX_PROFILE_FILE_BYTES = 128 << 20 };

struct profile_file {
    enum container container;
    bool lacks_profile; // The container has no profile, which counts as an empty one.
    bool has_code;      // The container has DEX files, which app_add() reads.
    bool is_text;
    struct rule_set rules; // Only one of these two has content.
    struct profile binary;
};

// Whether the input starts like a binary or text profile, even a damaged one. False if it is empty.
bool profile_file_detect(struct input input);

// Whether it is a zip that holds a profile or code.
bool profile_file_detect_container(int fd);

// The caller still owns `fd`. Call profile_file_deinit() even if this fails.
MUST_CHECK bool profile_file_init(struct profile_file *file, int fd, struct error *err);
void profile_file_deinit(struct profile_file *file);
