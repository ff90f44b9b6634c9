#include "support/snippets.h"

#include <string.h>

void expect_snippets(const char *type, const char *prelude, const Snippet *snippets, size_t count,
                     Caller caller)
{
    const char *functions = "", *choices = "";
    float *expected = test_memory(count * sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        functions = test_format("%s%s snippet%zu() { %s }\n", functions, type, i, snippets[i].body);
        choices = test_format("%s  if (idx[0] == %zu) value = snippet%zu();\n", choices, i, i);
        expected[i] = snippets[i].expected;
    }
    Case test = {
        .source = test_format("uniform int one, five;\n%s\n%sfloat process(int idx[1]) {\n"
                              "  %s value;\n%s  return float(value);\n}\n",
                              prelude, functions, type, choices),
        .settings = {{"one", NUMBERS(1)}, {"five", NUMBERS(5)}},
        .shape = FK_SHAPE((int)count),
        .layout = FK_LAYOUT_UNPACKED,
        .outputs = {{.floats = expected, .count = count}},
    };
    for (test.passes = FK_PASSES_DEFAULT; test.passes <= FK_PASSES_INLINE_ALL; test.passes++)
        expect_run(&test, caller);
    test.passes = FK_PASSES_DEFAULT;
    test.targets = ON_ES100;
    expect_valid(&test, caller);
}

const char *shader_of(const char *source)
{
    return GENERATE(FK_TARGET_ES300, .source = source, .inputs = {{.shape = FK_SHAPE(2, 3)}},
                    .layout = FK_LAYOUT_UNPACKED);
}

int count_pieces(const char *text, const char *piece)
{
    int count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

char *repeated(const char *piece, int count)
{
    size_t size = strlen(piece);
    char *text = test_memory(size * (size_t)count + 1);
    for (int i = 0; i < count; i++)
        memcpy(text + size * (size_t)i, piece, size + 1);
    return text;
}
