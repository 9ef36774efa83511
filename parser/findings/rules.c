#include "parser/findings/rules.h"

#include "parser/base/cancel.h"
#include "parser/model/categories.h"

#define METHODS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SECTIONS METHODS
#define FRAME_METHODS METHODS("android.view.Choreographer.doFrame")
#define FRAME_SECTIONS SECTIONS("Choreographer#doFrame")

// Names with "::" are native, and turn up only in simpleperf recordings.
// clang-format off
const struct rule cost_rules[COST_RULE_COUNT] = {
    {"binder", "Binder calls",
     "Each call waits for another process. Where your code asks, cache the answer, or ask from a "
     "background thread.",
     .methods = METHODS(
         "android.os.BinderProxy.transact", "android.os.BinderProxy.transactNative",
         "android::BpBinder::transact(*"),
     .framework_advice = "The framework makes these calls by itself, for its windows and "
                         "activities. A system trace shows what the other process did meanwhile.",
     .sections = SECTIONS("binder transaction"),
     .wait_kinds = 1 << WAIT_BINDER,
     .lists_callers = true},

    {"lock_contention", "Lock contention",
     "Another thread holds the lock: shorten what its owner does under it, or do not share it.",
     .sections = SECTIONS("monitor contention*", "Lock contention on *"),
     .wait_kinds = 1 << WAIT_MONITOR | 1 << WAIT_LOCK},

    // R8 moves static methods between classes, so the class says nothing.
    {"run_blocking", "runBlocking",
     "The thread stands still until the coroutine ends: launch it, and take its result later.",
     .methods = METHODS(".runBlocking", ".runBlocking$default", ".runBlockingK", ".runBlockingK$default")},

    {"wait", "Waits and locks",
     "The thread stands still for another: take the result in a callback, or start the work sooner.",
     .methods = METHODS(
         "java.lang.Object.wait", "java.lang.Thread.sleep", "sun.misc.Unsafe.park",
         "jdk.internal.misc.Unsafe.park", "java.lang.VMThread.sleep",
         "art::Monitor::Lock*", "void art::Monitor::Lock*", "art::Monitor::Wait(*")},

    {"file_io", "File I/O",
     "Storage can stall for any length of time: read and write on a background thread.",
     .methods = METHODS(
         "java.io.FileInputStream", "java.io.FileOutputStream", "java.io.RandomAccessFile",
         "java.io.FileDescriptor.sync", "java.io.File.exists", "java.io.File.isDirectory",
         "java.io.File.isFile", "java.io.File.length", "java.io.File.lastModified",
         "java.io.File.list*", "java.io.File.mkdir*", "java.io.File.create*",
         "java.io.File.delete", "java.io.File.renameTo", "java.io.File.can*",
         "java.io.File.getCanonical*", "java.nio.file.Files", "sun.nio.ch.FileChannelImpl",
         "java.util.zip.ZipFile", "android.os.FileUtils.sync", "android.os.StatFs",
         "android.content.res.AssetManager.open",
         "android.content.res.AssetManager$AssetInputStream")},

    {"network_io", "Network I/O",
     "The network can take seconds: make the request asynchronous.",
     .methods = METHODS(
         "java.net.Socket.connect", "java.net.SocketInputStream",
         "java.net.SocketOutputStream", "java.net.DatagramSocket.send",
         "java.net.DatagramSocket.receive", "java.net.InetAddress.getAllByName",
         "java.net.InetAddress.getByName", "sun.nio.ch.SocketChannelImpl",
         "com.android.okhttp.internal.huc.HttpURLConnectionImpl.execute",
         "com.android.org.conscrypt.NativeSsl.doHandshake", "okhttp3.RealCall.execute",
         "okhttp3.internal.connection.RealCall.execute")},

    {"sqlite", "SQLite",
     "Open and query the database on a background thread, and batch writes in one transaction.",
     .methods = METHODS(
         "android.database.sqlite", "androidx.sqlite.driver", "net.sqlcipher.database",
         "net.zetetic.database.sqlcipher", "io.requery.android.database.sqlite")},

    {"shared_preferences", "SharedPreferences",
     "The first read waits for the whole file: open it early, keep it small, and avoid commit().",
     .methods = METHODS(
         "android.app.SharedPreferencesImpl", "android.app.ContextImpl.getSharedPreferences",
         "android.app.QueuedWork.waitToFinish",
         "androidx.security.crypto.EncryptedSharedPreferences")},

    {"inflation", "Layout inflation",
     "Flatten the layout, and put what is not visible at first behind a ViewStub.",
     .methods = METHODS("android.view.LayoutInflater.inflate"),
     .sections = SECTIONS("inflate")},

    {"recomposition", "Recomposition",
     "Read state as late as you can, keep parameters stable, and remember what is costly to compute.",
     .sections = SECTIONS("Recomposer:recompose", "Compose:recompose", "Compose:applyChanges")},

    {"list_rows", "Creating and binding list rows",
     "Reuse the rows' views, and bind only data that is ready: load and format it beforehand.",
     .sections = SECTIONS(
         "RV OnBindView", "RV CreateView", "RV onBindViewHolder*", "RV onCreateViewHolder*",
         "obtainView", "setupListItem", "setupGridItem", "compose:lazy*")},

    {"resources", "Loading resources",
     "Use fewer and simpler drawables and fonts on the first screen.",
     .sections = SECTIONS("res/*", "ResourcesManager#*", "LoadApkAssets*", "AssetManager::*")},

    {"dex_opening", "Opening DEX files",
     "Ship less code and a Baseline Profile, and store the DEX files uncompressed.",
     .sections = SECTIONS("OpenDexFilesFromOat*", "Open dex file*", "Extract dex file*")},

    {"class_verification", "Class verification",
     "These classes were not verified at install time: measure a compiled release build, and move "
     "calls of newer APIs into classes of their own.",
     .sections = SECTIONS("VerifyClass")},

    {"gc", "Waiting for garbage collection",
     "The heap was full, or the code asked for a collection: allocate less, and drop System.gc().",
     .sections = SECTIONS("* GC", "GC: Wait For Completion*")},

    {"background_gc", "Garbage collection",
     "It competes with the app for processors: allocate less during the launch and in each frame.",
     .sections = SECTIONS("* GC"), .is_in_background = true, .is_only_for_main = true},

    {"jit", "JIT compilation",
     "This code ran interpreted until it was compiled: add it to the Baseline Profile.",
     .sections = SECTIONS("JIT compiling"), .is_in_background = true},

    {"shader_compilation", "Compiling shaders",
     "The first use of an effect compiles it: use fewer kinds of shadows, blurs and clips.",
     .sections = SECTIONS("shader_compile", "linkProgram", "Build GL Shader"),
     .is_in_background = true},

    {"class_loading", "Class loading",
     "Ship a Baseline Profile and a startup profile, and put off what the first screen does not use.",
     .methods = METHODS(
         "java.lang.ClassLoader.loadClass", "java.lang.Class.forName",
         "java.lang.Class.classForName", "dalvik.system.BaseDexClassLoader.findClass",
         "art::ClassLinker::DefineClass(*", "art::ClassLinker::VerifyClass(*"),
     .sections = SECTIONS("Class loading")},

    {"json", "JSON",
     "Parse on a background thread, with generated adapters in place of reflection.",
     .methods = METHODS(
         "org.json", "android.util.JsonReader", "android.util.JsonWriter", "com.google.gson",
         "com.squareup.moshi", "com.fasterxml.jackson", "com.alibaba.fastjson",
         "com.alibaba.fastjson2", "kotlinx.serialization.json")},

    {"image_decoding", "Image decoding",
     "Decode on a background thread, at the size that is shown.",
     .methods = METHODS(
         "android.graphics.BitmapFactory.decode*", "android.graphics.BitmapFactory.nativeDecode*",
         "android.graphics.ImageDecoder.decode*",
         "android.graphics.BitmapRegionDecoder.decodeRegion"),
     .sections = SECTIONS("ImageDecoder*", "decodeBitmap", "Decoding *")},

    {"measure", "Measuring views",
     "Nest fewer layouts that measure their children twice, and call requestLayout() less often.",
     .methods = METHODS("android.view.View.measure", "android.view.ViewRootImpl.performMeasure"),
     .sections = SECTIONS("measure", "AndroidOwner:onMeasure"),
     .lists_inside = METHODS(".onMeasure")},

    {"layout", "Laying out views",
     "Lists create and bind their rows here: keep that short, and update only what changed.",
     .methods = METHODS(
         "android.view.View.layout", "android.view.ViewGroup.layout",
         "android.view.ViewRootImpl.performLayout"),
     .sections = SECTIONS("layout", "AndroidOwner:measureAndLayout"),
     .lists_inside = METHODS(".onLayout")},

    {"render_thread", "Waiting for RenderThread",
     "RenderThread or the GPU is behind: upload smaller bitmaps, and draw fewer layers. A system "
     "trace shows which.",
     .methods = METHODS(
         ".nSyncAndDrawFrame", "android.graphics.HardwareRenderer.syncAndDrawFrame",
         "android.graphics.HardwareRenderer.nFence", "android.view.ThreadedRenderer.nFence",
         "android.graphics.HardwareRenderer.nStopDrawing",
         "android.view.ThreadedRenderer.nStopDrawing",
         "android.graphics.HardwareRenderer.nPause", "android.view.ThreadedRenderer.nPauseSurface",
         "android.graphics.HardwareRenderer.nSetStopped",
         "android.view.ThreadedRenderer.nSetStopped",
         "android.graphics.HardwareRenderer.nDestroy*", "android.view.ThreadedRenderer.nDestroy*",
         "android::uirenderer::renderthread::RenderProxy::syncAndDrawFrame(*"),
     .sections = render_thread_waits,
     .section_advice = "RenderThread or the GPU is behind: upload smaller bitmaps, and draw fewer "
                       "layers."},
};

