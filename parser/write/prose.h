// A few sentences that are the same in JSON, in a terminal and in Markdown.
#pragma once

// Printable UTF-8. Text past its size is cut off.
struct prose {
    char text[1000];
};

// Appends our own text, with a space after a full stop.
void prose_say(struct prose *prose, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Appends a name from a trace or a query. It goes between backticks and loses its own, so that it
// cannot be read as Markdown.
void prose_say_name(struct prose *prose, const char *name);
