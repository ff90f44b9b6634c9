/* The sample kernels, run by the command on .npy files, against the same sums on the CPU. */
#include <string.h>

#include "layout/layout.h"
#include "support/shell.h"

static const char *const LAYOUTS[] = {"auto", "unpacked", "packed", "packed4", "image"};

/* Multiples of 1/8, so that small sums and products of them are exact. */
static HostTensor save_noise(const char *path, fk_shape shape, uint32_t seed)
{
    size_t count = fk_shape_count(shape);
    float *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        values[i] = (float)(seed >> 24) / 8 - 12;
    }
    return save_floats(path, shape, values);
}

static void assert_near(const char *path, fk_shape shape, const double *expected, double tolerance,
                        const char *what)
{
    HostTensor result = load(path);
    assert_string_equal(fk_shape_text(host_tensor_shape(&result)).text, fk_shape_text(shape).text);
    for (size_t i = 0; i < result.count; i++)
        if (!(fabs(result.floats[i] - expected[i]) <= tolerance))
            fail_msg("%s, shape %s: element %zu is %.9g, not %.9g", what, fk_shape_text(shape).text,
                     i, result.floats[i], expected[i]);
}

static void assert_exact_in_each_layout(const char *arguments, fk_shape shape,
                                        const double *expected)
{
    for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++) {
        if (strcmp(LAYOUTS[i], "image") == 0 && (shape.rank != 3 || shape.dims[2] > 4))
            continue;
        SHELL(0, "rm -f y.npy; fragkit run %s --in A=a.npy --in B=b.npy --layout %s --out y.npy",
              arguments, LAYOUTS[i]);
        assert_near("y.npy", shape, expected, 0, LAYOUTS[i]);
    }
}

/* The element of `tensor` that broadcasts to an offset in `shape`. */
static float broadcast(const HostTensor *tensor, fk_shape shape, size_t offset)
{
    size_t source = 0, stride = 1;
    for (int back = 1; back <= tensor->rank; back++) {
        size_t size = (size_t)shape.dims[shape.rank - back];
        size_t own_size = (size_t)tensor->dims[tensor->rank - back];
        source += stride * (offset % size % own_size);
        stride *= own_size;
        offset /= size;
    }
    return tensor->floats[source];
}

TEST(axpy_is_right_for_every_rank_and_layout)
{
    test_device(FK_TARGET_ES300);
    const fk_shape shapes[][2] = {
        {FK_SCALAR, FK_SCALAR},
        {FK_SHAPE(37), FK_SHAPE(37)},
        {FK_SHAPE(5, 7), FK_SHAPE(5, 1)},
        {FK_SHAPE(5, 7, 3), FK_SHAPE(3)},
        {FK_SHAPE(3, 1, 5, 1), FK_SCALAR},
        {FK_SHAPE(2, 3, 1, 3, 5), FK_SHAPE(2, 3, 1, 3, 5)},
        {FK_SHAPE(3, 2, 1, 2, 3, 3), FK_SHAPE(2, 1, 1, 3, 1)},
        {FK_SHAPE(1, 1, 1, 1, 1, 1, 1), FK_SHAPE(1)},
        {FK_SHAPE(2, 3, 1, 2, 3, 2, 3, 5), FK_SHAPE(2, 1, 1, 2, 1, 2, 1, 5)},
        {FK_SHAPE(2, 0, 3), FK_SHAPE(3)},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        HostTensor a = save_noise("a.npy", shapes[i][0], 1);
        HostTensor b = save_noise("b.npy", shapes[i][1], 2);
        double *expected = test_memory(a.count * sizeof *expected);
        for (size_t at = 0; at < a.count; at++)
            expected[at] = fmax(1.5 * a.floats[at] + broadcast(&b, shapes[i][0], at), 0);
        assert_exact_in_each_layout("samples/kernels/axpy.glsl --set alpha=1.5", shapes[i][0],
                                    expected);
    }
}

TEST(matmul_is_right_for_odd_and_empty_sizes_in_every_layout)
{
    test_device(FK_TARGET_ES300);
    static const int sizes[][3] = {{7, 13, 5}, {1, 1, 1}, {3, 0, 2}, {0, 3, 2}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int rows = sizes[i][0], depth = sizes[i][1], columns = sizes[i][2];
        HostTensor a = save_noise("a.npy", FK_SHAPE(rows, depth), 3);
        HostTensor b = save_noise("b.npy", FK_SHAPE(depth, columns), 4);
        double *expected = test_memory(sizeof *expected * rows * columns);
        for (int at = 0; at < rows * columns; at++)
            for (int k = 0; k < depth; k++)
                expected[at] +=
                    a.floats[at / columns * depth + k] * b.floats[k * columns + at % columns];
        assert_exact_in_each_layout("samples/kernels/matmul.glsl", FK_SHAPE(rows, columns),
                                    expected);
    }
}

enum { HEIGHT = 19, WIDTH = 25, CELLS = HEIGHT * WIDTH };

