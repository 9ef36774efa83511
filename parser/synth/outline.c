#include "parser/synth/outline.h"

#include "parser/base/random.h"
#include "parser/base/text.h"
#include "parser/base/units.h"

#include <stdio.h>

enum { MAX_NESTING = 256, MAX_METHOD_BYTES = 512, DEFAULT_CPU_NS = 12000 };

enum line_kind { LINE_THREAD, LINE_DEFINE, LINE_CALL, LINE_USE, LINE_BODY, LINE_WAIT };

struct line {
    enum line_kind kind;
    const char *name; // The name of the thread, piece or method.
    const char *argument;
    uint64_t cpu_ns;
    uint64_t wait_ns;
    uint64_t number; // The thread's id, or how many times the line runs.
    size_t indent;
    size_t end; // The line after its last descendant.
};

// A line that is running.
struct frame {
    size_t line;
    size_t next; // Of the lines that it runs, up to `end`.
    size_t end;
    uint64_t runs_left;
    uint64_t method_id;
    size_t outer_scope; // The frame of the `use` whose piece holds this line; 0 for none.
    size_t inner_scope; // The same for the lines that it runs.
    const char *argument;
};

struct player {
    ARRAY(struct line) lines;
    struct frame frames[MAX_NESTING];
    size_t depth;
    struct synth_record now;
    uint64_t random_state;
    struct synth_variant variant;
    struct synth_trace *trace;
};

static bool refuse(const char *problem, const char *word, struct error *err)
{
    return error_set(err, ERROR_USAGE, "bad_outline", "The outline has %s: '%s'.", problem, word);
}

static const char *take_word(char **rest)
{
    return *rest ? strsep(rest, " ") : "";
}

static bool parse_details(char *rest, struct line *line, struct error *err)
{
    while (rest) {
        const char *word = take_word(&rest);
        if (strcmp(word, "wait") == 0 && parse_duration(take_word(&rest), &line->wait_ns))
            continue;
        if (parse_duration(word, &line->cpu_ns))
            continue;
        if (word[0] == 'x' && span_to_u64(span_of(word + 1), 10, &line->number) && line->number)
            continue;
        if (line->kind != LINE_USE || *line->argument)
            return refuse("a word out of place", word, err);
        line->argument = word;
    }
    return true;
}

static bool parse_line(char *rest, struct line *line, struct error *err)
{
    if (text_starts_with(rest, "wait ")) {
        line->kind = LINE_WAIT;
        return parse_details(rest, line, err);
    }
    const char *first = take_word(&rest);
    if (strcmp(first, "thread") == 0) {
        line->kind = LINE_THREAD;
        if (!span_to_u64(span_of(take_word(&rest)), 10, &line->number) || !rest)
            return refuse("a thread without an id and a name", first, err);
        line->name = rest;
        return true;
    }
    line->kind = strcmp(first, "define") == 0 ? LINE_DEFINE
                 : strcmp(first, "use") == 0  ? LINE_USE
                 : strcmp(first, "...") == 0  ? LINE_BODY
                                              : LINE_CALL;
    line->name = line->kind == LINE_DEFINE || line->kind == LINE_USE ? take_word(&rest) : first;
    line->cpu_ns = line->kind == LINE_CALL ? DEFAULT_CPU_NS : 0;
    return parse_details(rest, line, err);
}

static bool is_slowed(const struct line *line, const struct synth_variant *variant)
{
    return line->kind == LINE_CALL && variant->slow_method &&
           span_equals((struct span){line->name, strcspn(line->name, "(")}, variant->slow_method);
}

// Cuts `outline` into words, which the lines borrow.
static bool parse_outline(struct player *player, char *outline, struct error *err)
{
    size_t open[MAX_NESTING];
    size_t depth = 0;
    for (char *rest = outline; rest;) {
        char *text = strsep(&rest, "\n");
        struct line line = {.argument = "", .number = 1, .indent = strspn(text, " ")};
        text += line.indent;
        if (!*text || *text == '#')
            continue;
        bool is_chained = text_starts_with(text, "> ");
        while (depth && player->lines.items[open[depth - 1]].indent >= line.indent + is_chained)
            depth--;
        if (depth == MAX_NESTING)
            return refuse("too much nesting", text, err);
        open[depth++] = player->lines.count;
        if (!parse_line(is_chained ? text + 2 : text, &line, err))
            return false;
        line.cpu_ns *= is_slowed(&line, &player->variant) ? player->variant.slow_factor : 1;
        if (!array_push(&player->lines, err, line))
            return false;
        for (size_t i = 0; i < depth; i++)
            player->lines.items[open[i]].end = player->lines.count;
    }
    return true;
}

// Varies `ns` by up to 30%, and now and then triples a short time. The result is in whole µs.
static uint64_t vary(struct player *player, uint64_t ns)
{
    uint64_t percent = 70 + random_below(&player->random_state, 61);
    if (ns < NS_PER_MS && random_below(&player->random_state, 12) == 0)
        percent *= 3;
    return (ns * percent / 100 + NS_PER_US - 1) / NS_PER_US * NS_PER_US;
}

