// Turns an indented outline of calls into a trace.
//
//     # A comment.
//     define binder                      A piece to use many times. In it, % stands for the word
//       android.os.%$Stub$Proxy.call     after its name, and a line of ... for the lines below
//         ...                            its use.
//     thread 4242 main
//       wait 2ms                         Time off the CPU, between calls.
//       com.example.Main.run 1ms         A call with 1 ms of its own on the CPU.
//       > com.example.Main.start(I)V     Called by the line above; saves indenting a long chain.
//         com.example.Db.read wait 3ms x5    Five calls, each 3 ms off the CPU.
//         use binder IPowerManager
//           com.example.Reply.parse
//
// Every duration varies around what is written, in the same way for the same seed. A call without
// one takes a few microseconds.
#pragma once
#include "parser/synth/trace.h"

// How one run of an outline differs from another. All zeros is the outline as it is written.
struct synth_variant {
    uint64_t seed;
    const char *slow_method; // As the outline names it, without its signature; or NULL.
    uint64_t slow_factor;    // For that method's own time on the CPU.
};

// `outline` must be the program's own text: a piece that uses itself never ends.
MUST_CHECK bool synth_trace_from_outline(const char *outline, struct synth_variant variant,
                                         struct synth_trace *trace, struct error *err);