static int clamp(int index, int size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

TEST(blur_takes_a_picture_to_a_picture)
{
    test_device(FK_TARGET_ES300);
    fk_shape shape = FK_SHAPE(HEIGHT, WIDTH, 3);
    save_noise("a.png", shape, 5);
    HostTensor a = load("a.png");
    double expected[CELLS * 3];
    for (int at = 0; at < CELLS * 3; at++) {
        double sum = 0, total = 0;
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++) {
                double weight = exp(-(x * x + y * y) / (2 * 0.75 * 0.75));
                int pixel =
                    clamp(at / 3 / WIDTH + y, HEIGHT) * WIDTH + clamp(at / 3 % WIDTH + x, WIDTH);
                sum += weight * a.floats[pixel * 3 + at % 3];
                total += weight;
            }
        }
        expected[at] = sum / total;
    }
    const char *blur = "fragkit run samples/kernels/blur.glsl -DRADIUS=1 --in A=a.png";
    SHELL(0, "%s --out y.npy", blur);
    assert_near("y.npy", shape, expected, 1e-5, "floats");
    SHELL(0, "%s --target es100 --layout image --storage unorm8 --out y.png", blur);
    assert_near("y.png", shape, expected, 0.5 / 255 + 1e-5, "8 bits");
}

/* Gray-Scott ---------------------------------------------------------------------------------- */

static const char GRAY_SCOTT[] =
    "fragkit run samples/kernels/gray-scott.glsl --in U=u.npy --in V=v.npy --set feed=0.037 "
    "--set kill=0.06 --feed U2=U --feed V2=V --out U2=u2.npy --out V2=v2.npy";

typedef struct Fields {
    double u[CELLS], v[CELLS];
} Fields;

/* The seed lies across two edges, so that wrapping matters from the first step. */
static Fields save_seed(void)
{
    Fields fields;
    float u[CELLS], v[CELLS];
    for (int at = 0; at < CELLS; at++) {
        bool seeded = (at / WIDTH + 2) % HEIGHT < 7 && (at % WIDTH + 1) % WIDTH < 8;
        fields.u[at] = u[at] = seeded ? 0.5F : 1;
        fields.v[at] = v[at] = seeded ? 0.25F : 0;
    }
    save_floats("u.npy", FK_SHAPE(HEIGHT, WIDTH), u);
    save_floats("v.npy", FK_SHAPE(HEIGHT, WIDTH), v);
    return fields;
}

static double laplacian(const double *field, int at)
{
    int row = at - at % WIDTH;
    return field[(at + WIDTH) % CELLS] + field[(at + CELLS - WIDTH) % CELLS] +
           field[row + (at + 1) % WIDTH] + field[row + (at + WIDTH - 1) % WIDTH] - 4 * field[at];
}

static void assert_fields_after(int steps, Fields fields, double tolerance, const char *what)
{
    for (int step = 0; step < steps; step++) {
        Fields old = fields;
        for (int at = 0; at < CELLS; at++) {
            double u = old.u[at], v = old.v[at];
            fields.u[at] += 0.2 * laplacian(old.u, at) - u * v * v + 0.037 * (1 - u);
            fields.v[at] += 0.1 * laplacian(old.v, at) + u * v * v - (0.037 + 0.06) * v;
        }
    }
    assert_near("u2.npy", FK_SHAPE(HEIGHT, WIDTH), fields.u, tolerance, what);
    assert_near("v2.npy", FK_SHAPE(HEIGHT, WIDTH), fields.v, tolerance, what);
}

TEST(gray_scott_agrees_with_the_cpu_on_every_target)
{
    Fields seed = save_seed();
    FOR_EACH_TARGET (target) {
        if (!find_device(target, (fk_limits){0}))
            continue;
        SHELL(0, "%s --steps 20 --target %s", GRAY_SCOTT, fk_target_name(target));
        assert_fields_after(20, seed, 1e-5, fk_target_name(target));
    }
    test_device(FK_TARGET_ES100);
    SHELL(0, "%s --steps 21 --target es100 --storage f32-in-rgba8", GRAY_SCOTT);
    assert_fields_after(21, seed, 1e-5, "f32-in-rgba8");
}

TEST(a_thousand_steps_cost_only_draws)
{
    test_device(FK_TARGET_ES300);
    Fields seed = save_seed();
    const char *one = SHELL(0, "%s --stats --steps 1", GRAY_SCOTT).err;
    const char *thousand = SHELL(0, "%s --stats --steps 1000", GRAY_SCOTT).err;
    assert_fields_after(1000, seed, 1e-3, "1000 steps");
    ASSERT_CONTAINS(one, "compiles: 1\ndraws: 1\ntextures: 4\n");
    ASSERT_CONTAINS(thousand, "compiles: 1\ndraws: 1000\n");
    ASSERT_CONTAINS(thousand, strstr(one, "textures:"));
}

SUITE(IN_SCRATCH(axpy_is_right_for_every_rank_and_layout),
      IN_SCRATCH(matmul_is_right_for_odd_and_empty_sizes_in_every_layout),
      IN_SCRATCH(blur_takes_a_picture_to_a_picture),
      IN_SCRATCH(gray_scott_agrees_with_the_cpu_on_every_target),
      IN_SCRATCH(a_thousand_steps_cost_only_draws))
