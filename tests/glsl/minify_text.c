/* What a minified shader leaves out, and what it keeps. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "glsl/minified.h"
#include "glsl/tree/number.h"

#define ONE_INPUT .inputs = {{.shape = FK_SHAPE(4)}}

static const char *minified(const char *source)
{
    return GENERATE(FK_TARGET_ES300, .source = source, ONE_INPUT, .passes = FK_PASSES_MINIMAL,
                    .unchecked = true);
}

TEST(spaces_braces_parentheses_and_types_go)
{
    const char *shader = minified("float twice(float value, bool flag) {\n"
                                  "  float first = (value * 2.0); float second = (first) + 0.50;\n"
                                  "  if (flag) { return -(-first); } else { second -= -1.0; }\n"
                                  "  for (int k = 0; k < 3; k++) { second *= 1000.0; }\n"
                                  "  return second;\n"
                                  "}\n"
                                  "float process() { return twice(A(), true); }");
    ASSERT_CONTAINS(shader, "(float a,bool b){float c=a*2.,d=c+.5;if(b)return- -c;else d-=-1.;"
                            "for(int e=0;e<3;e++)d*=1e3;return d;}");
    ASSERT_LACKS(shader, "twice");
}

TEST(only_directives_have_lines_of_their_own)
{
    const char *shader = GENERATE(
        FK_TARGET_ES100, .source = "void main() { gl_FragColor = vec4(dFdx(TexCoords.x)); }",
        .shape = FK_SHAPE(4));
    ASSERT_CONTAINS(shader,
                    "#version 100\n#extension GL_OES_standard_derivatives:require\nprecision");
    assert_string_equal(strchr(strstr(shader, "precision"), '\n'), "\n");
    assert_null(glslang_complaints(shader));
}

TEST(a_constructor_takes_small_whole_numbers_as_ints)
{
    const char *shader =
        minified("float process() {\n"
                 "  vec4 v = vec4(A(), 2.0, -0.0, 70001.0) * vec4(1.0, -3.0, 0.5, 0.0);\n"
                 "  uvec2 u = uvec2(1u, 4000000000u) + uvec2(v.xy);\n"
                 "  return float(u.x) + 1.0;\n"
                 "}");
    ASSERT_CONTAINS(shader, ",2,-0.,70001.)*vec4(1,-3,.5,0)");
    ASSERT_CONTAINS(shader, "uvec2(1,4000000000u)");
    ASSERT_CONTAINS(shader, "+1.;");
}

/* "1.x" would start with a float. */
TEST(no_number_is_followed_by_a_swizzle)
{
    EXPECT_REFUSAL(.source = "float process() { return float(1 .x); }", ONE_INPUT,
                   .error = {FK_ERROR_TYPE, 1, NULL});
}

static const char *spelled(Job *job, void (*put)(Text *text, float value), float value)
{
    Text text = {.job = job};
    put(&text, value);
    return fk_text_string(&text);
}

