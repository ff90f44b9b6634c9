/* Writing into a part of a tensor. */
#include "support/forms.h"
#include "support/handles.h"

/* Halves, or for unorm8 255ths, which the storage holds exactly. */
static void *numbers_for(fk_spec spec, int first)
{
    size_t count = fk_shape_count(spec.shape);
    float *floats = test_memory(count * sizeof *floats);
    int32_t *ints = test_memory(count * sizeof *ints);
    for (size_t i = 0; i < count; i++) {
        ints[i] = first + (int)(i % 127);
        floats[i] = (float)ints[i] / (spec.storage == FK_STORAGE_UNORM8 ? 255.0f : 2.0f);
    }
    return spec.dtype == FK_INT32 ? (void *)ints : floats;
}

static fk_tensor *numbered(fk_device *device, fk_spec spec, int first)
{
    return TENSOR(device, spec.shape, spec.dtype, numbers_for(spec, first), spec.layout,
                  .storage = spec.storage);
}

/* Bit for bit. */
static void assert_elements(fk_tensor *tensor, const uint32_t *expected)
{
    const fk_spec *spec = fk_tensor_spec(tensor);
    const uint32_t *found = READ(tensor);
    for (size_t i = 0; i < fk_shape_count(spec->shape); i++)
        if (found[i] != expected[i])
            fail_msg("element %zu of %s in %s, %s is %#x, not %#x", i, fk_dtype_name(spec->dtype),
                     fk_layout_name(spec->layout), fk_storage_name(spec->storage),
                     (unsigned)found[i], (unsigned)expected[i]);
}

/* A circular pad ----------------------------------------------------------------------------- */

/* The view is [2, 3, 2]: every other row backwards, every other column, and two channels. The pad
 * makes [4, 5, 2] of it. Each position is written in turn, with no new program. */
static void expect_pads(fk_device *device, fk_spec spec, const fk_position *places, size_t count)
{
    const fk_view view = {FK_SHAPE(2, 3, 2), 3 * 21 + 4, (const int[]){-2 * 21, 6, 1}};
    const Dims padded = DIMS(4, 5, 2), whole = DIMS(9, 11, 3);
    spec.shape = FK_SHAPE(5, 7, 3);
    fk_tensor *x = numbered(device, spec, 1);
    spec.shape = fk_dims_shape(&whole);
    fk_tensor *y = numbered(device, spec, 128);
    const char *type = spec.dtype == FK_INT32 ? "int" : "float";
    fk_kernel *pad = KERNEL(device,
                            test_format("@shape(dim_A(0) + 2, dim_A(1) + 2, dim_A(2))\n"
                                        "%s process(int idx[3]) {\n"
                                        "  return A_wrap(idx[0] - 1, idx[1] - 1, idx[2]); }",
                                        type),
                            .inputs = FK_NAMES("A"));
    uint32_t *source = READ(x), *expected = READ(y);
    size_t compiles = 0;
    for (const fk_position *place = places; place < places + count; place++) {
        for (size_t i = 0; i < dims_count(padded); i++) {
            int at[FK_MAX_RANK];
            index_at(padded, i, at);
            int from = view.offset + (at[0] + 1) % 2 * view.strides[0] +
                       (at[1] + 2) % 3 * view.strides[1] + at[2];
            for (int axis = 0; axis < place->count; axis++)
                at[axis] += place->indices[axis];
            expected[place->count == 1 ? (size_t)*place->indices + i : offset_at(whole, at)] =
                source[from];
        }
        RUN(pad, FK_TENSORS(x), FK_TENSORS(y), .views = &view, .view_count = 1, .at = *place);
        assert_elements(y, expected);
        if (place > places)
            assert_int_equal(fk_device_get_stats(device).compiles, compiles);
        compiles = fk_device_get_stats(device).compiles;
    }
    destroy_handles();
}

/* Each layout and storage, on one target with an offset and on the next with a box. */
static void expect_every_spec(fk_dtype dtype)
{
    const fk_position offsets[] = {FK_AT(37), FK_AT(0), FK_AT(257), FK_AT(130)};
    const fk_position boxes[] = {FK_AT(1, 3, 1), FK_AT(0, 0, 0), FK_AT(5, 6, 1), FK_AT(4, 1, 0)};
    int targets = (int)last_target() - FK_TARGET_ES100 + 1, turn = 0;
    for (fk_layout layout = FK_LAYOUT_AUTO; layout <= FK_LAYOUT_IMAGE; layout++) {
        for (fk_storage storage = FK_STORAGE_F32; storage <= FK_STORAGE_UNORM8; storage++) {
            for (int is_box = 0; is_box < 2; is_box++) {
                fk_device *device = test_device((fk_target)(FK_TARGET_ES100 + turn++ % targets));
                fk_device_info info;
                assert_true(fk_device_get_info(device, &info, NULL));
                fk_spec spec = {FK_SHAPE(9, 11, 3), dtype, layout, .storage = storage},
                        tried = spec;
                if ((storage != FK_STORAGE_F16 || info.half_floats) &&
                    fk_spec_resolve(&tried, info.target, &info.limits, NULL) && takes_case())
                    expect_pads(device, spec, is_box ? boxes : offsets, COUNT_OF(boxes));
            }
        }
    }
}

TEST(a_pad_changes_only_its_part_in_every_layout_and_storage)
{
    expect_every_spec(FK_FLOAT32);
}

TEST(a_pad_of_ints_changes_only_its_part)
{
    expect_every_spec(FK_INT32);
}

/* Other kernels ------------------------------------------------------------------------------ */

