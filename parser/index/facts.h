// What can be said of a trace as a whole, once all of it has been read.
#pragma once
#include "parser/index/sections.h"

// Fills `sections->facts`, but for the text of the verdict's evidence, and marks the main thread.
struct mode_verdict settle_facts(struct sections *sections, struct builder *builder);
