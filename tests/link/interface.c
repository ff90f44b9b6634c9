/* A kernel's entry, shape, inputs, parameters and names. */
#include "support/support.h"

#define MATRIX                                            \
    {                                                     \
        FLOATS(1, 2, 3, 4, 5, 6), .shape = FK_SHAPE(2, 3) \
    }

TEST(shape_may_follow_its_uses_and_use_constants)
{
    EXPECT(.source = "const int EXTRA = 1;\n"
                     "float last(int idx[RANK]) { return float(idx[RANK - 1] + dim_out(-1)); }\n"
                     "@shape(1, dim_A(0) + EXTRA)\n"
                     "float process(int idx[RANK]) { return last(idx); }",
           .inputs = {MATRIX}, .outputs = {{FLOATS(3, 4, 5), .shape = FK_SHAPE(1, 3)}});
}

TEST(callers_shape_wins_over_the_annotation)
{
    EXPECT(.source = "@shape(7, 7) float process(int idx[1]) { return float(idx[0]); }",
           .shape = FK_SHAPE(2), .outputs = {{FLOATS(0, 1), .shape = FK_SHAPE(2)}});
}

TEST(one_kernel_serves_every_rank)
{
    const char *source =
        "@shape() float process() {\n"
        "    int idx[RANK_A];\n"
        "    for (int axis = 0; axis < RANK_A; axis++) idx[axis] = dim_A(axis) - 1;\n"
        "    const int columns = RANK_A > 1 ? dim_A(1) : 1;\n"
        "#if RANK_A == 2\n"
        "    return A(idx) + float(100 * columns) + A(0, 1);\n"
        "#else\n"
        "    return A(idx) + float(100 * columns);\n"
        "#endif\n"
        "}";
    EXPECT(.source = source, .inputs = {MATRIX}, .outputs = {{FLOATS(308), .shape = FK_SCALAR}});
    EXPECT(.source = source, .inputs = {{FLOATS(9), .shape = FK_SCALAR}},
           .outputs = {{FLOATS(109)}});
}

