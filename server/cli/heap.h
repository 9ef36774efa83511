// Tunes the process for its work.
#pragma once

// These do nothing unless the C library is glibc.
void tune_heap_for_serving(void);
void tune_heap_for_one_trace(void);

// From the usual 1,024 open files to as many as the system allows.
void raise_descriptor_limit(void);
