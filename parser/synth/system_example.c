// Plays a script of an invented app's main thread, and writes what a device would have recorded.
#include "parser/synth/example.h"

#include "parser/base/memory.h"
#include "parser/base/numbers.h"
#include "parser/base/units.h"

#include <stdio.h>

#define PACKAGE "com.example.notes"
#define BOOT_NS (5000 * NS_PER_SECOND)

enum { VSYNC_US = 16667 };

enum { SYSTEM_SERVER = 1500, BINDER = 1520, MAIN = 4242, RENDER = 4260, WORKER = 4271, GC = 4250 };

static const struct {
    uint32_t tid;
    uint32_t pid;
    const char *name;
} threads[] = {
    {SYSTEM_SERVER, SYSTEM_SERVER, "system_server"},
    {BINDER, SYSTEM_SERVER, "binder:1500_2"},
    {MAIN, MAIN, PACKAGE},
    {RENDER, MAIN, "RenderThread"},
    {WORKER, MAIN, "DefaultDispatch"},
    {GC, MAIN, "HeapTaskDaemon"},
};

// A step lasts `us` microseconds, unless its comment says otherwise.
enum step_kind {
    OPEN,  // Runs, and leaves its section open.
    CLOSE, // Runs, and closes the innermost one.
    RUN,   // A whole section.
    READ,
    PREEMPTED,
    CALL,      // A Binder call.
    LOCKED,    // Waits for a lock that the worker holds.
    COLLECTED, // Waits for a garbage collection.
    FRAME,     // Waits for the next vsync, and opens a frame.
    DRAW,      // Closes the frame, and lets RenderThread draw it in that time.
    FRAMES,    // `us` frames that are in time.
    START,     // An asynchronous section.
    FINISH,
};

// clang-format off
static const struct step {
    enum step_kind kind;
    uint32_t us;
    const char *name;
} script[] = {
    {RUN, 5200, "PostFork"},
    {OPEN, 2100, "ActivityThreadMain"}, {CALL, 6400, NULL}, {CLOSE, 300, NULL},
    {OPEN, 3000, "bindApplication"},
        {OPEN, 4100, "OpenDexFilesFromOat(/data/app/" PACKAGE "/base.apk)"},
            {READ, 31000, NULL}, {CLOSE, 6200, NULL},
        {RUN, 2800, "ResourcesManager#getResources"},
        {OPEN, 1200, "makeApplication"},
            {RUN, 3900, "VerifyClass " PACKAGE ".NotesApplication"}, {CLOSE, 500, NULL},
        {OPEN, 900, "Startup"},
            {OPEN, 7400, "WorkManagerInitializer"}, {CALL, 2300, NULL}, {CLOSE, 1800, NULL},
            {RUN, 3100, "EmojiCompatInitializer"}, {CLOSE, 200, NULL},
        {OPEN, 9000, "Analytics.init"},
            {CALL, 18500, NULL}, {PREEMPTED, 7300, NULL}, {CALL, 9100, NULL}, {CLOSE, 4000, NULL},
        {CLOSE, 1100, NULL},
    {OPEN, 4300, "activityStart"},
        {OPEN, 3500, "performCreate:" PACKAGE ".MainActivity"},
            {OPEN, 5200, "inflate"},
                {RUN, 8800, "androidx.recyclerview.widget.RecyclerView"},
                {RUN, 6100, "VerifyClass " PACKAGE ".ui.SearchBar"},
                {RUN, 21400, PACKAGE ".ui.SearchBar"}, {CLOSE, 2600, NULL},
            {OPEN, 2000, "NoteDatabase.open"}, {READ, 24000, NULL}, {CLOSE, 11500, NULL},
            {START, 0, "load notes"}, {CLOSE, 1500, NULL},
        {CLOSE, 1900, NULL},
    {OPEN, 3800, "activityResume"}, {CALL, 4700, NULL}, {CLOSE, 2200, NULL},
    {FRAME, 400, NULL},
        {OPEN, 900, "traversal"},
            {RUN, 9600, "measure"}, {OPEN, 1500, "relayoutWindow"}, {CALL, 7900, NULL},
            {CLOSE, 600, NULL}, {RUN, 5400, "layout"}, {RUN, 4100, "draw"}, {CLOSE, 200, NULL},
        {DRAW, 19000, NULL},
    {FRAMES, 7, NULL},
    {FINISH, 0, "load notes"}, {RUN, 400, "reportFullyDrawn() for " PACKAGE "/.MainActivity"},
    {FRAMES, 14, NULL},
    {FRAME, 300, NULL},
        {OPEN, 500, "animation"}, {OPEN, 1200, "RV OnBindView"}, {LOCKED, 34000, NULL},
            {CLOSE, 900, NULL}, {CLOSE, 200, NULL},
        {RUN, 2400, "traversal"}, {DRAW, 4200, NULL},
    {FRAMES, 11, NULL},
    {FRAME, 300, NULL},
        {OPEN, 400, "Recomposer:recompose"}, {OPEN, 9800, "Compose:recompose"},
            {COLLECTED, 12500, NULL}, {CLOSE, 3300, NULL}, {CLOSE, 300, NULL},
        {RUN, 2900, "traversal"}, {DRAW, 4600, NULL},
    {FRAMES, 9, NULL},
    {FRAME, 300, NULL}, {RUN, 2600, "traversal"}, {DRAW, 27000, "shader_compile"},
    {FRAMES, 12, NULL},
};
// clang-format on

