/* Where fk_pack puts each element, how each storage holds it, and the way back. */
#include <string.h>

#include "layout/layout.h"
#include "support/support.h"

typedef struct Packed {
    fk_spec spec;
    void *texels;
    size_t bytes;
} Packed;

/* Packs into dirty memory, so that padding which is not written shows. */
static Packed packed(fk_spec spec, fk_target target, const void *elements)
{
    fk_error error = {0};
    fk_spec_resolve(&spec, target, NULL, &error);
    size_t bytes = fk_spec_texture_bytes(&spec);
    void *texels = memset(test_memory(bytes), 0xAB, bytes);
    fk_pack(&spec, elements, texels, &error);
    ASSERT_OK(&error);
    return (Packed){spec, texels, bytes};
}

static void *unpacked(Packed tensor)
{
    fk_error error = {0};
    void *elements = test_memory(fk_shape_count(tensor.spec.shape) * sizeof(float));
    fk_unpack(&tensor.spec, tensor.texels, elements, &error);
    ASSERT_OK(&error);
    return elements;
}

#define ASSERT_TEXELS(tensor, type, ...)                                 \
    do {                                                                 \
        const type expected[] = {__VA_ARGS__};                           \
        assert_int_equal((tensor).bytes, sizeof expected);               \
        assert_memory_equal((tensor).texels, expected, sizeof expected); \
    } while (0)

static const float counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};

TEST(each_layout_places_its_elements)
{
    fk_shape square = FK_SHAPE(3, 3);
    Packed t = packed((fk_spec){.shape = square, .layout = FK_LAYOUT_PACKED}, 0, counting);
    ASSERT_TEXELS(t, float, 1, 2, 4, 5, 3, 0, 6, 0, 7, 8, 0, 0, 9, 0, 0, 0);
    t = packed((fk_spec){.shape = FK_SHAPE(3), .layout = FK_LAYOUT_PACKED}, 0, counting);
    ASSERT_TEXELS(t, float, 1, 2, 0, 0, 3, 0, 0, 0);
    t = packed((fk_spec){.shape = square, .layout = FK_LAYOUT_PACKED4}, 0, counting);
    ASSERT_TEXELS(t, float, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0, 0, 0);
    t = packed((fk_spec){.shape = square, .layout = FK_LAYOUT_UNPACKED, .width = 5, .height = 2}, 0,
               counting);
    ASSERT_TEXELS(t, float, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0);
}

TEST(an_unused_alpha_is_one)
{
    fk_spec one_value = {
        .shape = FK_SHAPE(2), .layout = FK_LAYOUT_UNPACKED, .width = 3, .height = 1};
    Packed t = packed(one_value, FK_TARGET_ES100, counting);
    ASSERT_TEXELS(t, float, 1, 0, 0, 1, 2, 0, 0, 1, 0, 0, 0, 0);
    t = packed((fk_spec){.shape = FK_SHAPE(1, 2, 2), .layout = FK_LAYOUT_IMAGE}, 0, counting);
    ASSERT_TEXELS(t, float, 1, 2, 0, 1, 3, 4, 0, 1);
    t = packed((fk_spec){.shape = FK_SHAPE(1, 1, 3), .dtype = FK_INT32, .layout = FK_LAYOUT_IMAGE},
               0, (int32_t[]){7, 8, 9});
    ASSERT_TEXELS(t, int32_t, 7, 8, 9, 1);
    t = packed((fk_spec){.shape = FK_SHAPE(1, 1, 1), .storage = FK_STORAGE_UNORM8}, 0,
               (float[]){0.2f});
    ASSERT_TEXELS(t, uint8_t, 51, 0, 0, 255);
}

/* The slot of an element, by the rule that the docs give for each layout. */
static size_t slot_of(const fk_spec *spec, size_t offset)
{
    int rank = spec->shape.rank;
    size_t columns = rank > 0 ? (size_t)spec->shape.dims[rank - 1] : 1;
    size_t rows = rank > 1 ? (size_t)spec->shape.dims[rank - 2] : 1;
    size_t j = offset % columns, i = offset / columns % rows, batch = offset / columns / rows;
    switch (spec->layout) {
    case FK_LAYOUT_PACKED:
        return 4 * ((batch * ((rows + 1) / 2) + i / 2) * ((columns + 1) / 2) + j / 2) +
               2 * (i % 2) + j % 2;
    case FK_LAYOUT_PACKED4: return offset;
    case FK_LAYOUT_IMAGE: return 4 * (offset / columns) + j;
    default: return spec->format == FK_FORMAT_R32F ? offset : 4 * offset;
    }
}

