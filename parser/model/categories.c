#include "parser/model/categories.h"

#include "parser/base/memory.h"

// The first row that matches decides. Each names a package, a class or one method.
static const struct {
    struct span name;
    enum category category;
} rules[] = {
    {SPAN_LITERAL("android.os.MessageQueue.nativePollOnce"), CATEGORY_IDLE},
    {SPAN_LITERAL("java.lang.Object.wait"), CATEGORY_BLOCKED},
    {SPAN_LITERAL("java.lang.Thread.sleep"), CATEGORY_BLOCKED},
    {SPAN_LITERAL("sun.misc.Unsafe.park"), CATEGORY_BLOCKED},
    {SPAN_LITERAL("jdk.internal.misc.Unsafe.park"), CATEGORY_BLOCKED},
    {SPAN_LITERAL("androidx"), CATEGORY_ANDROIDX},
    {SPAN_LITERAL("android.support"), CATEGORY_ANDROIDX},
    {SPAN_LITERAL("android.arch"), CATEGORY_ANDROIDX},
    {SPAN_LITERAL("android"), CATEGORY_ANDROID},
    {SPAN_LITERAL("com.android"), CATEGORY_ANDROID},
    {SPAN_LITERAL("dalvik"), CATEGORY_ANDROID},
    {SPAN_LITERAL("libcore"), CATEGORY_ANDROID},
    {SPAN_LITERAL("java"), CATEGORY_JAVA},
    {SPAN_LITERAL("javax"), CATEGORY_JAVA},
    {SPAN_LITERAL("jdk"), CATEGORY_JAVA},
    {SPAN_LITERAL("sun"), CATEGORY_JAVA},
    {SPAN_LITERAL("com.sun"), CATEGORY_JAVA},
    {SPAN_LITERAL("kotlin"), CATEGORY_KOTLIN},
    {SPAN_LITERAL("kotlinx"), CATEGORY_KOTLIN},
};

// The sections that Android, its runtime and Jetpack write, by how their names start. Any other is
// taken to be the app's or a library's. The first row that matches decides.
// clang-format off
static const struct {
    enum category category;
    const char *const *starts;
} section_rules[] = {
    {CATEGORY_BLOCKED, (const char *const[]){
        "binder transaction", "monitor contention", "Lock contention", "Contending for",
        "GC: Wait For", "waiting for ", "waitFor", "postAndWait", "dequeueBuffer", NULL}},
    {CATEGORY_JAVA, (const char *const[]){
        "JIT compiling", "Jit ", "Compiling", "VerifyClass", "Class loading", "OpenDex", "Open dex",
        "Open oat", "Dex file", "Verify dex", "AppImage", "GetBestInfo", "GetDexOptNeeded",
        "IsUpToDate", "LoadImage", "RegisterDexFile", "CreateTypeLookupTable", "madvising",
        "Mutator threads", "SuspendThread", "Suspending mutator", "Thread::", "Thread birth",
        "PostFork", "ZygoteInit", "RuntimeInit", "HeapTrim", "Trim", "InitializePhase",
        "MarkingPhase", "CopyingPhase", "ReclaimPhase", "FlipThreadRoots", "ProcessReferences",
        "Sweep", "ScopedCodeCacheWrite", "Code cache", "ProfileSaver", "LoadNativeLibrary", NULL}},
    {CATEGORY_ANDROIDX, (const char *const[]){
        "Compose:", "compose:", "Recomposer:", "AndroidOwner:", "TextStringSimpleNode",
        "TextAnnotatedStringNode", "TextLayout", "RV ", "Startup", "EmojiCompat",
        "ProfileInstaller", "WorkManager", NULL}},
    {CATEGORY_ANDROID, (const char *const[]){
        "Choreographer#", "ActivityThread", "bindApplication", "makeApplication", "activityStart",
        "activityResume", "activityPause", "activityStop", "activityDestroy", "activityRestart",
        "activityConfigChanged", "perform", "clientTransaction", "serviceCreate", "serviceBind",
        "serviceStart", "serviceStop", "broadcastReceive", "reportFullyDrawn", "launching: ",
        "Record View#", "View#", "ViewPostIme", "ViewPreIme", "relayoutWindow", "ResourcesManager",
        "LoadApkAssets", "ApkAssets", "AssetManager", "LoadedArsc", "/system/", "res/",
        "deliverInputEvent", "dispatchInputEvent", "processInputEvent", "InputConsumer",
        "EarlyPostIme", "NativePostIme", "NativePreIme", "ImeInputStage", "SyntheticInputStage",
        "obtainView", "setupListItem", "setupGraphics", "setupAngle", "setupGpu", "chooseDriver",
        "binder reply", "AIDL::", "HIDL::", "DrawFrame", "Drawing", "syncFrameState", "prepareTree",
        "flush ", "renderFrame", "Upload ", "Texture upload", "shader_compile", "ShaderCache",
        "egl", "queueBuffer", "acquire", "releaseBuffer", "allocateBuffers", "importBuffer",
        "BLASTBufferQueue", "Surface", "GPU completion", "HWC release", "Trace GPU", "Trace HWC",
        "ImageDecoder", "decodeBitmap", "draw-VRI", "VRI[", "notifyFramePending",
        "MSG_", "QueueSubmit", "Vulkan ", "waitWhileAllocating", "onFrameAvailable", "Theme::",
        "transactionCallback", "dispatchApplyInsets", "notifyContentCapture", "drawLayer",
        "topResumedActivity", "frameCommit", "InputConnection#", NULL}},
};
// clang-format on

