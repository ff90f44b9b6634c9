/* Are integers exact over all the range that the device claims? Some keep them in floats, and many
 * divide by way of a reciprocal. */
#include <math.h>

#include "selftest/kernels.h"

/* Of every magnitude up to `most`, and never 0. */
static HostArray random_ints(Exam *exam, double most)
{
    HostArray array = array_of_zeros(exam, (fk_spec){.shape = SOME_ELEMENTS, .dtype = FK_INT32});
    for (int i = 0; i < array.count; i++) {
        double limit = ceil(ldexp(most, -(int)exam_random(exam, 0, ilogb(most))));
        double size = exam_random(exam, 1, limit);
        array.values[i] = exam_random(exam, 0, 1) ? size : -size;
    }
    return array;
}

static double negate(double a)
{
    return -a;
}

static void check_range(Exam *exam, const void *variant)
{
    double most = largest_int(exam);
    HostArray a = random_ints(exam, most);
    a.spec.storage = *(const fk_storage *)variant;
    ARRAY_BEGIN_WITH(a, most, -most, most - 1, 0, 1, -1, 255, 256, -256, -257);
    expect_each(exam, "int process() { return -A(); }", a, negate, EXACTLY);
    exam_remark(exam, "up to %.0f", most);
}

static double multiply_and_subtract(double a, double b)
{
    return a * b - a;
}

static void check_products(Exam *exam, const void *variant)
{
    (void)variant;
    double most = floor(sqrt(largest_int(exam))) - 1;
    HostArray a = random_ints(exam, most), b = random_ints(exam, most);
    ARRAY_BEGIN_WITH(a, most, -most, most - 1);
    ARRAY_BEGIN_WITH(b, most, -most, -most);
    expect_each_pair(exam, "int process() { return A() * B() - A(); }", a, b, multiply_and_subtract,
                     EXACTLY);
}

/* A reciprocal errs at the multiples of the divisor and just below, so most dividends are such. */
static void expect_division(Exam *exam, const char *source, double (*answer)(double, double))
{
    double most = largest_int(exam);
    HostArray a = random_ints(exam, most), b = random_ints(exam, floor(sqrt(most)));
    for (int i = 0; i < a.count; i++) {
        double multiple = a.values[i] - fmod(a.values[i], b.values[i]);
        if (i % 3)
            a.values[i] = i % 3 == 1 ? multiple : multiple - copysign(1, multiple);
    }
    ARRAY_BEGIN_WITH(a, -7, 7, -7, most, most, most - 1, -most, 0);
    ARRAY_BEGIN_WITH(b, 2, -2, -2, 1, most, most, 3, 5);
    expect_each_pair(exam, source, a, b, answer, EXACTLY);
}

static double divide(double a, double b)
{
    return (a - fmod(a, b)) / b;
}

static void check_division(Exam *exam, const void *variant)
{
    (void)variant;
    expect_division(exam, "int process() { return A() / B(); }", divide);
}

static void check_remainder(Exam *exam, const void *variant)
{
    (void)variant;
    expect_division(exam, "int process() { return A() % B(); }", fmod);
}

static double divide_by_constants(double a)
{
    return divide(a, 7) + fmod(a, 41);
}

/* Compilers turn these into products. */
static void check_constant_divisors(Exam *exam, const void *variant)
{
    (void)variant;
    double most = largest_int(exam);
    HostArray a = random_ints(exam, most);
    ARRAY_BEGIN_WITH(a, most, -most, 7 * 41, 7 * 41 - 1, -7 * 41, most - fmod(most, 7 * 41));
    expect_each(exam, "int process() { return A() / 7 + A() % 41; }", a, divide_by_constants,
                EXACTLY);
}

static double quarter(double a)
{
    return trunc(a / 4);
}

static void check_conversions(Exam *exam, const void *variant)
{
    (void)variant;
    double most = fmin(largest_int(exam), 0x1p24 - 1);
    HostArray a = random_ints(exam, most);
    ARRAY_BEGIN_WITH(a, most, -most, 3, -3);
    expect_each(exam, "int process() { return int(float(A()) * 0.25); }", a, quarter, EXACTLY);
}

static double hash(double a, double b)
{
    uint32_t product = (uint32_t)(int32_t)a * 2654435761u;
    return ((product >> 7) ^ ((uint32_t)(int32_t)b << 3)) & 0x7fffffffu;
}

static void check_bits(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] =
        "int process() {\n"
        "    uint product = uint(A()) * 2654435761u;\n"
        "    return int(((product >> 7) ^ (uint(B()) << 3)) & 0x7fffffffu);\n"
        "}\n";
    if (exam->info->target == FK_TARGET_ES100 || largest_int(exam) < INT32_MAX)
        exam_end(exam, GRADE_SKIPPED, "no bit operations");
    HostArray a = random_ints(exam, INT32_MAX), b = random_ints(exam, INT32_MAX);
    expect_each_pair(exam, source, a, b, hash, EXACTLY);
}

static const ExamCheck CHECKS[] = {
    {"range", check_range, &(const fk_storage){FK_STORAGE_AUTO}},
    {"division", check_division, NULL},
    {"remainder", check_remainder, NULL},
    {"constant divisors", check_constant_divisors, NULL},
    {"products", check_products, NULL},
    {"to floats and back", check_conversions, NULL},
    {"range in f32-in-rgba8", check_range, &(const fk_storage){FK_STORAGE_F32_IN_RGBA8}},
    {"bit operations", check_bits, NULL},
};

const ExamGroup integers_group = {"integers", CHECKS, COUNT_OF(CHECKS)};
