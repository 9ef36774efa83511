// The names that stay the same from one build to the next.
#include "parser/query/stable_names.h"
#include "tests/unit/support/test.h"

static const char *stable(void (*append)(struct text_buffer *, const char *), const char *name)
{
    CLEANUP(text_buffer_deinit) struct text_buffer buffer = {0};
    struct span text;
    append(&buffer, name);
    must(text_result(&buffer, &text, &last_error));
    return text_of("%s", text.start);
}

#define SHA1 "ZoJk-lMSE4gNJyb6YCe7My_LkA1"
#define SHA256 "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

// A name, and what it becomes; NULL if it stays.
static const char *const methods[][2] = {
    {"a.Feed$$ExternalSyntheticLambda12.run", "a.Feed$$ExternalSyntheticLambda*.run"},
    {"a.Feed$$ExternalSyntheticOutline0.m", "a.Feed$$ExternalSyntheticOutline*.m"},
    {"a.Feed$$ExternalSyntheticApiModelOutline3.m", "a.Feed$$ExternalSyntheticApiModelOutline*.m"},
    {"a.Feed$$InternalSyntheticLambda$2$" SHA256 "$0.run",
     "a.Feed$$InternalSyntheticLambda$*$*$*.run"},
    {"a.-$$Lambda$Feed$" SHA1 ".run", "a.-$$Lambda$Feed$*.run"},
    {"a.-$$Lambda$Feed$2$" SHA1 ".run", "a.-$$Lambda$Feed$*$*.run"},
    {"-$$LambdaGroup$ks$" SHA1 ".invoke", "-$$LambdaGroup$ks$*.invoke"},
    {"a.-$Lambda$" SHA1 "$3.run", "a.-$Lambda$*$*.run"},
    {"a.Feed$$Lambda$7.run", "a.Feed$$Lambda$*.run"},
    {"a.Feed.$r8$lambda$" SHA1, "a.Feed.$r8$lambda$*"},
    {"a.Feed.lambda$load$0", "a.Feed.lambda$load$*"},
    {"a.Feed.lambda$load$4$com-a-Feed", "a.Feed.lambda$load$*$com-a-Feed"},
    {"a.Feed.load$lambda$3$lambda$2", "a.Feed.load$lambda$*$lambda$*"},
    {"a.Feed.load$lambda-3", "a.Feed.load$lambda$*"},
    {"a.Feed$load$2$1.invokeSuspend", "a.Feed$load$*$*.invokeSuspend"},
    {"a.Feed$$special$$inlined$apply$lambda$4.invoke",
     "a.Feed$$special$$inlined$apply$lambda$*.invoke"},
    {"a.ComposableSingletons$FeedKt$lambda-1$1.invoke",
     "a.ComposableSingletons$FeedKt$lambda$*$*.invoke"},
    {"a.Feed.access$100", "a.Feed.access$*"},
    {"(La/Feed$$ExternalSyntheticLambda1;I)V", "(La/Feed$$ExternalSyntheticLambda*;I)V"},
    {"<unknown method ID 0x1f4>", "<unknown method ID *>"},
    {"a.Feed.lambda$aNameOfTwentySevenLettersXy$0", "a.Feed.lambda$aNameOfTwentySevenLettersXy$*"},
    {"a.Feed$1.run", NULL},
    {"a.b$1.run", NULL},
    {"a.Sha256$Round2.step3", NULL},
    {"a.Feed$SyntheticData2.get", NULL},
    {"$", NULL},
    {"", NULL},
};

LOOP_TEST(a_method_loses_only_what_a_compiler_numbered, COUNT_OF(methods))
{
    expect_text(stable(stable_name_append, methods[_i][0]), methods[_i][methods[_i][1] != NULL]);
}

TEST(the_threads_of_a_pool_have_one_name)
{
    expect_text(stable(stable_name_append_thread, "pool-12-thread-1"), "pool-*-thread-*");
    expect_text(stable(stable_name_append_thread, "binder:21491_1A"), "binder:*_*");
    expect_text(stable(stable_name_append_thread, "Binder:7_C"), "Binder:*_*");
    expect_text(stable(stable_name_append_thread, "arch_disk_io_0 é"), "arch_disk_io_* é");
}
