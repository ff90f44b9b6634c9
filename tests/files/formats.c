/* .npy files, PNG files and literals, built byte by byte from their specifications. No GL. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <png.h>

#include "layout/layout.h"
#include "support/shell.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

static void assert_holds(HostTensor tensor, Data expected)
{
    assert_string_equal(fk_shape_text(host_tensor_shape(&tensor)).text,
                        fk_shape_text(expected.shape).text);
    assert_int_equal(tensor.dtype, expected.ints ? FK_INT32 : FK_FLOAT32);
    assert_int_equal(tensor.count, expected.count);
    if (expected.count)
        assert_memory_equal(tensor.data, expected.ints ? (void *)expected.ints : expected.floats,
                            host_tensor_bytes(&tensor));
}

#define ASSERT_HOLDS(tensor, ...) assert_holds(tensor, (Data){__VA_ARGS__})

static void assert_unreadable(const char *path, const char *piece)
{
    fk_error error = {0};
    HostTensor tensor;
    assert_false(host_tensor_load(&tensor, path, &error));
    assert_null(tensor.data);
    ASSERT_CONTAINS(error.message, path);
    ASSERT_CONTAINS(error.message, piece);
}

static void assert_every_truncation_is_named(const char *path)
{
    Bytes whole;
    assert_true(read_file(&whole, path, 1000, NULL));
    for (size_t size = 0; size < whole.size; size++) {
        write_bytes("cut", whole.data, size);
        assert_unreadable("cut", size ? "truncated" : "is empty");
    }
    free(whole.data);
}

/* .npy ---------------------------------------------------------------------------------------- */

static const char *npy_file(int version, const char *header, const char *data, size_t size)
{
    size_t length = strlen(header), start = version == 1 ? 10 : 12;
    char *bytes = test_memory(start + length + size + 1);
    sprintf(bytes, "\x93NUMPY%c", version);
    bytes[8] = (char)length;
    sprintf(bytes + start, "%s", header);
    memcpy(bytes + start + length, data, size);
    write_bytes("t.npy", bytes, start + length + size);
    return "t.npy";
}

static const char *npy(const char *type, const char *shape, const char *data, size_t size)
{
    return npy_file(
        1, test_format("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", type, shape),
        data, size);
}

TEST(reads_floats_of_each_size_and_byte_order)
{
    Data expected = {FLOATS(1.5F, -INFINITY), .shape = FK_SHAPE(2)};
    assert_holds(load(npy("<f2", "(2,)", BYTES("\0\x3E\0\xFC"))), expected);
    assert_holds(load(npy(">f2", "(2,)", BYTES("\x3E\0\xFC\0"))), expected);
    assert_holds(load(npy("<f4", "(2,)", BYTES("\0\0\xC0\x3F\0\0\x80\xFF"))), expected);
    assert_holds(load(npy(">f4", "(2,)", BYTES("\x3F\xC0\0\0\xFF\x80\0\0"))), expected);
    assert_holds(load(npy("<f8", "(2,)", BYTES("\0\0\0\0\0\0\xF8\x3F\0\0\0\0\0\0\xF0\xFF"))),
                 expected);
    ASSERT_HOLDS(load(npy(">f8", "()", BYTES("\x3F\xB9\x99\x99\x99\x99\x99\x9A"))), FLOATS(0.1F),
                 .shape = FK_SCALAR);
}

