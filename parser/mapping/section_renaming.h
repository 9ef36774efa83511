// Restores the Java names that the runtime writes into the names of a system trace's sections, as
// in "VerifyClass a.b". Other sections are free text, and stay as they are.
#pragma once
#include "parser/mapping/renaming.h"

// As renaming_create(), but the symbols for which `is_section` holds are sections.
MUST_CHECK struct renaming *renaming_create_with_sections(struct mapping_source mapping,
                                                          const struct symbol *symbols,
                                                          const bool *is_section, size_t count,
                                                          struct error *err);

// The restored name of a "class.name" that a section mentions, such as the owner's method of a
// wait. It gives `method` itself if `renaming` is NULL.
const char *renaming_of_mentioned_method(const struct renaming *renaming, const char *method);
