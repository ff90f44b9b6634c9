/* Views and reshapes: what they give, and what they cost. */
#include "graph/build/strides.h"
#include "layout/layout.h"
#include "support/bench.h"

#define TWICE "float process() { return 2.0 * A(); }"
#define SAME "float process(int idx[RANK]) { return A(idx); }"

TEST(reshapes_of_odd_sizes_keep_the_order_in_every_layout)
{
    FOR_EACH_LAYOUT (layout) {
        Bench *t = OPEN_BENCH(.graph = {.layout = layout, .no_fusion = true});
        fk_value *square = KERNEL(t, SAME, put(t, counting(DIMS(3, 3))));
        fk_value *row = result(t, OP(t, "Reshape", square, put(t, as_constant(INT64_LIST(1, 9)))));
        fk_value *column = result(t, KERNEL(t, SAME, reshape(t, row, DIMS(9, 1))));
        fk_value *sums =
            result(t, OP(t, "Add", put(t, counting(DIMS(3, 1))), put(t, FLOAT_LIST(10, 20, 30))));
        assert_int_equal(run_bench(t), layout == FK_LAYOUT_PACKED ? 4 : 3);
        ASSERT_RESULT(t, row, counting(DIMS(1, 9)));
        ASSERT_RESULT(t, column, counting(DIMS(9, 1)));
        ASSERT_RESULT(t, sums, FLOAT_HOST(DIMS(3, 3), 11, 21, 31, 12, 22, 32, 13, 23, 33));
        close_bench(t);
    }
}

TEST(a_reshaped_result_is_drawn_straight_into_a_bound_tensor)
{
    static const fk_layout layouts[] = {FK_LAYOUT_AUTO, FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Bench *t = OPEN_BENCH(.graph.layout = layouts[i]);
        Dims dims = layouts[i] == FK_LAYOUT_PACKED ? DIMS(6, 1, 3, 5) : DIMS(9, 10);
        fk_value *y =
            result(t, reshape(t, KERNEL(t, SAME, put(t, counting(DIMS(2, 3, 3, 5)))), dims));
        fk_tensor_desc desc = {fk_dims_shape(&dims), .layout = layouts[i]};
        fk_tensor *tensor = fk_tensor_create(t->device, &desc, &t->error);
        fk_graph_bind(t->graph, y, tensor, &t->error);
        assert_int_equal(run_bench(t), 1);
        ASSERT_RESULT(t, y, counting(dims));
        close_bench(t);
        fk_tensor_destroy(tensor);
    }
}

TEST(views_compose_with_no_draw)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *transposed = view(t, put(t, counting(DIMS(3, 4))), DIMS(4, 3), 0, (int[]){1, 4});
    fk_value *split = reshape(t, transposed, DIMS(2, 2, 3));
    fk_value *reversed = view(t, split, DIMS(2, 2), 11, (int[]){-6, -2});
    fk_value *y = result(t, KERNEL(t, SAME, reversed));
    assert_int_equal(run_bench(t), 1);
    ASSERT_RESULT(t, y, FLOAT_HOST(DIMS(2, 2), 12, 4, 10, 2));
    close_bench(t);
}

static View random_view(int count)
{
    for (;;) {
        View view = {.dims = random_dims(0, 3, 4), .offset = random_int(0, count - 1)};
        for (int axis = 0; axis < view.dims.rank; axis++)
            view.strides[axis] = view.dims.sizes[axis] == 1 ? 0 : random_int(-8, 8);
        fk_view asked = {fk_dims_shape(&view.dims), view.offset, view.strides};
        if (fk_view_check(&asked, FK_SHAPE(count), "it", NULL))
            return view;
    }
}

static size_t follow(const View *view, size_t element)
{
    int index[FK_MAX_RANK], offset = view->offset;
    index_at(view->dims, element, index);
    for (int axis = 0; axis < view->dims.rank; axis++)
        offset += index[axis] * view->strides[axis];
    return (size_t)offset;
}

TEST(a_composed_view_reaches_the_same_elements)
{
    int composed = 0, refused = 0;
    FOR_EACH_CASE (number, 20000) {
        View inner = random_view(60), outer = random_view((int)dims_count(inner.dims)), both;
        if (!fk_view_compose(&inner, &outer, &both)) {
            refused++;
            continue;
        }
        composed++;
        for (size_t i = 0; i < dims_count(outer.dims); i++)
            assert_int_equal(follow(&both, i), follow(&inner, follow(&outer, i)));
    }
    assert_true(refused > 0 && composed > refused);
}

TEST(views_that_do_not_compose_share_one_copy)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *transposed = view(t, put(t, counting(DIMS(2, 3))), DIMS(3, 2), 0, (int[]){1, 3});
    fk_value *flat = result(t, reshape(t, transposed, DIMS(6)));
    fk_value *middle = result(t, KERNEL(t, TWICE, view(t, transposed, DIMS(3), 1, NULL)));
    assert_int_equal(run_bench(t), 2);
    ASSERT_RESULT(t, flat, FLOAT_LIST(1, 4, 2, 5, 3, 6));
    ASSERT_RESULT(t, middle, FLOAT_LIST(8, 4, 10));
    close_bench(t);
}

