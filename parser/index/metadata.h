// Works out a trace's metadata once all of it has been read: its mode, its duration, and which
// thread is the main one.
#pragma once
#include "parser/index/sections.h"

// Fills in the metadata apart from its strings, and each thread's `is_main` and `fate`. The threads
// must be sorted by id.
struct mode_verdict sections_fill_metadata(struct sections *sections, struct builder *builder);
