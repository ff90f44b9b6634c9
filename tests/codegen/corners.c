/* The corners in which ONNX Runtime Web's own generator fails or gives a wrong number. */
#include "support/support.h"

static Data counting(fk_shape shape)
{
    size_t count = fk_shape_count(shape);
    float *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i + 1);
    return (Data){.floats = values, .count = count, .shape = shape};
}

/* A kernel of one element, whose statements compute `r`. */
#define ONE_VALUE(statements)                                                                     \
    .source = "void main() {\n" statements "\noutputColor = encode(r);\n}", .shape = FK_SHAPE(1), \
    .layout = FK_LAYOUT_UNPACKED

TEST(a_lone_routine_brings_what_it_needs)
{
    EXPECT(.source = "float process(int i[1]) { return float(i[0]); }", .shape = FK_SHAPE(2),
           .layout = FK_LAYOUT_UNPACKED, .outputs = {{FLOATS(0, 1)}});
    EXPECT(.source = "void main() { gl_FragColor = vec4(getA(1)); }",
           .inputs = {counting(FK_SHAPE(2))}, .layout = FK_LAYOUT_UNPACKED,
           .outputs = {{FLOATS(2, 2)}});
}

TEST(a_kernel_may_define_its_own_decode)
{
    EXPECT(.source = "float decoder;\n"
                     "float decode(vec4 c) { return c.g; }\n"
                     "float process(int i[1]) {\n"
                     "  vec4 texel = vec4(10, 20, 30, 40);\n"
                     "  return decode(texel) + getColorAsFloat(texel) + _A(i) + decoder;\n"
                     "}",
           .inputs = {counting(FK_SHAPE(2))}, .layout = FK_LAYOUT_UNPACKED,
           .outputs = {{FLOATS(31, 32)}});
}

TEST(a_comment_calls_nothing)
{
    EXPECT(ONE_VALUE("// no bcastIndices_A here\nfloat r = getA();"),
           .inputs = {counting(FK_SCALAR)}, .outputs = {{FLOATS(1)}});
}

TEST(set_output_goes_by_its_own_name)
{
    EXPECT(.source = "void main() { setOutput(7.0); }", .shape = FK_SHAPE(1),
           .outputs = {{FLOATS(7)}});
}

TEST(a_row_longer_than_the_texture_is_read)
{
    EXPECT(ONE_VALUE("float r = getA(9000, 0);"), .inputs = {counting(FK_SHAPE(1, 9001))},
           .limits.texture_size = 8192, .outputs = {{FLOATS(9001)}});
}

TEST(inputs_whose_names_differ_in_case_are_both_usable)
{
    Data lower = {FLOATS(10, 20), .name = "a"}, upper = counting(FK_SHAPE(2, 2));
    upper.name = "A";
    EXPECT(ONE_VALUE("float r = a(1) + A(1, 0);"), .inputs = {lower, upper},
           .outputs = {{FLOATS(23)}});
}

TEST(a_getter_that_two_inputs_claim_is_an_error)
{
    EXPECT_REFUSAL(ONE_VALUE("float r = getA(1);"),
                   .inputs = {{FLOATS(10, 20), .name = "a"}, {FLOATS(1, 2), .name = "A"}},
                   .error = {FK_ERROR_LINK, 2, "getA"});
}

TEST(index_routines_read_the_arrays_that_they_update)
{
    EXPECT(
        ONE_VALUE("int a[1]; int b[1]; a[0] = 2; b[0] = 5; addVec(a, b); float r = float(b[0]);"),
        .outputs = {{FLOATS(7)}});
    EXPECT(.source = "float process(int i[2]) {\n"
                     "  int m[2]; m[0] = 5; m[1] = 6; setVecItem(m, 1, 9);\n"
                     "  return float(getVecItem(m, i[1]));\n"
                     "}",
           .shape = FK_SHAPE(1, 2), .outputs = {{FLOATS(5, 9)}});
    EXPECT(ONE_VALUE("int m[1]; m[0] = 1; incrementIndices_A(0, m); float r = float(m[0]);"),
           .inputs = {counting(FK_SHAPE(4))}, .outputs = {{FLOATS(2)}});
}

TEST(an_offset_becomes_transposed_indices)
{
    EXPECT(ONE_VALUE("int m[2]; offsetToIndices_A_T(4, m); float r = float(10 * m[0] + m[1]);"),
           .inputs = {counting(FK_SHAPE(2, 3))}, .outputs = {{FLOATS(11)}});
}

/* Every device that runs these tests has 32-bit integers, in ES 1.00 too. */
TEST(broadcasting_is_exact_beyond_the_reach_of_floats)
{
    EXPECT(ONE_VALUE("int i[1]; int m[1]; i[0] = n; bcastIndices_A(i, m); float r = float(m[0]);"),
           .inputs = {counting(FK_SHAPE(3))}, .settings = {{"n", NUMBERS(16777217)}},
           .parameters = &(fk_parameter){.name = "n", .scalar = FK_INT}, .parameter_count = 1,
           .outputs = {{FLOATS(2)}});
}

TEST(an_unpacked_getter_takes_column_then_row_at_every_rank)
{
    EXPECT(ONE_VALUE("float r = getA(0, 0, 0, 0, 2, 0);"),
           .inputs = {counting(FK_SHAPE(2, 2, 2, 2, 2, 3))}, .outputs = {{FLOATS(3)}});
    EXPECT(ONE_VALUE("float r = getA(0, 0, 0, 0, 2);"),
           .inputs = {counting(FK_SHAPE(2, 2, 2, 3, 1))}, .outputs = {{FLOATS(3)}});
}

