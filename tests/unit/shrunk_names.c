// Which traces look like those of a shrunk app.
#include "parser/query/shrunk_names.h"
#include "tests/unit/support/traces.h"

// `methods` has a space after each.
static bool looks_shrunk(const char *methods)
{
    const char *words = "0";
    for (struct span rest = span_of(methods); rest.length;) {
        struct span method = span_split(&rest, ' ');
        words = text_of("%s +%.*s", words, (int)method.length, method.start);
    }
    CLEANUP(query_deinit) struct query query;
    query_init(&query);
    CLEANUP(frames_deinit) struct frames frames = {0};
    must(frames_init(&frames, load_script(words), &query, &last_error));
    return frames_look_shrunk(&frames);
}

#define KEPT "android.os.Looper.loop com.example.shop.MainActivity.onCreate "
#define READABLE KEPT "com.example.shop.Cart.total okhttp3.Call.execute "

static const char *const shrunk[] = {
    KEPT "a.b.c",
    KEPT "q4.k0.run",
    KEPT "x7.invoke ab1.run",                               // All classes in the root package.
    KEPT "com.example.shop.a.b com.example.shop.Cart.a",    // The packages were kept.
    KEPT "androidx.lifecycle.n$a.run androidx.core.View.a", // The app's own names were kept.
    KEPT "com.a.a.b.c",                                     // ProGuard
};

static const char *const unshrunk[] = {
    "android.os.Looper.loop",
    READABLE,
    KEPT "com.example.shop.Log.d com.example.shop.Point.of com.example.shop.Item.id",
    READABLE "com.example.shop.Cart.add com.example.shop.Cart.clear com.example.shop.R$id.<clinit>",
    READABLE "com.applovin.impl.a.b com.applovin.impl.c.a com.appsflyer.y.a",
    READABLE "com.google.android.gms.internal.zzb.zza com.google.android.gms.internal.b.a",
    READABLE "com.example.shop.Cart.add net.vendor.ads.a.b net.vendor.ads.c.a",
};

LOOP_TEST(minified_names_are_recognised, COUNT_OF(shrunk))
{
    expect(looks_shrunk(shrunk[_i]), "%s", shrunk[_i]);
}

LOOP_TEST(short_names_and_obfuscated_libraries_are_no_sign_of_shrinking, COUNT_OF(unshrunk))
{
    expect(!looks_shrunk(unshrunk[_i]), "%s", unshrunk[_i]);
}