struct player {
    struct writer *out;
    uint64_t now_us; // Of the main thread.
    uint64_t frame_us;
    uint64_t drawn_us; // When RenderThread is free again.
    uint32_t frame_id;
    uint32_t last_id;
};

// A protobuf message. None here is longer than this.
struct message {
    uint8_t bytes[512];
    size_t length;
};

static void add_varint(struct message *to, uint64_t value)
{
    char *start = (char *)to->bytes;
    to->length = (size_t)(put_varint(start + to->length, value) - start);
}

// These three return the message with one more field.
static struct message number(struct message to, uint32_t field, uint64_t value)
{
    add_varint(&to, field << 3);
    add_varint(&to, value);
    return to;
}

static struct message bytes(struct message to, uint32_t field, const void *start, size_t length)
{
    add_varint(&to, field << 3 | 2);
    add_varint(&to, length);
    memcpy(to.bytes + to.length, start, length);
    to.length += length;
    return to;
}

static struct message nest(struct message to, uint32_t field, struct message inner)
{
    return bytes(to, field, inner.bytes, inner.length);
}

static const struct message empty;

// The field numbers below are those that parser/read/perfetto_packets.c and perfetto_ftrace.c name.
static void write_packet(struct player *player, uint64_t us, uint32_t field, struct message payload)
{
    struct message packet =
        nest(number(number(empty, 8, BOOT_NS + us * NS_PER_US), 10, 1), field, payload);
    struct message framed = nest(empty, 1, packet);
    write_bytes(player->out, framed.bytes, framed.length);
}

// Each thread has the CPU of this number to itself.
static size_t place_of(uint32_t tid)
{
    size_t place = 0;
    while (threads[place].tid != tid)
        place++;
    return place;
}

static void write_event(struct player *player, uint32_t tid, uint64_t us, uint32_t field,
                        struct message body)
{
    struct message event = number(number(empty, 1, BOOT_NS + us * NS_PER_US), 2, tid);
    write_packet(player, us, 1, nest(number(empty, 1, place_of(tid)), 2, nest(event, field, body)));
}

static void mark(struct player *player, uint32_t tid, uint64_t us, char kind, const char *name)
{
    char text[300];
    int length = snprintf(text, sizeof text, "%c|%u%s%s%s\n", kind, threads[place_of(tid)].pid,
                          name ? "|" : "", name ? name : "", strchr("SF", kind) ? "|0" : "");
    write_event(player, tid, us, 3, bytes(empty, 2, text, (size_t)length));
}

