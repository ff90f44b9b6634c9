/* Is float arithmetic done as it is written, as docs/targets.md promises? GLSL lets a device round
 * to nearest or toward zero, so the inputs are such that both give the same answer. */
#include <float.h>
#include <math.h>

#include "selftest/kernels.h"

/* Whole multiples of `step`. */
static HostArray random_floats(Exam *exam, double least, double most, double step)
{
    HostArray array =
        array_at_random(exam, (fk_spec){.shape = SOME_ELEMENTS}, least / step, most / step);
    array_scale(array, step);
    return array;
}

static HostArray filled_with(Exam *exam, double value)
{
    return array_at_random(exam, (fk_spec){.shape = SOME_ELEMENTS}, value, value);
}

static HostArray a_quarter_above_whole(Exam *exam)
{
    HostArray array = random_floats(exam, 1, 1000, 1);
    for (int i = 0; i < array.count; i++)
        array.values[i] += 0.25;
    return array;
}

/* Order -------------------------------------------------------------------------------------- */

static void check_constants_stay_apart(Exam *exam, const void *variant)
{
    (void)variant;
    expect_each(exam, "float process() { return (A() + 12582912.0) - 12582912.0; }",
                a_quarter_above_whole(exam), floor, EXACTLY);
}

static double lost_in_sum(double small, double large)
{
    return small - (floor(large + small) - large);
}

static void check_compensated_sum(Exam *exam, const void *variant)
{
    (void)variant;
    expect_each_pair(exam, "float process() { float sum = B() + A(); return A() - (sum - B()); }",
                     a_quarter_above_whole(exam), filled_with(exam, 0x1.8p23), lost_in_sum,
                     EXACTLY);
}

/* An odd square is 1 more than a multiple of 8, and between 2^24 and 2^25 that 1 is rounded off. */
static double rounded_square_less(double odd, double b)
{
    return odd * odd - 1 - b;
}

static void check_products_stay_unfused(Exam *exam, const void *variant)
{
    (void)variant;
    HostArray odd = random_floats(exam, 4096, 5790, 2);
    for (int i = 0; i < odd.count; i++)
        odd.values[i]++;
    expect_each_pair(exam, "float process() { return A() * A() - B(); }", odd,
                     filled_with(exam, 0x1p24), rounded_square_less, EXACTLY);
}

/* NaN and infinities ------------------------------------------------------------------------- */

static double cancel_and_add(double a, double b)
{
    return isfinite(a) ? b : NAN;
}

static void check_nan_arithmetic(Exam *exam, const void *variant)
{
    (void)variant;
    require_nan(exam);
    HostArray a = random_floats(exam, -100, 100, 1), b = random_floats(exam, 1, 100, 1);
    ARRAY_BEGIN_WITH(a, NAN, INFINITY, -INFINITY, 1);
    ARRAY_BEGIN_WITH(b, 1, 1, 1, NAN);
    expect_each_pair(exam, "float process() { float x = A(); return (x - x) + B(); }", a, b,
                     cancel_and_add, EXACTLY);
}

static double compare(double a, double b)
{
    return (a < b) + 2 * (a >= b) + 4 * (a == b) + 8 * (a != b) + (isnan(a) ? 16 : 0);
}

static void check_nan_comparisons(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] =
        "float process() {\n"
        "    float a = A(), b = B();\n"
        "    return float(a < b) + 2.0 * float(a >= b) + 4.0 * float(a == b) +\n"
        "           8.0 * float(a != b) + 16.0 * float(isnan(a));\n"
        "}\n";
    require_nan(exam);
    HostArray a = random_floats(exam, -3, 3, 1), b = random_floats(exam, -3, 3, 1);
    ARRAY_BEGIN_WITH(a, NAN, NAN, 1, INFINITY);
    ARRAY_BEGIN_WITH(b, NAN, 1, NAN, INFINITY);
    expect_each_pair(exam, source, a, b, compare, EXACTLY);
}

static double mark_infinity(double a)
{
    return isinf(a) ? 1 : 2;
}

