/* One program with uniform sizes gives the CPU's results for many shapes, on every target. */
#include "runtime/fresh_devices.h"

static const fk_layout layouts[] = {FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4};

static fk_tensor *run(fk_kernel *kernel, fk_device *device, const Host *a, const Host *b,
                      fk_layout layout)
{
    fk_tensor *inputs[] = {upload(device, a, layout), upload(device, b, layout)};
    return RUN(kernel, .inputs = {inputs, 2}, .output.layout = layout);
}

TEST(a_product_of_matrices)
{
    static const char source[] = "@shape(dim_A(0), dim_B(1))\n"
                                 "float process(int idx[2]) {\n"
                                 "  float sum = float(dim_out(0) * dim_out(1));\n"
                                 "  for (int k = 0; k < dim_A(1); k++)\n"
                                 "    sum += A(idx[0], k) * B_wrap(k, idx[1] - dim_B(1));\n"
                                 "  return sum;\n"
                                 "}";
    FOR_EACH_TARGET (target) {
        fk_device *device = open_device(target, true);
        fk_kernel *kernel = KERNEL(device, source, .inputs = FK_NAMES("A", "B"));
        FOR_EACH_CASE (number, 6) {
            int m = random_int(2, 30), k = random_int(2, 16), n = random_int(2, 30);
            Host *a = whole_numbers(DIMS(m, k)), *b = whole_numbers(DIMS(k, n));
            Host *y = new_host(FK_TYPE_FLOAT32, DIMS(m, n));
            for (int i = 0; i < m * n; i++) {
                y->values[i] = m * n;
                for (int j = 0; j < k; j++)
                    y->values[i] += a->values[i / n * k + j] * b->values[j * n + i % n];
            }
            assert_equals(run(kernel, device, a, b, layouts[target % COUNT_OF(layouts)]), y);
        }
        assert_int_equal(close_device(device), 1);
    }
}

/* Rows are whole texels or are not, so there are two texts. */
TEST(broadcasting)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = open_device(target, true);
        fk_kernel *kernel = KERNEL(device, "float process() { return A() * 20.0 + B(); }",
                                   .inputs = FK_NAMES("A", "B"));
        FOR_EACH_CASE (number, 6) {
            Dims dims = DIMS(random_int(2, 5), random_int(2, 9), 2 * (number + 2));
            Host *a = whole_numbers(dims), *y = new_host(FK_TYPE_FLOAT32, dims);
            Host *b = whole_numbers(DIMS(dims.sizes[0], 1, dims.sizes[2]));
            for (size_t i = 0; i < y->count; i++)
                y->values[i] = a->values[i] * 20 + broadcast_at(b, dims, i);
            assert_equals(run(kernel, device, a, b, FK_LAYOUT_PACKED4), y);
        }
        assert_in_range(close_device(device), 1, 2);
    }
}

/* The second kernel adds up every lane of every texel. */
TEST(padding_and_spare_texels_stay_zero)
{
    static const char total[] =
        "uniform int width, height;\n"
        "@shape(1) float process() {\n"
        "  float sum = 0.0;\n"
        "  for (int i = 0; i < 64; i++) {\n"
        "    vec2 at = vec2(i - i / width * width, i / width) + 0.5;\n"
        "    if (i < width * height)\n"
        "      sum += dot(texture(A, at / vec2(width, height)), vec4(1.0));\n"
        "  }\n"
        "  return sum;\n"
        "}";
    FOR_EACH_TARGET (target) {
        fk_device *device = open_device(target, true);
        fk_kernel *ones = KERNEL(device, "float process() { return 1.0; }");
        fk_kernel *sum = KERNEL(device, total, .inputs = FK_NAMES("A"));
        fk_kernel_set_int(sum, "width", 5, NULL);
        fk_kernel_set_int(sum, "height", 7, NULL);
        for (int i = 0; i < 16; i++) {
            int rows = 2 + i / 4, columns = 2 + i % 7;
            fk_tensor *y = RUN(ones, .output = {FK_SHAPE(rows, columns), .width = 5, .height = 7,
                                                .layout = layouts[1 + i % 2]});
            ASSERT_HOLDS(RUN(sum, .inputs = FK_TENSORS(y)), (float)(rows * columns));
        }
        close_device(device);
    }
}

/* Quotients by a reciprocal are taken up to 2^20, and integer ones beyond. */
TEST(indices_are_exact_in_large_tensors)
{
    const Dims shapes[] = {DIMS(349525, 3), DIMS(25575, 41), DIMS(1023, 1025), DIMS(3, 349525),
                           DIMS(3, 1398103)};
    fk_device *device = open_device(FK_TARGET_ES300, true);
    fk_kernel *kernel = KERNEL(
        device,
        "float process(int idx[2]) { return float((idx[0] & 255) * 4096 + idx[1] % 4093); }");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Host *y = new_host(FK_TYPE_FLOAT32, shapes[i]);
        size_t columns = (size_t)shapes[i].sizes[1];
        for (size_t k = 0; k < y->count; k++)
            y->values[k] = (double)(k / columns % 256 * 4096 + k % columns % 4093);
        assert_equals(RUN(kernel, .output.shape = fk_dims_shape(&shapes[i])), y);
    }
    assert_int_equal(close_device(device), 2);
}

TEST(a_checked_run_names_the_element_and_the_shape)
{
    fk_device *device = open_device(FK_TARGET_ES300, true);
    fk_kernel *kernel = KERNEL(device, "float process(int idx[1]) { return A(idx[0] + 1); }",
                               .inputs = FK_NAMES("A"), .check = true);
    for (int size = 9; size < 12; size++) {
        fk_tensor *x = upload(device, whole_numbers(DIMS(size)), FK_LAYOUT_AUTO);
        fk_error error = {0};
        assert_null(fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, &error));
        ASSERT_ERROR(&error, FK_ERROR_CHECK, 1, test_format("[%d]", size - 1));
    }
    assert_int_equal(close_device(device), 2);
}

SUITE(cmocka_unit_test(a_product_of_matrices), cmocka_unit_test(broadcasting),
      cmocka_unit_test(padding_and_spare_texels_stay_zero),
      cmocka_unit_test(indices_are_exact_in_large_tensors),
      cmocka_unit_test(a_checked_run_names_the_element_and_the_shape))