enum kernel_state { KERNEL_RUNNABLE, KERNEL_SLEEPING, KERNEL_UNINTERRUPTIBLE };

static void switch_out(struct player *player, uint32_t tid, uint64_t us, enum kernel_state state)
{
    write_event(player, tid, us, 4, number(number(number(empty, 2, tid), 4, state), 6, 0));
}

// The thread is woken a little before it runs.
static void switch_in(struct player *player, uint32_t tid, uint64_t us)
{
    write_event(player, tid, us - 60, 20, number(empty, 2, tid));
    write_event(player, tid, us, 4, number(number(empty, 2, 0), 6, tid));
}

// Another thread wakes for one section, which may have another inside.
static void work(struct player *player, uint32_t tid, uint64_t from_us, uint64_t to_us,
                 const char *name, const char *inner)
{
    switch_in(player, tid, from_us);
    mark(player, tid, from_us, 'B', name);
    if (inner) {
        mark(player, tid, from_us + (to_us - from_us) / 8, 'B', inner);
        mark(player, tid, to_us - (to_us - from_us) / 8, 'E', NULL);
    }
    mark(player, tid, to_us, 'E', NULL);
    switch_out(player, tid, to_us, KERNEL_SLEEPING);
}

// It takes more than 100 microseconds.
static void pause_main(struct player *player, uint64_t us, enum kernel_state state)
{
    switch_out(player, MAIN, player->now_us, state);
    player->now_us += us;
    if (state == KERNEL_UNINTERRUPTIBLE)
        write_event(player, MAIN, player->now_us - 60, 18, number(number(empty, 1, MAIN), 3, 1));
    switch_in(player, MAIN, player->now_us);
}

static void call_system(struct player *player, uint64_t us)
{
    uint32_t call = ++player->last_id;
    uint32_t reply = ++player->last_id;
    uint64_t from_us = player->now_us;
    write_event(player, MAIN, from_us, 50, number(number(empty, 1, call), 3, SYSTEM_SERVER));
    write_event(player, BINDER, from_us + 50, 51, number(empty, 1, call));
    write_event(player, BINDER, from_us + us - 100, 50,
                number(number(number(empty, 1, reply), 3, MAIN), 5, 1));
    pause_main(player, us, KERNEL_SLEEPING);
    write_event(player, MAIN, player->now_us, 51, number(empty, 1, reply));
}

static void wait_for(struct player *player, uint64_t us, const char *name, uint32_t tid,
                     const char *work_name)
{
    work(player, tid, player->now_us - 6000, player->now_us + us - 100, work_name, NULL);
    mark(player, MAIN, player->now_us, 'B', name);
    pause_main(player, us, KERNEL_SLEEPING);
    mark(player, MAIN, player->now_us, 'E', NULL);
}

static void begin_frame(struct player *player, uint64_t us)
{
    char name[64];
    uint64_t free_us = max_u64(player->now_us, player->drawn_us) + 200;
    pause_main(player, free_us - free_us % VSYNC_US + VSYNC_US - player->now_us, KERNEL_SLEEPING);
    player->frame_us = player->now_us;
    (void)snprintf(name, sizeof name, "Choreographer#doFrame %u", ++player->frame_id);
    mark(player, MAIN, player->now_us, 'B', name);
    player->now_us += us;
}

static void write_timeline(struct player *player, uint32_t field, uint64_t end_us)
{
    struct message cookie = number(empty, 1, ++player->last_id);
    struct message start =
        number(number(number(cookie, 2, player->frame_id), 3, player->frame_id), 4, MAIN);
    write_packet(player, player->frame_us, 76,
                 nest(empty, field, bytes(start, 5, PACKAGE, strlen(PACKAGE))));
    write_packet(player, end_us, 76, nest(empty, 5, cookie));
}

