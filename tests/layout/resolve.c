/* What fk_spec_resolve chooses, and what it refuses. */
#include <limits.h>

#include "layout/layout.h"
#include "support/support.h"

static const fk_limits no_floats = {.no_float_textures = true};

static void assert_same_choices(fk_spec a, fk_spec b)
{
    assert_string_equal(fk_layout_name(a.layout), fk_layout_name(b.layout));
    assert_string_equal(fk_storage_name(a.storage), fk_storage_name(b.storage));
    assert_string_equal(fk_format_name(a.format), fk_format_name(b.format));
}

/* Also checks that resolving twice changes nothing. */
static fk_spec resolved(fk_spec spec, fk_target target, const fk_limits *limits)
{
    fk_error error = {0};
    fk_spec_resolve(&spec, target, limits, &error);
    fk_spec again = spec;
    fk_spec_resolve(&again, target, limits, &error);
    ASSERT_OK(&error);
    assert_same_choices(spec, again);
    assert_true(spec.width == again.width && spec.height == again.height);
    return spec;
}

static const char *size_of(fk_shape shape, fk_layout layout)
{
    fk_spec spec = resolved((fk_spec){.shape = shape, .layout = layout}, FK_TARGET_AUTO, NULL);
    return test_format("%dx%d", spec.width, spec.height);
}

static const char *choices(fk_spec spec, fk_target target, const fk_limits *limits)
{
    static const int picture[] = {2, 5, 3};
    if (!spec.shape.dims)
        spec.shape = (fk_shape){picture, 3};
    spec = resolved(spec, target, limits);
    return test_format("%s %s %s", fk_layout_name(spec.layout), fk_storage_name(spec.storage),
                       fk_format_name(spec.format));
}

#define ASSERT_CHOICES(expected, target, limits, ...) \
    assert_string_equal(choices((fk_spec){__VA_ARGS__}, target, limits), expected)

static void assert_refused(fk_spec spec, fk_target target, const fk_limits *limits,
                           Failure expected, Caller caller)
{
    fk_error error = {0};
    fk_spec after = spec;
    assert_false(fk_spec_resolve(&after, target, limits, &error));
    assert_error(&error, expected, caller);
    assert_true(after.layout == spec.layout && after.storage == spec.storage &&
                after.format == spec.format && after.width == spec.width);
    assert_false(fk_spec_resolve(&after, target, limits, NULL));
}

#define ASSERT_REFUSED(status, text, target, limits, ...) \
    assert_refused((fk_spec){__VA_ARGS__}, target, limits, (Failure){status, 0, text}, HERE)

