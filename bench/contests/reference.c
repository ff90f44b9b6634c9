/* The contests' inputs, and each stage on the CPU in double precision. */
#include <math.h>

#include "subject.h"

static const double TURN = 6.283185307179586;

/* Inputs. peers/page/fluid.js has the same. -------------------------------------------------- */

/* The noise shows a read of the wrong element. */
double fill_faint(double y, double x, int channel, double random)
{
    return 0.05 * (sin(TURN * (x + y) + channel) + random);
}

double fill_picture(double y, double x, int channel, double random)
{
    return 0.5 + 0.4 * sin(TURN * 2 * y + channel) * cos(TURN * 3 * x) + 0.05 * random;
}

double fill_velocity(double y, double x, int channel, double random)
{
    return 3 * sin(TURN * (channel ? y : x)) + cos(TURN * (x - y)) + 0.05 * random;
}

double fill_random(double y, double x, int channel, double random)
{
    (void)y, (void)x, (void)channel;
    return random;
}

/* Below 256 even when rounded to a float. */
double fill_position(double y, double x, int channel, double random)
{
    return 127.99 * (1 + fill_random(y, x, channel, random));
}

/* Reading ------------------------------------------------------------------------------------ */

typedef double Read(const Array *array, int y, int x, int channel);

static double at(const Array *array, int y, int x, int channel)
{
    return array->values[((size_t)y * array->columns + x) * array->channels + channel];
}

static int clamp(int index, int size)
{
    return index < 0 ? 0 : index < size ? index : size - 1;
}

static int wrap(int index, int size)
{
    return (index % size + size) % size;
}

static double clamped(const Array *array, int y, int x, int channel)
{
    return at(array, clamp(y, array->rows), clamp(x, array->columns), channel);
}

static double wrapped(const Array *array, int y, int x, int channel)
{
    return at(array, wrap(y, array->rows), wrap(x, array->columns), channel);
}

static double bilinear(Read *read, const Array *array, double y, double x, int channel)
{
    int top = (int)floor(y), left = (int)floor(x);
    double sum = 0;
    for (int row = top; row <= top + 1; row++)
        for (int column = left; column <= left + 1; column++)
            sum += (1 - fabs(y - row)) * (1 - fabs(x - column)) * read(array, row, column, channel);
    return sum;
}

typedef double Element(const Array *const *in, int y, int x, int channel);

static void compute_each(Element *element, const Array *const *inputs, Array *output)
{
    double *next = output->values;
    for (int y = 0; y < output->rows; y++)
        for (int x = 0; x < output->columns; x++)
            for (int channel = 0; channel < output->channels; channel++)
                *next++ = element(inputs, y, x, channel);
}

/* Defines a Compute. What follows is the body of its Element. */
#define EACH_ELEMENT(name)                               \
    static Element name##_element;                       \
    void name(const Array *const *inputs, Array *output) \
    {                                                    \
        compute_each(name##_element, inputs, output);    \
    }                                                    \
    static double name##_element(const Array *const *in, int y, int x, int channel)

/* Pictures ----------------------------------------------------------------------------------- */

EACH_ELEMENT(convert_colour)
{
    static const double rows[3][4] = {
        {0.299, 0.587, 0.114, 0}, {-0.169, -0.331, 0.5, 0.5}, {0.5, -0.419, -0.081, 0.5}};
    double sum = rows[channel][3];
    for (int k = 0; k < 3; k++)
        sum += rows[channel][k] * at(in[0], y, x, k);
    return sum;
}

static double blur(const Array *picture, int y, int x, int channel, int dy, int dx)
{
    static const double weights[] = {0.204, 0.18, 0.124, 0.066, 0.028};
    double sum = 0;
    for (int k = -4; k <= 4; k++)
        sum += weights[k < 0 ? -k : k] * clamped(picture, y + dy * k, x + dx * k, channel);
    return sum;
}

EACH_ELEMENT(blur_across)
{
    return blur(in[0], y, x, channel, 0, 1);
}

EACH_ELEMENT(blur_down)
{
    return blur(in[0], y, x, channel, 1, 0);
}

/* The channels share their weights, which are most of the work. */
static void filter_pixel(const Array *picture, int y, int x, double *pixel)
{
    double sums[3] = {0}, total = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            double colour[3], squares = 0;
            for (int k = 0; k < 3; k++) {
                colour[k] = clamped(picture, y + dy, x + dx, k);
                double change = colour[k] - at(picture, y, x, k);
                squares += change * change;
            }
            double weight = exp(-0.125 * (dy * dy + dx * dx) - 50 * squares);
            for (int k = 0; k < 3; k++)
                sums[k] += weight * colour[k];
            total += weight;
        }
    }
    for (int k = 0; k < 3; k++)
        pixel[k] = sums[k] / total;
}

