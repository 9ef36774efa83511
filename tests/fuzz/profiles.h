// The targets for compilation profiles, DEX files and text rules.
#pragma once
#include "parser/base/text.h"

struct span seed_dex_bytes(void);

// Reads both files, and writes every report of the profile with the code and without.
void read_profile(struct span bytes, struct span code);

void save_profile_seeds(void);
void run_profile(const uint8_t *bytes, size_t size);

void save_dex_seed(void);
void run_dex(const uint8_t *bytes, size_t size);

void save_rules_seed(void);
void run_rules(const uint8_t *bytes, size_t size);
