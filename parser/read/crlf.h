// Undoes what an old `adb shell` did to a binary file: it put a CR before every LF.
#pragma once
#include "parser/read/stream.h"

// Reads on from the stream's start until the answer is known.
MUST_CHECK bool every_lf_follows_cr(struct stream *stream, bool *answer_out, struct error *err);

// An input that turns each CRLF of `mangled` into LF. It borrows the stream and reads it once.
struct input input_without_crs(struct stream *mangled);
