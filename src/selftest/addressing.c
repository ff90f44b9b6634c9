/* Does each fragment know which elements are its own, and fetch the texels that it means to? Both
 * rest on float coordinates, which are least exact in long, thin textures. */
#include "selftest/kernels.h"

/* Some Mali drivers are reported to interpolate a texture of 3672x1 inexactly. */
enum { THIN_SIDE = 3672 };

/* Sums of a few such values are exact, and neighbours are hardly ever equal. */
enum { MOST_VALUE = 1 << 20 };

typedef enum Footprint { THIN_ROW, THIN_COLUMN, WIDEST, TALLEST } Footprint;

typedef struct Placing {
    fk_layout layout;
    Footprint outline;
} Placing;

static HostArray random_values(Exam *exam, fk_shape shape)
{
    return array_at_random(exam, (fk_spec){.shape = shape}, -MOST_VALUE, MOST_VALUE);
}

/* Each element adds its own value and twice that of the opposite one, so that both the read in
 * place and the read by indices are tried everywhere. */
static void expect_mirror(Exam *exam, fk_spec spec)
{
    static const char source[] =
        "float process(int idx[RANK]) {\n"
        "    int opposite[RANK];\n"
        "    @unroll for (int i = 0; i < RANK; i++) opposite[i] = dim_A(i) - 1 - idx[i];\n"
        "    return A() + 2.0 * A(opposite);\n"
        "}\n";
    if (!has_room_for(exam, (double)fk_shape_count(spec.shape)))
        exam_end(exam, GRADE_SKIPPED, "too large for the device");

    /* Without float textures, only unorm8 holds several values a texel. */
    bool in_levels = exam->info->limits.no_float_textures && spec.layout != FK_LAYOUT_AUTO &&
                     spec.layout != FK_LAYOUT_UNPACKED;
    spec.storage = in_levels ? FK_STORAGE_UNORM8 : FK_STORAGE_AUTO;
    HostArray a = array_at_random(exam, spec, 0, in_levels ? 255.0 / 3 : MOST_VALUE);
    array_scale(a, in_levels ? 1.0 / 255 : 1);
    HostArray expected = array_of_zeros(exam, spec);
    for (int i = 0; i < a.count; i++)
        expected.values[i] = a.values[i] + 2 * a.values[a.count - 1 - i];

    fk_tensor *result = kernel_run(exam, kernel_create(exam, source, 1), ARRAYS(a), spec);
    expect_tensor(exam, result, expected, in_levels ? SAME_LEVEL : EXACTLY);
    const fk_spec *used = fk_tensor_spec(result);
    exam_remark(exam, "%dx%d texels%s", used->width, used->height, in_levels ? ", unorm8" : "");
}

static int thin_side(const Exam *exam)
{
    int side = THIN_SIDE;
    while (side > exam->info->limits.texture_size)
        side /= 2;
    return side;
}

static void check_outline(Exam *exam, const void *variant)
{
    const Placing *placing = variant;
    bool is_thin = placing->outline == THIN_ROW || placing->outline == THIN_COLUMN;
    bool is_wide = placing->outline == THIN_ROW || placing->outline == WIDEST;
    int length = is_thin ? thin_side(exam) : exam->info->limits.texture_size;
    int breadth = is_thin ? 1 : 3;
    int width = is_wide ? length : breadth, height = is_wide ? breadth : length;
    const fk_shape filling[] = {[FK_LAYOUT_UNPACKED] = FK_SHAPE(height, width),
                                [FK_LAYOUT_PACKED] = FK_SHAPE(2 * height, 2 * width),
                                [FK_LAYOUT_PACKED4] = FK_SHAPE(height, 4 * width),
                                [FK_LAYOUT_IMAGE] = FK_SHAPE(height, width, 4)};
    expect_mirror(exam, (fk_spec){.shape = filling[placing->layout],
                                  .layout = placing->layout,
                                  .width = width,
                                  .height = height});
}

static void check_primes(Exam *exam, const void *variant)
{
    const fk_layout *layout = variant;
    expect_mirror(exam, (fk_spec){.shape = FK_SHAPE(37, 53, 3), .layout = *layout});
}

static void check_vector(Exam *exam, const void *variant)
{
    (void)variant;
    expect_mirror(exam, (fk_spec){.shape = FK_SHAPE(thin_side(exam))});
}

static void check_highest_rank(Exam *exam, const void *variant)
{
    (void)variant;
    expect_mirror(exam, (fk_spec){.shape = FK_SHAPE(2, 3, 2, 5, 1, 3, 2, 7)});
}

static void check_large(Exam *exam, const void *variant)
{
    (void)variant;
    expect_mirror(exam, (fk_spec){.shape = FK_SHAPE(1021, 1031)});
}

static void check_transpose(Exam *exam, const void *variant)
{
    (void)variant;
    enum { ROWS = 67, COLUMNS = 131 };
    HostArray a = random_values(exam, FK_SHAPE(ROWS, COLUMNS));
    HostArray expected = array_of_zeros(exam, (fk_spec){.shape = FK_SHAPE(COLUMNS, ROWS)});
    for (int i = 0; i < expected.count; i++)
        expected.values[i] = a.values[i % ROWS * COLUMNS + i / ROWS];
    expect_kernel(exam, "float process(int idx[2]) { return A(idx[1], idx[0]); }", ARRAYS(a),
                  expected, EXACTLY);
}