// These are too short to match by their starts.
static const char *const frame_phases[] = {"input",     "animation", "insets_animation",
                                           "traversal", "commit",    "measure",
                                           "layout",    "draw",      "inflate"};

// Libraries, and device makers' additions to the framework. In strcmp order, for a binary search.
// clang-format off
static const char *const libraries[] = {
    "_COROUTINE", "aegon", "anet", "anetwork", "bolts", "bsh", "butterknife", "ch.qos.logback",
    "cn.jiguang", "cn.jpush", "coil", "coil3", "com.adjust.sdk", "com.adobe", "com.airbnb.epoxy",
    "com.airbnb.lottie", "com.airbnb.mvrx", "com.alibaba.android.arouter", "com.alibaba.fastjson",
    "com.alibaba.sdk", "com.alipay.sdk", "com.amap.api", "com.amazonaws", "com.amplitude",
    "com.apollographql", "com.appboy", "com.applovin", "com.appsflyer", "com.badlogic.gdx",
    "com.baidu.location", "com.baidu.mapapi", "com.baidu.mobstat", "com.blankj.utilcode",
    "com.braze", "com.bugsnag", "com.bumptech.glide", "com.bytedance.sdk", "com.chad.library",
    "com.crashlytics", "com.datadog", "com.didichuxing.doraemonkit", "com.evernote.android",
    "com.facebook.ads", "com.facebook.appevents", "com.facebook.binaryresource",
    "com.facebook.cache", "com.facebook.common", "com.facebook.datasource", "com.facebook.drawee",
    "com.facebook.flipper", "com.facebook.fresco", "com.facebook.hermes",
    "com.facebook.imagepipeline", "com.facebook.internal", "com.facebook.jni", "com.facebook.litho",
    "com.facebook.login", "com.facebook.react", "com.facebook.soloader", "com.facebook.stetho",
    "com.facebook.yoga", "com.fasterxml", "com.flurry", "com.getkeepsafe", "com.github.anrwatchdog",
    "com.github.mikephil", "com.github.moduth", "com.google.accompanist", "com.google.ads",
    "com.google.android.datatransport", "com.google.android.exoplayer",
    "com.google.android.exoplayer2", "com.google.android.flexbox", "com.google.android.gms",
    "com.google.android.libraries", "com.google.android.material", "com.google.android.play",
    "com.google.common", "com.google.crypto", "com.google.firebase", "com.google.gson",
    "com.google.inject", "com.google.mlkit", "com.google.protobuf", "com.google.zxing",
    "com.huawei.agconnect", "com.huawei.hms", "com.ibm.icu", "com.igexin", "com.instabug",
    "com.ironsource", "com.jakewharton", "com.leanplum", "com.mapbox", "com.mediatek",
    "com.microsoft.appcenter", "com.miui", "com.mixpanel", "com.newrelic", "com.nostra13",
    "com.onesignal", "com.oplus", "com.orhanobut", "com.qihoo.util", "com.qualcomm",
    "com.samsung.android", "com.scwang", "com.segment", "com.squareup.haha",
    "com.squareup.leakcanary", "com.squareup.moshi", "com.squareup.okhttp", "com.squareup.otto",
    "com.squareup.picasso", "com.squareup.sqldelight", "com.squareup.wire", "com.stub",
    "com.swmansion", "com.tencent.bugly", "com.tencent.mars", "com.tencent.matrix",
    "com.tencent.mmkv", "com.tencent.smtt", "com.tencent.tinker", "com.umeng", "com.unity3d",
    "com.xiaomi.mipush", "com.xiaomi.push", "curtains", "dagger", "de.greenrobot", "de.robv", "gnu",
    "huawei", "io.branch", "io.embrace", "io.fabric", "io.flutter", "io.grpc", "io.ktor",
    "io.netty", "io.objectbox", "io.opentelemetry", "io.reactivex", "io.realm", "io.sentry", "j$",
    "junit", "leakcanary", "miui", "miuix", "net.bytebuddy", "net.sqlcipher", "okhttp3", "okio",
    "org.acra", "org.apache", "org.aspectj", "org.bouncycastle", "org.ccil", "org.chromium",
    "org.conscrypt", "org.greenrobot", "org.hamcrest", "org.jacoco", "org.jetbrains", "org.joda",
    "org.json", "org.jsoup", "org.junit", "org.kodein", "org.koin", "org.kxml2", "org.mockito",
    "org.objectweb", "org.reactivestreams", "org.slf4j", "org.threeten", "org.w3c", "org.webrtc",
    "org.xml", "org.xmlpull", "retrofit", "retrofit2", "rx", "shark", "timber", "vendor",
};
// clang-format on

