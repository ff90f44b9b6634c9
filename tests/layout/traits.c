/* The table of devices, and what the generator alone makes of a row. */
#include "layout/traits.h"
#include "support/support.h"

TEST(drivers_are_known_by_their_renderers)
{
    static const char *const pairs[][2] = {
        {"llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe"},
        {"zink Vulkan 1.4(llvmpipe (LLVM 15.0.6, 256 bits) (MESA_LLVMPIPE))", "llvmpipe"},
        {"ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)), SwiftShader driver)",
         "swiftshader"},
        {"Apple Software Renderer", "software"},
        {"Mali-G52 (Panfrost)", "mali-g52"},
        {"Mali-G57 (Panfrost)", "mali"},
        {"ANGLE (ARM, Mali-G715-Immortalis MC11, OpenGL ES 3.2)", "mali"},
        {"VC4 V3D 2.1", "videocore4"},
        {"VideoCore IV HW", "videocore4"},
        {"V3D 4.2.14.0", "videocore6"},
        {"Vivante GC2000 rev 5108", "vivante-es2"},
        {"Vivante GC2000", "vivante"},
        {"Vivante GC7000 rev 6214", "vivante"},
        {"Adreno (TM) 640", "adreno"},
        {"FD630", "adreno"},
        {"ANGLE (Apple, ANGLE Metal Renderer: Apple M1, Unspecified Version)", "apple"},
        {"NVIDIA GeForce RTX 3060/PCIe/SSE2", "desktop"},
        {"Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "desktop"},
        {"PowerVR Rogue GE8320", "generic"},
        {"", "generic"},
        {NULL, "generic"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(fk_device_traits(pairs[i][0])->name, pairs[i][1]);
}

TEST(each_row_is_found_by_its_name_and_has_named_quirks)
{
    const DeviceTraits *row;
    for (size_t i = 0; (row = fk_traits_row(i)); i++) {
        assert_ptr_equal(fk_device_traits(row->name), row);
        for (unsigned quirk = 1; quirk <= row->quirks; quirk <<= 1)
            assert_non_null(fk_quirk_name(quirk));
    }
}

TEST(the_generator_alone_writes_for_a_board)
{
    Case copy = {.source = "float process() { return A(); }",
                 .inputs = {{.shape = FK_SHAPE(3000)}},
                 .limits.renderer = "videocore4"};
    fk_generate_desc desc = describe_case(&copy, FK_TARGET_AUTO);
    fk_shader *shader = fk_generate(&desc, NULL);
    assert_non_null(shader);
    const fk_spec *output = &shader->outputs[0].spec;
    assert_int_equal(shader->target, FK_TARGET_ES100);
    assert_int_equal(output->storage, FK_STORAGE_F32_IN_RGBA8);
    assert_in_range(output->width, 8, 2048);
    assert_in_range(output->height, 8, 2048);
    fk_shader_destroy(shader);
}

TEST(only_a_layout_that_is_left_open_avoids_thin_textures)
{
    fk_limits limits = {.no_float_textures = true, .renderer = "mali"};
    fk_spec open = {.shape = FK_SHAPE(3672)}, stated = open;
    stated.layout = FK_LAYOUT_UNPACKED;
    assert_true(fk_spec_resolve(&open, FK_TARGET_ES100, &limits, NULL));
    assert_true(fk_spec_resolve(&stated, FK_TARGET_ES100, &limits, NULL));
    assert_true(open.width >= 8 && open.height >= 8);
    assert_int_equal(stated.width * stated.height, 3672);
    assert_true(stated.width == 1 || stated.height == 1);
}

TEST(so_does_one_that_long_loops_have_brought_to_one_value_a_texel)
{
    Case sum = {.source = "float process() { float sum = 0.0;"
                          "  for (int i = 0; i < 40000; i++) { sum += A(); if (sum > 9.0) break; }"
                          "  return sum; }",
                .inputs = {{.shape = FK_SHAPE(3672)}},
                .limits = {.loop_iterations = 65535, .renderer = "mali"}};
    fk_generate_desc desc = describe_case(&sum, FK_TARGET_ES100);
    fk_shader *shader = fk_generate(&desc, NULL);
    assert_non_null(shader);
    assert_int_equal(shader->outputs[0].spec.layout, FK_LAYOUT_UNPACKED);
    assert_true(shader->outputs[0].spec.width >= 8 && shader->outputs[0].spec.height >= 8);
    fk_shader_destroy(shader);
}

TEST(positions_come_from_gl_frag_coord_unless_varyings_are_known_to_be_exact)
{
    Case copy = {.source = "float process() { return A(); }", .inputs = {{.shape = FK_SHAPE(40)}}};
    ASSERT_LACKS(generate_case(&copy, FK_TARGET_ES300, HERE), "TexCoords");
    ASSERT_LACKS(generate_case(&copy, FK_TARGET_ES100, HERE), "gl_FragCoord");
    copy.limits.renderer = "llvmpipe";
    ASSERT_LACKS(generate_case(&copy, FK_TARGET_ES300, HERE), "gl_FragCoord");
}

TEST(a_limit_on_instructions_makes_auto_take_one_value_a_texel)
{
    Case wave = {.source = "float process() { float x = A();"
                           "  @unroll for (int i = 0; i < 200; i++) x = x * x + 0.25;"
                           "  return x; }",
                 .inputs = {{.shape = FK_SHAPE(40)}},
                 .storage = FK_STORAGE_F16,
                 .unchecked = true,
                 .limits.renderer = "videocore4"};
    ASSERT_CONTAINS(generate_case(&wave, FK_TARGET_ES100, HERE), "result0.w");
    wave.limits.renderer = "vivante-es2";
    ASSERT_LACKS(generate_case(&wave, FK_TARGET_ES100, HERE), "result0.w");
}

SUITE(cmocka_unit_test(drivers_are_known_by_their_renderers),
      cmocka_unit_test(each_row_is_found_by_its_name_and_has_named_quirks),
      cmocka_unit_test(the_generator_alone_writes_for_a_board),
      cmocka_unit_test(only_a_layout_that_is_left_open_avoids_thin_textures),
      cmocka_unit_test(so_does_one_that_long_loops_have_brought_to_one_value_a_texel),
      cmocka_unit_test(positions_come_from_gl_frag_coord_unless_varyings_are_known_to_be_exact),
      cmocka_unit_test(a_limit_on_instructions_makes_auto_take_one_value_a_texel))
