// Tells files apart by their first bytes. Android tools save many kinds of file as ".trace".
#pragma once
#include "parser/base/error.h"
#include "parser/base/text.h"
#include "parser/model/kinds.h"

// Enough to step over the first packet of a Perfetto trace.
enum { SNIFF_BYTES = 64 << 10 };

// `start` holds the first SNIFF_BYTES of a file, or all of it. Anything but a method trace fails
// with a message that says what the file is and what to do instead.
MUST_CHECK bool sniff_layout(struct span start, enum layout *layout_out, struct error *err);
