/* Tensors against their textures: very large ones, a small texture limit, and padding. */
#include "support/support.h"

static const char COPY[] = "float process(int idx[RANK]) { return A(idx); }";

/* A prime period, so that reading a neighbour or another row shows. */
static Data pattern(fk_shape shape)
{
    size_t count = fk_shape_count(shape);
    float *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i % 251);
    return (Data){.floats = values, .shape = shape};
}

/* Past 2^24, a float cannot count the elements. */
TEST(sixteen_million_elements_are_addressed_exactly)
{
    Data data = pattern(FK_SHAPE(4097, 4097));
    EXPECT(.source = COPY, .inputs = {data}, .targets = ON_ES300, .outputs = {data});
    EXPECT(.source = COPY, .inputs = {data}, .layout = FK_LAYOUT_UNPACKED, .targets = ON_ES100,
           .outputs = {data});
}

TEST(a_small_texture_limit_is_used_to_the_full)
{
    const fk_shape shapes[] = {FK_SHAPE(4000), FK_SHAPE(1, 3000), FK_SHAPE(4096)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Data data = pattern(shapes[i]);
        EXPECT(.source = COPY, .inputs = {data}, .layout = FK_LAYOUT_UNPACKED,
               .limits.texture_size = 64, .outputs = {data});
    }
    Data data = pattern(FK_SHAPE(4097));
    EXPECT(.source = COPY, .inputs = {data}, .limits.texture_size = 64, .outputs = {data});
    EXPECT(.source = COPY, .inputs = {data}, .layout = FK_LAYOUT_UNPACKED,
           .limits.texture_size = 64, .error = {FK_ERROR_LIMIT, 0, "[4097]"});
}

static fk_tensor *run_once(fk_device *device, const fk_kernel_desc *desc, const fk_run_desc *run,
                           fk_error *error)
{
    fk_kernel *kernel = fk_kernel_create(device, desc, error);
    fk_tensor *output = fk_kernel_run(kernel, run, error);
    fk_kernel_destroy(kernel);
    return output;
}

/* Fills a [3, 3] tensor with ones in a 4x3 texture, and adds up every lane that the layout uses. */
static float sum_of_texture(fk_device *device, fk_layout layout)
{
    fk_error error = {0};
    fk_tensor *ones = run_once(
        device, &(fk_kernel_desc){.source = "float process() { return 1.0; }"},
        &(fk_run_desc){
            .output = {.shape = FK_SHAPE(3, 3), .layout = layout, .width = 4, .height = 3}},
        &error);
    const char *source =
        test_format("float process() {\n"
                    "  vec4 sum;\n"
                    "  for (int y = 0; y < 3; y++)\n"
                    "    for (int x = 0; x < 4; x++)\n"
                    "      sum += abs(texelFetch(A, ivec2(x, y), 0));\n"
                    "  return %s;\n"
                    "}",
                    layout == FK_LAYOUT_UNPACKED ? "sum.r" : "dot(sum, vec4(1.0))");
    fk_tensor *total =
        run_once(device, &(fk_kernel_desc){.source = source, .inputs = FK_NAMES("A")},
                 &(fk_run_desc){.inputs = FK_TENSORS(ones), .output.shape = FK_SCALAR}, &error);
    float sum = 0;
    fk_tensor_read(total, &sum, sizeof sum, &error);
    fk_tensor_destroy(total);
    fk_tensor_destroy(ones);
    ASSERT_OK(&error);
    return sum;
}

TEST(padding_is_zero)
{
    static const fk_layout layouts[] = {FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4};
    FOR_EACH_TARGET (target) {
        for (size_t i = 0; i < COUNT_OF(layouts); i++)
            assert_true(sum_of_texture(test_device(target), layouts[i]) == 9);
    }
}

SUITE(cmocka_unit_test(sixteen_million_elements_are_addressed_exactly),
      cmocka_unit_test(a_small_texture_limit_is_used_to_the_full),
      cmocka_unit_test(padding_is_zero))
