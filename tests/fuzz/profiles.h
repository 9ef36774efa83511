// The targets for compilation profiles, DEX files and text rules.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef void seed_saver(const void *bytes, size_t size);

void save_profile_seeds(seed_saver *save);
void run_profile(const uint8_t *bytes, size_t size);

void save_dex_seed(seed_saver *save);
void run_dex(const uint8_t *bytes, size_t size);

void save_rules_seed(seed_saver *save);
void run_rules(const uint8_t *bytes, size_t size);