TEST(wrong_shapes_are_refused_where_they_show)
{
    static const struct {
        const char *source, *text;
    } cases[] = {
        {"\nfloat process(int idx[3]) { return 0.0; }", "has 3 indices"},
        {"\nfloat process() { return A(0); }", "A has rank 2"},
        {"\nfloat process() { int i[3]; return A_wrap(i); }", "A has rank 2"},
        {"@shape(3, 2)\nfloat process() { return A(); }", "does not broadcast"},
        {"\n@shape(dim_A(2)) float process() { return 0.0; }", "axis 2"},
        {"\n@shape(1 - dim_A(0)) float process() { return 0.0; }", "-1"},
        {"\n@shape(RANK) float process() { return 0.0; }", "own shape"},
        {"\n@shape(1, 1, 1, 1, 1, 1, 1, 1, 1) float process() { return 0.0; }", "limit of 8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_REFUSAL(.source = cases[i].source, .inputs = {MATRIX},
                       .error = {FK_ERROR_SHAPE, 2, cases[i].text});
    EXPECT_REFUSAL(.source = "float process() { return A() + B(); }",
                   .inputs = {MATRIX, {.shape = FK_SHAPE(2)}},
                   .error = {FK_ERROR_SHAPE, 1, "A is [2, 3], B is [2]"});
    EXPECT_REFUSAL(.source = "\n@shape(100000, 100000)\nfloat process() { return 0.0; }",
                   .error = {FK_ERROR_LIMIT, 2, "[100000, 100000]"});
}

TEST(what_an_entry_cannot_do_is_refused)
{
    static const struct {
        const char *source;
        Failure error;
    } cases[] = {
        {"float helper() { return 1.0; }", {FK_ERROR_LINK, 1, "neither process nor main"}},
        {"\nbvec2 process() { return bvec2(0); }", {FK_ERROR_TYPE, 2, "process takes"}},
        {"float process() { return 0.0; }\nfloat process(int i[1]) { return 0.0; }",
         {FK_ERROR_LINK, 2, "process already"}},
        {"void process(out float x,\n out float) {}", {FK_ERROR_TYPE, 2, "needs a name"}},
        {"float process() {\n discard; }", {FK_ERROR_UNSUPPORTED, 2, "discard"}},
        {"float process() {\n outputColor = vec4(1); }", {FK_ERROR_TYPE, 2, "returning it"}},
        {"\nin vec2 uv; void main() { outputColor.xy = uv; }", {FK_ERROR_LINK, 2, "'uv'"}},
        {"\nuniform sampler2D T; void main() { outputColor = texture(T, TexCoords); }",
         {FK_ERROR_LINK, 2, "no input of that name"}},
        {"void main() {\n gl_FragData[1] = vec4(1); }",
         {FK_ERROR_UNSUPPORTED, 2, "gl_FragData[0]"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_REFUSAL(.source = cases[i].source, .error = cases[i].error);
}

TEST(a_whole_shader_of_either_version_is_a_kernel)
{
    EXPECT(.source =
               "#version 300 es\nprecision mediump float;\n"
               "uniform sampler2D A; in vec2 TexCoords; layout(location = 0) out vec4 colour;\n"
               "void main() { colour = texture(A, TexCoords); colour.r += 4096.25; }",
           .inputs = {{FLOATS(1, 2)}}, .outputs = {{FLOATS(4097.25f, 4098.25f)}});
    EXPECT(.source = "#version 100\nprecision lowp float;\n"
                     "uniform sampler2D A; varying vec2 TexCoords;\n"
                     "void main() { gl_FragData[0] = texture2D(A, TexCoords); gl_FragData[0] *= "
                     "4097.0; }",
           .inputs = {{FLOATS(1, 2)}}, .outputs = {{FLOATS(4097, 8194)}});
}

TEST(inputs_may_be_named_like_anything_of_ours)
{
    EXPECT(.source = "float process(int i[1]) {\n"
                     "    return input() + pixel(i) + idx_clamp(9) + min(step(i[0]), 100.0) +\n"
                     "           step(0.0, 1.0) + i0(0) + texture_wrap(-1);\n"
                     "}",
           .inputs = {{FLOATS(1, 2), .name = "input"},
                      {FLOATS(10, 20), .name = "pixel"},
                      {FLOATS(0, 1000), .name = "idx"},
                      {FLOATS(50, 500), .name = "step"},
                      {FLOATS(2000, 0), .name = "i0"},
                      {FLOATS(0, 4000), .name = "texture"}},
           .outputs = {{FLOATS(7062, 7123)}});
    static const char *const refused[] = {"float", "gl_x", "fk_draw", "2x", "a-b"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        EXPECT_REFUSAL(.source = "float process() { return 0.0; }",
                       .inputs = {{FLOATS(1), .name = refused[i]}},
                       .error = {FK_ERROR_ARGUMENT, 0, refused[i]});
}

TEST(own_names_are_renamed_where_a_target_has_them)
{
    const Case test = {
        .source = "uniform float length, sample;\n"
                  "const float min = 1.0;\n"
                  "struct buffer { float flat, GL_x, a__b; };\n"
                  "float smooth(float uint, float texture2D) { return uint - texture2D; }\n"
                  "float process() {\n"
                  "    float GL_ES_x = min, webgl_a = 2.0, __x = 4.0, sampler2DMS = 8.0, "
                  "fk_position = 16.0;\n"
                  "    buffer layout = buffer(32.0, 64.0, 128.0);\n"
                  "    float switch = smooth(length, sample) + float(7 % int(sample));\n"
                  "    return GL_ES_x + webgl_a + __x + sampler2DMS + fk_position + layout.flat +\n"
                  "           layout.GL_x + layout.a__b + switch;\n"
                  "}",
        .settings = {{"length", NUMBERS(1004)}, {"sample", NUMBERS(4)}},
        .outputs = {{FLOATS(1258)}}};
    expect_run(&test, HERE);
    expect_valid(&test, HERE);
}

TEST(a_variable_does_not_hide_itself_from_its_own_initialiser)
{
    EXPECT(.source = "uniform float x;\n"
                     "float process() { float x = x + 1.0; { float x = x * 2.0; return x; } }",
           .settings = {{"x", NUMBERS(3)}}, .outputs = {{FLOATS(8)}});
}

TEST(globals_may_start_from_uniforms_and_elements)
{
    EXPECT(.source = "uniform float k; float twice = 2.0 * k; float scaled = twice * A();\n"
                     "float process() { twice += 1.0; return scaled + twice; }",
           .inputs = {{FLOATS(1, 2, 3, 4, 5)}}, .settings = {{"k", NUMBERS(5)}},
           .outputs = {{FLOATS(21, 31, 41, 51, 61)}});
}

TEST(structs_and_blocks_are_set_member_by_member)
{
    EXPECT(.source = "struct Light { float power; vec2 length; };\n"
                     "uniform Light lights[2];\n"
                     "layout(std140) uniform Scene { float ambient; };\n"
                     "float process() { return lights[0].power + lights[1].length.y + ambient; }",
           .settings = {{"lights[0].power", NUMBERS(1)},
                        {"lights[0].length", NUMBERS(0, 0)},
                        {"lights[1].power", NUMBERS(0)},
                        {"lights[1].length", NUMBERS(0, 20)},
                        {"ambient", NUMBERS(300)}},
           .outputs = {{FLOATS(321)}});
}

TEST(outputs_of_both_types_outnumber_the_attachments)
{
    for (int attachments = 1; attachments <= 4; attachments++)
        EXPECT(.source =
                   "void process(out float a, out int b, out float c, out float d, out float e,\n"
                   "             out float f, out int g) {\n"
                   "    a = A(); b = int(a) + 1; c = a + 2.0; d = a + 3.0; e = a + 4.0;\n"
                   "    f = a + 5.0; g = -b;\n"
                   "}",
               .inputs = {{FLOATS(10, 20)}}, .limits = {.outputs = attachments},
               .outputs = {{FLOATS(10, 20)},
                           {INTS(11, 21)},
                           {FLOATS(12, 22)},
                           {FLOATS(13, 23)},
                           {FLOATS(14, 24)},
                           {FLOATS(15, 25)},
                           {INTS(-11, -21)}});
}

TEST(bytes_for_floats_refuse_only_what_touches_texels)
{
    EXPECT(.source = "void main() { setOutput(getA(getOutputCoords()) * 1e6); }",
           .inputs = {{FLOATS(1.5f, -2)}}, .storage = FK_STORAGE_F32_IN_RGBA8,
           .outputs = {{FLOATS(1.5e6f, -2e6f)}});
    static const char *const refused[] = {
        "float process() {\n return texture(A, TexCoords).r; }",
        "void main() {\n outputColor = vec4(getA(0)); }",
        "@shape(1)\nvec4 process(int idx[1]) { return vec4(0); }",
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        EXPECT_REFUSAL(.source = refused[i], .inputs = {{FLOATS(1)}},
                       .storage = FK_STORAGE_F32_IN_RGBA8,
                       .error = {FK_ERROR_UNSUPPORTED, 2, "f32-in-rgba8"});
}

TEST(only_inputs_that_are_read_count_against_the_limit)
{
    GENERATE(FK_TARGET_ES300, .source = "float process() { return A() + C(); }",
             .inputs = {{FLOATS(1)}, {FLOATS(1)}, {FLOATS(1)}}, .limits = {.inputs = 2});
    EXPECT_REFUSAL(.source = "float process() { return A() + B() + C(); }",
                   .inputs = {{FLOATS(1)}, {FLOATS(1)}, {FLOATS(1)}}, .limits = {.inputs = 2},
                   .error = {FK_ERROR_LIMIT, 0, "reads 3 inputs"});
}

SUITE(cmocka_unit_test(shape_may_follow_its_uses_and_use_constants),
      cmocka_unit_test(callers_shape_wins_over_the_annotation),
      cmocka_unit_test(one_kernel_serves_every_rank),
      cmocka_unit_test(wrong_shapes_are_refused_where_they_show),
      cmocka_unit_test(what_an_entry_cannot_do_is_refused),
      cmocka_unit_test(a_whole_shader_of_either_version_is_a_kernel),
      cmocka_unit_test(inputs_may_be_named_like_anything_of_ours),
      cmocka_unit_test(own_names_are_renamed_where_a_target_has_them),
      cmocka_unit_test(a_variable_does_not_hide_itself_from_its_own_initialiser),
      cmocka_unit_test(globals_may_start_from_uniforms_and_elements),
      cmocka_unit_test(structs_and_blocks_are_set_member_by_member),
      cmocka_unit_test(outputs_of_both_types_outnumber_the_attachments),
      cmocka_unit_test(bytes_for_floats_refuse_only_what_touches_texels),
      cmocka_unit_test(only_inputs_that_are_read_count_against_the_limit))