const struct rule unexplained_rule = {
    "unexplained", "Other work",
    .advice = "No rule explains this time: open its heaviest methods in the flame graph.",
    .section_advice = "No rule explains this time: open its heaviest sections in the flame graph."};

const struct rule untraced_rule = {
    "untraced", "Work outside any section",
    .advice = "The trace does not say what ran: add trace sections, or record stack samples too."};

const struct rule phase_rules[PHASE_COUNT] = {
    {"before_app", .title = "Before the app's own work"},
    {"bind_application", "Binding the application",
     .methods = METHODS("android.app.ActivityThread.handleBindApplication"),
     .sections = SECTIONS("bindApplication")},
    {"content_providers", "Content providers",
     .methods = METHODS("android.app.ActivityThread.installContentProviders")},
    {"application_on_create", "Application.onCreate",
     .methods = METHODS("android.app.Instrumentation.callApplicationOnCreate")},
    {"launch_activity", "Launching the activity",
     .methods = METHODS("android.app.ActivityThread.performLaunchActivity"),
     .sections = SECTIONS("activityStart")},
    {"resume_activity", "Resuming the activity",
     .methods = METHODS("android.app.ActivityThread.handleResumeActivity"),
     .sections = SECTIONS("activityResume")},
    {"first_frame", "First frame", .methods = FRAME_METHODS, .sections = FRAME_SECTIONS},
    {"first_draw", .title = "First draw on RenderThread"},
};

