/* A block kernel gives the same in every layout and storage, alone and fused, and is checked like
 * any other. The operators' suites run the tuned kernels in the layouts that they ask for. */
#include "layout/layout.h"
#include "link/block.h"
#include "support/bench.h"
#include "support/snippets.h"

/* 3 * A, and a step more for each row of a block, by way of globals that must start afresh. */
static const char *tripling(BlockShape block)
{
    return test_format("float factor = 2.0, steps[2];\n"
                       "void fk_block%d(int idx[3], out vec4 block[%d]) {\n"
                       "  factor += 1.0;\n"
                       "  idx[%d] /= 4;\n"
                       "  for (int row = 0; row < %d; row++) {\n"
                       "    block[row] = factor * fk_quad%d_A(idx[0], idx[1] + row, idx[2]);\n"
                       "    block[row] += steps[1];\n"
                       "    steps[1] += 1.0 / 255.0;\n"
                       "  }\n"
                       "}",
                       block.axis, block.rows, block.axis, block.rows, block.axis);
}

static Case tripling_case(BlockShape block, int last_size)
{
    int *dims = test_memory(3 * sizeof *dims);
    dims[0] = 6, dims[1] = 5, dims[2] = last_size;
    fk_shape shape = {dims, 3};
    size_t count = fk_shape_count(shape);
    float *given = test_memory(count * sizeof *given),
          *tripled = test_memory(count * sizeof *given);
    for (int i = 0; i < (int)count; i++) {
        given[i] = (float)(i % 79) / 255;
        tripled[i] = 3 * given[i] + (float)(i / last_size % 5 % block.rows) / 255;
    }
    return (Case){.source = tripling(block),
                  .inputs = {{.floats = given, .count = count, .shape = shape}},
                  .outputs = {{.floats = tripled, .count = count}},
                  .absolute = 1e-3};
}

/* On one of its targets, which take turns, since compiling is what takes the time. */
static void expect_in_turn(Case test, Caller caller)
{
    static unsigned turn;
    unsigned allowed = test.targets ? test.targets : ~0U;
    do
        test.targets = ON(FK_TARGET_ES100 + turn++ % 3);
    while (!(test.targets & allowed));
    expect_run(&test, caller);
}

static const BlockShape shapes[] = {{0, 2}, {1, 1}, {2, 1}, {2, 3}};

TEST(every_layout_gives_the_same)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (int last_size = 3; last_size <= 4; last_size++) {
            Case test = tripling_case(shapes[i], last_size);
            FOR_EACH_LAYOUT (layout) {
                test.layout = layout;
                expect_in_turn(test, HERE);
            }
            for (size_t other = 0; other < COUNT_OF(shapes) && last_size == 3; other++) {
                test.layout = fk_layout_quads(shapes[other].axis, shapes[other].rows);
                expect_in_turn(test, HERE);
            }
        }
    }
}

TEST(every_storage_gives_the_same)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (fk_storage storage = FK_STORAGE_F32; storage <= FK_STORAGE_UNORM8; storage++) {
            Case test = tripling_case(shapes[i], 4);
            test.storage = storage;
            expect_in_turn(test, HERE);
        }
    }
}

TEST(so_do_the_modes)
{
    for (int is_own_layout = 0; is_own_layout < 2; is_own_layout++) {
        Case test = tripling_case((BlockShape){2, 3}, 3);
        test.layout = is_own_layout ? fk_layout_quads(2, 3) : FK_LAYOUT_PACKED;
        for (int mode = 0; mode < 5; mode++) {
            test.safe = mode == 0;
            test.check = mode == 1;
            test.unchecked = mode == 2;
            test.passes = mode == 3 ? FK_PASSES_MINIMAL : mode == 4 ? FK_PASSES_INLINE_ALL : 0;
            expect_in_turn(test, HERE);
        }
    }
}

TEST(a_fragment_that_holds_one_block_computes_it_once)
{
    Case test = tripling_case((BlockShape){2, 1}, 4);
    FOR_EACH_LAYOUT (layout) {
        test.layout = layout;
        const char *shader = generate_case(&test, FK_TARGET_ES300, HERE);
        bool holds_block = layout != FK_LAYOUT_PACKED && layout != FK_LAYOUT_UNPACKED;
        assert_int_equal(count_pieces(shader, "compute_block(idx, block)"), holds_block);
    }
}

/* For A of [2, 8], where the fragments hold the blocks and where they do not. */
static void expect_in_each_way(Case test, const char *body, Caller caller)
{
    static const fk_layout layouts[] = {FK_LAYOUT_PACKED4, FK_LAYOUT_PACKED};
    test.source = test_format("uniform int n;\n"
                              "void fk_block1(int idx[2], out vec4 block[1]) {\n%s\n}",
                              body);
    test.inputs[0] = (Data){FLOATS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                            .shape = FK_SHAPE(2, 8)};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        test.layout = layouts[i];
        expect_in_turn(test, caller);
    }
}

#define EXPECT_BLOCK(body, n, ...) \
    expect_in_each_way((Case){.settings = {{"n", NUMBERS(n)}}, __VA_ARGS__}, body, HERE)
#define QUADS_OF(a, b, c, d)                                       \
    {                                                              \
        {                                                          \
            FLOATS(a, a, a, a, b, b, b, b, c, c, c, c, d, d, d, d) \
        }                                                          \
    }

