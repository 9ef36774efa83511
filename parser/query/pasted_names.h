// Recognises a method's name in the forms in which the pages and the reports show it.
#pragma once
#include "parser/query/frames.h"

// Whether `text` is the frame's whole name, the end of its name followed by its signature, or a
// part of a C++ name without its template arguments and parameters.
bool is_pasted_name(const char *text, const struct frame *frame);