/* As measured on ONNX Runtime Web 1.31. */
TEST(default_sizes_are_the_references)
{
    const struct {
        fk_shape shape;
        const char *unpacked, *packed;
    } rows[] = {
        {FK_SCALAR, "1x1", "1x1"},
        {FK_SHAPE(7), "1x7", "4x1"},
        {FK_SHAPE(5, 3), "5x3", "2x3"},
        {FK_SHAPE(3, 5, 7), "15x7", "4x9"},
        {FK_SHAPE(2, 3, 2, 3, 5), "14x13", "8x9"},
        {FK_SHAPE(20001), "142x141", "100x101"},
        {FK_SHAPE(1, 1, 4, 3, 4, 3), "48x3", "2x24"},
        {FK_SHAPE(2, 3, 1, 5, 5), "30x5", "3x18"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_string_equal(size_of(rows[i].shape, FK_LAYOUT_UNPACKED), rows[i].unpacked);
        assert_string_equal(size_of(rows[i].shape, FK_LAYOUT_PACKED), rows[i].packed);
    }
}

TEST(a_long_shape_is_split_after_its_first_axis)
{
    assert_string_equal(size_of(FK_SHAPE(9, 4000, 2), FK_LAYOUT_UNPACKED), "9x8000");
    /* Half of 9 rows is not a whole number. */
    assert_string_equal(size_of(FK_SHAPE(9, 4000, 2), FK_LAYOUT_PACKED), "4000x5");
}

TEST(packed4_has_a_texture_row_for_each_tensor_row)
{
    assert_string_equal(size_of(FK_SHAPE(28), FK_LAYOUT_PACKED4), "7x1");
    assert_string_equal(size_of(FK_SHAPE(5, 12), FK_LAYOUT_PACKED4), "3x5");
    assert_string_equal(size_of(FK_SHAPE(3, 5, 28), FK_LAYOUT_PACKED4), "7x15");
    assert_string_equal(size_of(FK_SHAPE(2, 3, 2, 3, 20), FK_LAYOUT_PACKED4), "5x36");
    assert_string_equal(size_of(FK_SHAPE(1024, 1024), FK_LAYOUT_PACKED4), "256x1024");
}

TEST(packed4_is_near_square_when_ragged_thin_or_long)
{
    assert_string_equal(size_of(FK_SHAPE(7, 9), FK_LAYOUT_PACKED4), "4x4");
    assert_string_equal(size_of(FK_SHAPE(400), FK_LAYOUT_PACKED4), "10x10");
    assert_string_equal(size_of(FK_SHAPE(100, 4), FK_LAYOUT_PACKED4), "10x10");
    assert_string_equal(size_of(FK_SHAPE(80004), FK_LAYOUT_PACKED4), "142x141");
    assert_string_equal(size_of(FK_SHAPE(10000, 16), FK_LAYOUT_PACKED4), "200x200");
}

TEST(an_image_is_as_large_as_its_picture)
{
    assert_string_equal(size_of(FK_SHAPE(480, 640, 3), FK_LAYOUT_IMAGE), "640x480");
    ASSERT_REFUSED(FK_ERROR_SHAPE, "needs a 3x2 texture, not 2x3", FK_TARGET_AUTO, NULL,
                   .shape = FK_SHAPE(2, 3, 4), .layout = FK_LAYOUT_IMAGE, .width = 2, .height = 3);
    ASSERT_REFUSED(FK_ERROR_SHAPE, "[H, W, C]", FK_TARGET_AUTO, NULL, .shape = FK_SHAPE(2, 3, 5),
                   .layout = FK_LAYOUT_IMAGE);
    ASSERT_REFUSED(FK_ERROR_SHAPE, "[H, W, C]", FK_TARGET_AUTO, NULL, .shape = FK_SHAPE(2, 3),
                   .layout = FK_LAYOUT_IMAGE);
    ASSERT_REFUSED(FK_ERROR_LIMIT, "8192", FK_TARGET_AUTO, NULL, .shape = FK_SHAPE(1, 9000, 3),
                   .layout = FK_LAYOUT_IMAGE);
}

TEST(an_empty_tensor_has_one_texel)
{
    for (fk_layout layout = FK_LAYOUT_AUTO; fk_layout_name(layout); layout++) {
        assert_string_equal(size_of(FK_SHAPE(0, 100000, 3), layout), "1x1");
        assert_string_equal(size_of(FK_SHAPE(2, 3, 0), layout), "1x1");
    }
}

static int texels_needed(int a, int b, int c, fk_layout layout)
{
    if (layout == FK_LAYOUT_PACKED)
        return a * ((b + 1) / 2) * ((c + 1) / 2);
    return layout == FK_LAYOUT_PACKED4 ? (a * b * c + 3) / 4 : a * b * c;
}

static void check_fit(int a, int b, int c, fk_layout layout)
{
    enum { SIDE = 7 };
    fk_spec spec = {.shape = FK_SHAPE(a, b, c), .layout = layout};
    int needed = texels_needed(a, b, c, layout);
    bool accepted =
        fk_spec_resolve(&spec, FK_TARGET_AUTO, &(fk_limits){.texture_size = SIDE}, NULL);
    bool holds = spec.width <= SIDE && spec.height <= SIDE && spec.width * spec.height >= needed;
    if (accepted != (needed <= SIDE * SIDE) || accepted != holds)
        fail_msg("[%d, %d, %d] in %s gets %dx%d", a, b, c, fk_layout_name(layout), spec.width,
                 spec.height);
}

TEST(exactly_what_fits_the_largest_texture_is_accepted)
{
    for (fk_layout layout = FK_LAYOUT_UNPACKED; layout <= FK_LAYOUT_PACKED4; layout++)
        for (int a = 1; a <= 16; a++)
            for (int b = 1; b <= 16; b++)
                for (int c = 1; c <= 200; c++)
                    check_fit(a, b, c, layout);
    ASSERT_REFUSED(FK_ERROR_LIMIT,
                   "[4097]: in layout unpacked its texture is 65x64, and the limit on a side is 64",
                   FK_TARGET_AUTO, &(fk_limits){.texture_size = 64}, .shape = FK_SHAPE(4097),
                   .layout = FK_LAYOUT_UNPACKED);
}

TEST(a_given_size_is_kept_or_refused)
{
    fk_shape shape = FK_SHAPE(5, 7);
    fk_spec spec = resolved((fk_spec){.shape = shape, .width = 2, .height = 50}, 0, NULL);
    assert_true(spec.width == 2 && spec.height == 50);
    assert_int_equal(fk_spec_texture_bytes(&spec), 2 * 50 * 16);
    ASSERT_REFUSED(FK_ERROR_SHAPE, "needs 9 texels", 0, NULL, .shape = shape, .width = 2,
                   .height = 4);
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "or neither", 0, NULL, .shape = shape, .width = 9);
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "or neither", 0, NULL, .shape = shape, .height = 9);
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "-3x-3", 0, NULL, .shape = shape, .width = -3, .height = -3);
    ASSERT_REFUSED(FK_ERROR_LIMIT, "8192", 0, NULL, .shape = shape, .width = 8193, .height = 1);
}

