/* A counted loop is one thing to every pass, however its header is spelled. */
#include <string.h>

#include "support/snippets.h"

static const char *shader_with(const char *header, fk_target target, fk_layout layout)
{
    return GENERATE(target,
                    .source = test_format("float process(int idx[1]) { float sum = 0.0;\n"
                                          "  for (%s) sum += A(i); return sum; }",
                                          header),
                    .inputs = {{.shape = FK_SHAPE(40)}}, .layout = layout);
}

static const char *const spellings[] = {"int i = 2; i < 40; i = i + 3", "int i = 2; 40 > i; i += 3",
                                        "int i = 2; 40 > i; i = 3 + i"};

TEST(every_spelling_keeps_its_counter_in_es100)
{
    const char *usual =
        shader_with("int i = 2; i < 40; i += 3", FK_TARGET_ES100, FK_LAYOUT_UNPACKED);
    ASSERT_CONTAINS(usual, "for (int i = 2; i < 40; i += 3)");
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(shader_with(spellings[i], FK_TARGET_ES100, FK_LAYOUT_UNPACKED), usual);
}

TEST(every_spelling_is_vectorised_alike)
{
    const char *usual =
        shader_with("int i = 2; i < 40; i += 3", FK_TARGET_ES300, FK_LAYOUT_PACKED4);
    assert_null(strstr(usual, "for ("));
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(shader_with(spellings[i], FK_TARGET_ES300, FK_LAYOUT_PACKED4), usual);
}

TEST(unusual_headers_keep_their_meaning)
{
    EXPECT_SNIPPETS(
        "int", "int s;", {"for (int i = 1; i < 40; i = 3 * i) s += i; return s;", 40},
        {"for (int i = 9; 0 < i; i = i - 4) s += i; return s;", 15},
        {"for (float t = 0.0; 3.0 >= t; t = 1.0 + t) s++; return s;", 4},
        {"for (int i = 0; i < 3 % 7; i++) for (int j = 0; j < i % 7; j++) s++; return s;", 3});
}

TEST(a_counter_that_the_body_writes_or_that_swings_is_no_counter)
{
    EXPECT(.source = "float process() { float s = 0.0;\n"
                     "  for (int i = 0; i < 9; i++) { s += A(); i += 2; }\n"
                     "  for (int i = 1; i < 9; i = 10 - i) s += 10.0;\n"
                     "  return s; }",
           .inputs = {{FLOATS(1, 2, 4)}}, .targets = NOT_ON_ES100, .layout = FK_LAYOUT_PACKED4,
           .outputs = {{FLOATS(13, 16, 22)}});
}

TEST(bit_operations_bound_a_loop)
{
    EXPECT(.source = "float process() { float s = 0.0;\n"
                     "  @unroll for (int i = 0; (i | 1) < 7; i++) s += A();\n"
                     "  @unroll for (int i = 0; i < ((int(A()) & 3) ^ 1); i++) s += 10.0;\n"
                     "  return s; }",
           .inputs = {{FLOATS(1, 2, 4)}}, .targets = NOT_ON_ES100,
           .outputs = {{FLOATS(6, 42, 34)}});
}

SUITE(cmocka_unit_test(every_spelling_keeps_its_counter_in_es100),
      cmocka_unit_test(every_spelling_is_vectorised_alike),
      cmocka_unit_test(unusual_headers_keep_their_meaning),
      cmocka_unit_test(a_counter_that_the_body_writes_or_that_swings_is_no_counter),
      cmocka_unit_test(bit_operations_bound_a_loop))
