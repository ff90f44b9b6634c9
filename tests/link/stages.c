/* Fused stages and strided views, as the generator sees them. The graph's tests run them. */
#include <string.h>

#include "generate/traits.h"
#include "support/support.h"

static fk_shader *generate(const char *source, const fk_binding *input, const fk_stage *stages,
                           size_t count, fk_target target, fk_error *error)
{
    return fk_generate(&(fk_generate_desc){.source.text = source,
                                           .inputs = input,
                                           .input_count = 1,
                                           .stages = count ? stages : NULL,
                                           .stage_count = count,
                                           .target = target},
                       error);
}

TEST(stages_keep_their_names_apart)
{
    const fk_binding matrix = {.name = "A", .spec.shape = FK_SHAPE(4, 8)};
    const fk_binding both[] = {{.name = "A", .stage = "turn"},
                               {.name = "B", .spec.shape = FK_SHAPE(4)}};
    const fk_stage stages[] = {
        {.name = "turn",
         .source.text = "uniform float k; float calls; float f() { return ++calls; }\n"
                        "@shape(dim_A(1), dim_A(0))\n"
                        "float process(int i[2]) { return k * A(i[1], i[0]) * f(); }",
         .inputs = &matrix,
         .input_count = 1},
        {.name = "scale",
         .source.text = "uniform ivec2 k; int f() { return k.y; }\n"
                        "int process() { return int(A() * B()) + f() + dim_A(0); }",
         .inputs = both,
         .input_count = 2},
    };
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        fk_shader *shader =
            generate("void process(out int x, out float y) { x = A(); y = 1.0; }",
                     &(fk_binding){.name = "A", .stage = "scale"}, stages, 2, target, &error);
        ASSERT_OK(&error);
        assert_int_equal(shader->input_count, 2);
        assert_string_equal(shader->inputs[0].name, "turn.A");
        assert_string_equal(shader->inputs[1].name, "scale.B");
        const InputUse *uses = fk_shader_traits(shader)->input_uses;
        assert_true(uses[0].is_indexed && !uses[1].is_indexed);
        assert_string_equal(shader->parameters[1].parameter.name, "scale.k");
        assert_string_not_equal(shader->parameters[0].uniform, shader->parameters[1].uniform);
        assert_int_equal(shader->outputs[0].spec.shape.dims[0], 8);
        assert_null(glslang_complaints(shader->fragment));
        fk_shader_destroy(shader);
    }
}

TEST(what_cannot_be_fused_is_refused)
{
    static const struct {
        const char *stage, *kernel;
        Failure error;
    } cases[] = {
        {"@shape(2) float process() { return 1.0; }",
         "float process() { return A(0); }",
         {FK_ERROR_UNSUPPORTED, 1, "only be read as A()"}},
        {"float process() { return TexCoords.x; }",
         "float process() { return A(); }",
         {FK_ERROR_UNSUPPORTED, 0, "works on texels"}},
        {"void process(out float x) { }",
         "float process() { return A(); }",
         {FK_ERROR_UNSUPPORTED, 1, "one output"}},
        {"@shape(2) float process() { return 1.0; }",
         "@shape(3) float process() { return 1.0; }",
         {FK_ERROR_SHAPE, 1, "does not broadcast"}},
        {"float process() { return 1.0; }",
         "void main() { setOutput(A()); }",
         {FK_ERROR_UNSUPPORTED, 1, "computes elements"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fk_error error = {0};
        generate(cases[i].kernel, &(fk_binding){.name = "A", .stage = "first"},
                 &(fk_stage){.name = "first", .source.text = cases[i].stage}, 1, FK_TARGET_ES300,
                 &error);
        assert_error(&error, cases[i].error, HERE);
    }
}

TEST(a_spec_that_would_be_ignored_is_refused)
{
    const char *copy = "float process() { return A(); }";
    const fk_spec pair = {.shape = FK_SHAPE(2)};
    fk_error error = {0};
    generate(copy, &(fk_binding){.name = "A", .spec = pair, .stage = "first"},
             &(fk_stage){.name = "first", .source.text = "float process() { return 1.0; }"}, 1,
             FK_TARGET_ES300, &error);
    assert_error(&error, (Failure){FK_ERROR_ARGUMENT, 0, "no spec or view"}, HERE);

    error = (fk_error){0};
    fk_generate(&(fk_generate_desc){.source.text = "float process() { return 1.0; }",
                                    .output = pair,
                                    .outputs = &pair,
                                    .output_count = 1},
                &error);
    assert_error(&error, (Failure){FK_ERROR_ARGUMENT, 0, "not both"}, HERE);
}

static void assert_view(fk_view view, const char *source, Failure expected)
{
    fk_error error = {0};
    fk_binding input = {.name = "A", .spec.shape = FK_SHAPE(3, 4), .view = view};
    fk_shader_destroy(generate(source, &input, NULL, 0, FK_TARGET_ES100, &error));
    assert_error(&error, expected, HERE);
}

TEST(a_view_stays_inside_its_tensor)
{
    const char *copy = "float process() { return A(); }";
    assert_view((fk_view){FK_SHAPE(4, 3), 11, (int[]){-1, -4}}, copy, (Failure){FK_OK, 0, NULL});
    assert_view((fk_view){FK_SHAPE(0, 9), 99, NULL}, copy, (Failure){FK_OK, 0, NULL});
    assert_view((fk_view){FK_SHAPE(4, 3), 10, (int[]){-1, -4}}, copy,
                (Failure){FK_ERROR_SHAPE, 0, "from element -1"});
    assert_view((fk_view){FK_SHAPE(12), 1, NULL}, copy, (Failure){FK_ERROR_SHAPE, 0, "to 12"});
    assert_view((fk_view){.offset = 1}, copy, (Failure){FK_ERROR_SHAPE, 0, "needs a shape"});
    assert_view((fk_view){FK_SHAPE(2), 1, NULL}, "void main() { setOutput(getA(0)); }",
                (Failure){FK_ERROR_UNSUPPORTED, 1, "strided view"});
}

SUITE(cmocka_unit_test(stages_keep_their_names_apart),
      cmocka_unit_test(what_cannot_be_fused_is_refused),
      cmocka_unit_test(a_spec_that_would_be_ignored_is_refused),
      cmocka_unit_test(a_view_stays_inside_its_tensor))