static void spend(struct player *player, uint64_t cpu_ns, uint64_t wait_ns)
{
    cpu_ns = vary(player, cpu_ns);
    player->now.cpu_ns += cpu_ns;
    player->now.wall_ns += cpu_ns + vary(player, wait_ns);
}

static bool add_record(struct player *player, const struct frame *frame, enum synth_action action,
                       struct error *err)
{
    player->now.method_id = frame->method_id;
    player->now.action = action;
    return synth_trace_add_record(player->trace, player->now, err);
}

static bool enter_call(struct player *player, struct frame *frame, struct error *err)
{
    const char *name = player->lines.items[frame->line].name;
    int before = (int)strcspn(name, "%");
    char method[MAX_METHOD_BYTES];
    (void)snprintf(method, sizeof method, "%.*s%s%s", before, name,
                   name[before] ? player->frames[frame->outer_scope].argument : "",
                   name[before] ? name + before + 1 : "");
    // Its caller does a little work between any two calls.
    spend(player, NS_PER_US, 0);
    return synth_trace_method_id(player->trace, method, &frame->method_id, err) &&
           add_record(player, frame, SYNTH_ENTER, err);
}

static bool find_piece(const struct player *player, const char *name, size_t *line_out,
                       struct error *err)
{
    for (size_t i = 0; i < player->lines.count; i = player->lines.items[i].end) {
        const struct line *line = &player->lines.items[i];
        if (line->kind == LINE_DEFINE && strcmp(line->name, name) == 0) {
            *line_out = i;
            return true;
        }
    }
    return refuse("no such piece", name, err);
}

// Starts one run of the innermost frame's line.
static bool begin_run(struct player *player, struct error *err)
{
    struct frame *frame = &player->frames[player->depth - 1];
    const struct frame *scope = &player->frames[frame->outer_scope];
    const struct line *line = &player->lines.items[frame->line];
    size_t parent = frame->line;
    frame->inner_scope = frame->outer_scope;
    if (line->kind == LINE_USE) {
        frame->inner_scope = player->depth - 1;
        frame->argument = strcmp(line->argument, "%") == 0 ? scope->argument : line->argument;
        if (!find_piece(player, line->name, &parent, err))
            return false;
    } else if (line->kind == LINE_BODY) {
        if (!frame->outer_scope)
            return refuse("a word outside any piece", line->name, err);
        frame->inner_scope = scope->outer_scope;
        parent = scope->line;
    } else if (line->kind == LINE_CALL && !enter_call(player, frame, err)) {
        return false;
    }
    frame->next = parent + 1;
    frame->end = player->lines.items[parent].end;
    spend(player, line->cpu_ns / 2, line->wait_ns);
    return true;
}

static bool end_run(struct player *player, struct error *err)
{
    struct frame *frame = &player->frames[player->depth - 1];
    const struct line *line = &player->lines.items[frame->line];
    spend(player, line->cpu_ns / 2, 0);
    if (line->kind == LINE_CALL && !add_record(player, frame, SYNTH_EXIT, err))
        return false;
    if (--frame->runs_left)
        return begin_run(player, err);
    player->depth--;
    return true;
}

static bool begin_line(struct player *player, size_t index, size_t scope, struct error *err)
{
    const struct line *line = &player->lines.items[index];
    if (player->depth == MAX_NESTING)
        return refuse("too much nesting", line->name, err);
    player->frames[player->depth++] = (struct frame){
        .line = index,
        .runs_left = line->kind == LINE_THREAD ? 1 : line->number,
        .outer_scope = scope,
        .argument = "",
    };
    return begin_run(player, err);
}

static bool play_thread(struct player *player, size_t index, struct error *err)
{
    const struct line *thread = &player->lines.items[index];
    player->now = (struct synth_record){.thread_id = (uint32_t)thread->number};
    player->random_state = thread->number + (player->variant.seed << 32);
    if (!synth_trace_add_thread(player->trace, player->now.thread_id, thread->name, err) ||
        !begin_line(player, index, 0, err))
        return false;
    while (player->depth) {
        struct frame *frame = &player->frames[player->depth - 1];
        size_t child = frame->next;
        if (child != frame->end)
            frame->next = player->lines.items[child].end;
        if (child == frame->end ? !end_run(player, err)
                                : !begin_line(player, child, frame->inner_scope, err))
            return false;
    }
    return true;
}

static bool play_threads(struct player *player, struct error *err)
{
    for (size_t i = 0; i < player->lines.count; i = player->lines.items[i].end)
        if (player->lines.items[i].kind == LINE_THREAD && !play_thread(player, i, err))
            return false;
    return true;
}

bool synth_trace_from_outline(const char *outline, struct synth_variant variant,
                              struct synth_trace *trace, struct error *err)
{
    char *text = strdup(outline);
    if (!text)
        return error_no_memory(err);
    struct player player = {.variant = variant, .trace = trace};
    bool played = parse_outline(&player, text, err) && play_threads(&player, err);
    free(player.lines.items);
    free(text);
    return played;
}