static void spell_floats(void *job)
{
    static const struct {
        float value;
        const char *text;
    } known[] = {{0, "0."},
                 {-0.0F, "-0."},
                 {10, "10."},
                 {100, "1e2"},
                 {-0.25F, "-.25"},
                 {0.001F, ".001"},
                 {0.0001F, "1e-4"},
                 {1.5e-10F, "15e-11"},
                 {123.456F, "123.456"},
                 {0.00123F, ".00123"},
                 {1e-45F, "1e-45"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        assert_string_equal(spelled(job, fk_put_terse_float, known[i].value), known[i].text);

    for (uint32_t bits = 0; bits < 0x7F800000; bits += 21391) {
        float value;
        memcpy(&value, &bits, sizeof value);
        const char *text = spelled(job, fk_put_terse_float, value);
        assert_true(strtof(text, NULL) == value && (float)strtod(text, NULL) == value);
        assert_non_null(strpbrk(text, ".e"));
        assert_true(strlen(text) <= strlen(spelled(job, fk_put_float, value)));
    }
}

TEST(terse_floats_read_back_to_the_same_bits)
{
    Job job = {.error = &(fk_error){0}};
    assert_true(fk_job_run(&job, spell_floats, &job));
    fk_arena_free(&job.arena);
}

/* So many are in scope at once that the names reach these words. */
TEST(no_short_name_is_a_word_of_the_language)
{
    enum { LOCALS = 80000 };
    char *source = test_memory((size_t)LOCALS * 32), *end = source;
    end += sprintf(end, "float process() { float v0 = A();");
    for (int i = 1; i < LOCALS; i++)
        end += sprintf(end, "float v%d = v%d;", i, i - 1);
    sprintf(end, "return v%d; }", LOCALS - 1);
    const char *shader = minified(source);

    static const char *const words[] = {"do",  "if",  "in",  "for", "int", "out",
                                        "asm", "abs", "fma", "max", "mix", "dot"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_null(strstr(shader, test_format(",%s=", words[i])));
    assert_non_null(strstr(shader, ",nix="));
}

static char *reflection_of(const fk_shader *shader)
{
    fk_shader bare = *shader;
    bare.vertex = bare.fragment = "";
    size_t size = fk_shader_json(&bare, NULL, 0) + 1;
    char *json = test_memory(size);
    fk_shader_json(&bare, json, size);
    return json;
}

TEST(the_interface_keeps_its_names)
{
    Case test = {.source = "struct Lamp { float power; }; uniform Lamp lamps[2];\n"
                           "uniform float gain, max;\n"
                           "void process(out float U, out float V) {\n"
                           "  U = gain * picture(); V = max * lamps[1].power;\n"
                           "}",
                 .inputs = {{.name = "picture", .shape = FK_SHAPE(4)}},
                 .limits.outputs = 1};
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        fk_generate_desc desc = describe_case(&test, target);
        fk_shader *small = fk_generate(&desc, &error);
        desc.minify = false;
        fk_shader *plain = fk_generate(&desc, &error);
        ASSERT_OK(&error);
        assert_string_equal(reflection_of(small), reflection_of(plain));
        ASSERT_CONTAINS(small->fragment, "{float power;}");
        ASSERT_CONTAINS(small->fragment, "sampler2D picture");
        ASSERT_CONTAINS(small->fragment, small->draw_uniform);
        ASSERT_LACKS(small->fragment, "Lamp");
        ASSERT_CONTAINS(small->vertex, test_format("vec2 %s;", small->attribute));
        ASSERT_CONTAINS(small->vertex, "vec2 TexCoords;void main(){");
        fk_shader_destroy(small);
        fk_shader_destroy(plain);
    }
}

TEST(a_drivers_column_leads_back_to_the_source)
{
    Case test = {.source = "float process() {\n"
                           "  float x = A() * 222.0;\n"
                           "  float y = x * 333.0;\n"
                           "  if (y > 444.0) y = x;\n"
                           "  else if (y > 555.0) y = -x;\n"
                           "  return y * 666.0;\n"
                           "}",
                 ONE_INPUT};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    const char *code = strchr(generate_case(&test, FK_TARGET_ES300, HERE), '\n') + 1;
    for (int line = 2; line <= 6; line++) {
        const char *number = test_format("%d.", 111 * line);
        fk_error error = {0};
        fk_shader_explain(
            &desc, test_format("0:2(%td): error: no", strstr(code, number) - code + 1), &error);
        ASSERT_ERROR(&error, FK_ERROR_COMPILE, line, number);
    }

    static const char *const vague[] = {"ERROR: 0:2: no", "0(2) : error: no", "0:2(99999): no"};
    for (size_t i = 0; i < COUNT_OF(vague); i++) {
        fk_error error = {0};
        fk_shader_explain(&desc, vague[i], &error);
        ASSERT_ERROR(&error, FK_ERROR_COMPILE, 0, "no (generate it without minifying");
        assert_int_equal(error.line, 0);
    }
}

MINIFIED_SUITE(cmocka_unit_test(spaces_braces_parentheses_and_types_go),
               cmocka_unit_test(only_directives_have_lines_of_their_own),
               cmocka_unit_test(a_constructor_takes_small_whole_numbers_as_ints),
               cmocka_unit_test(no_number_is_followed_by_a_swizzle),
               cmocka_unit_test(terse_floats_read_back_to_the_same_bits),
               cmocka_unit_test(no_short_name_is_a_word_of_the_language),
               cmocka_unit_test(the_interface_keeps_its_names),
               cmocka_unit_test(a_drivers_column_leads_back_to_the_source))
