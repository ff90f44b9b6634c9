/* Kernels that give the last axis as a vector, or read it as one. */
#include "support/forms.h"

/* Odd, single, empty, and large enough to lie as a picture. */
static Dims next_plane(int number)
{
    const Dims planes[] = {DIMS(5, 7), DIMS(9, 11), DIMS(1, 1), DIMS(8, 8),
                           DIMS(3, 1), DIMS(0, 3),  DIMS(1, 6), DIMS(13, 10)};
    return planes[(size_t)(number + number / 40) % COUNT_OF(planes)];
}

/* Of a GLSL type at each point; "vec1" has a last axis of size 1. */
static Host *plane_of(const char *type, Dims dims)
{
    char last = type[strlen(type) - 1];
    if (last != 't')
        dims.sizes[dims.rank++] = last - '0';
    return whole_numbers(type[0] == 'i' ? FK_TYPE_INT32 : FK_TYPE_FLOAT32, dims, 4);
}

/* Signatures --------------------------------------------------------------------------------- */

typedef struct Point {
    const double *a, *b;
    int row, column;
} Point;

/* Each fills the components of all its kernel's outputs, one after another. */
static void turned(Point p, double *out)
{
    for (int i = 0; i < 3; i++)
        out[i] = p.a[(i + 2) % 3] * p.b[0] + p.row - p.column;
}

static void swapped(Point p, double *out)
{
    out[0] = p.a[1] - p.b[0];
    out[1] = p.a[0] - p.b[0];
}

static void with_square(Point p, double *out)
{
    memcpy(out, p.a, 3 * sizeof *out);
    out[3] = p.a[0] * p.a[0] + p.a[1] * p.a[1] + p.a[2] * p.a[2];
}

static void reversed(Point p, double *out)
{
    for (int i = 0; i < 4; i++)
        out[i] = p.a[3 - i] + p.b[i];
}

static void numbered(Point p, double *out)
{
    out[0] = 3 * p.a[0];
    out[1] = 3 * p.a[1];
    out[2] = p.column;
    out[3] = p.row;
}

static void weighed(Point p, double *out)
{
    out[0] = p.a[0] + 2 * p.a[1] + 4 * p.a[2];
}

static void split(Point p, double *out)
{
    with_square(p, out);
    out[4] = p.row;
    out[5] = p.column;
}

static const struct {
    const char *source, *inputs[MAX_FORM_ITEMS], *outputs[MAX_FORM_ITEMS];
    void (*compute)(Point point, double *out);
    bool keeps_auto;
} signatures[] = {
    {"vec3 process(int idx[2]) { return A().zxy * B() + float(idx[0] - idx[1]); }",
     {"vec3", "float"},
     {"vec3"},
     .compute = turned},
    {"vec2 process() { return A().yx - B(); }", {"vec2", "vec1"}, {"vec2"}, .compute = swapped},
    {"vec4 process(int idx[2]) { return vec4(A(), dot(A(), A())); }",
     {"vec3"},
     {"vec4"},
     .compute = with_square},
    {"vec4 process() { return A().wzyx + vec4(B()); }",
     {"vec4", "ivec4"},
     {"vec4"},
     reversed,
     .keeps_auto = true},
    {"ivec4 process(int idx[2]) { return ivec4(3 * A(), idx[1], idx[0]); }",
     {"ivec2"},
     {"ivec4"},
     .compute = numbered},
    {"ivec3 process(int idx[RANK]) { return ivec3(3 * A(), idx[RANK - 1]); }",
     {"ivec2"},
     {"ivec3"},
     .compute = numbered},
    {"float process(int idx[2]) { return dot(A(), vec3(1, 2, 4)); }",
     {"vec3"},
     {"float"},
     .compute = weighed},
    {"void process(int idx[2], out vec3 X, out float Y, out ivec2 Z) {\n"
     "  X = A(); Y = dot(X, X); Z = ivec2(idx[0], idx[1]); }",
     {"vec3"},
     {"vec3", "float", "ivec2"},
     .compute = split},
    {"void process(out float X, out vec3 Y) { X = A().x; Y = vec3(A().yz, dot(A(), A())); }",
     {"vec3"},
     {"float", "vec3"},
     .compute = with_square},
    {"void process(out vec2 X, out vec2 Y) { X = A().wz + B().xy; Y = A().yx + B().zw; }",
     {"vec4", "vec4"},
     {"vec2", "vec2"},
     .compute = reversed},
    {"void process(int idx[2], out ivec2 X, out int Y) { X = 3 * A(); Y = idx[1]; }",
     {"ivec2"},
     {"ivec2", "int"},
     .compute = numbered},
};

