/* The layouts that a graph chooses: what they cost, and what others can do with their tensors. */
#include "layout/layout.h"
#include "support/bench.h"

static Host *filled_with(Dims dims, double value)
{
    return random_host(FK_TYPE_FLOAT32, dims, value, value);
}

/* Each element is 33. */
static fk_value *product_in_layers(Bench *t)
{
    return OP(t, "MatMul", put(t, filled_with(DIMS(45, 33), 1)),
              put(t, filled_with(DIMS(33, 29), 1)));
}

static const fk_spec *spec_of(Bench *t, fk_value *value)
{
    const fk_spec *spec = fk_tensor_spec(fk_graph_tensor(t->graph, value, &t->error));
    ASSERT_OK(&t->error);
    return spec;
}

TEST(a_framebuffer_that_has_read_layers_can_read_a_plain_texture)
{
    Bench *t = OPEN_BENCH(0);
    fk_device *device = t->device;
    fk_value *y = result(t, product_in_layers(t));
    run_bench(t);
    ASSERT_RESULT(t, y, filled_with(DIMS(45, 29), 33));
    assert_true(fk_layout_layers(spec_of(t, y)->layout) > 1);
    /* A texture whose name is known is deleted, not pooled, which frees its framebuffer. */
    fk_tensor_texture(fk_graph_tensor(t->graph, y, NULL));
    close_bench(t);

    fk_error error = {0};
    float written[] = {1, 2, 3}, read[3];
    fk_tensor *tensor =
        fk_tensor_create(device, &(fk_tensor_desc){FK_SHAPE(3), .data = written}, &error);
    fk_tensor_read(tensor, read, sizeof read, &error);
    fk_tensor_destroy(tensor);
    ASSERT_OK(&error);
    assert_memory_equal(read, written, sizeof read);
}

TEST(tuned_kernels_share_a_copy_of_their_input)
{
    Bench *t = OPEN_BENCH(.graph.io_layout = FK_LAYOUT_UNPACKED, .eager = true);
    fk_value *x = put(t, counting(DIMS(4, 4))), *turned = OP(t, "Transpose", x);
    fk_value *factors[] = {x, x, turned}, *products[3];
    for (int i = 0; i < 3; i++) {
        fk_value *w = put(t, as_constant(filled_with(DIMS(4), i + 1)));
        products[i] = OP(t, "MatMul", w, factors[i]);
    }
    fk_value *y = result(t, KERNEL(t, "float process(int i[1]) { return A(i) + B(i) + C(i); }",
                                   products[0], products[1], products[2]));
    /* A copy of x and one of its transpose, the products, and the sum. */
    assert_int_equal(run_bench(t), 2 + 3 + 1);
    ASSERT_RESULT(t, y, FLOAT_LIST(3 * (28 + 10), 3 * (32 + 26), 3 * (36 + 42), 3 * (40 + 58)));
    close_bench(t);
}

TEST(a_copy_for_a_tuned_kernel_loses_nothing)
{
    Bench *t = OPEN_BENCH(.graph.storage = FK_STORAGE_F16, .eager = true);
    fk_value *x =
        KERNEL(t, "@shape(8) vec4 process(int i[1]) { return vec4(1.0 + A(i) / 65536.0); }",
               put(t, counting(DIMS(8))));
    fk_value *place = result(t, OP(t, "ArgMax", x));
    run_bench(t);
    assert_non_null(strstr(plan_of(t), "tuned"));
    ASSERT_RESULT(t, place, INT64_LIST(7));
    close_bench(t);
}

TEST(a_tuned_kernel_that_cannot_be_fused_loses_nothing)
{
    Bench *t = OPEN_BENCH(.graph.storage = FK_STORAGE_UNORM8);
    fk_value *whole =
        result(t, KERNEL(t, "int process() { return int(A()); }", product_in_layers(t)));
    fk_value *share = result(t, KERNEL(t, "float process() { return (A() + B()) / 330.0; }",
                                       product_in_layers(t), product_in_layers(t)));
    run_bench(t);
    ASSERT_RESULT(t, whole, random_host(FK_TYPE_INT32, DIMS(45, 29), 33, 33));
    ASSERT_RESULT(t, share, filled_with(DIMS(45, 29), 0.2));
    close_bench(t);
}