bool is_in_package(const char *name, struct span package)
{
    if (strncmp(name, package.start, package.length) != 0)
        return false;
    char next = name[package.length];
    return next == '.' || next == '$' || next == '\0';
}

enum category category_without_app(const char *name, const char *signature)
{
    // simpleperf often sees only the native half of the message loop's poll.
    if (is_native_signature(signature))
        return text_starts_with(name, "android::android_os_MessageQueue_nativePollOnce(")
                   ? CATEGORY_IDLE
                   : CATEGORY_NATIVE;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (*name == *rules[i].name.start && is_in_package(name, rules[i].name))
            return rules[i].category;
    return CATEGORY_OTHER;
}

enum category category_of_section(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(frame_phases); i++)
        if (strcmp(name, frame_phases[i]) == 0)
            return CATEGORY_ANDROID;
    for (size_t i = 0; i < COUNT_OF(section_rules); i++)
        for (const char *const *start = section_rules[i].starts; *start; start++)
            if (*name == **start && text_starts_with(name, *start))
                return section_rules[i].category;
    if (strstr(name, " skgpu::") || strstr(name, " android::"))
        return CATEGORY_ANDROID;
    // A function of ART, a collection, or the loading of a class. The rest may be a class's name.
    if (strstr(name, " art::") || text_ends_with(name, " GC") ||
        (*name == 'L' && text_ends_with(name, ";")))
        return CATEGORY_JAVA;
    return category_without_app(name, "");
}

struct span app_package_next(struct span *list)
{
    struct span package = span_trim(span_split(list, ','));
    while (package.length && strchr(" .*", package.start[package.length - 1]))
        package.length--;
    return package;
}

// No library in the list is inside another, so a binary search by prefix finds the only match.
static int compare_with_library(const void *name, const void *entry)
{
    const char *library = *(const char *const *)entry;
    return is_in_package(name, span_of(library)) ? 0 : strcmp(name, library);
}

bool is_well_known_library(const char *name)
{
    return bsearch(name, libraries, COUNT_OF(libraries), sizeof *libraries, compare_with_library);
}
