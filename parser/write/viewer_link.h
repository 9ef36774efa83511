// Links from a finding into the viewer.
#pragma once
#include "parser/base/writer.h"
#include "parser/findings/findings.h"

// Writes what follows "/t/ID?" in a link to a place on the selection's first thread. None of it
// needs escaping in JSON.
void write_viewer_query(struct writer *out, const struct selection *selection, struct place place,
                        const char *tab);

// The same for a finding. A cost on that thread keeps the whole range, and a search for its rule's
// patterns marks all of its calls.
void write_finding_query(struct writer *out, const struct selection *selection,
                         const struct finding *finding);