TEST(short_sums_of_narrow_tensors_are_not_padded_to_quads)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *image = put(t, filled_with(DIMS(1, 1, 66, 66), 2));
    fk_value *points = put(t, filled_with(DIMS(8192, 2), 2));
    fk_value *values[] = {
        result(t, OP(t, "Conv", image, put(t, as_constant(counting(DIMS(1, 1, 3, 3)))))),
        result(t, OP(t, "MatMul", points, put(t, as_constant(filled_with(DIMS(2, 2), 3))))), image,
        points};
    run_bench(t);
    ASSERT_RESULT(t, values[0], filled_with(DIMS(1, 1, 64, 64), 90));
    ASSERT_RESULT(t, values[1], filled_with(DIMS(8192, 2), 12));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_int_equal(spec_of(t, values[i])->layout, FK_LAYOUT_PACKED4);
    close_bench(t);
}

TEST(a_result_in_layers_can_be_bound_to_another_graph)
{
    Bench *first = OPEN_BENCH(0), *second = OPEN_BENCH(0);
    fk_value *y = result(
        first, OP(first, "Add", product_in_layers(first), put(first, counting(DIMS(45, 29)))));
    run_bench(first);
    assert_true(fk_layout_layers(spec_of(first, y)->layout) > 1);

    fk_value *x = put(second, filled_with(DIMS(45, 29), 0));
    fk_value *z = result(second, KERNEL(second, "float process() { return A() - 33.0; }", x));
    fk_graph_bind(second->graph, x, fk_graph_tensor(first->graph, y, NULL), &second->error);
    fk_graph_run(second->graph, &second->error);
    ASSERT_RESULT(second, z, counting(DIMS(45, 29)));
    close_bench(second);
    close_bench(first);
}

TEST(a_pixel_shader_sees_pictures_whatever_the_graphs_layout)
{
    static const char swap[] = "void main() { outputColor = texture(A, TexCoords).bgra; }";
    static const char right[] =
        "void main() { outputColor = texture(A, TexCoords + vec2(0.5, 0.0)); }";
    static const char green[] = "@shape(dim_A(0), dim_A(1))\n"
                                "float process() { return texture(A, TexCoords).g; }";
    FOR_EACH_TARGET (target) {
        FOR_EACH_LAYOUT (layout) {
            Bench *t = OPEN_BENCH(.target = target, .graph.layout = layout);
            fk_value *x = put(t, counting(DIMS(1, 2, 3)));
            fk_value *swapped = KERNEL(t, swap, OP(t, "Add", x, x));
            fk_value *moved = result(t, KERNEL(t, right, swapped));
            fk_value *greens = result(t, KERNEL(t, green, reshape(t, swapped, DIMS(2, 1, 3))));
            fk_value *weights = put(t, as_constant(counting(DIMS(3, 2))));
            fk_value *plane = result(t, OP(t, "Neg", KERNEL(t, right, weights)));
            run_bench(t);
            ASSERT_RESULT(t, moved, FLOAT_HOST(DIMS(1, 2, 3), 12, 10, 8, 12, 10, 8));
            ASSERT_RESULT(t, greens, FLOAT_HOST(DIMS(2, 1), 4, 10));
            ASSERT_RESULT(t, plane, FLOAT_HOST(DIMS(3, 2), -2, -2, -4, -4, -6, -6));
            close_bench(t);
        }
    }
}

SUITE(cmocka_unit_test(a_pixel_shader_sees_pictures_whatever_the_graphs_layout),
      cmocka_unit_test(a_framebuffer_that_has_read_layers_can_read_a_plain_texture),
      cmocka_unit_test(tuned_kernels_share_a_copy_of_their_input),
      cmocka_unit_test(a_copy_for_a_tuned_kernel_loses_nothing),
      cmocka_unit_test(a_tuned_kernel_that_cannot_be_fused_loses_nothing),
      cmocka_unit_test(short_sums_of_narrow_tensors_are_not_padded_to_quads),
      cmocka_unit_test(a_result_in_layers_can_be_bound_to_another_graph))
