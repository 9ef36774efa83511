// Undoes what an old `adb shell` did to a binary file: it put a CR before every LF.
#pragma once
#include "parser/read/stream.h"

// If every LF in the file follows a CR, puts the zeroed `mangled` between `stream` and its input to
// remove those CRs. `stream` must have its first bytes in the window, and is at its start
// afterwards. The caller passes `mangled` to stream_deinit() in either case.
MUST_CHECK bool crlf_undo(struct stream *stream, struct stream *mangled, bool *was_mangled_out,
                          struct error *err);
