#include "tests/fuzz/mapping.h"

#include "parser/mapping/renaming.h"
#include "tests/fuzz/harness.h"

static const char seed_mapping[] =
    "# compiler: R8\n"
    "com.example.Cart -> a.a:\n"
    "    int count -> a\n"
    "    1:4:void com.example.Log.write(java.lang.String):10:13 -> a\n"
    "    1:4:void add(com.example.Item[],int):20 -> a\n"
    "    void remove(long) -> a\n"
    "    void open() -> b\n"
    "    void close() -> b\n"
    "    java.lang.Object com.example.Moved.get(com.example.Item,boolean) -> c\n"
    "      # {\"id\":\"com.android.tools.r8.residualsignature\",\"signature\":\"(La/b;)I\"}\n"
    "com.example.Item -> a.b:\n"
    "    5:5:void <init>():7:7 -> <init>\n";

static const struct symbol symbols[] = {
    {"a.a.a", "([La/b;I)V", NULL},
    {"a.a.a", "(J)V", "SourceFile"},
    {"a.a.a", "", NULL},
    {"a.a.b", "()V", NULL},
    {"a.a.c", "(La/b;)I", NULL},
    {"a.a.z", "()V", NULL},
    {"a.b.<init>", "()V", NULL},
    {"a.b", NULL, NULL},
    {"java.lang.Object.wait", "(La/b", "Object.java"},
};

void save_mapping_seed(void)
{
    save_seed(seed_mapping, strlen(seed_mapping));
}

void run_mapping(const uint8_t *bytes, size_t size)
{
    struct memory_file file = {bytes, size};
    struct error err = {0};
    struct renaming *renaming =
        renaming_create(input_from_memory(&file), 1 << 20, symbols, COUNT_OF(symbols), &err);
    if (!renaming) {
        require_input_error(&err);
        return;
    }
    for (size_t i = 0; i < renaming->count; i++) {
        struct symbol renamed = renaming->symbols[i];
        bool is_text = text_is_utf8(span_of(renamed.name)) &&
                       (!renamed.signature || text_is_utf8(span_of(renamed.signature)));
        require(is_text ||
                    error_set(&err, ERROR_SYSTEM, "bad_text", "%s is not text", renamed.name),
                &err);
    }
    (void)renaming_warnings(renaming);
    renaming_destroy(renaming);
}