static FormCase signature_case(size_t number, Dims plane)
{
    FormCase test = {signatures[number].source, .keeps_auto = signatures[number].keeps_auto};
    for (size_t i = 0; i < MAX_FORM_ITEMS; i++) {
        const char *input = signatures[number].inputs[i], *output = signatures[number].outputs[i];
        test.inputs[i] = input ? plane_of(input, plane) : NULL;
        test.outputs[i] = output ? plane_of(output, plane) : NULL;
    }
    const Host *a = test.inputs[0], *b = test.inputs[1] ? test.inputs[1] : a;
    assert_non_null(a);
    for (size_t point = 0, count = dims_count(plane); a && point < count; point++) {
        double components[4 * MAX_FORM_ITEMS], *next = components;
        signatures[number].compute(
            (Point){a->values + point * (a->count / count), b->values + point * (b->count / count),
                    (int)point / plane.sizes[1], (int)point % plane.sizes[1]},
            components);
        for (size_t i = 0; i < MAX_FORM_ITEMS && test.outputs[i]; i++) {
            size_t width = test.outputs[i]->count / count;
            memcpy(test.outputs[i]->values + point * width, next, width * sizeof *next);
            next += width;
        }
    }
    return test;
}

TEST(every_signature_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, COUNT_OF(signatures) + 3) {
        FormCase test = signature_case((size_t)number % COUNT_OF(signatures), next_plane(number));
        expect_form(&test, HERE);
    }
}

TEST(producers_are_fused_into_a_vector_kernel)
{
    static const size_t chosen[] = {0, 1, 6, 9};
    FOR_EACH_CASE (number, COUNT_OF(chosen)) {
        FormCase test =
            signature_case(chosen[(size_t)number % COUNT_OF(chosen)], next_plane(number / 2));
        test.is_fused = true;
        expect_form(&test, HERE);
    }
}

TEST(a_picture_in_eight_bits_is_read_and_written_as_vectors)
{
    float pixels[5 * 7 * 3], inverse[COUNT_OF(pixels)];
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        pixels[i] = (float)(2 * i) / 255;
        inverse[i - i % 3 + 2 - i % 3] = (float)(255 - 2 * i) / 255;
    }
    for (fk_layout layout = FK_LAYOUT_AUTO; layout <= FK_LAYOUT_IMAGE; layout++)
        if (takes_case())
            EXPECT(.source = "vec3 process() { return 1.0 - A().bgr; }",
                   .inputs = {{pixels, .shape = FK_SHAPE(5, 7, 3)}}, .layout = layout,
                   .storage = FK_STORAGE_UNORM8,
                   .outputs = {{inverse, .shape = FK_SHAPE(5, 7, 3)}});
}

/* Reads -------------------------------------------------------------------------------------- */

TEST(a_vector_is_read_at_indices_within_and_beyond_the_edges)
{
    static const char *const reads[] = {
        [CLAMPED] = "A_clamp(2 * idx[0] - 3, 9 - 3 * idx[1])",
        [WRAPPED] = "A_wrap(2 * idx[0] - 3, 9 - 3 * idx[1])",
        [ZEROED] = "A_zero(2 * idx[0] - 3, 9 - 3 * idx[1])",
        "A(clamp(2 * idx[0] - 3, 0, dim_A(0) - 1), clamp(9 - 3 * idx[1], 0, dim_A(1) - 1))"};
    FOR_EACH_CASE (number, 8) {
        int read = number % 4, width = 1 + (number + number / 4) % 4;
        fk_type type = one_in(3) ? FK_TYPE_INT32 : FK_TYPE_FLOAT32;
        Dims plane = next_plane(number + number / 8);
        Host *a = whole_numbers(type, DIMS(plane.sizes[0], plane.sizes[1], width), 99);
        Host *expected = new_host(type, with_width(plane, width));
        for (size_t i = 0; i < expected->count; i++) {
            int at[FK_MAX_RANK] = {0};
            index_at(expected->dims, i, at);
            expected->values[i] = beyond_edges(a, read > ZEROED ? CLAMPED : (Edge)read,
                                               (int[]){2 * at[0] - 3, 9 - 3 * at[1], at[2]});
        }
        EXPECT_FORM(.source = test_format("%s process(int idx[2]) { return %s; }",
                                          glsl_type(type, width), reads[read]),
                    .inputs = {a}, .outputs = {expected});
    }
}

TEST(a_vector_kernel_still_reads_single_elements)
{
    FOR_EACH_CASE (number, 1)
        EXPECT_FORM(.source = "vec2 process(int idx[1]) { return vec2(A(idx[0], 2), A(idx).x); }",
                    .inputs = {HOST(FK_TYPE_FLOAT32, DIMS(2, 3), 1, 2, 3, 4, 5, 6)},
                    .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(2, 2), 3, 1, 6, 4)});
}