static void check_isinf(Exam *exam, const void *variant)
{
    (void)variant;
    require_infinities(exam);
    HostArray a = random_floats(exam, -100, 100, 1);
    ARRAY_BEGIN_WITH(a, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 0);
    expect_each(exam, "float process() { return isinf(A()) ? 1.0 : 2.0; }", a, mark_infinity,
                EXACTLY);
}

/* Functions ---------------------------------------------------------------------------------- */

static void check_round(Exam *exam, const void *variant)
{
    (void)variant;
    HostArray a = random_floats(exam, -50, 50, 0.25);
    ARRAY_BEGIN_WITH(a, 0.5, 1.5, 2.5, -0.5, -2.5, 0x1p23 - 0.5, 0x1p23 + 1);
    expect_each(exam, "float process() { return round(A()); }", a, rint, EXACTLY);
}

static void check_pow(Exam *exam, const void *variant)
{
    (void)variant;
    HostArray a = random_floats(exam, -10, 10, 1), b = random_floats(exam, 0, 7, 1);
    ARRAY_BEGIN_WITH(a, -2, 0, 10, -4);
    ARRAY_BEGIN_WITH(b, 3, 0, 3, exam->info->nan ? 0.5 : 2);
    expect_each_pair(exam, "float process() { return pow(A(), B()); }", a, b, pow, EXACTLY);
}

/* GLSL ES 3.00 states its bounds in units of the last place. OpenGL ES 2.0 only asks for results
 * that are right to about one part in 10^5. */
static ErrorBound within_ulps(const Exam *exam, double ulps)
{
    return (ErrorBound){.relative =
                            exam->info->target == FK_TARGET_ES100 ? 1e-5 : ulps * FLT_EPSILON};
}

static double divide(double a, double b)
{
    return a / b;
}

static void check_division(Exam *exam, const void *variant)
{
    (void)variant;
    HostArray a = random_floats(exam, -1000, 1000, 0x1p-10),
              b = random_floats(exam, 1, 1000, 0x1p-10);
    expect_each_pair(exam, "float process() { return A() / B(); }", a, b, divide,
                     within_ulps(exam, 2.5));
}

/* It may be the reciprocal of inversesqrt, and have the errors of both. */
static void check_sqrt(Exam *exam, const void *variant)
{
    (void)variant;
    expect_each(exam, "float process() { return sqrt(A()); }",
                random_floats(exam, 1, 1000, 0x1p-10), sqrt, within_ulps(exam, 2.5 + 2));
}

static void check_exp(Exam *exam, const void *variant)
{
    (void)variant;
    enum { MOST = 8 };
    expect_each(exam, "float process() { return exp(A()); }",
                random_floats(exam, -MOST, MOST, 0x1p-10), exp, within_ulps(exam, 3 + 2 * MOST));
}

static void check_tanh(Exam *exam, const void *variant)
{
    (void)variant;
    HostArray a = random_floats(exam, -4, 4, 0x1p-10);
    ARRAY_BEGIN_WITH(a, 100, -100, 0x1p-20, 0);
    expect_each(exam, "float process() { return tanh(A()); }", a, tanh,
                (ErrorBound){.relative = 1e-5});
}

static const ExamCheck CHECKS[] = {
    {"constants are not merged", check_constants_stay_apart, NULL},
    {"a compensated sum", check_compensated_sum, NULL},
    {"products are not fused", check_products_stay_unfused, NULL},
    {"NaN in arithmetic", check_nan_arithmetic, NULL},
    {"NaN in comparisons", check_nan_comparisons, NULL},
    {"isinf", check_isinf, NULL},
    {"round", check_round, NULL},
    {"pow", check_pow, NULL},
    {"division", check_division, NULL},
    {"sqrt", check_sqrt, NULL},
    {"exp", check_exp, NULL},
    {"tanh", check_tanh, NULL},
};

const ExamGroup floats_group = {"floats", CHECKS, COUNT_OF(CHECKS)};
