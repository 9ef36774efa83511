#include "parser/findings/rules.h"

#include "parser/model/categories.h"

#define METHODS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FRAME_METHODS METHODS("android.view.Choreographer.doFrame")

// Names with "::" are native, and turn up only in simpleperf recordings.
// clang-format off
const struct rule cost_rules[COST_RULE_COUNT] = {
    {"binder", "Binder calls",
     "Each call waits for another process: cache the answer, or ask from a background thread.",
     METHODS("android.os.BinderProxy.transact", "android.os.BinderProxy.transactNative",
             "android::BpBinder::transact(*")},

    {"wait", "Waits and locks",
     "The thread stands still for another: take the result in a callback, or start the work sooner.",
     METHODS("java.lang.Object.wait", "java.lang.Thread.sleep", "sun.misc.Unsafe.park",
             "jdk.internal.misc.Unsafe.park", "java.lang.VMThread.sleep",
             "art::Monitor::Lock*", "void art::Monitor::Lock*", "art::Monitor::Wait(*")},

    {"file_io", "File I/O",
     "Storage can stall for any length of time: read and write on a background thread.",
     METHODS("java.io.FileInputStream", "java.io.FileOutputStream", "java.io.RandomAccessFile",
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
     METHODS("java.net.Socket.connect", "java.net.SocketInputStream",
             "java.net.SocketOutputStream", "java.net.DatagramSocket.send",
             "java.net.DatagramSocket.receive", "java.net.InetAddress.getAllByName",
             "java.net.InetAddress.getByName", "sun.nio.ch.SocketChannelImpl",
             "com.android.okhttp.internal.huc.HttpURLConnectionImpl.execute",
             "com.android.org.conscrypt.NativeSsl.doHandshake", "okhttp3.RealCall.execute",
             "okhttp3.internal.connection.RealCall.execute")},

    {"sqlite", "SQLite",
     "Open and query the database on a background thread, and batch writes in one transaction.",
     METHODS("android.database.sqlite", "androidx.sqlite.driver", "net.sqlcipher.database",
             "net.zetetic.database.sqlcipher", "io.requery.android.database.sqlite")},

    {"shared_preferences", "SharedPreferences",
     "The first read waits for the whole file: open it early, keep it small, and avoid commit().",
     METHODS("android.app.SharedPreferencesImpl", "android.app.ContextImpl.getSharedPreferences",
             "android.app.QueuedWork.waitToFinish",
             "androidx.security.crypto.EncryptedSharedPreferences")},

    {"inflation", "Layout inflation",
     "Flatten the layout, and put what is not visible at first behind a ViewStub.",
     METHODS("android.view.LayoutInflater.inflate")},

    {"class_loading", "Class loading",
     "Ship a Baseline Profile and a startup profile, and put off what the first screen does not use.",
     METHODS("java.lang.ClassLoader.loadClass", "java.lang.Class.forName",
             "java.lang.Class.classForName", "dalvik.system.BaseDexClassLoader.findClass",
             "art::ClassLinker::DefineClass(*", "art::ClassLinker::VerifyClass(*")},

    {"json", "JSON",
     "Parse on a background thread, with generated adapters in place of reflection.",
     METHODS("org.json", "android.util.JsonReader", "android.util.JsonWriter", "com.google.gson",
             "com.squareup.moshi", "com.fasterxml.jackson", "com.alibaba.fastjson",
             "com.alibaba.fastjson2", "kotlinx.serialization.json")},

    {"image_decoding", "Image decoding",
     "Decode on a background thread, at the size that is shown.",
     METHODS("android.graphics.BitmapFactory.decode*", "android.graphics.BitmapFactory.nativeDecode*",
             "android.graphics.ImageDecoder.decode*",
             "android.graphics.BitmapRegionDecoder.decodeRegion")},
};

const struct rule phase_rules[PHASE_COUNT] = {
    {"bind_application", "Binding the application", NULL,
     METHODS("android.app.ActivityThread.handleBindApplication")},
    {"content_providers", "Content providers", NULL,
     METHODS("android.app.ActivityThread.installContentProviders")},
    {"application_on_create", "Application.onCreate", NULL,
     METHODS("android.app.Instrumentation.callApplicationOnCreate")},
    {"launch_activity", "Launching the activity", NULL,
     METHODS("android.app.ActivityThread.performLaunchActivity")},
    {"resume_activity", "Resuming the activity", NULL,
     METHODS("android.app.ActivityThread.handleResumeActivity")},
    {"first_frame", "First frame", NULL, FRAME_METHODS},
};

const struct rule slow_frame_rule = {
    "slow_frame", "Slowest frame",
    "A frame has 16.7 ms at 60 Hz: keep loading out of measuring, binding and drawing.",
    FRAME_METHODS};

const struct rule long_stretch_rule = {
    "long_stretch", "Longest stretch away from the message loop",
    "No input is handled meanwhile, and 5 s of that is an ANR: split the work up, or move it.",
    METHODS("android.os.Looper.loop", "android.os.Looper.loopOnce", "android.os.MessageQueue.next",
            "android.os.MessageQueue.nextLegacy", "android.os.MessageQueue.nextConcurrent",
            "android.os.MessageQueue.nativePollOnce")};

const char *const traversal_methods[] = {
    "android.view.ViewRootImpl.doTraversal", "android.view.ViewRootImpl.performTraversals", NULL};

const char *const dispatch_methods[] = {
    "android.os.Handler.dispatchMessage", "android.os.Handler.handleCallback", NULL};
// clang-format on

bool matches_any(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        if (*name != **patterns)
            continue;
        struct span pattern = span_of(*patterns);
        if (pattern.start[pattern.length - 1] == '*'
                ? strncmp(name, pattern.start, pattern.length - 1) == 0
                : is_in_package(name, pattern))
            return true;
    }
    return false;
}