const struct rule slow_frame_rule = {
    "slow_frame", "Slowest frame",
    "A frame has 16.7 ms at 60 Hz: keep loading out of measuring, binding and drawing.",
    .methods = FRAME_METHODS, .sections = FRAME_SECTIONS};

const struct rule long_stretch_rule = {
    "long_stretch", "Longest stretch away from the message loop",
    "No input is handled meanwhile, and 5 s of that is an ANR: split the work up, or move it.",
    .methods = METHODS(
         "android.os.Looper.loop", "android.os.Looper.loopOnce", "android.os.MessageQueue.next",
         "android.os.MessageQueue.nextLegacy", "android.os.MessageQueue.nextConcurrent",
         "android.os.MessageQueue.nativePollOnce")};

const char *const render_thread_waits[] = {"postAndWait", "syncAndDrawFrame", NULL};

const char *const grouping_sections[] = {
    "Class loading", "VerifyClass", "JIT compiling", "inflate", NULL};

const char *const traversal_methods[] = {
    "android.view.ViewRootImpl.doTraversal", "android.view.ViewRootImpl.performTraversals",
    "traversal", NULL};

const char *const frame_callbacks[] = {"android.view.Choreographer$CallbackRecord.run", NULL};

const char *const dispatch_methods[] = {
    "android.os.Handler.dispatchMessage", "android.os.Handler.handleCallback", NULL};

const char *const input_methods[] = {
    "android.view.InputEventReceiver.dispatchInputEvent",
    "android.view.ViewRootImpl.deliverInputEvent", "android.view.ViewRoot.deliverPointerEvent",
    "android.view.ViewRoot.deliverKeyEvent", "android.app.Activity.dispatchTouchEvent",
    "android.app.Activity.dispatchKeyEvent", "android.view.View$PerformClick.run",
    "deliverInputEvent*", NULL};

const char *const launch_handlers[] = {"android.app.ActivityThread.handleLaunchActivity", NULL};

const char *const activity_callers[] = {
    "android.app.Activity.performCreate", "android.app.Instrumentation.callActivityOnCreate",
    "android.app.Instrumentation.callActivityOnPostCreate",
    "android.app.Instrumentation.callActivityOnStart",
    "android.app.Instrumentation.callActivityOnResume", NULL};
// clang-format on

static bool matches(const char *name, const char *pattern)
{
    if (*pattern == '.') {
        const char *method = strrchr(name, '.');
        return method && strcmp(method, pattern) == 0;
    }
    if (*pattern == '*')
        return text_ends_with(name, pattern + 1);
    // Each rule tries every method, and most differ within a few letters.
    for (; *pattern && *pattern == *name; pattern++)
        name++;
    return *pattern ? *pattern == '*' && !pattern[1] : is_in_package(name, span_of(""));
}

bool name_matches_any(const char *name, const char *const *patterns)
{
    while (patterns && *patterns && !matches(name, *patterns))
        patterns++;
    return patterns && *patterns;
}

bool *frames_matching(const struct frames *frames, const char *const *patterns, struct error *err)
{
    bool *is_match = allocate(frames->count, sizeof *is_match, err);
    for (uint32_t i = 0; is_match && i < frames->count; i++) {
        if (!cancel_check_step(i, err)) {
            free(is_match);
            return NULL;
        }
        is_match[i] = name_matches_any(frame_plain_name(&frames->items[i]), patterns);
    }
    return is_match;
}
