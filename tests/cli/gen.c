/* fragkit gen, and the reflection as another runtime reads it. No GL. */
#include <stdlib.h>
#include <string.h>

#include <cJSON.h>

#include "support/shell.h"

#define GEN "fragkit gen k.glsl "

/* The value at a path such as "samplers/0/shape", as compact JSON; a string loses its quotes. */
static const char *lookup(const char *json, const char *path)
{
    cJSON *root = cJSON_ParseWithOpts(json, NULL, true);
    assert_non_null(root);
    const cJSON *value = root;
    for (char *key = strtok(test_format("%s", path), "/"); key; key = strtok(NULL, "/"))
        value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, (int)strtol(key, NULL, 10))
                                     : cJSON_GetObjectItemCaseSensitive(value, key);
    char *printed = cJSON_PrintUnformatted(value);
    const char *text = cJSON_IsString(value) ? cJSON_GetStringValue(value) : printed;
    text = test_format("%s", text ? text : "(missing)");
    cJSON_free(printed);
    cJSON_Delete(root);
    return text;
}

#define ASSERT_AT(json, path, expected) assert_string_equal(lookup(json, path), expected)

static const char *reflect(const char *source, const char *arguments)
{
    write_text("k.glsl", source);
    return SHELL(0, GEN "--reflect %s", arguments).out;
}

/* "layout storage" of a sampler or an output. */
static const char *stored_as(const char *json, const char *tensor)
{
    return test_format("%s %s", lookup(json, test_format("%s/layout", tensor)),
                       lookup(json, test_format("%s/storage", tensor)));
}

TEST(prints_a_shader_for_each_target)
{
    static const char *const versions[] = {[FK_TARGET_ES100] = "#version 100\n",
                                           [FK_TARGET_ES300] = "#version 300 es\n",
                                           [FK_TARGET_GL330] = "#version 330"};
    const char *command = "fragkit gen samples/kernels/matmul.glsl --in A=3,4 --in B=4,5";
    for (fk_target target = FK_TARGET_ES100; target <= FK_TARGET_GL330; target++) {
        const char *shader = SHELL(0, "%s --target=%s", command, fk_target_name(target)).out;
        assert_ptr_equal(strstr(shader, versions[target]), shader);
        assert_null(glslang_complaints(shader));
        const char *json =
            SHELL(0, "%s --target %s --reflect", command, fk_target_name(target)).out;
        ASSERT_AT(json, "target", fk_target_name(target));
        ASSERT_AT(json, "fragment", shader);
    }
}

TEST(loads_no_gl_library)
{
    const char *loaded =
        SHELL(0, "LD_DEBUG=files fragkit gen samples/kernels/axpy.glsl --in A=2 --in B=2").err;
    if (!strstr(loaded, "libc.so"))
        skip_test("the dynamic linker does not list what it loads");
    ASSERT_LACKS(loaded, "libEGL");
    ASSERT_LACKS(loaded, "libGL");
}

TEST(reflects_how_to_draw)
{
    const char *json = reflect("void process(out float U, out float V) { U = A(); V = -A(); }",
                               "--in A=6,5 --shape 6,5:unpacked:10x3");
    ASSERT_AT(json, "version", "1");
    ASSERT_AT(json, "attribute/vertices", "[[-1,-1],[1,-1],[-1,1],[1,1]]");
    ASSERT_AT(json, "attribute/primitive", "GL_TRIANGLE_STRIP");
    ASSERT_CONTAINS(lookup(json, "vertex"), lookup(json, "attribute/name"));
    ASSERT_AT(json, "viewport", "[0,0,10,3]");
    ASSERT_AT(json, "draws", "{\"count\":1,\"uniform\":null}");
    ASSERT_AT(json, "outputs/1/name", "V");
    ASSERT_AT(json, "outputs/1/attachment", "1");

    json = SHELL(0, GEN "--reflect --in A=6,5 --target es100").out;
    ASSERT_AT(json, "draws/count", "2");
    ASSERT_CONTAINS(lookup(json, "fragment"), lookup(json, "draws/uniform"));
    ASSERT_AT(json, "outputs/1/draw", "1");
    ASSERT_AT(json, "outputs/1/attachment", "0");
}

static const char *gl_format(const char *json, int sampler)
{
    const char *texture = lookup(json, test_format("samplers/%d/texture", sampler));
    return test_format("%s %s %s", lookup(texture, "internal_format"), lookup(texture, "format"),
                       lookup(texture, "type"));
}

