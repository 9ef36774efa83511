#include "server/cli/progress.h"

#include "parser/base/clock.h"
#include "parser/base/numbers.h"
#include "parser/base/text.h"
#include "parser/base/units.h"

#include <stdio.h>
#include <unistd.h>

#define FIRST_DELAY_NS (300 * NS_PER_MS)
#define UPDATE_NS (100 * NS_PER_MS)
#define WIPE_LINE "\r\x1b[K"

enum { BAR_CELLS = 20 };

static void show(struct progress *progress, uint64_t done_bytes)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s", basename(progress->name));
    text_make_printable(name);
    int percent = (int)scale_u64(min_u64(done_bytes, progress->size_bytes), 100,
                                 max_u64(progress->size_bytes, 1));
    char bar[BAR_CELLS + 1] = "";
    for (int cell = 0; cell < BAR_CELLS; cell++)
        bar[cell] = cell < percent * BAR_CELLS / 100 ? '#' : '.';
    (void)fprintf(stderr, WIPE_LINE "Reading %s [%s] %d%% of %s", name, bar, percent,
                  format_size(progress->size_bytes).text);
    progress->is_shown = true;
}

static bool read_and_show(void *context, uint64_t offset, void *buffer, size_t capacity,
                          size_t *count_out, struct error *err)
{
    struct progress *progress = context;
    uint64_t now_ns = steady_now_ns();
    if (now_ns >= progress->due_ns) {
        show(progress, offset);
        progress->due_ns = now_ns + UPDATE_NS;
    }
    return progress->source.read_at(progress->source.context, offset, buffer, capacity, count_out,
                                    err);
}

struct input progress_start(struct progress *progress, struct input source, const char *name,
                            uint64_t size_bytes)
{
    *progress =
        (struct progress){source, name, size_bytes, steady_now_ns() + FIRST_DELAY_NS, false};
    return isatty(STDERR_FILENO) ? (struct input){read_and_show, progress} : source;
}

void progress_end(struct progress *progress)
{
    if (progress->is_shown)
        (void)fputs(WIPE_LINE, stderr);
    progress->is_shown = false;
}