TEST(every_slot_has_an_address)
{
    const fk_limits narrow = {.int_bits = 24}, wide = {.texture_size = INT_MAX};
    resolved((fk_spec){.shape = FK_SHAPE(4095, 4096)}, FK_TARGET_ES100, &narrow);
    ASSERT_REFUSED(FK_ERROR_LIMIT, "16777215", FK_TARGET_ES100, &narrow,
                   .shape = FK_SHAPE(4097, 4097));
    ASSERT_REFUSED(FK_ERROR_LIMIT, "2147483647", 0, &wide, .shape = FK_SHAPE(65536, 32768));
    ASSERT_REFUSED(FK_ERROR_LIMIT, "2147483647", 0, &wide, .shape = FK_SHAPE(0, INT_MAX, INT_MAX));
    ASSERT_REFUSED(FK_ERROR_LIMIT, "2147483647", 0, &wide, .shape = FK_SHAPE(INT_MAX, 1, 1),
                   .layout = FK_LAYOUT_PACKED);
    ASSERT_REFUSED(FK_ERROR_LIMIT, "2147483647", 0, &wide, .shape = FK_SHAPE(1), .width = INT_MAX,
                   .height = INT_MAX);
}

TEST(bad_shapes_and_enums_are_refused)
{
    fk_shape shape = FK_SHAPE(2);
    ASSERT_REFUSED(FK_ERROR_SHAPE, "no shape", 0, NULL, .dtype = FK_FLOAT32);
    ASSERT_REFUSED(FK_ERROR_SHAPE, "rank 9", 0, NULL, .shape = FK_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1));
    ASSERT_REFUSED(FK_ERROR_SHAPE, "rank -1", 0, NULL, .shape = {shape.dims, -1});
    ASSERT_REFUSED(FK_ERROR_SHAPE, "[2, -3]", 0, NULL, .shape = FK_SHAPE(2, -3));
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "target", (fk_target)4, NULL, .shape = shape);
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "dtype", 0, NULL, .shape = shape, .dtype = (fk_dtype)2);
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "layout", 0, NULL, .shape = shape, .layout = (fk_layout)-1);
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "storage", 0, NULL, .shape = shape, .storage = (fk_storage)7);
    ASSERT_REFUSED(FK_ERROR_ARGUMENT, "format", 0, NULL, .shape = shape, .format = (fk_format)8);
    assert_false(fk_spec_resolve(NULL, FK_TARGET_AUTO, NULL, NULL));
}

TEST(an_earlier_failure_is_kept)
{
    fk_error error = {.status = FK_ERROR_FILE, .message = "first"};
    assert_false(fk_spec_resolve(&(fk_spec){.shape = FK_SHAPE(-1)}, 0, NULL, &error));
    assert_false(fk_spec_resolve(&(fk_spec){.shape = FK_SHAPE(1)}, 0, NULL, &error));
    assert_string_equal(error.message, "first");
}

TEST(auto_for_floats)
{
    FOR_EACH_TARGET (target) {
        bool rgba = target == FK_TARGET_ES100;
        ASSERT_CHOICES("packed4 f32 RGBA32F", target, NULL, .dtype = FK_FLOAT32);
        ASSERT_CHOICES("packed4 f16 RGBA16F", target, NULL, .storage = FK_STORAGE_F16);
        ASSERT_CHOICES("image f32 RGBA32F", target, NULL, .layout = FK_LAYOUT_IMAGE);
        ASSERT_CHOICES("image unorm8 RGBA8", target, NULL, .storage = FK_STORAGE_UNORM8);
        ASSERT_CHOICES("packed4 unorm8 RGBA8", target, NULL, .shape = FK_SHAPE(2, 5),
                       .storage = FK_STORAGE_UNORM8);
        ASSERT_CHOICES("packed4 unorm8 RGBA8", target, NULL, .shape = FK_SHAPE(1, 9000, 3),
                       .storage = FK_STORAGE_UNORM8);
        ASSERT_CHOICES("unpacked f32-in-rgba8 RGBA8", target, NULL,
                       .storage = FK_STORAGE_F32_IN_RGBA8);
        ASSERT_CHOICES(rgba ? "unpacked f32 RGBA32F" : "unpacked f32 R32F", target, NULL,
                       .layout = FK_LAYOUT_UNPACKED);
        ASSERT_CHOICES(rgba ? "unpacked f16 RGBA16F" : "unpacked f16 R16F", target, NULL,
                       .layout = FK_LAYOUT_UNPACKED, .storage = FK_STORAGE_F16);
    }
}

