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

// No library in the list holds another, so a name is in the one at which the search ends.
static int compare_with_library(const void *name, const void *entry)
{
    const char *library = *(const char *const *)entry;
    return is_in_package(name, span_of(library)) ? 0 : strcmp(name, library);
}

bool is_well_known_library(const char *name)
{
    return bsearch(name, libraries, COUNT_OF(libraries), sizeof *libraries, compare_with_library);
}
