// How malloc() is tuned. With another C library than glibc these do nothing.
#pragma once

void tune_heap_for_serving(void);
void tune_heap_for_one_trace(void);
