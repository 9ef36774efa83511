// Names without the parts that change from one build or run to the next. Each becomes a "*".
#pragma once
#include "parser/base/text_buffer.h"

// Of a method's name or signature: the numbers and hashes that compilers put into lambdas and other
// synthetic classes and methods, and the id of a method that has no name.
void stable_name_append(struct text_buffer *buffer, const char *name);

// Of a thread: all numbers, so that the threads of a pool are one.
void stable_name_append_thread(struct text_buffer *buffer, const char *name);