TEST(reflects_samplers_with_the_formats_of_the_target)
{
    const char *inputs = "--in A=2,3:unpacked:3x2 --in B=3:f16:packed4 --in C=:int32:unpacked "
                         "--in Unused=4,4,4:image:unorm8:external --shape 2,3";
    const char *json = reflect("float process() { return A() + B() + float(C()); }", inputs);
    ASSERT_AT(json, "samplers/0/name", "A");
    ASSERT_CONTAINS(lookup(json, "fragment"),
                    test_format("sampler2D %s;", lookup(json, "samplers/0/uniform")));
    ASSERT_AT(json, "samplers/0/shape", "[2,3]");
    ASSERT_AT(json, "samplers/0/texture/target", "GL_TEXTURE_2D");
    ASSERT_AT(json, "samplers/0/texture/width", "3");
    ASSERT_AT(json, "samplers/0/texture/height", "2");
    ASSERT_AT(json, "samplers/0/sampling/min_filter", "GL_NEAREST");
    ASSERT_AT(json, "samplers/0/sampling/wrap_t", "GL_CLAMP_TO_EDGE");
    ASSERT_AT(json, "samplers/2/shape", "[]");
    ASSERT_AT(json, "samplers/2/dtype", "int32");
    ASSERT_AT(json, "samplers/3/uniform", "null");
    ASSERT_AT(json, "samplers/3/texture/target", "GL_TEXTURE_EXTERNAL_OES");
    assert_string_equal(gl_format(json, 0), "GL_R32F GL_RED GL_FLOAT");
    assert_string_equal(gl_format(json, 1), "GL_RGBA16F GL_RGBA GL_HALF_FLOAT");
    assert_string_equal(gl_format(json, 2), "GL_R32I GL_RED_INTEGER GL_INT");

    json = SHELL(0, GEN "--reflect --target es100 %s", inputs).out;
    assert_string_equal(gl_format(json, 0), "GL_RGBA GL_RGBA GL_FLOAT");
    assert_string_equal(gl_format(json, 1), "GL_RGBA GL_RGBA GL_HALF_FLOAT_OES");
    assert_string_equal(gl_format(json, 2), "GL_RGBA GL_RGBA GL_UNSIGNED_BYTE");
}

TEST(reflects_uniforms_with_their_glsl_types)
{
    static const char *const types[] = {"float", "uint", "ivec2", "bvec4", "mat3", "mat2x4"};
    const char *json = reflect("uniform float a[3]; uniform uint b; uniform ivec2 c;\n"
                               "uniform bvec4 d; uniform mat3 e; uniform mat2x4 f;\n"
                               "float process() { return a[2]; }",
                               "--shape 1");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        ASSERT_AT(json, test_format("uniforms/%zu/type", i), types[i]);
    ASSERT_AT(json, "uniforms/0/name", "a");
    ASSERT_AT(json, "uniforms/0/array_length", "3");
    ASSERT_AT(json, "uniforms/1/array_length", "0");
    ASSERT_AT(json, "uniforms/1/uniform", "null");
}

TEST(layout_and_storage_apply_where_they_suit)
{
    const char *json = reflect("float process() { return A() + B() + float(C()) + D(); }",
                               "--layout image --storage unorm8 --in A=4,4,3 --in B=3 "
                               "--in C=4,4,3:int32 --in D=4,4,3:packed:f16");
    assert_string_equal(stored_as(json, "samplers/0"), "image unorm8");
    assert_string_equal(stored_as(json, "samplers/1"), "packed4 unorm8");
    assert_string_equal(stored_as(json, "samplers/2"), "image f32");
    assert_string_equal(stored_as(json, "samplers/3"), "packed f16");
    assert_string_equal(stored_as(json, "outputs/0"), "image unorm8");

    json = reflect("@shape(4, 4)\nvoid process(int i[2], out float X, out int N) {\n"
                   "    X = A(i[0], i[1], 0); N = 1;\n}",
                   "--layout image --storage f16 --in A=4,4,3");
    assert_string_equal(stored_as(json, "outputs/0"), "packed4 f16");
    assert_string_equal(stored_as(json, "outputs/1"), "packed4 f32");
    ASSERT_FAILS("--layout image needs", GEN "--layout image --in A=4,4,5");
    ASSERT_FAILS("k.glsl:3:", GEN "--layout image --in A=4,4");
}

TEST(minifies_the_shader_and_the_reflected_one)
{
    write_text("k.glsl", "uniform float gain;\n"
                         "float process() { float scaled = gain * A(); return scaled * scaled; }");
    ASSERT_CONTAINS(SHELL(0, GEN "--in A=3").out, "scaled");
    const char *minified = SHELL(0, GEN "--in A=3 --minify").out;
    ASSERT_LACKS(minified, "scaled");
    const char *json = SHELL(0, GEN "--in A=3 --minify --reflect").out;
    ASSERT_AT(json, "fragment", minified);
    ASSERT_CONTAINS(minified, lookup(json, "uniforms/0/uniform"));
}

static const char *dump(const char *pass, const char *arguments)
{
    return SHELL(0, GEN "--in A=8 %s --dump-after %s", arguments, pass).out;
}