static void check_placement(fk_spec spec, fk_target target)
{
    size_t count = fk_shape_count(spec.shape);
    float *elements = test_memory(count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        elements[i] = (float)(i + 2);
    Packed t = packed(spec, target, elements);
    assert_true(memcmp(unpacked(t), elements, count * sizeof(float)) == 0);

    float *slots = t.texels;
    Tiling tiling = fk_tiling(&t.spec);
    size_t channels = t.spec.format == FK_FORMAT_R32F ? 1 : 4, placed = 0;
    for (size_t i = 0; i < count; i++)
        assert_true(slots[slot_of(&t.spec, i)] == elements[i]);
    for (size_t slot = 0; slot < t.bytes / sizeof(float); slot++) {
        long element = fk_tiling_element(&tiling, (long)(slot / channels), (int)(slot % channels));
        placed += element >= 0;
        if (element >= 0)
            assert_int_equal(slot_of(&t.spec, (size_t)element), slot);
        else
            assert_true(slots[slot] == 0 || (slots[slot] == 1 && slot % 4 == 3));
    }
    assert_int_equal(placed, count);
}

TEST(every_small_shape_goes_there_and_back)
{
    enum { SIZES = 6 };
    for (int rank = 0, shapes = 1; rank <= 3; rank++, shapes *= SIZES)
        for (int number = 0; number < shapes; number++) {
            int dims[] = {number % SIZES, number / SIZES % SIZES, number / SIZES / SIZES};
            fk_layout last = rank == 3 && dims[2] <= 4 ? FK_LAYOUT_IMAGE : FK_LAYOUT_PACKED4;
            for (fk_layout layout = FK_LAYOUT_UNPACKED; layout <= last; layout++) {
                check_placement((fk_spec){.shape = {dims, rank}, .layout = layout},
                                FK_TARGET_ES100);
                check_placement((fk_spec){.shape = {dims, rank}, .layout = layout},
                                FK_TARGET_ES300);
            }
        }
    for (fk_layout layout = FK_LAYOUT_UNPACKED; layout <= FK_LAYOUT_PACKED4; layout++)
        check_placement((fk_spec){.shape = FK_SHAPE(2, 1, 3, 2, 1, 2, 3, 5), .layout = layout}, 0);
}

TEST(halves_round_to_nearest)
{
    Packed t = packed((fk_spec){.shape = FK_SHAPE(4), .storage = FK_STORAGE_F16}, 0,
                      (float[]){1.0f, -2049.0f, 65504.0f, 1e-8f});
    ASSERT_TEXELS(t, uint16_t, 0x3C00, 0xE800, 0x7BFF, 0);
    assert_memory_equal(unpacked(t), ((float[]){1, -2048, 65504, 0}), 4 * sizeof(float));
}

TEST(unorm8_clamps_and_rounds)
{
    Packed t = packed((fk_spec){.shape = FK_SHAPE(8), .storage = FK_STORAGE_UNORM8}, 0,
                      (float[]){-1, 0.0019f, 0.002f, 0.5f, 0.999f, 2, INFINITY, NAN});
    ASSERT_TEXELS(t, uint8_t, 0, 0, 1, 128, 255, 255, 255, 0);

    uint8_t levels[256];
    for (size_t i = 0; i < sizeof levels; i++)
        levels[i] = (uint8_t)i;
    t = packed((fk_spec){.shape = FK_SHAPE(256), .storage = FK_STORAGE_UNORM8}, 0, (float[256]){0});
    memcpy(t.texels, levels, sizeof levels);
    const float *values = unpacked(t);
    assert_true(values[51] == 0.2f && values[255] == 1.0f);
    assert_memory_equal(packed(t.spec, 0, values).texels, levels, sizeof levels);
}

TEST(u8_and_i8_hold_a_byte_a_value_and_refuse_the_rest)
{
    const int32_t high[] = {0, 1, 128, 255, 7}, low[] = {-128, -1, 127};
    Packed t = packed((fk_spec){FK_SHAPE(5), FK_INT32, .storage = FK_STORAGE_U8}, 0, high);
    ASSERT_TEXELS(t, uint8_t, 0, 1, 128, 255, 7, 0, 0, 0);
    assert_memory_equal(unpacked(t), high, sizeof high);
    fk_error negative = {0}, large = {0};
    assert_false(fk_pack(&t.spec, (int32_t[]){0, 0, 0, 0, -1}, t.texels, &negative));
    ASSERT_ERROR(&negative, FK_ERROR_LIMIT, 0,
                 "element 4 of a tensor of shape [5] is -1, but storage u8 holds only 0 to 255");

    t = packed((fk_spec){FK_SHAPE(1, 1, 3), FK_INT32, FK_LAYOUT_IMAGE, .storage = FK_STORAGE_I8}, 0,
               low);
    ASSERT_TEXELS(t, uint8_t, 0x80, 0xFF, 0x7F, 0xFF);
    assert_memory_equal(unpacked(t), low, sizeof low);
    assert_false(fk_pack(&t.spec, high, t.texels, &large));
    ASSERT_ERROR(&large, FK_ERROR_LIMIT, 0, "is 128, but storage i8 holds only -128 to 127");
}

TEST(rgba8_holds_the_bytes_of_a_value_lowest_first)
{
    const float floats[] = {1.5f, -0.0f};
    Packed t =
        packed((fk_spec){.shape = FK_SHAPE(2), .storage = FK_STORAGE_F32_IN_RGBA8}, 0, floats);
    ASSERT_TEXELS(t, uint8_t, 0, 0, 0xC0, 0x3F, 0, 0, 0, 0x80);
    assert_memory_equal(unpacked(t), floats, sizeof floats);

    const int32_t ints[] = {0x12345678, -2};
    t = packed((fk_spec){.shape = FK_SHAPE(2), .dtype = FK_INT32}, FK_TARGET_ES100, ints);
    ASSERT_TEXELS(t, uint8_t, 0x78, 0x56, 0x34, 0x12, 0xFE, 0xFF, 0xFF, 0xFF);
    assert_memory_equal(unpacked(t), ints, sizeof ints);
}

TEST(integers_in_floats_are_exact_or_refused)
{
    const int32_t ints[] = {16777215, -16777215, 0, 3};
    Packed t =
        packed((fk_spec){.shape = FK_SHAPE(4), .dtype = FK_INT32, .layout = FK_LAYOUT_PACKED4},
               FK_TARGET_ES100, ints);
    ASSERT_TEXELS(t, float, 16777215, -16777215, 0, 3);
    assert_memory_equal(unpacked(t), ints, sizeof ints);

    const int32_t large_ints[] = {16777216, -16777216, INT32_MIN};
    const float large_floats[] = {16777216, -3e9f, NAN};
    for (size_t i = 0; i < COUNT_OF(large_ints); i++) {
        fk_error packing = {0}, unpacking = {0};
        assert_false(fk_pack(&t.spec, (int32_t[]){0, 0, 0, large_ints[i]}, t.texels, &packing));
        assert_false(
            fk_unpack(&t.spec, (float[]){0, 0, 0, large_floats[i]}, (int32_t[4]){0}, &unpacking));
        ASSERT_ERROR(&packing, FK_ERROR_LIMIT, 0, "16777216");
        ASSERT_ERROR(&unpacking, FK_ERROR_LIMIT, 0, "16777216");
    }
}

TEST(a_finite_value_that_is_too_large_for_a_half_is_refused)
{
    Packed t = packed((fk_spec){.shape = FK_SHAPE(4), .storage = FK_STORAGE_F16}, 0,
                      (float[]){65519.0f, INFINITY, -INFINITY, NAN});
    ASSERT_TEXELS(t, uint16_t, 0x7BFF, 0x7C00, 0xFC00, 0x7E00);

    for (fk_layout layout = FK_LAYOUT_UNPACKED; layout <= FK_LAYOUT_IMAGE; layout++) {
        t = packed((fk_spec){FK_SHAPE(1, 2, 2), .layout = layout, .storage = FK_STORAGE_F16}, 0,
                   counting);
        fk_error error = {0};
        assert_false(fk_pack(&t.spec, (float[]){INFINITY, -65520, 1e30f, 0}, t.texels, &error));
        ASSERT_ERROR(&error, FK_ERROR_LIMIT, 0,
                     "element 1 of a tensor of shape [1, 2, 2] is -65520");
    }
}

TEST(bad_arguments_are_refused)
{
    float texels[16];
    fk_error unresolved = {0}, too_small = {0}, missing = {0};
    fk_pack(&(fk_spec){.shape = FK_SHAPE(9)}, counting, texels, &unresolved);
    ASSERT_ERROR(&unresolved, FK_ERROR_ARGUMENT, 0, "fk_spec_resolve");

    fk_spec spec = packed((fk_spec){.shape = FK_SHAPE(9)}, 0, counting).spec;
    fk_pack(&spec, NULL, texels, &missing);
    ASSERT_ERROR(&missing, FK_ERROR_ARGUMENT, 0, "NULL");
    spec.height = 1;
    fk_pack(&spec, counting, texels, &too_small);
    ASSERT_ERROR(&too_small, FK_ERROR_SHAPE, 0, "needs 3 texels");
}

TEST(an_empty_tensor_needs_no_elements)
{
    Packed t = packed((fk_spec){.shape = FK_SHAPE(0, 3)}, 0, NULL);
    ASSERT_TEXELS(t, float, 0, 0, 0, 0);
    assert_true(fk_unpack(&t.spec, t.texels, NULL, NULL));
}

SUITE(cmocka_unit_test(each_layout_places_its_elements), cmocka_unit_test(an_unused_alpha_is_one),
      cmocka_unit_test(every_small_shape_goes_there_and_back),
      cmocka_unit_test(halves_round_to_nearest), cmocka_unit_test(unorm8_clamps_and_rounds),
      cmocka_unit_test(u8_and_i8_hold_a_byte_a_value_and_refuse_the_rest),
      cmocka_unit_test(rgba8_holds_the_bytes_of_a_value_lowest_first),
      cmocka_unit_test(integers_in_floats_are_exact_or_refused),
      cmocka_unit_test(a_finite_value_that_is_too_large_for_a_half_is_refused),
      cmocka_unit_test(bad_arguments_are_refused),
      cmocka_unit_test(an_empty_tensor_needs_no_elements))