TEST(any_form_writes_into_a_part_even_of_its_own_input)
{
    FOR_EACH_TARGET (target) {
        if (!takes_case())
            continue;
        fk_device *device = test_device(target);
        fk_tensor *x = TENSOR(device, FK_SHAPE(3, 3), .data = VALUES(1, 2, 3, 4, 5, 6, 7, 8, 9));
        fk_names a = FK_NAMES("A");
        fk_tensors both = FK_TENSORS(x);
        RUN(KERNEL(device, "@reduce(add, 0) float process() { return A(); }", .inputs = a), both,
            both, .at = FK_AT(1, 0));
        ASSERT_HOLDS(x, 1, 2, 3, 12, 15, 18, 7, 8, 9);
        RUN(KERNEL(device, "vec2 process(int idx[1]) { return -A(idx[0]).zx; }", .inputs = a), both,
            both, .output.shape = FK_SHAPE(2, 2), .at = FK_AT(1, 1));
        ASSERT_HOLDS(x, 1, 2, 3, 12, -3, -1, 7, -18, -12);
        RUN(KERNEL(device,
                   "@scatter(add, 2) float process(out int at[1]) {\n"
                   "  if (A() > 10.0) discard; at[0] = int(A() < 0.0); return 1.0; }",
                   .inputs = a),
            both, both, .at = FK_AT(5));
        ASSERT_HOLDS(x, 1, 2, 3, 12, -3, 4, 4, -18, -12);
        destroy_handles();
    }
}

TEST(each_of_several_outputs_gets_its_part)
{
    FOR_EACH_TARGET (target) {
        if (!takes_case())
            continue;
        fk_device *device = test_device(target);
        fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(7)),
                  *y = TENSOR(device, FK_SHAPE(2, 3), .layout = FK_LAYOUT_UNPACKED);
        RUN(KERNEL(device, "@shape(2, 2) void process(int idx[1], out vec2 X, out float Y) {\n"
                           "  X = vec2(idx[0] + 1, 9); Y = float(idx[0] + 5); }"),
            .outputs = FK_TENSORS(x, y), .at = FK_AT(3));
        ASSERT_HOLDS(x, 0, 0, 0, 1, 9, 2, 9);
        ASSERT_HOLDS(y, 0, 0, 0, 5, 6, 0);
        destroy_handles();
    }
}

TEST(a_part_may_be_empty_or_one_element_and_must_lie_within)
{
    FOR_EACH_TARGET (target) {
        if (!takes_case())
            continue;
        fk_device *device = test_device(target);
        fk_tensor *y = TENSOR(device, FK_SHAPE(2, 3), .data = VALUES(1, 2, 3, 4, 5, 6));
        fk_kernel *fill = KERNEL(device, "float process() { return 9.0; }");
        fk_tensors into = FK_TENSORS(y);
        RUN(fill, .outputs = into, .output.shape = FK_SHAPE(0), .at = FK_AT(6));
        RUN(fill, .outputs = into, .output.shape = FK_SHAPE(2, 0), .at = FK_AT(0, 1));
        RUN(fill, .outputs = into, .output.shape = FK_SCALAR, .at = FK_AT(1, 1));
        RUN(fill, .outputs = into, .output.shape = FK_SHAPE(2), .at = FK_AT(0));

        const fk_position outside[] = {FK_AT(5),    FK_AT(-1),    FK_AT(INT32_MAX),
                                       FK_AT(0, 2), FK_AT(-1, 0), FK_AT(2, 0)};
        for (size_t i = 0; i < COUNT_OF(outside); i++)
            ASSERT_RUN_FAILS(device, fill, FK_ERROR_SHAPE, "does not lie within", .outputs = into,
                             .output.shape = FK_SHAPE(2), .at = outside[i]);
        ASSERT_RUN_FAILS(device, fill, FK_ERROR_SHAPE, "one for each axis", .outputs = into,
                         .output.shape = FK_SHAPE(2), .at = FK_AT(0, 0, 0));
        ASSERT_RUN_FAILS(device, fill, FK_ERROR_ARGUMENT, "fk_kernel_run_into",
                         .output.shape = FK_SHAPE(2), .at = FK_AT(0));
        ASSERT_RUN_FAILS(device, KERNEL(device, "int process() { return 9; }"), FK_ERROR_TYPE,
                         "float32", .outputs = into, .output.shape = FK_SHAPE(2), .at = FK_AT(0));
        ASSERT_RUN_FAILS(device, KERNEL(device, "void main() { discard; }"), FK_ERROR_UNSUPPORTED,
                         "discards", .outputs = into, .output.shape = FK_SHAPE(2), .at = FK_AT(0));
        ASSERT_HOLDS(y, 9, 9, 3, 4, 9, 6);
        destroy_handles();
    }
}

TEST(a_read_out_of_range_is_an_error)
{
    FOR_EACH_TARGET (target) {
        if (!takes_case())
            continue;
        fk_device *device = test_device(target);
        fk_error error = {0};
        RUN(KERNEL(device, "float process() { return A(int(A())); }", .inputs = FK_NAMES("A")),
            FK_TENSORS(TENSOR(device, FK_SHAPE(2), .data = VALUES(0, 2))),
            FK_TENSORS(TENSOR(device, .shape = FK_SHAPE(7))), .at = FK_AT(3));
        fk_device_finish(device, &error);
        ASSERT_ERROR(&error, FK_ERROR_CHECK, 1, "A(2)");
        destroy_handles();
    }
}

SUITE(cmocka_unit_test(a_pad_changes_only_its_part_in_every_layout_and_storage),
      cmocka_unit_test(a_pad_of_ints_changes_only_its_part),
      cmocka_unit_test(any_form_writes_into_a_part_even_of_its_own_input),
      cmocka_unit_test(each_of_several_outputs_gets_its_part),
      cmocka_unit_test(a_part_may_be_empty_or_one_element_and_must_lie_within),
      cmocka_unit_test(a_read_out_of_range_is_an_error))
