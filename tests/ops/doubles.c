/* A float64 is computed as a float32, and must not become infinite for that reason alone. */
#include "support/operators.h"

#define DOUBLES(...) LIST_OF(FK_TYPE_FLOAT64, __VA_ARGS__)
#define MATRIX(...) HOST(FK_TYPE_FLOAT64, DIMS(2, 2), __VA_ARGS__)

#define EXPECT_OVERFLOW(name, ...)                                                            \
    EXPECT_OP(.type = name, .inputs = {__VA_ARGS__}, .fails_in_run = true, .config = &config, \
              .error = {FK_ERROR_CHECK, 0, name ": a float64 result is beyond the range"})

#define EXPECT_RIGHT(name, result, ...)                                                      \
    EXPECT_OP(.type = name, .inputs = {__VA_ARGS__}, .outputs = {result}, .config = &config, \
              .relative = 1e-6)

TEST(an_overflow_is_a_fault)
{
    Config config = {.target = last_target()};
    EXPECT_OVERFLOW("Exp", DOUBLES(1, 100));
    EXPECT_OVERFLOW("Mul", DOUBLES(INFINITY, -1e30), DOUBLES(1e30));
    EXPECT_OVERFLOW("Div", DOUBLES(1e30), DOUBLES(0, 1e-30));
    EXPECT_OVERFLOW("Pow", DOUBLES(-10), DOUBLES(101));
    EXPECT_OVERFLOW("ReduceSum", DOUBLES(3e38, 3e38));
    EXPECT_OVERFLOW("ReduceLogSum", DOUBLES(3e38, 3e38));
    EXPECT_OVERFLOW("ReduceProd", random_host(FK_TYPE_FLOAT64, DIMS(1000), 2, 2));
    /* An infinity in one row does not excuse another; and one that cancels leaves a NaN. */
    EXPECT_OVERFLOW("MatMul", MATRIX(INFINITY, 1, 1e30, 1), DOUBLES(1e30, 1));
    EXPECT_OVERFLOW("MatMul", DOUBLES(1e30, -1e30), DOUBLES(1e30, 1e30));
}

TEST(an_overflow_of_constants_is_found_in_preparing)
{
    EXPECT_OP_REFUSAL(FK_ERROR_CHECK, "beyond the range of float32", .type = "Mul",
                      .config = &(Config){.target = last_target()},
                      .inputs = {as_constant(DOUBLES(1e30)), as_constant(DOUBLES(1e30))});
}

TEST(an_infinity_that_is_right_is_none)
{
    Config config = {.target = FK_TARGET_ES100};
    EXPECT_RIGHT("Exp", DOUBLES(INFINITY, 0, NAN), DOUBLES(INFINITY, -INFINITY, NAN));
    EXPECT_RIGHT("Div", DOUBLES(-INFINITY, NAN), DOUBLES(-3, 0), DOUBLES(0));
    EXPECT_RIGHT("Log", DOUBLES(-INFINITY, NAN), DOUBLES(0, -5));
    EXPECT_RIGHT("Atanh", DOUBLES(INFINITY, NAN), DOUBLES(1, 2));
    EXPECT_RIGHT("Pow", DOUBLES(INFINITY, INFINITY, INFINITY, NAN), DOUBLES(0, 2, 0.5, -2),
                 DOUBLES(-2, INFINITY, -INFINITY, 0.5));
    EXPECT_RIGHT("ReduceMax", DOUBLES(-INFINITY), new_host(FK_TYPE_FLOAT64, DIMS(0)));
    EXPECT_RIGHT("ReduceLogSum", DOUBLES(-INFINITY), DOUBLES(3, 3, -6));
    EXPECT_RIGHT("MatMul", DOUBLES(INFINITY, 10), MATRIX(INFINITY, 1, 2, 4), DOUBLES(3, 1));
    EXPECT_RIGHT("OneHot", HOST(FK_TYPE_FLOAT64, DIMS(1, 3), 0, 0, INFINITY), DOUBLES(2),
                 INT64_LIST(3), DOUBLES(0, INFINITY));
}

TEST(an_unchecked_graph_gives_the_infinity)
{
    Config config = {.target = last_target(), .graph.unchecked = true};
    EXPECT_RIGHT("Exp", DOUBLES(INFINITY), DOUBLES(100));
}

SUITE(cmocka_unit_test(an_overflow_is_a_fault),
      cmocka_unit_test(an_overflow_of_constants_is_found_in_preparing),
      cmocka_unit_test(an_infinity_that_is_right_is_none),
      cmocka_unit_test(an_unchecked_graph_gives_the_infinity))
