/* The recipe of docs/targets.md: GL 3.30 source to SPIR-V, and on to Metal source. */
#include <stdio.h>
#include <stdlib.h>

#include "support/support.h"

#ifdef SPIRV_CROSS
enum { MAX_METAL_BYTES = 1 << 16 };

static void run(const char *command)
{
    const char *line = test_format("cd '%s' && %s", SCRATCH, command);
    if (system(line) != 0)
        fail_msg("this failed: %s", line);
}

/* `stage` is glslang's name for it. The result is in test_memory. */
static const char *to_metal(const char *shader, const char *stage)
{
    FILE *file = fopen(test_format("%s/kernel.%s", SCRATCH, stage), "w");
    assert_non_null(file);
    fputs(shader, file);
    assert_int_equal(fclose(file), 0);

    run(test_format("'%s' -V -R --aml --amb kernel.%s -o kernel.spv", GLSLANG_VALIDATOR, stage));
    run(test_format("'%s' --target-env vulkan1.0 kernel.spv", SPIRV_VAL));
    run(test_format("'%s' --msl kernel.spv --output kernel.metal", SPIRV_CROSS));

    char *metal = test_memory(MAX_METAL_BYTES + 1);
    file = fopen(SCRATCH "/kernel.metal", "r");
    assert_non_null(file);
    assert_in_range(fread(metal, 1, MAX_METAL_BYTES, file), 1, MAX_METAL_BYTES - 1);
    fclose(file);
    return metal;
}
#else
static const char *to_metal(const char *shader, const char *stage)
{
    (void)shader;
    (void)stage;
    skip_test(
        "glslangValidator, spirv-val or spirv-cross was not found when the build was configured");
}
#endif

TEST(both_shaders_of_a_matrix_product)
{
    Case test = {.source =
                     "uniform float alpha;\n"
                     "@shape(dim_A(0), dim_B(1))\n"
                     "float process(int idx[2]) {\n"
                     "  float sum = 0.0;\n"
                     "  for (int k = 0; k < dim_A(1); k++) sum += A(idx[0], k) * B(k, idx[1]);\n"
                     "  return alpha * sum;\n"
                     "}",
                 .inputs = {{.shape = FK_SHAPE(5, 7)}, {.shape = FK_SHAPE(7, 3)}}};
    const char *metal = to_metal(generate_case(&test, FK_TARGET_GL330, HERE), "frag");
    ASSERT_CONTAINS(metal, "fragment main0_out main0(");
    ASSERT_CONTAINS(metal, "texture2d<float>");
    ASSERT_CONTAINS(metal, ".alpha");

    fk_error error = {0};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_GL330);
    fk_shader *shader = fk_generate(&desc, &error);
    ASSERT_OK(&error);
    const char *vertex = test_format("%s", shader->vertex);
    fk_shader_destroy(shader);
    ASSERT_CONTAINS(to_metal(vertex, "vert"), "vertex main0_out main0(");
}

TEST(several_outputs_with_lowered_and_safe_routines)
{
    const char *metal = to_metal(
        GENERATE(FK_TARGET_GL330, .safe = true, .inputs = {{FLOATS(1, 2, 3)}, {INTS(1, 2, 3)}},
                 .source = "const int steps[3] = int[](1, 2, 4);\n"
                           "void process(out float rounded, out int rest) {\n"
                           "  rounded = unpackHalf2x16(packHalf2x16(vec2(sqrt(A())))).x;\n"
                           "  rest = B() % steps[B()];\n"
                           "}"),
        "frag");
    ASSERT_CONTAINS(metal, "[[color(1)]]");
    ASSERT_CONTAINS(metal, "texture2d<int>");
}

SUITE(cmocka_unit_test(both_shaders_of_a_matrix_product),
      cmocka_unit_test(several_outputs_with_lowered_and_safe_routines))