/* Runs a kernel on 1, 2, 3 and so on, held in the texture that a vector of them gets: what a
 * reshape without a copy leaves. The output is unpacked, with a texture of its own default size. */
static void expect_on_reshaped(const char *source, fk_shape shape, const float *expected)
{
    Data values = counting(shape);
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        fk_device *device = test_device(target);
        fk_tensor_desc reshaped = {.shape = shape,
                                   .data = values.floats,
                                   .layout = FK_LAYOUT_UNPACKED,
                                   .width = 1,
                                   .height = (int)values.count};
        fk_tensor *input = fk_tensor_create(device, &reshaped, &error);
        fk_kernel_desc desc = {.source = source, .inputs = FK_NAMES("A")};
        fk_kernel *kernel = fk_kernel_create(device, &desc, &error);
        fk_run_desc run = {.inputs = FK_TENSORS(input), .output.layout = FK_LAYOUT_UNPACKED};
        fk_tensor *output = fk_kernel_run(kernel, &run, &error);
        float *actual = test_memory(values.count * sizeof *actual);
        fk_tensor_read(output, actual, values.count * sizeof *actual, &error);
        fk_tensor_destroy(output);
        fk_kernel_destroy(kernel);
        fk_tensor_destroy(input);
        ASSERT_OK(&error);
        for (size_t i = 0; i < values.count; i++)
            assert_true(fabsf(actual[i] - expected[i]) <= 1e-5f * expected[i]);
    }
}

TEST(a_reshaped_tensor_is_read_by_its_new_shape)
{
    expect_on_reshaped("void main() { setOutput(getA(1, 0)); }", FK_SHAPE(2, 3),
                       (float[]){2, 2, 2, 2, 2, 2});
    expect_on_reshaped("void main() { int m[1]; m[0] = 0; setOutput(_A(m)); }", FK_SCALAR,
                       (float[]){1});
}

TEST(element_wise_kernels_need_no_equal_texture_sizes)
{
    expect_on_reshaped("float process() { return exp(A()); }", FK_SHAPE(2, 3),
                       (float[]){expf(1), expf(2), expf(3), expf(4), expf(5), expf(6)});
}

TEST(reading_at_the_output_broadcasts)
{
    EXPECT(.source = "void main() { outputColor = vec4(getAAtOutCoords()); }",
           .inputs = {counting(FK_SHAPE(1, 3))}, .shape = FK_SHAPE(2, 3),
           .layout = FK_LAYOUT_UNPACKED, .outputs = {{FLOATS(1, 2, 3, 1, 2, 3)}});
    EXPECT(.source = "void main() { outputColor = getAAtOutCoords(); }",
           .inputs = {counting(FK_SHAPE(3))}, .layout = FK_LAYOUT_PACKED,
           .outputs = {{FLOATS(1, 2, 3)}});
}

TEST(a_parameter_may_be_zero_and_an_input_unread)
{
    EXPECT(ONE_VALUE("float r = k + 1.0;"), .inputs = {counting(FK_SHAPE(1))},
           .parameters = (fk_parameter[]){{.name = "k"}, {.name = "unread"}}, .parameter_count = 2,
           .settings = {{"k", NUMBERS(0)}, {"unread", NUMBERS(1)}}, .outputs = {{FLOATS(1)}});
}

TEST(floats_come_back_through_eight_bit_texels)
{
    EXPECT(.source = "float process() { return A(); }",
           .inputs = {{FLOATS(1.5f, -2, 1000001), .storage = FK_STORAGE_F32}},
           .storage = FK_STORAGE_F32_IN_RGBA8, .outputs = {{FLOATS(1.5f, -2, 1000001)}});
}

TEST(a_packed_texture_split_at_an_odd_axis_holds_everything)
{
    Data values = counting(FK_SHAPE(9, 4000, 2));
    EXPECT(.source = "float process(int i[3]) { return _A(i); }", .inputs = {values},
           .layout = FK_LAYOUT_PACKED, .limits.texture_size = 8192, .outputs = {values});
}

TEST(ranks_go_beyond_six)
{
    EXPECT(.source = "float process(int i[7]) { return _A(i); }",
           .inputs = {counting(FK_SHAPE(1, 1, 1, 1, 1, 1, 2))}, .outputs = {{FLOATS(1, 2)}});
}

SUITE(cmocka_unit_test(a_lone_routine_brings_what_it_needs),
      cmocka_unit_test(a_kernel_may_define_its_own_decode),
      cmocka_unit_test(a_comment_calls_nothing), cmocka_unit_test(set_output_goes_by_its_own_name),
      cmocka_unit_test(a_row_longer_than_the_texture_is_read),
      cmocka_unit_test(inputs_whose_names_differ_in_case_are_both_usable),
      cmocka_unit_test(a_getter_that_two_inputs_claim_is_an_error),
      cmocka_unit_test(index_routines_read_the_arrays_that_they_update),
      cmocka_unit_test(an_offset_becomes_transposed_indices),
      cmocka_unit_test(broadcasting_is_exact_beyond_the_reach_of_floats),
      cmocka_unit_test(an_unpacked_getter_takes_column_then_row_at_every_rank),
      cmocka_unit_test(a_reshaped_tensor_is_read_by_its_new_shape),
      cmocka_unit_test(element_wise_kernels_need_no_equal_texture_sizes),
      cmocka_unit_test(reading_at_the_output_broadcasts),
      cmocka_unit_test(a_parameter_may_be_zero_and_an_input_unread),
      cmocka_unit_test(floats_come_back_through_eight_bit_texels),
      cmocka_unit_test(a_packed_texture_split_at_an_odd_axis_holds_everything),
      cmocka_unit_test(ranks_go_beyond_six))