TEST(auto_for_integers)
{
    ASSERT_CHOICES("packed4 f32 RGBA32I", FK_TARGET_ES300, NULL, .dtype = FK_INT32);
    ASSERT_CHOICES("unpacked f32 R32I", FK_TARGET_GL330, NULL, .dtype = FK_INT32,
                   .layout = FK_LAYOUT_UNPACKED);
    ASSERT_CHOICES("unpacked f32-in-rgba8 RGBA8", FK_TARGET_ES100, NULL, .dtype = FK_INT32);
    ASSERT_CHOICES("packed f32 RGBA32F", FK_TARGET_ES100, NULL, .dtype = FK_INT32,
                   .layout = FK_LAYOUT_PACKED);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "f16 cannot hold int32", 0, NULL, .shape = FK_SHAPE(2),
                   .dtype = FK_INT32, .storage = FK_STORAGE_F16);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "unorm8 cannot hold int32", 0, NULL, .shape = FK_SHAPE(2),
                   .dtype = FK_INT32, .storage = FK_STORAGE_UNORM8);
    ASSERT_CHOICES("packed4 u8 RGBA8", FK_TARGET_ES100, &no_floats, .dtype = FK_INT32,
                   .storage = FK_STORAGE_U8);
    ASSERT_CHOICES("packed4 i8 RGBA8", FK_TARGET_ES300, &(fk_limits){.pictures = true},
                   .shape = FK_SHAPE(16, 16, 3), .dtype = FK_INT32, .storage = FK_STORAGE_I8);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "u8 cannot hold float32", 0, NULL, .shape = FK_SHAPE(2),
                   .storage = FK_STORAGE_U8);
}

TEST(auto_without_float_textures)
{
    fk_target target = FK_TARGET_ES100;
    ASSERT_CHOICES("unpacked f32-in-rgba8 RGBA8", target, &no_floats, .dtype = FK_FLOAT32);
    ASSERT_CHOICES("image unorm8 RGBA8", target, &no_floats, .layout = FK_LAYOUT_IMAGE,
                   .format = FK_FORMAT_RGBA8);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "ask for storage unorm8", target, &no_floats,
                   .shape = FK_SHAPE(2, 2, 3), .layout = FK_LAYOUT_IMAGE);
    ASSERT_CHOICES("packed unorm8 RGBA8", target, &no_floats, .layout = FK_LAYOUT_PACKED,
                   .storage = FK_STORAGE_UNORM8);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "without float textures", target, &no_floats,
                   .shape = FK_SHAPE(4), .layout = FK_LAYOUT_PACKED4);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "needs float textures", target, &no_floats,
                   .shape = FK_SHAPE(4), .storage = FK_STORAGE_F32);
}

TEST(a_format_decides_what_is_left_open)
{
    ASSERT_CHOICES("unpacked f16 R16F", 0, NULL, .format = FK_FORMAT_R16F);
    ASSERT_CHOICES("image unorm8 RGBA8", 0, NULL, .format = FK_FORMAT_RGBA8);
    ASSERT_CHOICES("image unorm8 RGBA8", 0, NULL, .external = true);
    ASSERT_CHOICES("unpacked f32-in-rgba8 RGBA8", 0, NULL, .dtype = FK_INT32,
                   .format = FK_FORMAT_RGBA8);
    ASSERT_CHOICES("unpacked f32 RGBA32F", 0, NULL, .layout = FK_LAYOUT_UNPACKED,
                   .format = FK_FORMAT_RGBA32F);
}

