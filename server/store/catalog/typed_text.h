// Labels, titles and searches as people type them. The pages' trace-labels.js has the same rules.
#pragma once
#include "parser/base/error.h"
#include "parser/base/text.h"

// Without white space of any script at both ends.
struct span typed_text_trim(struct span text);

// Takes the next word, which white space or commas end. It is empty once there are no more.
struct span typed_text_next_word(struct span *rest);

// Whether each of `words` is a part of `text`.
bool typed_text_has_words(const char *text, const char *words);

// The text in a form in which neither case nor the way that a letter is composed matters. The
// caller frees it.
MUST_CHECK char *typed_text_fold(const char *text, struct error *err);

struct typed_label {
    struct span text; // All of it.
    struct span key;
    struct span value;
    bool has_value; // Whether there is a '='.
};

// Takes the next label, and returns false once there are no more. Keys and values are trimmed.
//
// A comma ends a label where "KEY=" follows, unless the value is itself a list of such pairs, as in
// "params=size=10,mode=fast". Spaces separate labels only where every word is one.
bool typed_label_next(struct span *rest, struct typed_label *label_out);
