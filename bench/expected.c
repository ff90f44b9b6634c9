/* Each workload's result, computed on the CPU in double precision, and the check against it. */
#include <math.h>

#include "base/error.h"
#include "workload.h"

/* The second operand has the first's shape, or one element for each channel. */
static void add(const Workload *workload, float *const *x, double *y)
{
    const int *size = workload->inputs[0].size;
    size_t count = count_of(workload->inputs[0]), period = count_of(workload->inputs[1]);
    size_t repeats = period == count ? 1 : (size_t)size[2] * (size_t)size[3];
    for (size_t i = 0; i < count; i++)
        y[i] = (double)x[0][i] + x[1][i / repeats % period];
}

static void chain(size_t count, float *const *x, double *y)
{
    for (size_t i = 0; i < count; i++)
        y[i] = 1 / (1 + exp(-fmax((double)x[0][i] * x[1][i] + x[2][i], 0)));
}

static void matmul(const Workload *workload, const float *a, const float *b, double *y)
{
    int rows = workload->inputs[0].size[0];
    int depth = workload->inputs[1].size[0], columns = workload->inputs[1].size[1];
    for (int i = 0; i < rows; i++, y += columns)
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < columns; j++)
                y[j] += (double)a[i * depth + k] * b[k * columns + j];
}

static void sum_rows(size_t count, size_t length, const float *x, double *y)
{
    for (size_t i = 0; i < count; i++)
        y[i / length] += x[i];
}

static void softmax(size_t count, size_t length, const float *x, double *y)
{
    for (size_t row = 0; row < count; row += length) {
        double total = 0;
        for (size_t i = row; i < row + length; i++)
            total += y[i] = exp((double)x[i]);
        for (size_t i = row; i < row + length; i++)
            y[i] /= total;
    }
}

static void transpose(const Workload *workload, const float *x, double *y)
{
    const int *size = workload->inputs[0].size, *perm = workload->perm;
    const int strides[] = {size[1] * size[2], size[2], 1};
    for (int i = 0; i < size[perm[0]]; i++)
        for (int j = 0; j < size[perm[1]]; j++)
            for (int k = 0; k < size[perm[2]]; k++)
                *y++ = x[i * strides[perm[0]] + j * strides[perm[1]] + k * strides[perm[2]]];
}

static void copy(size_t count, const float *x, double *y)
{
    for (size_t i = 0; i < count; i++)
        y[i] = x[i];
}

/* Chain k starts at x + k, and each step multiplies its distance from x / (1 - x) by x. */
static void arithmetic(size_t count, const float *x, double *y)
{
    for (size_t i = 0; i < count; i++) {
        double limit = x[i] / (1.0 - x[i]), shrink = pow(x[i], ARITHMETIC_STEPS);
        for (int k = 0; k < ARITHMETIC_CHAINS; k++)
            y[i] += limit + ((double)x[i] + k - limit) * shrink;
    }
}

/* Images ------------------------------------------------------------------------------------- */

typedef struct Plane {
    const float *pixels;
    int height, width;
} Plane;

/* The planes are numbered through all the channels of all the images. */
static Plane plane_at(const Workload *workload, const float *images, int index)
{
    const int *size = workload->inputs[0].size;
    return (Plane){images + (ptrdiff_t)index * size[2] * size[3], size[2], size[3]};
}

static double pixel(Plane x, int row, int column, double outside)
{
    bool inside = row >= 0 && row < x.height && column >= 0 && column < x.width;
    return inside ? x.pixels[row * x.width + column] : outside;
}

/* Adds the plane, weighted, and shifted so that its pixel (top, left) falls on the first. */
static void add_shifted(Plane x, int top, int left, double weight, const int *size, double *y)
{
    int first = left < 0 ? -left : 0, end = x.width - left < size[3] ? x.width - left : size[3];
    for (int row = top < 0 ? -top : 0; row < size[2] && row + top < x.height; row++)
        for (int column = first; column < end; column++)
            y[row * size[3] + column] += weight * x.pixels[(row + top) * x.width + column + left];
}