TEST(choices_that_contradict_are_refused)
{
    fk_shape shape = FK_SHAPE(4);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "use layout unpacked", 0, NULL, .shape = shape,
                   .layout = FK_LAYOUT_PACKED, .storage = FK_STORAGE_F32_IN_RGBA8);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "use RGBA32F", 0, NULL, .shape = shape,
                   .layout = FK_LAYOUT_PACKED4, .format = FK_FORMAT_R32F);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "use R32F", 0, NULL, .shape = shape,
                   .format = FK_FORMAT_R32I);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "use RGBA16F", 0, NULL, .shape = shape,
                   .storage = FK_STORAGE_F16, .format = FK_FORMAT_RGBA32F);
    ASSERT_REFUSED(FK_ERROR_UNSUPPORTED, "on es100", FK_TARGET_ES100, NULL, .shape = shape,
                   .dtype = FK_INT32, .format = FK_FORMAT_RGBA32I);
}

static const char *texel_shape(fk_shape shape, fk_layout layout)
{
    int dims[FK_MAX_RANK];
    fk_spec spec = resolved((fk_spec){.shape = shape, .layout = layout}, 0, NULL);
    ShapeText text = fk_shape_text((fk_shape){dims, fk_texel_shape(&spec, dims)});
    return test_format("%s", text.text);
}

TEST(shapes_counted_in_texels)
{
    assert_string_equal(texel_shape(FK_SCALAR, FK_LAYOUT_PACKED), "[1]");
    assert_string_equal(texel_shape(FK_SHAPE(3, 5), FK_LAYOUT_UNPACKED), "[3, 5]");
    assert_string_equal(texel_shape(FK_SHAPE(7), FK_LAYOUT_PACKED), "[4]");
    assert_string_equal(texel_shape(FK_SHAPE(3, 5, 7), FK_LAYOUT_PACKED), "[3, 3, 4]");
    assert_string_equal(texel_shape(FK_SHAPE(7), FK_LAYOUT_PACKED4), "[2]");
    assert_string_equal(texel_shape(FK_SHAPE(3, 8), FK_LAYOUT_PACKED4), "[3, 2]");
    assert_string_equal(texel_shape(FK_SHAPE(3, 7), FK_LAYOUT_PACKED4), "[]");
    assert_string_equal(texel_shape(FK_SHAPE(5, 6, 3), FK_LAYOUT_IMAGE), "[5, 6, 1]");
}

TEST(large_textures_are_narrow_where_that_is_faster)
{
    const fk_limits limits = {.texture_size = 4096, .narrow_textures = true};
    const struct {
        fk_shape shape;
        int width, height;
    } cases[] = {{FK_SHAPE(64, 256), 64, 64},
                 {FK_SHAPE(1024, 1024), 128, 2048},
                 {FK_SHAPE(1023, 1021), 128, 2041},
                 {FK_SHAPE(2048, 2048), 256, 4096}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fk_spec spec = {.shape = cases[i].shape};
        assert_true(fk_spec_resolve(&spec, FK_TARGET_ES300, &limits, NULL));
        assert_int_equal(spec.width, cases[i].width);
        assert_int_equal(spec.height, cases[i].height);
    }
}

/* It would wrap to 0, the first with a size_t of 32 bits and the second with one of 64. */
TEST(a_count_does_not_wrap)
{
    enum { LONG = 1 << 16 };
    assert_true(fk_shape_count(FK_SHAPE(LONG, LONG)) >= UINT32_MAX);
    assert_true(fk_shape_count(FK_SHAPE(LONG, LONG, LONG, LONG)) == SIZE_MAX);
    assert_int_equal(fk_shape_count(FK_SHAPE(LONG, LONG, LONG, LONG, 0)), 0);
}

SUITE(cmocka_unit_test(a_count_does_not_wrap),
      cmocka_unit_test(large_textures_are_narrow_where_that_is_faster),
      cmocka_unit_test(default_sizes_are_the_references),
      cmocka_unit_test(a_long_shape_is_split_after_its_first_axis),
      cmocka_unit_test(packed4_has_a_texture_row_for_each_tensor_row),
      cmocka_unit_test(packed4_is_near_square_when_ragged_thin_or_long),
      cmocka_unit_test(an_image_is_as_large_as_its_picture),
      cmocka_unit_test(an_empty_tensor_has_one_texel),
      cmocka_unit_test(exactly_what_fits_the_largest_texture_is_accepted),
      cmocka_unit_test(a_given_size_is_kept_or_refused),
      cmocka_unit_test(every_slot_has_an_address),
      cmocka_unit_test(bad_shapes_and_enums_are_refused),
      cmocka_unit_test(an_earlier_failure_is_kept), cmocka_unit_test(auto_for_floats),
      cmocka_unit_test(auto_for_integers), cmocka_unit_test(auto_without_float_textures),
      cmocka_unit_test(a_format_decides_what_is_left_open),
      cmocka_unit_test(choices_that_contradict_are_refused),
      cmocka_unit_test(shapes_counted_in_texels))