static void draw_frame(struct player *player, uint64_t us, const char *inner)
{
    char name[64];
    bool is_first = !player->drawn_us;
    (void)snprintf(name, sizeof name, "DrawFrames %u", player->frame_id);
    player->drawn_us = player->now_us + us;
    work(player, RENDER, player->now_us, player->drawn_us, name, inner ? inner : "flush commands");
    mark(player, MAIN, player->now_us, 'B', "postAndWait");
    pause_main(player, 350, KERNEL_SLEEPING);
    mark(player, MAIN, player->now_us, 'E', NULL);
    mark(player, MAIN, player->now_us += 40, 'E', NULL);
    write_timeline(player, 3, player->frame_us + VSYNC_US);
    write_timeline(player, 4, player->drawn_us);
    if (is_first)
        mark(player, SYSTEM_SERVER, player->drawn_us + 2000, 'F', "launching: " PACKAGE);
}

static void play_smooth_frames(struct player *player, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        begin_frame(player, 300);
        mark(player, MAIN, player->now_us, 'B', "traversal");
        mark(player, MAIN, player->now_us += 1800 + player->frame_id * 379 % 1500, 'E', NULL);
        draw_frame(player, 3200 + player->frame_id * 613 % 1900, NULL);
    }
}

static void play(struct player *player, const struct step *step)
{
    switch (step->kind) {
    case OPEN:
    case RUN:
    case CLOSE:
        if (step->kind != CLOSE)
            mark(player, MAIN, player->now_us, 'B', step->name);
        player->now_us += step->us;
        if (step->kind != OPEN)
            mark(player, MAIN, player->now_us, 'E', NULL);
        break;
    case READ:
    case PREEMPTED:
        pause_main(player, step->us, step->kind == READ ? KERNEL_UNINTERRUPTIBLE : KERNEL_RUNNABLE);
        break;
    case CALL:
        call_system(player, step->us);
        break;
    case LOCKED:
        wait_for(player, step->us,
                 "monitor contention with owner DefaultDispatch (4271) at void " PACKAGE
                 ".NoteStore.save()(NoteStore.kt:48) waiters=0 blocking from int " PACKAGE
                 ".NoteStore.count()(NoteStore.kt:21)",
                 WORKER, "NoteStore.save");
        break;
    case COLLECTED:
        wait_for(player, step->us, "GC: Wait For Completion Alloc", GC,
                 "Background concurrent copying GC");
        break;
    case FRAME:
        begin_frame(player, step->us);
        break;
    case DRAW:
        draw_frame(player, step->us, step->name);
        break;
    case FRAMES:
        play_smooth_frames(player, step->us);
        break;
    case START:
    case FINISH:
        mark(player, MAIN, player->now_us, step->kind == START ? 'S' : 'F', step->name);
        break;
    }
}

void write_example_system_trace(struct writer *out)
{
    struct player player = {.out = out, .now_us = 24000, .frame_id = 1000};
    write_packet(&player, 0, 45, bytes(empty, 2, "synthetic", strlen("synthetic")));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        const char *name = threads[i].name;
        bool is_main = threads[i].tid == threads[i].pid;
        struct message id = number(empty, 1, threads[i].tid);
        struct message row = is_main ? bytes(id, 3, name, strlen(name))
                                     : number(bytes(id, 2, name, strlen(name)), 3, threads[i].pid);
        write_packet(&player, 0, 2, nest(empty, is_main ? 1 : 2, row));
    }
    work(&player, SYSTEM_SERVER, 1000, 1400, "MetricsLogger:launchObserverNotifyIntentStarted",
         NULL);
    mark(&player, SYSTEM_SERVER, 2500, 'S', "launching: " PACKAGE);
    switch_in(&player, MAIN, player.now_us);
    for (size_t i = 0; i < COUNT_OF(script); i++)
        play(&player, &script[i]);
    switch_out(&player, MAIN, player.now_us, KERNEL_SLEEPING);
}