TEST(reads_integers_and_bools_as_int32)
{
    fk_shape two = FK_SHAPE(2);
    ASSERT_HOLDS(load(npy("|b1", "(2,)", BYTES("\1\0"))), INTS(1, 0), .shape = two);
    ASSERT_HOLDS(load(npy("|i1", "(2,)", BYTES("\x80\x7F"))), INTS(-128, 127), .shape = two);
    ASSERT_HOLDS(load(npy("|u1", "(2,)", BYTES("\x80\xFF"))), INTS(128, 255), .shape = two);
    ASSERT_HOLDS(load(npy(">i2", "(2,)", BYTES("\xFF\xFE\1\0"))), INTS(-2, 256), .shape = two);
    ASSERT_HOLDS(load(npy("<u2", "(2,)", BYTES("\xFE\xFF\1\0"))), INTS(65534, 1), .shape = two);
    ASSERT_HOLDS(load(npy("<i4", "()", BYTES("\0\0\0\x80"))), INTS(INT32_MIN), .shape = FK_SCALAR);
    ASSERT_HOLDS(load(npy(">u4", "()", BYTES("\x7F\xFF\xFF\xFF"))), INTS(INT32_MAX),
                 .shape = FK_SCALAR);
    ASSERT_HOLDS(load(npy("<i8", "()", BYTES("\0\0\0\x80\xFF\xFF\xFF\xFF"))), INTS(INT32_MIN),
                 .shape = FK_SCALAR);
}

TEST(refuses_integers_beyond_int32)
{
    assert_unreadable(npy("<u4", "()", BYTES("\0\0\0\x80")), "holds 2147483648, which does not");
    assert_unreadable(npy(">i8", "()", BYTES("\xFF\xFF\xFF\xFF\x7F\xFF\xFF\xFF")), "-2147483649");
    assert_unreadable(npy(">i8", "()", BYTES("\x80\0\0\0\0\0\0\0")), "-9223372036854775808");
    assert_unreadable(npy(">u8", "()", BYTES("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF")),
                      "18446744073709551615");
}

TEST(reads_each_version_and_spelling_of_the_header)
{
    static const char *const headers[] = {
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2), }    \n",
        "{\"shape\":(1,2,),\"descr\":\"u1\",\"fortran_order\":False}",
        "{'descr': '<u1', 'fortran_order': False, 'shape': (1L, 2L)}\n",
    };
    for (int version = 1; version <= 3; version++)
        for (size_t i = 0; i < COUNT_OF(headers); i++)
            ASSERT_HOLDS(load(npy_file(version, headers[i], BYTES("\7\11"))), INTS(7, 9),
                         .shape = FK_SHAPE(1, 2));
}

TEST(reads_fortran_order)
{
    const char *header = "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3, 2)}";
    ASSERT_HOLDS(load(npy_file(1, header, BYTES("\0\1\2\3\4\5\6\7\10\11\12\13"))),
                 INTS(0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11), .shape = FK_SHAPE(2, 3, 2));
}

TEST(reads_empty_arrays)
{
    ASSERT_HOLDS(load(npy("<f8", "(3, 0)", BYTES(""))), .shape = FK_SHAPE(3, 0));
}

TEST(names_what_is_wrong_with_a_npy_file)
{
    assert_unreadable(npy("<c8", "(1,)", BYTES("12345678")), "complex numbers");
    assert_unreadable(npy("|O", "(1,)", BYTES("12345678")), "Python objects");
    assert_unreadable(npy("<U2", "(1,)", BYTES("12345678")), "'<U2'");
    assert_unreadable(npy("<f16", "(0,)", BYTES("")), "'<f16'");
    assert_unreadable(npy("<f4", "(-1,)", BYTES("1234")), "a size of 0 or more");
    assert_unreadable(npy("<f4", "(1 1)", BYTES("1234")), "',' or ')'");
    assert_unreadable(npy("<f4", "(1,1,1,1,1,1,1,1,1)", BYTES("1234")), "more than 8 axes");
    assert_unreadable(npy_file(1, "{'descr': [('x', '<f4')]}", BYTES("")), "structured");
    assert_unreadable(npy_file(1, "{'descr': '<f4', 'shape': ()}", BYTES("1234")), "fortran_order");
    assert_unreadable(npy_file(4, "{}", BYTES("")), "version 4");
    assert_every_truncation_is_named(npy("<f4", "(2,)", BYTES("12345678")));
}

TEST(refuses_a_claim_of_huge_size)
{
    assert_unreadable(npy("<f4", "(2000000000,)", BYTES("1234")), "1 of its 2000000000 elements");
    assert_unreadable(npy("<f4", "(65536,65536,65536,65536)", BYTES("")), "claims more than");
    assert_unreadable(npy("<f4", "(18446744073709551617,)", BYTES("1234")), "claims a size above");
}

