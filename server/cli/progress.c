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

struct bar {
    char text[BAR_CELLS + 1];
    int percent;
};

static struct bar draw_bar(uint64_t done, uint64_t total)
{
    struct bar bar = {.percent = (int)scale_u64(min_u64(done, total), 100, max_u64(total, 1))};
    for (int cell = 0; cell < BAR_CELLS; cell++)
        bar.text[cell] = cell < bar.percent * BAR_CELLS / 100 ? '#' : '.';
    return bar;
}

// If it is, the caller draws the line.
static bool is_due(struct progress *progress)
{
    uint64_t now_ns = steady_now_ns();
    if (now_ns < progress->due_ns)
        return false;
    progress->due_ns = now_ns + UPDATE_NS;
    progress->is_shown = true;
    return true;
}

static void show(const struct progress *progress, uint64_t done_bytes)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s", basename(progress->name));
    text_make_printable(name);
    struct bar bar = draw_bar(done_bytes, progress->size_bytes);
    (void)fprintf(stderr, WIPE_LINE "Reading %s [%s] %d%% of %s", name, bar.text, bar.percent,
                  format_size(progress->size_bytes).text);
}

static bool read_and_show(void *context, uint64_t offset, void *buffer, size_t capacity,
                          size_t *count_out, struct error *err)
{
    struct progress *progress = context;
    if (is_due(progress))
        show(progress, offset);
    return progress->source.read_at(progress->source.context, offset, buffer, capacity, count_out,
                                    err);
}

struct input progress_start(struct progress *progress, struct input source, const char *name,
                            uint64_t size_bytes)
{
    *progress =
        (struct progress){source, name, size_bytes, steady_now_ns() + FIRST_DELAY_NS, false};
    return size_bytes && isatty(STDERR_FILENO) ? (struct input){read_and_show, progress} : source;
}

void progress_end(struct progress *progress)
{
    if (progress->is_shown)
        (void)fputs(WIPE_LINE, stderr);
    progress->is_shown = false;
}

struct count_progress count_progress_start(const char *verb, const char *noun, size_t total_count)
{
    uint64_t due_ns = isatty(STDERR_FILENO) ? steady_now_ns() + FIRST_DELAY_NS : UINT64_MAX;
    return (struct count_progress){verb, noun, total_count, .line.due_ns = due_ns};
}

void count_progress_show(struct count_progress *progress)
{
    if (is_due(&progress->line))
        (void)fprintf(stderr, WIPE_LINE "%s [%s] %s of %s %s", progress->verb,
                      draw_bar(progress->done_count, progress->total_count).text,
                      format_count(progress->done_count).text,
                      format_count(progress->total_count).text, progress->noun);
}