TEST(pad_reads_a_strided_view_with_no_copy)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *odd = view(t, put(t, counting(DIMS(2, 3))), DIMS(3), 4, (int[]){-2});
    fk_op_desc pad = {"Pad", .inputs = FK_VALUES(odd, put(t, as_constant(INT64_LIST(4, 1)))),
                      .attributes = &(fk_attribute){"mode", .text = "wrap"}, .attribute_count = 1};
    fk_value *y = result(t, fk_graph_op(t->graph, &pad, &t->error));
    assert_int_equal(run_bench(t), 1);
    ASSERT_RESULT(t, y, FLOAT_LIST(1, 5, 3, 1, 5, 3, 1, 5));
    close_bench(t);
}

TEST(a_view_must_stay_inside_its_value)
{
    Bench *t = OPEN_BENCH(0);
    fk_value *part = view(t, put(t, counting(DIMS(8))), DIMS(4), 2, NULL);
    assert_null(view(t, part, DIMS(4), 1, NULL));
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "from element 1 to 4");
    assert_null(view(t, part, DIMS(2), 0, (int[]){-1}));
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "from element -1 to 0");
    assert_null(view(t, part, DIMS(3, 3), 0, (int[]){INT32_MAX, INT32_MIN}));
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "reaches");
    assert_null(view(t, part, DIMS(65536, 65536), 0, (int[]){0, 0}));
    ASSERT_REFUSED(t, FK_ERROR_LIMIT, "larger");
    assert_null(fk_graph_view(t->graph, part, &(fk_view){0}, &t->error));
    ASSERT_REFUSED(t, FK_ERROR_SHAPE, "no shape");

    fk_value *one = result(t, view(t, part, DIMS(1), 3, (int[]){INT32_MAX}));
    run_bench(t);
    ASSERT_RESULT(t, one, FLOAT_LIST(6));
    close_bench(t);
}

static void assert_sees(fk_kernel *kernel, fk_tensor *tensor, fk_view seen, const float expected[3])
{
    fk_error error = {0};
    fk_run_desc run = {FK_TENSORS(tensor, tensor), .views = (fk_view[]){seen, {.shape = FK_SCALAR}},
                       .view_count = 2};
    fk_tensor *y = fk_kernel_run(kernel, &run, &error);
    float actual[3];
    fk_tensor_read(y, actual, sizeof actual, &error);
    fk_tensor_destroy(y);
    ASSERT_OK(&error);
    assert_memory_equal(actual, expected, sizeof actual);
}

TEST(a_plain_run_reads_views_with_no_copy)
{
    static const fk_layout layouts[] = {FK_LAYOUT_AUTO, FK_LAYOUT_PACKED};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Bench *t = OPEN_BENCH(.target = i ? FK_TARGET_ES100 : FK_TARGET_GL330);
        fk_kernel *add =
            make_kernel(t, (fk_kernel_desc){.source = "float process() { return A() + B(); }"}, 2);
        fk_tensor_desc desc = {FK_SHAPE(3, 3), .data = (float[]){10, 2, 3, 4, 5, 6, 7, 8, 9},
                               .layout = layouts[i]};
        fk_tensor *matrix = fk_tensor_create(t->device, &desc, &t->error);
        fk_device_stats before = fk_device_get_stats(t->device);
        for (int round = 0; round < 2; round++) {
            assert_sees(add, matrix, (fk_view){FK_SHAPE(3), 0, (int[]){4}}, (float[]){20, 15, 19});
            assert_sees(add, matrix, (fk_view){FK_SHAPE(3), 6, (int[]){-3}}, (float[]){17, 14, 20});
            assert_sees(add, matrix, (fk_view){FK_SHAPE(3), 6, (int[]){-2}}, (float[]){17, 15, 13});
            assert_sees(add, matrix, (fk_view){FK_SHAPE(3), 6, NULL}, (float[]){17, 18, 19});
            assert_sees(add, matrix, (fk_view){FK_SHAPE(3), 3, NULL}, (float[]){14, 15, 16});
        }
        assert_int_equal(fk_device_get_stats(t->device).draws - before.draws, 10);
        assert_in_range(fk_device_get_stats(t->device).compiles - before.compiles, 1, 5);

        fk_run_desc run = {FK_TENSORS(matrix, matrix),
                           .views = (fk_view[]){{.offset = 0}, {FK_SHAPE(3), 7, NULL}},
                           .view_count = 2};
        assert_null(fk_kernel_run(add, &run, &t->error));
        ASSERT_REFUSED(t, FK_ERROR_SHAPE, "of B reaches from element 7 to 9");
        run.view_count = 1;
        assert_null(fk_kernel_run(add, &run, &t->error));
        ASSERT_REFUSED(t, FK_ERROR_ARGUMENT, "one for each input");
        fk_tensor_destroy(matrix);
        close_bench(t);
    }
}

SUITE(cmocka_unit_test(reshapes_of_odd_sizes_keep_the_order_in_every_layout),
      cmocka_unit_test(a_reshaped_result_is_drawn_straight_into_a_bound_tensor),
      cmocka_unit_test(views_compose_with_no_draw),
      cmocka_unit_test(a_composed_view_reaches_the_same_elements),
      cmocka_unit_test(views_that_do_not_compose_share_one_copy),
      cmocka_unit_test(pad_reads_a_strided_view_with_no_copy),
      cmocka_unit_test(a_view_must_stay_inside_its_value),
      cmocka_unit_test(a_plain_run_reads_views_with_no_copy))
