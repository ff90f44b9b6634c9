/* fragkit op: how the command line becomes inputs, attributes and outputs. The operators
 * themselves are tested in tests/ops. */
#include <stdio.h>
#include <string.h>

#include <fragkit/graph.h>

#include "support/shell.h"

/* A vector of two, as NumPy saves its default integers. */
static void save_int64(const char *path, int64_t first, int64_t second)
{
    enum { DATA_AT = 128 };
    char file[DATA_AT + 16] = "\x93NUMPY\1\0\x76";
    snprintf(file + 10, DATA_AT - 9, "%-117s\n",
             "{'descr': '<i8', 'fortran_order': False, 'shape': (2,), }");
    for (int byte = 0; byte < 16; byte++)
        file[DATA_AT + byte] = (char)((uint64_t)(byte < 8 ? first : second) >> byte % 8 * 8);
    write_bytes(path, file, sizeof file);
}

typedef struct Example {
    const char *arguments, *expected;
} Example;

static void check_results(const Example *cases, size_t count)
{
    test_device(FK_TARGET_ES300);
    for (size_t i = 0; i < count; i++)
        ASSERT_PRINTS(test_format("out: %s\n", cases[i].expected), "fragkit op %s",
                      cases[i].arguments);
}

TEST(zeros_serve_as_floats_and_as_integers)
{
    test_device(FK_TARGET_ES300);
    ASSERT_PRINTS("out: float32 [2]\n[1, 1]\n", "fragkit op Exp --in zeros:2");
    ASSERT_PRINTS("out: float32 [2]\n[7, 7]\n", "fragkit op Gather --in '[7,8]' --in zeros:2");
    ASSERT_PRINTS("out: int32 [2]\n[3, 3]\n", "fragkit op Add --in 3:int32 --in zeros:2");
    ASSERT_PRINTS("out: int32 [1]\n[0]\n", "fragkit op Constant --attr value=zeros:1:int32");
    ASSERT_PRINTS("out: float32 [0, 3]\n[]\n", "fragkit op Exp --in zeros:0,3");
    ASSERT_FAILS("float32", "fragkit op Add --in 3:int32 --in zeros:2:float32");
}

TEST(a_literal_is_float_unless_the_operator_wants_integers)
{
    save_int64("i.npy", 7, -7);
    static const Example cases[] = {
        {"Div --in '[7,-7]' --in 2", "float32 [2]\n[ 3.5, -3.5]"},
        {"Div --in i.npy --in 2", "int32 [2]\n[ 3, -3]"},
        {"Sub --in 16777217 --in i.npy", "int32 [2]\n[16777210, 16777224]"},
        {"Gather --in '[10,20,30]' --in '[2]'", "float32 [1]\n[30]"},
        {"Where --in '[1,0]' --in '[1,2]' --in 9", "float32 [2]\n[1, 9]"},
        {"Where --in '[1,0]' --in i.npy --in 9", "int32 [2]\n[7, 9]"},
        {"Xor --in '[1,0]' --in 1", "int32 [2]\n[0, 1]"},
        {"Less --in '[1,3]' --in 2.5", "int32 [2]\n[1, 0]"},
    };
    check_results(cases, COUNT_OF(cases));
    ASSERT_FAILS("one type", "fragkit op Add --in i.npy --in 0.5");
    ASSERT_FAILS("one type", "fragkit op Add --in i.npy --in 1:float32");
    ASSERT_FAILS("must hold integers", "fragkit op Gather --in '[1,2]' --in '[0.5]'");
    ASSERT_FAILS("index 7 is out of range", "fragkit op Gather --in '[1,2]' --in i.npy");
    ASSERT_FAILS("do not broadcast", "fragkit op And --in '[1,0]' --in '[1,0,1]'");
}

TEST(only_an_int32_wraps)
{
    save_int64("i.npy", INT32_MAX, 1);
    static const Example cases[] = {
        {"ReduceMean --in i.npy", "int32 [1]\n[1073741824]"},
        {"ReduceSum --in '[2147483647,1]:int32'", "int32 [1]\n[-2147483648]"},
    };
    check_results(cases, COUNT_OF(cases));
    ASSERT_FAILS("does not fit", "fragkit op ReduceSum --in i.npy");
    ASSERT_FAILS("does not fit", "fragkit op Mul --in i.npy --in 2");
}

TEST(an_integer_is_not_rounded_on_a_guess)
{
    static const Example cases[] = {
        {"Equal --in 16777217:int32 --in 16777216", "int32 []\n0"},
        {"Add --in 16777217:float32 --in 0", "float32 []\n16777216"},
        {"Add --in 16777218 --in 2", "float32 []\n16777220"},
        {"Mul --in 16777217 --in 0.5", "float32 []\n8388608"},
    };
    check_results(cases, COUNT_OF(cases));
    ASSERT_FAILS("16777217 would be rounded", "fragkit op Equal --in 16777216 --in 16777217");
    ASSERT_FAILS("-16777219 would be", "fragkit op Cast --in '[1,-16777219]' --attr to=6");
    ASSERT_FAILS("16777217 would be", "fragkit op Gather --in '[16777217]' --in 0");
}