static void conv(const Workload *workload, const float *images, const float *filters, double *y)
{
    Dims result = result_dims(workload);
    const int *size = result.size, *filter = workload->inputs[1].size;
    int channels = workload->inputs[0].size[1], pad = workload->pad;
    for (int image = 0; image < size[0]; image++) {
        const float *weight = filters;
        for (int output = 0; output < size[1]; output++, y += (ptrdiff_t)size[2] * size[3]) {
            int first = image * channels + (filter[1] == channels ? 0 : output);
            for (int channel = first; channel < first + filter[1]; channel++)
                for (int tap = 0; tap < filter[2] * filter[3]; tap++)
                    add_shifted(plane_at(workload, images, channel), tap / filter[3] - pad,
                                tap % filter[3] - pad, *weight++, size, y);
        }
    }
}

typedef double PixelRule(const Workload *workload, Plane x, int row, int column);

static double pooled(const Workload *workload, Plane x, int row, int column)
{
    int top = row * workload->stride - workload->pad;
    int left = column * workload->stride - workload->pad;
    double largest = -INFINITY;
    for (int i = 0; i < workload->window; i++)
        for (int j = 0; j < workload->window; j++)
            largest = fmax(largest, pixel(x, top + i, left + j, -INFINITY));
    return largest;
}

static double padded(const Workload *workload, Plane x, int row, int column)
{
    return pixel(x, row - workload->pad, column - workload->pad, 0);
}

static double half_pixel_source(int position, int scale, int extent)
{
    return fmin(fmax((position + 0.5) / scale - 0.5, 0), extent - 1);
}

static double resized(const Workload *workload, Plane x, int row, int column)
{
    double v = half_pixel_source(row, workload->scale, x.height);
    double u = half_pixel_source(column, workload->scale, x.width);
    double total = 0;
    for (int i = (int)v; i <= (int)v + 1; i++)
        for (int j = (int)u; j <= (int)u + 1; j++)
            total += (1 - fabs(v - i)) * (1 - fabs(u - j)) * pixel(x, i, j, 0);
    return total;
}

static void map_planes(const Workload *workload, PixelRule *rule, const float *images, double *y)
{
    Dims result = result_dims(workload);
    for (int index = 0; index < result.size[0] * result.size[1]; index++)
        for (int row = 0; row < result.size[2]; row++)
            for (int column = 0; column < result.size[3]; column++)
                *y++ = rule(workload, plane_at(workload, images, index), row, column);
}

/* All operators ------------------------------------------------------------------------------ */

void compute_expected(const Workload *workload, float *const *inputs, double *expected)
{
    size_t count = count_of(workload->inputs[0]), row = (size_t)workload->inputs[0].size[1];
    switch (workload->op) {
    case OP_ADD: add(workload, inputs, expected); break;
    case OP_CHAIN: chain(count, inputs, expected); break;
    case OP_MATMUL: matmul(workload, inputs[0], inputs[1], expected); break;
    case OP_CONV: conv(workload, inputs[0], inputs[1], expected); break;
    case OP_MAXPOOL: map_planes(workload, pooled, inputs[0], expected); break;
    case OP_SOFTMAX: softmax(count, row, inputs[0], expected); break;
    case OP_SUM_LAST: sum_rows(count, row, inputs[0], expected); break;
    case OP_SUM_ALL: sum_rows(count, count, inputs[0], expected); break;
    case OP_TRANSPOSE: transpose(workload, inputs[0], expected); break;
    case OP_PAD: map_planes(workload, padded, inputs[0], expected); break;
    case OP_RESIZE: map_planes(workload, resized, inputs[0], expected); break;
    case OP_COPY: copy(count, inputs[0], expected); break;
    case OP_ARITHMETIC: arithmetic(count, inputs[0], expected); break;
    }
}

/* As a share of the largest expected magnitude. The peers are allowed 1e-4 throughout. */
static double tolerance(Operator op)
{
    switch (op) {
    case OP_MAXPOOL:
    case OP_TRANSPOSE:
    case OP_PAD:
    case OP_COPY: return 0;
    case OP_ADD: return 1e-6;
    case OP_SUM_ALL: return 1e-4; /* Its one result may be small beside its partial sums. */
    default: return 1e-5;
    }
}

bool check_result(const Workload *workload, const float *result, const double *expected,
                  fk_error *error)
{
    size_t count = count_of(result_dims(workload));
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(expected[i]) > largest)
            largest = fabs(expected[i]);
    double allowed = tolerance(workload->op) * largest;
    for (size_t i = 0; i < count; i++)
        if (!(fabs(result[i] - expected[i]) <= allowed))
            return fk_error_set(error, FK_ERROR_CHECK, "element %zu is %.9g, not %.9g", i,
                                result[i], expected[i]);
    return true;
}