TEST(a_read_out_of_range_is_a_fault)
{
    static const char shifted[] = "block[0] = vec4(A(idx[0], idx[1] + n));";
    const Failure outside = {FK_ERROR_CHECK, 3,
                             "A(0, 9) is outside [2, 8], computing output [0, 4]"};
    EXPECT_BLOCK(shifted, 3, .outputs = QUADS_OF(3, 7, 11, 15));
    EXPECT_BLOCK(shifted, 5, .error = outside);
    EXPECT_BLOCK(shifted, 5, .check = true, .error = outside);
    EXPECT_BLOCK(shifted, 5, .passes = FK_PASSES_INLINE_ALL, .error = outside);
    EXPECT_BLOCK(shifted, 5, .safe = true, .outputs = QUADS_OF(5, 7, 13, 15));
    EXPECT_BLOCK("block[0] = vec4(A(idx[0], idx[1] + 5));", 0, .error = outside);
}

TEST(a_quad_out_of_range_is_none_and_safe_mode_clamps_it)
{
    static const char overhanging[] = "vec4 below = fk_quad1_A(idx[0] + n, idx[1] / 4);\n"
                                      "block[0] = idx[0] + n < 2 ? below.xxxx : vec4(0.0);";
    EXPECT_BLOCK(overhanging, 1, .check = true, .outputs = QUADS_OF(8, 12, 0, 0));
    EXPECT_BLOCK("block[0] = fk_quad1_A(idx[0] - n, idx[1] / 4 + n).yyyy;", 1, .safe = true,
                 .outputs = QUADS_OF(5, 5, 5, 5));
}

TEST(divisions_and_arrays_are_checked)
{
    static const char indexed[] = "vec2 pair = vec2(1, 2); block[0] = vec4(pair[idx[0] + n]);";
    EXPECT_BLOCK("block[0] = vec4(8 / (idx[0] - n));", 1,
                 .error = {FK_ERROR_CHECK, 3, "computing output [1, 0]"});
    EXPECT_BLOCK(indexed, 1, .outputs = QUADS_OF(2, 2, 2, 2));
    EXPECT_BLOCK(indexed, 1, .passes = FK_PASSES_INLINE_ALL, .outputs = QUADS_OF(2, 2, 2, 2));
    EXPECT_BLOCK(indexed, 1, .check = true, .error = {FK_ERROR_CHECK, 3, "index 2 is outside"});
}

TEST(loops_have_their_budget)
{
    static const char counted[] = "float x = 0.0; while (x != float(n)) x++; block[0] = vec4(x);";
    EXPECT_BLOCK(counted, 90, .safe = true, .targets = NOT_ON_ES100,
                 .outputs = QUADS_OF(90, 90, 90, 90));
    EXPECT_BLOCK(counted, -1, .safe = true, .targets = NOT_ON_ES100,
                 .error = {FK_ERROR_CHECK, 3, "loop"});
}

TEST(kernels_fuse_after_blocks)
{
    static const char doubling[] = "void fk_block1(int idx[2], out vec4 block[1]) {\n"
                                   "  block[0] = 2.0 * fk_quad1_A(idx[0], idx[1] / 4);\n"
                                   "}";
    for (int width = 7; width <= 8; width++) {
        Dims dims = DIMS(3, width);
        Host *expected = counting(dims);
        for (int i = 0; i < 3 * width; i++)
            expected->values[i] *= 3;
        for (fk_layout layout = FK_LAYOUT_AUTO; layout < FK_LAYOUT_IMAGE; layout++) {
            Bench *t = OPEN_BENCH(.graph.layout = layout);
            fk_value *x = put(t, counting(dims));
            fk_value *sum = result(t, OP(t, "Add", KERNEL(t, doubling, x), x));
            assert_int_equal(run_bench(t), 1);
            ASSERT_RESULT(t, sum, expected);
            close_bench(t);
        }
    }
}

TEST(what_is_no_block_is_refused)
{
    static const struct {
        const char *source;
        Failure error;
    } cases[] = {
        {"void fk_block1(int i[2], vec4 b[1]) { }", {FK_ERROR_TYPE, 1, "'out' array of vec4"}},
        {"void fk_block1(int i[3], out vec4 b[1]) { }", {FK_ERROR_SHAPE, 1, "has rank 2"}},
        {"void fk_block2(int i[2], out vec4 b[1]) { }", {FK_ERROR_SHAPE, 1, "along axis 2"}},
        {"void fk_block0(int i[2], out vec4 b[2]) { }", {FK_ERROR_SHAPE, 1, "blocks of 2 quads"}},
        {"void fk_block1(int i[2], out vec4 b[9]) { }", {FK_ERROR_SHAPE, 1, "blocks of 9 quads"}},
        {"void fk_block1(int i[2], out vec4 b[1]) { b[0] = vec4(A()); }",
         {FK_ERROR_UNSUPPORTED, 1, "A() reads for one element"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_REFUSAL(.source = cases[i].source, .inputs = {{.shape = FK_SHAPE(2, 8)}},
                       .error = cases[i].error);
}

SUITE(cmocka_unit_test(every_layout_gives_the_same), cmocka_unit_test(every_storage_gives_the_same),
      cmocka_unit_test(so_do_the_modes),
      cmocka_unit_test(a_fragment_that_holds_one_block_computes_it_once),
      cmocka_unit_test(a_read_out_of_range_is_a_fault),
      cmocka_unit_test(a_quad_out_of_range_is_none_and_safe_mode_clamps_it),
      cmocka_unit_test(divisions_and_arrays_are_checked), cmocka_unit_test(loops_have_their_budget),
      cmocka_unit_test(kernels_fuse_after_blocks), cmocka_unit_test(what_is_no_block_is_refused))
