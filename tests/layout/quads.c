/* The internal layouts: where each element lies, and that kernels read and write them. */
#include <string.h>

#include "layout/layout.h"
#include "support/support.h"

enum {
    BATCHES = 2,
    CHANNELS = 7,
    ROWS = 5,
    COLUMNS = 6,
    COUNT = BATCHES * CHANNELS * ROWS * COLUMNS
};
#define SHAPE FK_SHAPE(BATCHES, CHANNELS, ROWS, COLUMNS)

static float *counting(void)
{
    float *elements = test_memory(COUNT * sizeof *elements);
    for (int i = 0; i < COUNT; i++)
        elements[i] = (float)(i + 1);
    return elements;
}

static int blocks(int size, int block)
{
    return (size + block - 1) / block;
}

static void expect_places(int axis, int layers)
{
    fk_error error = {0};
    fk_spec spec = {.shape = SHAPE, .layout = fk_layout_quads(axis, layers)};
    fk_spec_resolve(&spec, FK_TARGET_ES300, NULL, &error);
    size_t bytes = fk_spec_texture_bytes(&spec);
    float *elements = counting(), *back = test_memory(COUNT * sizeof *back);
    float *texels = memset(test_memory(bytes), 1, bytes), *expected = test_memory(bytes);
    fk_pack(&spec, elements, texels, &error);
    fk_unpack(&spec, texels, back, &error);
    ASSERT_OK(&error);

    for (int i = 0; i < COUNT; i++) {
        int sizes[] = {BATCHES, CHANNELS, ROWS, COLUMNS};
        int at[] = {i / COLUMNS / ROWS / CHANNELS, i / COLUMNS / ROWS % CHANNELS,
                    i / COLUMNS % ROWS, i % COLUMNS};
        int lane = at[axis] % 4, layer = at[2] % layers;
        at[axis] /= 4;
        at[2] /= layers;
        sizes[axis] = blocks(sizes[axis], 4);
        sizes[2] = blocks(sizes[2], layers);
        int texel = ((at[0] * sizes[1] + at[1]) * sizes[2] + at[2]) * sizes[3] + at[3];
        expected[(layer * spec.width * spec.height + texel) * 4 + lane] = elements[i];
    }
    assert_memory_equal(texels, expected, bytes);
    assert_memory_equal(back, elements, COUNT * sizeof *back);
}

TEST(elements_lie_in_quads_and_layers_with_zeros_between)
{
    for (int axis = 0; axis < 4; axis++)
        for (int layers = 1; layers <= (axis == 2 ? 1 : MAX_LAYERS); layers++)
            expect_places(axis, layers);
}

/* A is read in place, by quads or by elements; B is per channel, C per row, and D is indexed. */
TEST(kernels_go_from_any_layout_to_any_other)
{
    const fk_layout layouts[] = {FK_LAYOUT_PACKED4, fk_layout_quads(1, 1), fk_layout_quads(3, 1),
                                 fk_layout_quads(1, 4), fk_layout_quads(3, 3)};
    float *a = counting(), *expected = test_memory(COUNT * sizeof *expected);
    for (int i = 0; i < COUNT; i++)
        expected[i] = a[i] + 1000 * a[i / COLUMNS / ROWS % CHANNELS] +
                      10000 * a[i / COLUMNS % ROWS] + 0.5F * a[COUNT - 1 - i];
    for (size_t from = 0; from < COUNT_OF(layouts); from++) {
        for (size_t to = 0; to < COUNT_OF(layouts); to++) {
            bool has_layers = fk_layout_layers(layouts[from]) * fk_layout_layers(layouts[to]) > 1;
            EXPECT(.source = "float process(int i[4]) { return A() + 1e3 * B() + 1e4 * C() +"
                             "  0.5 * D(1 - i[0], 6 - i[1], 4 - i[2], 5 - i[3]); }",
                   .inputs = {{a, .shape = SHAPE, .layout = layouts[from]},
                              {a, .shape = FK_SHAPE(CHANNELS, 1, 1), .layout = FK_LAYOUT_PACKED4},
                              {a, .shape = FK_SHAPE(ROWS, 1), .layout = FK_LAYOUT_PACKED4},
                              {a, .shape = SHAPE, .layout = layouts[from]}},
                   .layout = layouts[to],
                   .targets = ON_ES100 | (!has_layers       ? 0
                                          : (from + to) % 2 ? ON_ES300
                                                            : ON_GL330),
                   .outputs = {{expected, .shape = SHAPE}});
        }
    }
}

TEST(their_texels_are_not_for_kernels_to_count)
{
    EXPECT_REFUSAL(.source = "float process() { return getA(0, 0); }",
                   .inputs = {{.shape = FK_SHAPE(4, 4), .layout = fk_layout_quads(0, 1)}},
                   .error = {FK_ERROR_UNSUPPORTED, 1, "internal layout"});
    EXPECT_REFUSAL(.source = "vec4 process() { return vec4(1); }", .shape = FK_SHAPE(4, 4),
                   .layout = fk_layout_quads(0, 1),
                   .error = {FK_ERROR_UNSUPPORTED, 1, "internal layout"});
}

TEST(a_layout_suits_only_some_tensors)
{
    const fk_spec misfits[] = {{SHAPE, .layout = fk_layout_quads(4, 1)},
                               {SHAPE, .layout = fk_layout_quads(2, 2)},
                               {SHAPE, FK_INT32, .layout = fk_layout_quads(1, 2)}};
    for (size_t i = 0; i < COUNT_OF(misfits); i++) {
        fk_error error = {0};
        fk_spec spec = misfits[i];
        fk_spec_resolve(&spec, FK_TARGET_ES300, NULL, &error);
        ASSERT_ERROR(&error, FK_ERROR_UNSUPPORTED, 0, "another tensor");
    }
}

SUITE(cmocka_unit_test(elements_lie_in_quads_and_layers_with_zeros_between),
      cmocka_unit_test(kernels_go_from_any_layout_to_any_other),
      cmocka_unit_test(their_texels_are_not_for_kernels_to_count),
      cmocka_unit_test(a_layout_suits_only_some_tensors))
