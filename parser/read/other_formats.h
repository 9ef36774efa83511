// Names the files that artflame does not read. Android tools save many kinds of file as ".trace".
#pragma once
#include "parser/base/error.h"
#include "parser/base/text.h"

// Fills `err` with what a file that begins with `start` is and what to do instead; returns false.
bool refuse_other_format(struct span start, struct error *err);