TEST(a_vector_read_out_of_range_is_an_error)
{
    static const char *const sources[] = {
        "vec3 process(int idx[2]) {\n return A(idx[0], idx[1] + 1); }",
        "vec3 process(int idx[2]) {\n return A(idx[0], B()); }",
        "vec3 process(int idx[2]) {\n return vec3(A(idx[0], B()).z); }"};
    FOR_EACH_CASE (number, COUNT_OF(sources)) {
        Host *a = plane_of("vec3", DIMS(9, 8)), *b = new_host(FK_TYPE_INT32, DIMS(9, 8));
        AT(b, random_int(0, 8), random_int(0, 7)) = number % 2 ? 8 : -1;
        EXPECT_FORM(.source = sources[(size_t)number % COUNT_OF(sources)], .inputs = {a, b},
                    .outputs = {a}, .error = {FK_ERROR_CHECK, 2, "A("});
    }
}

/* Shapes ------------------------------------------------------------------------------------- */

TEST(the_leading_axes_broadcast)
{
    const struct {
        const char *head;
        Dims a, b, result;
        bool is_given;
    } cases[] = {
        {"vec3 process()", DIMS(3), DIMS(3), .result = DIMS(3)},
        {"vec3 process()", DIMS(5, 1, 3), DIMS(1, 7, 3), .result = DIMS(5, 7, 3)},
        {"vec2 process()", DIMS(3, 1, 5, 2), DIMS(3, 1), .result = DIMS(3, 3, 5, 2)},
        {"vec3 process(int idx[2])", DIMS(9, 1, 3), DIMS(11), .result = DIMS(9, 11, 3)},
        {"vec2 process(int idx[1])", DIMS(7, 2), SCALAR_DIMS, .result = DIMS(7, 2)},
        {"vec3 process(int idx[2])", DIMS(5, 1), DIMS(7), .result = DIMS(5, 7, 3)},
        {"vec2 process(int idx[2])", DIMS(1, 0, 2), DIMS(3, 1), .result = DIMS(3, 0, 2)},
        {"@shape(2, 5, 3) vec3 process(int idx[2])", DIMS(1, 5, 3), DIMS(1),
         .result = DIMS(2, 5, 3)},
        {"vec4 process(int idx[2])", DIMS(3, 1, 4), DIMS(1), DIMS(3, 5, 4), .is_given = true},
    };
    FOR_EACH_CASE (number, COUNT_OF(cases)) {
        size_t row = (size_t)number % COUNT_OF(cases);
        Host *a = whole_numbers(FK_TYPE_FLOAT32, cases[row].a, 9),
             *b = whole_numbers(FK_TYPE_FLOAT32, cases[row].b, 9),
             *expected = new_host(FK_TYPE_FLOAT32, cases[row].result);
        Dims dims = expected->dims, points = dims;
        int width = dims.sizes[--points.rank];
        for (size_t i = 0; i < expected->count; i++) {
            size_t point = i / (size_t)width;
            expected->values[i] = (a->dims.rank == dims.rank ? broadcast_at(a, dims, i)
                                                             : broadcast_at(a, points, point)) -
                                  (b->dims.rank == dims.rank ? broadcast_at(b, dims, i)
                                                             : broadcast_at(b, points, point));
        }
        EXPECT_FORM(.source =
                        test_format("%s { return vec%d(A() - B()); }", cases[row].head, width),
                    .inputs = {a, b}, .shape = cases[row].is_given ? &dims : NULL,
                    .outputs = {expected});
    }
}

/* Defaults ----------------------------------------------------------------------------------- */

TEST(a_uniform_has_its_default_until_it_is_set)
{
    static const char source[] =
        "const int N = 2;\n"
        "uniform float k = 0.25 * float(N), weights[N] = float[N](3.0, -1.0);\n"
        "uniform ivec2 shift = ivec2(10, 20); uniform bool flips = true;\n"
        "uniform mat2 turn = mat2(0, 1, -1, 0);\n"
        "vec2 process() {\n"
        "  vec2 v = turn * (flips ? A().yx : A());\n"
        "  return k * v * vec2(weights[0], weights[1]) + vec2(shift); }";
    FOR_EACH_CASE (number, 2) {
        double k = number % 2 ? 2 : 0.5;
        EXPECT_FORM(.source = source, .inputs = {FLOAT_LIST(1, 2)},
                    .setting = {number % 2 ? "k" : NULL, &k, 1},
                    .outputs = {FLOAT_LIST(10 - 3 * k, 20 - 2 * k)});
    }
}

SUITE(cmocka_unit_test(a_picture_in_eight_bits_is_read_and_written_as_vectors),
      cmocka_unit_test(every_signature_agrees_with_the_cpu),
      cmocka_unit_test(producers_are_fused_into_a_vector_kernel),
      cmocka_unit_test(a_vector_is_read_at_indices_within_and_beyond_the_edges),
      cmocka_unit_test(a_vector_kernel_still_reads_single_elements),
      cmocka_unit_test(a_vector_read_out_of_range_is_an_error),
      cmocka_unit_test(the_leading_axes_broadcast),
      cmocka_unit_test(a_uniform_has_its_default_until_it_is_set))
