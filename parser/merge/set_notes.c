#include "parser/merge/set_notes.h"

// NULL on failure. The message of a new note is empty.
static struct set_note *add_trace(set_notes *notes, const char *code, unsigned setup,
                                  const struct set_member *member, struct error *err)
{
    size_t i = 0;
    while (i < notes->count &&
           (strcmp(notes->items[i].code, code) != 0 || notes->items[i].setup != setup))
        i++;
    if (i == notes->count &&
        !array_push(notes, err, (struct set_note){.code = code, .setup = setup}))
        return NULL;
    struct set_note *note = &notes->items[i];
    if (note->trace_count < MAX_NOTE_EXAMPLES)
        note->ids[note->trace_count] = member->id;
    note->trace_count++;
    return note;
}

static int compare_notes(const void *left, const void *right)
{
    const struct set_note *a = left;
    const struct set_note *b = right;
    const int order = compare_u64(b->trace_count, a->trace_count);
    return order ? order : strcmp(a->message, b->message);
}

static void sort_notes(set_notes *notes)
{
    if (notes->count)
        qsort(notes->items, notes->count, sizeof *notes->items, compare_notes);
}

bool set_notes_init_left_out(set_notes *notes, const struct merged_set *set, struct error *err)
{
    *notes = (set_notes){0};
    for (size_t i = 0; i < set->entries.count; i++) {
        const struct set_member *member = set->entries.items[i].member;
        if (set->entries.items[i].is_summed)
            continue;
        struct set_note *note =
            add_trace(notes, member->failure ? member->failure->code : "different_recording",
                      setup_number(member->setup), member, err);
        if (!note)
            return false;
        if (*note->message)
            continue;
        if (member->failure)
            text_join(note->message, "", "%s", member->failure->message);
        else
            text_join(note->message, "",
                      "The trace has %s, but the merged ones have %s, so their times cannot be "
                      "added.",
                      setup_describe(member->setup).text, setup_describe(set->setup).text);
    }
    sort_notes(notes);
    return true;
}

bool set_notes_init_warnings(set_notes *notes, const struct merged_set *set, struct error *err)
{
    *notes = (set_notes){0};
    for (size_t i = 0; i < set->entries.count; i++) {
        const struct set_member *member = set->entries.items[i].member;
        for (size_t j = 0; set->entries.items[i].is_summed && j < member->warnings.count; j++) {
            struct set_note *note =
                add_trace(notes, member->warnings.items[j].code, 0, member, err);
            if (!note)
                return false;
            if (!*note->message)
                text_join(note->message, "", "%s", member->warnings.items[j].message);
        }
    }
    sort_notes(notes);
    return true;
}

void set_notes_deinit(set_notes *notes)
{
    free(notes->items);
}
