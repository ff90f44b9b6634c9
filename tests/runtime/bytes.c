/* Kernels on tensors in the storages u8 and i8. */
#include "layout/format.h"
#include "support/handles.h"

enum { HEIGHT = 9, WIDTH = 11, CHANNELS = 3, COUNT = HEIGHT * WIDTH * CHANNELS };

/* All that the storage holds are among them. */
static int32_t *every_byte(fk_storage storage)
{
    int32_t *ints = test_memory(COUNT * sizeof *ints);
    for (int i = 0; i < COUNT; i++)
        ints[i] = i * 37 % 256 + (int)fk_storage_range(storage).low;
    return ints;
}

static fk_kernel *kernel_of(fk_device *device, const char *source)
{
    return KERNEL(device, source, .inputs = FK_NAMES("A"));
}

TEST(every_byte_is_read_and_written_in_every_layout)
{
    static const char *const mirrors[] = {
        "int process(int idx[3]) { return A(8 - idx[0], idx[1], idx[2]); }",
        "ivec3 process(int idx[2]) { return A(8 - idx[0], idx[1]); }"};
    int turn = 0;
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        for (fk_layout layout = FK_LAYOUT_AUTO; layout <= FK_LAYOUT_IMAGE; layout++) {
            for (fk_storage storage = FK_STORAGE_U8; storage <= FK_STORAGE_I8; storage++) {
                const int32_t *ints = every_byte(storage);
                fk_tensor *x = TENSOR(device, FK_SHAPE(HEIGHT, WIDTH, CHANNELS), FK_INT32, ints,
                                      layout, .storage = storage);
                fk_tensor *y = TENSOR(device, FK_SHAPE(HEIGHT, WIDTH, CHANNELS), FK_INT32,
                                      .layout = layout, .storage = storage);
                RUN(kernel_of(device, mirrors[turn++ / 2 % 2]), .inputs = FK_TENSORS(x),
                    .outputs = FK_TENSORS(y));
                const float *found =
                    READ(RUN(kernel_of(device, "float process() { return float(A()); }"),
                             .inputs = FK_TENSORS(y)));
                const int row = WIDTH * CHANNELS;
                for (int i = 0; i < COUNT; i++) {
                    int mirrored = (HEIGHT - 1 - i / row) * row + i % row;
                    ASSERT_NEAR(found[i], ints[mirrored], 0);
                }
                destroy_handles();
            }
        }
    }
}

#define EXPECT_BYTES(text, ...) EXPECT(.source = text, .storage = FK_STORAGE_I8, __VA_ARGS__)

TEST(pairs_and_whole_texels_are_read_as_numbers)
{
    Data square = {INTS(-128, -1, 0, 127), .shape = FK_SHAPE(2, 2)};
    EXPECT_BYTES("ivec2 process() { return A().yx; }", .inputs = {square},
                 .layout = FK_LAYOUT_PACKED4, .outputs = {{INTS(-1, -128, 127, 0)}});
    EXPECT_BYTES("int process(int idx[2]) { return int(getA(0, 0).y); }", .inputs = {square},
                 .layout = FK_LAYOUT_PACKED, .outputs = {{INTS(-1, -1, -1, -1)}});
    EXPECT_BYTES("void main() { outputColor = texture(A, TexCoords); }", .inputs = {square},
                 .error = {FK_ERROR_UNSUPPORTED, 1, "storage i8 does not allow"});
}

static void assert_overflows(fk_device *device, const char *source, fk_run_desc run,
                             const char *text)
{
    fk_error error = {0};
    run_kernel(kernel_of(device, source), &run, HERE);
    fk_device_finish(device, &error);
    ASSERT_ERROR(&error, FK_ERROR_CHECK, 0, text);
}

TEST(a_result_that_does_not_fit_is_a_fault)
{
    static const char next[] = "int process() { return A() + 1; }";
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        for (fk_storage storage = FK_STORAGE_U8; storage <= FK_STORAGE_I8; storage++) {
            int32_t most = (int32_t)fk_storage_range(storage).high;
            fk_tensor *x = TENSOR(device, FK_SHAPE(6), FK_INT32, (int32_t[]){0, 0, 0, 0, 0, most},
                                  .storage = storage);
            assert_overflows(
                device, next, (fk_run_desc){FK_TENSORS(x), .output.storage = storage},
                test_format("to %d, the range that storage %s holds, computing output [5]", most,
                            fk_storage_name(storage)));
        }
        fk_tensor *ones = RUN(KERNEL(device, "@shape(9000) int process() { return 1; }"),
                              .output.storage = FK_STORAGE_U8);
        fk_tensor *whole = TENSOR(device, FK_SHAPE(9001), FK_INT32, .storage = FK_STORAGE_U8);
        assert_overflows(device, "@reduce(add) int process() { return A(); }",
                         (fk_run_desc){FK_TENSORS(ones), .output.storage = FK_STORAGE_U8}, "u8");
        assert_overflows(device, "int process() { return -A(); }",
                         (fk_run_desc){FK_TENSORS(ones), FK_TENSORS(whole), .at = FK_AT(1)}, "u8");
        destroy_handles();
    }
}

TEST(a_kernel_that_is_sure_to_fit_has_no_checker)
{
    fk_device *device = test_device(FK_TARGET_ES100);
    fk_run_desc run = {FK_TENSORS(TENSOR(device, FK_SHAPE(8), .dtype = FK_INT32)),
                       .output.storage = FK_STORAGE_U8};
    for (int most = 255; most <= 256; most++) {
        const char *source = test_format("int process() { return clamp(A(), 0, %d); }", most);
        assert_int_equal(fk_kernel_prepare(kernel_of(device, source), &run, NULL)->may_fault,
                         most > 255);
    }
    destroy_handles();
}

TEST(an_unchecked_result_is_clamped)
{
    EXPECT_BYTES("int process() { return 3 * A(); }", .inputs = {{INTS(-100, -1, 100)}},
                 .unchecked = true, .outputs = {{INTS(-128, -3, 127)}});
}

TEST(a_part_can_be_written)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = test_device(target);
        fk_tensor *whole = TENSOR(device, FK_SHAPE(6), FK_INT32, (int32_t[]){1, 2, 3, 4, 5, 6},
                                  .storage = FK_STORAGE_I8);
        RUN(kernel_of(device, "int process() { return -A(); }"),
            FK_TENSORS(TENSOR(device, FK_SHAPE(2), FK_INT32, .data = (int32_t[]){128, 9})),
            FK_TENSORS(whole), .at = FK_AT(3));
        assert_memory_equal(READ(whole), ((int32_t[]){1, 2, 3, -128, -9, 6}), 6 * sizeof(int32_t));
        destroy_handles();
    }
}

SUITE(cmocka_unit_test(every_byte_is_read_and_written_in_every_layout),
      cmocka_unit_test(pairs_and_whole_texels_are_read_as_numbers),
      cmocka_unit_test(a_result_that_does_not_fit_is_a_fault),
      cmocka_unit_test(a_kernel_that_is_sure_to_fit_has_no_checker),
      cmocka_unit_test(an_unchecked_result_is_clamped), cmocka_unit_test(a_part_can_be_written))