static void check_gather(Exam *exam, const void *variant)
{
    (void)variant;
    enum { TABLE_LENGTH = 30011, PLACES = 4099 };
    HostArray table = random_values(exam, FK_SHAPE(TABLE_LENGTH));
    HostArray places = array_at_random(
        exam, (fk_spec){.shape = FK_SHAPE(PLACES), .dtype = FK_INT32}, 0, TABLE_LENGTH - 1);
    ARRAY_BEGIN_WITH(places, 0, TABLE_LENGTH - 1);
    HostArray expected = array_of_zeros(exam, (fk_spec){.shape = FK_SHAPE(PLACES)});
    for (int i = 0; i < PLACES; i++)
        expected.values[i] = table.values[(int)places.values[i]];
    expect_kernel(exam, "float process() { return A(B()); }", ARRAYS(table, places), expected,
                  EXACTLY);
}

static void check_broadcast(Exam *exam, const void *variant)
{
    (void)variant;
    enum { ROWS = 41, COLUMNS = 59 };
    HostArray column = random_values(exam, FK_SHAPE(ROWS, 1));
    HostArray row = random_values(exam, FK_SHAPE(COLUMNS));
    HostArray expected = array_of_zeros(exam, (fk_spec){.shape = FK_SHAPE(ROWS, COLUMNS)});
    for (int i = 0; i < expected.count; i++)
        expected.values[i] = column.values[i / COLUMNS] - row.values[i % COLUMNS];
    expect_kernel(exam, "float process() { return A() - B(); }", ARRAYS(column, row), expected,
                  EXACTLY);
}

static void check_edges(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process(int idx[1]) {\n"
                                 "    int i = idx[0];\n"
                                 "    return A_clamp(i - 3) + A_wrap(i - 5) + A_zero(i + 2);\n"
                                 "}\n";
    HostArray a = random_values(exam, SOME_ELEMENTS);
    HostArray expected = array_of_zeros(exam, a.spec);
    for (int i = 0; i < a.count; i++)
        expected.values[i] = a.values[i < 3 ? 0 : i - 3] + a.values[(i - 5 + a.count) % a.count] +
                             (i + 2 < a.count ? a.values[i + 2] : 0);
    expect_kernel(exam, source, ARRAYS(a), expected, EXACTLY);
}

/* The most telling come first, for a board that has no time for all. */
static const ExamCheck CHECKS[] = {
    {"a vector", check_vector, NULL},
    {"transpose", check_transpose, NULL},
    {"gather", check_gather, NULL},
    {"unpacked, prime sizes", check_primes, &(const fk_layout){FK_LAYOUT_UNPACKED}},
    {"unpacked, one row", check_outline, &(const Placing){FK_LAYOUT_UNPACKED, THIN_ROW}},
    {"unpacked, one column", check_outline, &(const Placing){FK_LAYOUT_UNPACKED, THIN_COLUMN}},
    {"unpacked, widest", check_outline, &(const Placing){FK_LAYOUT_UNPACKED, WIDEST}},
    {"unpacked, tallest", check_outline, &(const Placing){FK_LAYOUT_UNPACKED, TALLEST}},
    {"packed4, prime sizes", check_primes, &(const fk_layout){FK_LAYOUT_PACKED4}},
    {"packed4, one row", check_outline, &(const Placing){FK_LAYOUT_PACKED4, THIN_ROW}},
    {"packed4, one column", check_outline, &(const Placing){FK_LAYOUT_PACKED4, THIN_COLUMN}},
    {"packed4, widest", check_outline, &(const Placing){FK_LAYOUT_PACKED4, WIDEST}},
    {"packed4, tallest", check_outline, &(const Placing){FK_LAYOUT_PACKED4, TALLEST}},
    {"packed, prime sizes", check_primes, &(const fk_layout){FK_LAYOUT_PACKED}},
    {"packed, one row", check_outline, &(const Placing){FK_LAYOUT_PACKED, THIN_ROW}},
    {"packed, one column", check_outline, &(const Placing){FK_LAYOUT_PACKED, THIN_COLUMN}},
    {"packed, widest", check_outline, &(const Placing){FK_LAYOUT_PACKED, WIDEST}},
    {"packed, tallest", check_outline, &(const Placing){FK_LAYOUT_PACKED, TALLEST}},
    {"image, prime sizes", check_primes, &(const fk_layout){FK_LAYOUT_IMAGE}},
    {"image, one row", check_outline, &(const Placing){FK_LAYOUT_IMAGE, THIN_ROW}},
    {"image, one column", check_outline, &(const Placing){FK_LAYOUT_IMAGE, THIN_COLUMN}},
    {"image, widest", check_outline, &(const Placing){FK_LAYOUT_IMAGE, WIDEST}},
    {"image, tallest", check_outline, &(const Placing){FK_LAYOUT_IMAGE, TALLEST}},
    {"broadcasting", check_broadcast, NULL},
    {"clamped, wrapped and zero edges", check_edges, NULL},
    {"rank 8", check_highest_rank, NULL},
    {"a million elements", check_large, NULL},
};

const ExamGroup addressing_group = {"addressing", CHECKS, COUNT_OF(CHECKS)};
