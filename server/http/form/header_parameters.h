// The parameters of a Content-Type or Content-Disposition header, as real clients write them.
#pragma once
#include "parser/base/text.h"

// Copies the value of the parameter `name`, without its quotes and escapes. `value_out` must hold
// `header.length` + 1 bytes. False if there is no such parameter.
bool header_parameter(struct span header, const char *name, char *value_out);

// The same for the file name in a Content-Disposition, decoded. It may not be valid UTF-8.
bool header_file_name(struct span header, char *name_out);