TEST(only_an_input_that_decides_a_shape_may_pass_int32)
{
    save_int64("wide.npy", INT64_MAX, 1);
    static const Example cases[] = {
        {"Slice --in '[[1,2],[3,4]]' --in '[1,0]' --in wide.npy", "float32 [1, 1]\n[[3]]"},
        {"Slice --in '[1,2]' --in '[-1]' --in '[-9223372036854775808]' --in '' --in '[-1]'",
         "float32 [2]\n[2, 1]"},
        {"Range --in 16777217 --in 16777219 --in 1", "int32 [2]\n[16777217, 16777218]"},
    };
    check_results(cases, COUNT_OF(cases));
    ASSERT_FAILS("wide.npy holds 9223372036854775807, which does not fit in int32",
                 "fragkit op Neg --in wide.npy");
    ASSERT_FAILS("4294967296, which does not fit", "fragkit op Add --in 1:int32 --in 4294967296");
}

TEST(attributes_of_every_kind)
{
    save_int64("i.npy", 7, -7);
    static const Example cases[] = {
        {"LeakyRelu --in -10 --attr alpha=0.5", "float32 []\n-5"},
        {"LeakyRelu --in -10 --attr alpha=2", "float32 []\n-20"},
        {"Transpose --in '[[1,2]]' --attr 'perm=[1, 0]'", "float32 [2, 1]\n[[1],\n [2]]"},
        {"Pad --in '[1,2]' --in '[3,0]' --attr mode=wrap", "float32 [5]\n[2, 1, 2, 1, 2]"},
        {"Pad --in '[1]' --opset 2 --attr pads=1,0 --attr value=8", "float32 [2]\n[8, 1]"},
        {"Clip --in '[-3,3]' --opset 6 --attr min=-inf --attr max=1", "float32 [2]\n[-3,  1]"},
        {"ReduceMax --in '[1,2]' --attr axes= --attr keepdims=false", "float32 []\n2"},
        {"Slice --in '[1,2]' --opset 9 --attr starts=1 --attr ends=9223372036854775807",
         "float32 [1]\n[2]"},
        {"ConstantOfShape --in '[2]' --attr 'value=[4]:int32'", "int32 [2]\n[4, 4]"},
        {"Constant --attr value=i.npy", "int32 [2]\n[ 7, -7]"},
    };
    check_results(cases, COUNT_OF(cases));
}

TEST(there_are_as_many_outputs_as_files)
{
    test_device(FK_TARGET_ES300);
    ASSERT_PRINTS("", "fragkit op Split --in '[1,2,3,4]' --out a.npy --out b=.npy");
    ASSERT_PRINTS("out: float32 [2]\n[3, 8]\n", "fragkit op Mul --in a.npy --in b=.npy");

    static const char parts[] = "out0: float32 [1]\n[1]\n\nout1: float32 [2]\n[2, 3]\n";
    ASSERT_PRINTS(parts, "fragkit op Split --in '[1,2,3]' --in '[1,2]'");
    ASSERT_PRINTS(parts, "fragkit op Split --in '[1,2,3]' --opset 11 --attr split=1,2");
    ASSERT_FAILS("an --out for each part", "fragkit op Split --in '[1,2]'");
    ASSERT_FAILS("output 1", "fragkit op Relu --in 1 --out c.npy --out d.npy");
    SHELL(1, "test -e c.npy");
}

TEST(the_plan_shows_the_layout_and_the_storage)
{
    test_device(FK_TARGET_ES100);
    Outcome outcome = SHELL(
        0, "fragkit op Neg --in '[[1,2]]' --plan --target es100 --layout packed --storage f16");
    ASSERT_CONTAINS(outcome.err, "Neg -> float32 [1, 2] packed f16");
    assert_string_equal(outcome.out, "out: float32 [1, 2]\n[[-1, -2]]\n");
}

TEST(what_is_unknown_is_refused_by_name)
{
    test_device(FK_TARGET_ES300);
    ASSERT_FAILS("Frobnicate: there is no such operator", "fragkit op Frobnicate --in 1");
    ASSERT_FAILS("did you mean Softmax?", "fragkit op SoftMax --in 1");
    ASSERT_FAILS("no attribute 'beta'", "fragkit op Relu --in 1 --attr beta=1");
    ASSERT_FAILS("opset 99", "fragkit op Relu --in 1 --opset 99");
    ASSERT_FAILS("input 0 is needed", "fragkit op Add --in '' --in 1");
    ASSERT_FAILS("cannot read absent.npy", "fragkit op Relu --in absent.npy");
}

TEST(the_help_lists_every_operator)
{
    const char *words = SHELL(0, "fragkit op --help | tr '\\n' ' '").out;
    fk_op_info info;
    for (size_t i = 0; fk_op_get_info(i, &info); i++)
        ASSERT_CONTAINS(words, test_format(" %s ", info.type));
}

SUITE(IN_SCRATCH(zeros_serve_as_floats_and_as_integers),
      IN_SCRATCH(a_literal_is_float_unless_the_operator_wants_integers),
      IN_SCRATCH(only_an_int32_wraps), IN_SCRATCH(an_integer_is_not_rounded_on_a_guess),
      IN_SCRATCH(only_an_input_that_decides_a_shape_may_pass_int32),
      IN_SCRATCH(attributes_of_every_kind), IN_SCRATCH(there_are_as_many_outputs_as_files),
      IN_SCRATCH(the_plan_shows_the_layout_and_the_storage),
      IN_SCRATCH(what_is_unknown_is_refused_by_name), IN_SCRATCH(the_help_lists_every_operator))