TEST(names_files_of_other_kinds)
{
    write_text("a.npz", "PK\3\4");
    write_text("a.csv", "1,2\n");
    assert_unreadable("a.npz", "numpy.save");
    assert_unreadable("a.csv", "not a .npy, PNG or JPEG file");
    assert_unreadable("missing.npy", "No such file");
    assert_unreadable("samples", "Is a directory");
}

TEST(writes_npy_with_an_aligned_header)
{
    save_floats("t.npy", FK_SHAPE(1), (float[]){1.5F});
    Bytes file;
    assert_true(read_file(&file, "t.npy", 1000, NULL));
    assert_int_equal(file.size, 128 + 4);
    assert_memory_equal(file.data, "\x93NUMPY\1\0\x76\0", 10);
    assert_memory_equal(
        file.data + 10,
        test_format("%-117s\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }"), 118);
    assert_memory_equal(file.data + 128, "\0\0\xC0\x3F", 4);
    free(file.data);
}

/* PNG ----------------------------------------------------------------------------------------- */

typedef struct Picture {
    int type, depth;
    int width, height;
    const char *rows;
    size_t size;
    bool interlaced, has_clear_entry;
} Picture;

/* Every picture declares a linear gamma, which must not change its values. */
static const char *png_file(Picture picture)
{
    FILE *file = fopen("t.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, picture.width, picture.height, picture.depth, picture.type,
                 picture.interlaced, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 1.0);
    if (picture.type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{255, 0, 51}, {0, 102, 255}}, 2);
    if (picture.has_clear_entry)
        png_set_tRNS(png, info, (png_byte[]){0}, 1, NULL);
    png_write_info(png, info);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (size_t at = 0; at < picture.size; at += picture.size / picture.height)
            png_write_row(png, (png_const_bytep)picture.rows + at);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return "t.png";
}