void filter_bilateral(const Array *const *inputs, Array *output)
{
    for (int y = 0; y < output->rows; y++)
        for (int x = 0; x < output->columns; x++)
            filter_pixel(inputs[0], y, x, &output->values[((size_t)y * output->columns + x) * 3]);
}

EACH_ELEMENT(warp_perspective)
{
    double depth = 4e-5 * y - 3e-5 * x + 1;
    return bilinear(clamped, in[0], (0.95 * y + 0.05 * x - 20) / depth,
                    (-0.04 * y + 0.97 * x + 30) / depth, channel);
}

/* The fluid ---------------------------------------------------------------------------------- */

static double upstream(const Array *field, const Array *velocity, int y, int x, int channel)
{
    return bilinear(wrapped, field, y - at(velocity, y, x, 0), x - at(velocity, y, x, 1), channel);
}

EACH_ELEMENT(advect_velocity)
{
    return upstream(in[0], in[0], y, x, channel) + at(in[1], y, x, channel);
}

EACH_ELEMENT(take_divergence)
{
    (void)channel;
    return wrapped(in[0], y + 1, x, 0) - at(in[0], y, x, 0) + wrapped(in[0], y, x + 1, 1) -
           at(in[0], y, x, 1);
}

EACH_ELEMENT(relax_pressure)
{
    double around = wrapped(in[0], y - 1, x, channel) + wrapped(in[0], y + 1, x, channel) +
                    wrapped(in[0], y, x - 1, channel) + wrapped(in[0], y, x + 1, channel);
    return (around - at(in[1], y, x, channel)) / 4;
}

EACH_ELEMENT(subtract_gradient)
{
    double before = wrapped(in[1], y - (channel == 0), x - (channel == 1), 0);
    return at(in[0], y, x, channel) - (at(in[1], y, x, 0) - before);
}

EACH_ELEMENT(advect_dye)
{
    return upstream(in[0], in[1], y, x, channel);
}

/* Primitives. Their outputs start as zeros. -------------------------------------------------- */

void count_in_cells(const Array *const *inputs, Array *output)
{
    const Array *positions = inputs[0];
    for (int i = 0; i < positions->rows; i++) {
        int row = (int)at(positions, i, 0, 0);
        int column = positions->columns > 1 ? (int)at(positions, i, 1, 0) : 0;
        output->values[row * output->columns + column]++;
    }
}

void sum_all(const Array *const *inputs, Array *output)
{
    for (size_t i = 0; i < inputs[0]->count; i++)
        output->values[0] += inputs[0]->values[i];
}

void sum_first(const Array *const *inputs, Array *output)
{
    for (size_t i = 0; i < inputs[0]->count; i++)
        output->values[i % inputs[0]->columns] += inputs[0]->values[i];
}

void sum_last(const Array *const *inputs, Array *output)
{
    for (size_t i = 0; i < inputs[0]->count; i++)
        output->values[i / inputs[0]->columns] += inputs[0]->values[i];
}

void sum_running(const Array *const *inputs, Array *output)
{
    double sum = 0;
    for (size_t i = 0; i < output->count; i++)
        output->values[i] = sum += inputs[0]->values[i];
}
