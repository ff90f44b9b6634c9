/* Does each storage keep all that it should, on the way in, through a shader and on the way out? */
#include <float.h>
#include <math.h>

#include "selftest/kernels.h"

/* A float storage. Subnormals may become 0, so none is tried. */
typedef struct FloatKind {
    fk_storage storage;
    int digits; /* binary ones, in the significand */
    int least_exponent, most_exponent;
} FloatKind;

static const FloatKind F32 = {FK_STORAGE_F32, FLT_MANT_DIG, -126, 127};
static const FloatKind F16 = {FK_STORAGE_F16, 11, -14, 15};
static const FloatKind IN_RGBA8 = {FK_STORAGE_F32_IN_RGBA8, FLT_MANT_DIG, -126, 127};

static const char COPY[] = "float process() { return A(); }";

static fk_spec spec_of(Exam *exam, const FloatKind *kind, fk_shape shape)
{
    require_storage(exam, kind->storage);
    return (fk_spec){.shape = shape, .storage = kind->storage};
}

static double largest_of(const FloatKind *kind)
{
    return ldexp(2 - ldexp(2, -kind->digits), kind->most_exponent);
}

static void expect_round_trip(Exam *exam, HostArray a, ErrorBound bound)
{
    expect_tensor(exam, array_upload(exam, a), a, bound);
    expect_kernel(exam, COPY, ARRAYS(a), a, bound);
}

/* Every exponent, with random digits. One value a texel and four have different formats. */
static void check_round_trip(Exam *exam, const void *variant)
{
    const FloatKind *kind = variant;
    int exponents = kind->most_exponent - kind->least_exponent + 1;
    double one = ldexp(1, kind->digits - 1);
    HostArray a =
        array_at_random(exam, spec_of(exam, kind, FK_SHAPE(2 * exponents + 3)), one, 2 * one - 1);
    for (int i = 0; i < a.count; i++)
        a.values[i] =
            ldexp(a.values[i] / (i % 2 ? -one : one), kind->least_exponent + i / 2 % exponents);
    ARRAY_BEGIN_WITH(a, 1 + 1 / one, 0, ldexp(1, kind->least_exponent));
    expect_round_trip(exam, a, EXACTLY);
    if (kind->storage != FK_STORAGE_F32_IN_RGBA8) {
        a.spec.layout = FK_LAYOUT_UNPACKED;
        expect_round_trip(exam, a, EXACTLY);
    }
}

static double multiply(double a, double b)
{
    return a * b;
}

static double multiply_and_add(double a, double b)
{
    return a * b + a;
}

/* The results need all the digits, and no more, so rounding plays no part. */
static void check_arithmetic(Exam *exam, const void *variant)
{
    const FloatKind *kind = variant;
    fk_spec spec = spec_of(exam, kind, SOME_ELEMENTS);
    double most = floor(sqrt(ldexp(1, kind->digits))) - 1;
    HostArray a = array_at_random(exam, spec, -most, most);
    HostArray b = array_at_random(exam, spec, -most, most);
    array_scale(a, 1.0 / 64);
    expect_each_pair(exam, "float process() { return A() * B() + A(); }", a, b, multiply_and_add,
                     EXACTLY);
}

/* The extreme and its negative, each times 1, -1 and a half. */
static void expect_extreme(Exam *exam, const FloatKind *kind, double extreme)
{
    fk_spec spec = spec_of(exam, kind, FK_SHAPE(6));
    HostArray a = array_of_zeros(exam, spec), b = array_of_zeros(exam, spec);
    ARRAY_BEGIN_WITH(a, extreme, extreme, extreme, -extreme, -extreme, -extreme);
    ARRAY_BEGIN_WITH(b, 1, -1, 0.5, 1, -1, 0.5);
    expect_each_pair(exam, "float process() { return A() * B(); }", a, b, multiply, EXACTLY);
}

static void check_largest(Exam *exam, const void *variant)
{
    expect_extreme(exam, variant, largest_of(variant));
}

static void check_infinities(Exam *exam, const void *variant)
{
    require_infinities(exam);
    expect_extreme(exam, variant, INFINITY);
}

static void check_all_levels(Exam *exam, const void *variant)
{
    (void)variant;
    HostArray a =
        array_of_zeros(exam, (fk_spec){.shape = FK_SHAPE(256), .storage = FK_STORAGE_UNORM8});
    for (int i = 0; i < a.count; i++)
        a.values[i] = i / 255.0;
    expect_round_trip(exam, a, SAME_LEVEL);
}

static HostArray random_picture(Exam *exam)
{
    fk_spec spec = {.shape = FK_SHAPE(23, 31, 4), .storage = FK_STORAGE_UNORM8};
    HostArray picture = array_at_random(exam, spec, 0, 255);
    array_scale(picture, 1.0 / 255);
    return picture;
}

static double sharpen(double a, double b)
{
    return fmin(fmax(2 * a - b, 0), 1);
}

static void check_clamping(Exam *exam, const void *variant)
{
    (void)variant;
    HostArray a = random_picture(exam), b = random_picture(exam);
    expect_each_pair(exam, "float process() { return 2.0 * A() - B(); }", a, b, sharpen,
                     SAME_LEVEL);
}

static double invert(double a)
{
    return 1 - a;
}

static void check_pixel_shader(Exam *exam, const void *variant)
{
    (void)variant;
    expect_each(exam, "void main() { outputColor = 1.0 - texture(A, TexCoords); }",
                random_picture(exam), invert, SAME_LEVEL);
}

static const ExamCheck CHECKS[] = {
    {"f32, round trip", check_round_trip, &F32},
    {"f32, arithmetic", check_arithmetic, &F32},
    {"f32, the largest float", check_largest, &F32},
    {"f32, infinities", check_infinities, &F32},
    {"f32-in-rgba8, round trip", check_round_trip, &IN_RGBA8},
    {"f32-in-rgba8, arithmetic", check_arithmetic, &IN_RGBA8},
    {"f32-in-rgba8, the largest float", check_largest, &IN_RGBA8},
    {"f32-in-rgba8, infinities", check_infinities, &IN_RGBA8},
    {"f16, round trip", check_round_trip, &F16},
    {"f16, arithmetic", check_arithmetic, &F16},
    {"f16, the largest float", check_largest, &F16},
    {"f16, infinities", check_infinities, &F16},
    {"unorm8, round trip", check_all_levels, NULL},
    {"unorm8, arithmetic and clamping", check_clamping, NULL},
    {"unorm8, a pixel shader", check_pixel_shader, NULL},
};

const ExamGroup storage_group = {"storage", CHECKS, COUNT_OF(CHECKS)};
