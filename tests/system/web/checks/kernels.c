/* What depends on WebGL's extensions and formats. */
#include <string.h>

#include "expect.h"

enum { ROWS = 3, COLUMNS = 5, COUNT = ROWS * COLUMNS };

/* Reverses the multiples of `unit`, in one layout and storage throughout. */
static void expect_mirrored(fk_device *device, fk_spec spec, float unit)
{
    float values[COUNT], wanted[COUNT], found[COUNT] = {0};
    for (int i = 0; i < COUNT; i++)
        values[i] = unit * (float)(i + 1);
    for (int i = 0; i < COUNT; i++)
        wanted[i] = values[COUNT - 1 - i];

    fk_error error = {0};
    fk_tensor *a = fk_tensor_create(device,
                                    &(fk_tensor_desc){.shape = FK_SHAPE(ROWS, COLUMNS),
                                                      .data = values,
                                                      .layout = spec.layout,
                                                      .storage = spec.storage},
                                    &error);
    apply(device, "float process(int idx[2]) { return A(2 - idx[0], 4 - idx[1]); }", a, spec, found,
          sizeof found, &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT_NEAR(found, wanted, COUNT, spec.storage == FK_STORAGE_UNORM8 ? 1e-6 : 0);
    fk_tensor_destroy(a);
}

CHECK(every_storage_is_written_drawn_and_read)
{
    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    EXPECT_STATUS(&error, FK_OK);
    const float needs_32_bits = -1000.0001f;
    const fk_layout layouts[] = {FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        expect_mirrored(device, (fk_spec){.layout = layouts[i], .storage = FK_STORAGE_F32},
                        needs_32_bits);
        expect_mirrored(device, (fk_spec){.layout = layouts[i], .storage = FK_STORAGE_F16}, -2.25f);
    }
    expect_mirrored(device, (fk_spec){.storage = FK_STORAGE_F32_IN_RGBA8}, needs_32_bits);
    expect_mirrored(device, (fk_spec){.storage = FK_STORAGE_UNORM8}, 17 / 255.0f);
    fk_device_destroy(device);
}

CHECK(integers_keep_all_their_bits)
{
    const int32_t values[] = {16777217, 2147483646, -2147483647};
    const int32_t wanted[] = {16777218, 2147483647, -2147483646};
    int32_t found[3] = {0};
    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    fk_tensor *a = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(3), .dtype = FK_INT32, .data = values}, &error);
    apply(device, "int process() { return A() + 1; }", a, (fk_spec){0}, found, sizeof found,
          &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT(memcmp(found, wanted, sizeof found) == 0);
    fk_tensor_destroy(a);
    fk_device_destroy(device);
}

CHECK(two_outputs_take_one_draw)
{
    const char *source = "uniform mat2 m; uniform float bias[2];\n"
                         "@shape(3) void process(int idx[1], out float X, out float Y) {\n"
                         "    vec2 v = m * vec2(idx[0], 1);\n"
                         "    X = v.x + bias[0]; Y = v.y + bias[1];\n"
                         "}";
    const float wanted[2][3] = {{13, 14, 15}, {24, 26, 28}};
    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    fk_kernel *kernel = fk_kernel_create(device, &(fk_kernel_desc){.source = source}, &error);
    fk_kernel_set_floats(kernel, "m", (const float[]){1, 2, 3, 4}, 4, &error);
    fk_kernel_set_floats(kernel, "bias", (const float[]){10, 20}, 2, &error);
    fk_tensor *outputs[2] = {0};
    fk_kernel_run_many(kernel, NULL, outputs, 2, &error);
    EXPECT(fk_device_get_stats(device).draws == 1);
    for (int i = 0; i < 2; i++) {
        float found[3] = {0};
        fk_tensor_read(outputs[i], found, sizeof found, &error);
        EXPECT_NEAR(found, wanted[i], 3, 0);
        fk_tensor_destroy(outputs[i]);
    }
    EXPECT_STATUS(&error, FK_OK);
    fk_kernel_destroy(kernel);
    fk_device_destroy(device);
}

CHECK(kernels_can_take_derivatives)
{
    float found[4] = {0};
    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    fk_tensor *a = fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SHAPE(2, 2)}, &error);
    apply(device, "void main() { outputColor = vec4(dFdx(3.0 * gl_FragCoord.x)); }", a,
          (fk_spec){0}, found, sizeof found, &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT_NEAR(found, ((const float[]){3, 3, 3, 3}), 4, 1e-3);
    fk_tensor_destroy(a);
    fk_device_destroy(device);
}
