// Tells a trace of an app that R8 or ProGuard shrank, whose names mean nothing without a mapping.
#pragma once
#include "parser/query/frames.h"

// Whether at least a fifth of the app and library methods have minified names such as "a.b.c",
// after any mapping. Third-party SDKs that are published obfuscated do not count: no mapping of
// the app restores their names, and they are the same in every build.
bool frames_look_shrunk(const struct frames *frames);

// Whether the class or the method of an app's or a library's frame has a minified name. People
// write a few such names too, so this means something only where frames_look_shrunk().
bool frame_looks_minified(const struct frame *frame);