TEST(dumps_the_shader_after_a_pass)
{
    write_text("k.glsl", "@inline float twice(float x) { return x + x; }\n"
                         "float process() { float sum; int n = 2;\n"
                         "  @unroll for (int i = 0; i < n + 1; i++) sum += twice(A());\n"
                         "  return sum; }");
    ASSERT_CONTAINS(dump("link", ""), "float sum;");
    ASSERT_CONTAINS(dump("zero", ""), "float sum = 0.0;");
    ASSERT_CONTAINS(dump("zero", ""), "twice(");
    assert_string_equal(dump("order", ""), dump("zero", ""));
    assert_null(strstr(dump("inline", ""), "twice("));
    ASSERT_CONTAINS(dump("inline", ""), "i < n + 1");
    ASSERT_CONTAINS(dump("fold", ""), "i < 3");
    assert_null(strstr(dump("unroll", ""), "for ("));

    const char *all = dump("all", "");
    ASSERT_CONTAINS(all, test_format("is dead.\n%s\n// After unroll: ", dump("fold", "")));
    assert_null(strstr(all, "After order"));
}

TEST(every_listed_pass_can_be_dumped_and_the_last_gives_the_shader)
{
    static const char *const modes[] = {"", "--target es100 --safe", "--uniform-sizes --minify"};
    write_text("k.glsl", "float process(int idx[1]) { float seen[3];\n"
                         "  for (int i = 0; i < dim_A(0); i++) seen[idx[0] % 3] += A(i);\n"
                         "  return seen[0]; }");
    const char *list = SHELL(2, GEN "--dump-after nothing").err;
    ASSERT_CONTAINS(list, "--dump-after 'nothing': there is no such pass");
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const char *shader = "";
        for (const char *row = list; (row = strstr(row, "\n  ")); row++)
            shader = dump(test_format("%.*s", (int)strcspn(row + 3, " "), row + 3), modes[i]);
        assert_string_equal(shader, SHELL(0, GEN "--in A=8 %s", modes[i]).out);
    }
    ASSERT_CONTAINS(SHELL(2, GEN "--dump-after all --reflect").err, "describes one shader");
}

TEST(dumps_what_a_later_pass_refuses)
{
    write_text("k.glsl", "float process() { return float(int(A()) >> 1); }");
    ASSERT_CONTAINS(dump("control", "--target es100"), ">> 1");
    ASSERT_CONTAINS(SHELL(1, GEN "--in A=8 --target es100 --dump-after operations").err, "'>>'");
    ASSERT_CONTAINS(SHELL(1, GEN "--in A=8 --target es100 --dump-after all").out, "After link");
}

/* Layout auto takes one element a texel only once it has seen what four would cost. */
TEST(dumps_with_the_layout_of_the_finished_shader)
{
    write_text("k.glsl", "float process() { float x = A();\n"
                         "  @unroll for (int i = 0; i < 200; i++) x = sin(x) + float(i);\n"
                         "  return x; }");
    ASSERT_AT(SHELL(0, GEN "--in A=8 --reflect").out, "outputs/0/layout", "unpacked");
    assert_string_equal(dump("link", ""), dump("link", "--shape 8:unpacked"));
}

TEST(json_is_cut_as_snprintf_cuts)
{
    fk_shader_output output = {.name = "out", .spec = {FK_SCALAR, .format = FK_FORMAT_R32F}};
    const char *awkward = "\"quoted\" \\ \t\r\n\x01 caf\xC3\xA9";
    fk_shader shader = {.vertex = awkward, .outputs = &output, .output_count = 1};
    size_t length = fk_shader_json(&shader, NULL, 0);
    char *whole = test_memory(length + 1);
    assert_int_equal(fk_shader_json(&shader, whole, length + 1), length);
    ASSERT_AT(whole, "vertex", awkward);
    ASSERT_AT(whole, "samplers", "[]");
    for (size_t size = 1; size <= length; size++) {
        char *part = memset(test_memory(size + 1), '?', size + 1);
        assert_int_equal(fk_shader_json(&shader, part, size), length);
        assert_string_equal(part, test_format("%.*s", (int)size - 1, whole));
        assert_int_equal(part[size], '?');
    }
}

SUITE(IN_SCRATCH(prints_a_shader_for_each_target), IN_SCRATCH(loads_no_gl_library),
      IN_SCRATCH(reflects_how_to_draw),
      IN_SCRATCH(reflects_samplers_with_the_formats_of_the_target),
      IN_SCRATCH(reflects_uniforms_with_their_glsl_types),
      IN_SCRATCH(layout_and_storage_apply_where_they_suit),
      IN_SCRATCH(minifies_the_shader_and_the_reflected_one),
      IN_SCRATCH(dumps_the_shader_after_a_pass),
      IN_SCRATCH(every_listed_pass_can_be_dumped_and_the_last_gives_the_shader),
      IN_SCRATCH(dumps_what_a_later_pass_refuses),
      IN_SCRATCH(dumps_with_the_layout_of_the_finished_shader),
      IN_SCRATCH(json_is_cut_as_snprintf_cuts))