#define PNG(type, depth, width, height, ...) \
    png_file((Picture){PNG_COLOR_TYPE_##type, depth, width, height, .rows = __VA_ARGS__})
#define ROWS(literal) (literal), .size = sizeof(literal) - 1

TEST(reads_each_kind_of_png)
{
    ASSERT_HOLDS(load(PNG(GRAY, 1, 3, 1, ROWS("\xA0"))), FLOATS(1, 0, 1),
                 .shape = FK_SHAPE(1, 3, 1));
    ASSERT_HOLDS(load(PNG(GRAY, 4, 1, 2, ROWS("\x30\xF0"))), FLOATS(0.2F, 1),
                 .shape = FK_SHAPE(2, 1, 1));
    ASSERT_HOLDS(load(PNG(GRAY_ALPHA, 8, 1, 1, ROWS("\x33\x66"))), FLOATS(0.2F, 0.4F),
                 .shape = FK_SHAPE(1, 1, 2));
    ASSERT_HOLDS(load(PNG(RGB, 16, 1, 1, ROWS("\0\1\1\0\xFF\xFF"))),
                 FLOATS(1 / 65535.0F, 256 / 65535.0F, 1), .shape = FK_SHAPE(1, 1, 3));
    ASSERT_HOLDS(load(PNG(RGBA, 8, 1, 1, ROWS("\xFF\x33\x66\0"))), FLOATS(1, 0.2F, 0.4F, 0),
                 .shape = FK_SHAPE(1, 1, 4));
    ASSERT_HOLDS(load(PNG(PALETTE, 1, 2, 1, ROWS("\x80"))), FLOATS(0, 0.4F, 1, 1, 0, 0.2F),
                 .shape = FK_SHAPE(1, 2, 3));
    ASSERT_HOLDS(load(PNG(PALETTE, 8, 2, 1, ROWS("\1\0"), .has_clear_entry = true)),
                 FLOATS(0, 0.4F, 1, 1, 1, 0, 0.2F, 0), .shape = FK_SHAPE(1, 2, 4));
    ASSERT_HOLDS(
        load(PNG(GRAY, 8, 3, 3, ROWS("\0\x33\x66\x99\xCC\xFF\x66\x33\0"), .interlaced = true)),
        FLOATS(0, 0.2F, 0.4F, 0.6F, 0.8F, 1, 0.4F, 0.2F, 0), .shape = FK_SHAPE(3, 3, 1));
}

TEST(names_what_is_wrong_with_a_png_file)
{
    assert_every_truncation_is_named(PNG(GRAY, 8, 1, 1, ROWS("\x33")));
    SHELL(0, "printf X | dd of=t.png bs=1 seek=30 conv=notrunc");
    assert_unreadable("t.png", "CRC");

    enum { SIDE = 1000 };
    png_file((Picture){PNG_COLOR_TYPE_GRAY, 8, SIDE, SIDE, test_memory(SIDE * SIDE),
                       .size = SIDE * SIDE});
    assert_int_equal(load("t.png").count, SIDE * SIDE);
    SHELL(0, "head -c 100 t.png >start.png");
    assert_unreadable("start.png", "claims more pixels");
}

TEST(writes_png_clamped_and_rounded)
{
    float values[] = {-1, -INFINITY, 0.4F / 255, 0.6F / 255, 0.5F, 254.4F / 255, 2, INFINITY};
    float expected[] = {0, 0, 0, 1 / 255.0F, 128 / 255.0F, 254 / 255.0F, 1, 1};
    save_floats("t.PNG", FK_SHAPE(2, 4), values);
    ASSERT_HOLDS(load("t.PNG"), .floats = expected, .count = 8, .shape = FK_SHAPE(2, 4, 1));
    for (int channels = 1; channels <= 4; channels++) {
        fk_shape shape = FK_SHAPE(1, 2, channels);
        save_floats("t.png", shape, values);
        ASSERT_HOLDS(load("t.png"), .floats = expected, .count = 2 * (size_t)channels,
                     .shape = shape);
    }
}

TEST(refuses_shapes_that_are_no_picture)
{
    fk_shape shapes[] = {FK_SCALAR, FK_SHAPE(4), FK_SHAPE(0, 4), FK_SHAPE(2, 2, 5),
                         FK_SHAPE(1, 2, 2, 3)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        fk_error error = {0};
        assert_false(check_destination("t.png", shapes[i], &error));
        ASSERT_ERROR(&error, FK_ERROR_SHAPE, 0, fk_shape_text(shapes[i]).text);
    }
}

/* Literals ------------------------------------------------------------------------------------ */

static void assert_literal(const char *text, Data expected)
{
    fk_error error = {0};
    HostTensor tensor;
    assert_true(is_tensor_literal(text));
    host_tensor_parse(&tensor, text, &error);
    ASSERT_OK(&error);
    assert_holds(tensor, expected);
    host_tensor_free(&tensor);
}

TEST(reads_literals)
{
    assert_literal("3", (Data){FLOATS(3), .shape = FK_SCALAR});
    assert_literal("-inf", (Data){FLOATS(-INFINITY), .shape = FK_SCALAR});
    assert_literal("[[1,2],[3,4.5]]", (Data){FLOATS(1, 2, 3, 4.5F), .shape = FK_SHAPE(2, 2)});
    assert_literal(" [ nan, -0,\n1e-45, 1e-99, +.5, ] ",
                   (Data){FLOATS(NAN, -0.0F, 1e-45F, 0, 0.5F), .shape = FK_SHAPE(5)});
    assert_literal("[]", (Data){.shape = FK_SHAPE(0)});
    assert_literal("[[],[]]", (Data){.shape = FK_SHAPE(2, 0)});
    assert_literal("[[[[[[[[1]]]]]]]]",
                   (Data){FLOATS(1), .shape = FK_SHAPE(1, 1, 1, 1, 1, 1, 1, 1)});
    assert_literal("[16777217,-2147483648]:int32",
                   (Data){INTS(16777217, INT32_MIN), .shape = FK_SHAPE(2)});
}

TEST(reads_zeros)
{
    assert_literal("zeros:2,2", (Data){FLOATS(0, 0, 0, 0), .shape = FK_SHAPE(2, 2)});
    assert_literal("zeros:1, 2:float32", (Data){FLOATS(0, 0), .shape = FK_SHAPE(1, 2)});
    assert_literal("zeros:3:int32", (Data){INTS(0, 0, 0), .shape = FK_SHAPE(3)});
    assert_literal("zeros:", (Data){FLOATS(0), .shape = FK_SCALAR});
    assert_literal("zeros::int32", (Data){INTS(0), .shape = FK_SCALAR});
    assert_literal("zeros:99999,99999,0", (Data){.shape = FK_SHAPE(99999, 99999, 0)});
    assert_false(is_tensor_literal("zeros:3.npy") || is_tensor_literal("zeros"));

    fk_error error = {0};
    HostTensor tensor;
    assert_false(host_tensor_parse(&tensor, "zeros:65536,65536,65536,65536", &error));
    ASSERT_ERROR(&error, FK_ERROR_LIMIT, 0, "2147483647 elements");
}

TEST(tells_literals_from_file_names)
{
    static const char *const names[] = {"3.npy",    "[1].png", "12:30.JPG", "[1].jpeg",
                                        "infrared", "nan.npy", "1/a",       "-"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_false(is_tensor_literal(names[i]));
}

TEST(names_what_is_wrong_with_a_literal)
{
    static const char *const cases[][2] = {
        {"[[1,2],[3]]", "rows differ"},
        {"[1,[2]]", "mixed"},
        {"[[1],2]", "mixed"},
        {"[[],1]", "mixed"},
        {"[1 2]", "expected ',' or ']'"},
        {"[1,2", "expected ',' or ']' at character 5"},
        {"[,]", "expected a number"},
        {"[1]]", "expected the end"},
        {"1,2", "need brackets"},
        {"[1]:int8", "expected int32"},
        {"[1.5]:int32", "no int32"},
        {"2147483648:int32", "no int32"},
        {"nan:int32", "no int32"},
        {"zeros:2,", "expected a size"},
        {"zeros:-1", "expected a size"},
        {"zeros:2147483648", "expected a size"},
        {"zeros:2x3", "expected the end"},
        {"zeros:2:f16", "expected int32"},
        {"zeros:1,1,1,1,1,1,1,1,1", "rank"},
        {"1e39", "too large"},
        {"[[[[[[[[[1]]]]]]]]]", "rank"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fk_error error = {0};
        HostTensor tensor;
        assert_true(is_tensor_literal(cases[i][0]));
        assert_false(host_tensor_parse(&tensor, cases[i][0], &error));
        ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, cases[i][1]);
    }
}

SUITE(IN_SCRATCH(reads_floats_of_each_size_and_byte_order),
      IN_SCRATCH(reads_integers_and_bools_as_int32), IN_SCRATCH(refuses_integers_beyond_int32),
      IN_SCRATCH(reads_each_version_and_spelling_of_the_header), IN_SCRATCH(reads_fortran_order),
      IN_SCRATCH(reads_empty_arrays), IN_SCRATCH(names_what_is_wrong_with_a_npy_file),
      IN_SCRATCH(refuses_a_claim_of_huge_size), IN_SCRATCH(names_files_of_other_kinds),
      IN_SCRATCH(writes_npy_with_an_aligned_header), IN_SCRATCH(reads_each_kind_of_png),
      IN_SCRATCH(names_what_is_wrong_with_a_png_file), IN_SCRATCH(writes_png_clamped_and_rounded),
      IN_SCRATCH(refuses_shapes_that_are_no_picture), IN_SCRATCH(reads_literals),
      IN_SCRATCH(reads_zeros), IN_SCRATCH(tells_literals_from_file_names),
      IN_SCRATCH(names_what_is_wrong_with_a_literal))
