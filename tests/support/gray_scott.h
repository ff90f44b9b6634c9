/* samples/kernels/gray-scott.glsl, on the CPU. */
#ifndef FK_TESTS_SUPPORT_GRAY_SCOTT_H
#define FK_TESTS_SUPPORT_GRAY_SCOTT_H

#include "support/support.h"

#define FEED 0.037
#define KILL 0.06

typedef struct Fields {
    int height, width;
    float *u, *v;
} Fields;

static inline Fields create_fields(int height, int width)
{
    size_t size = (size_t)height * (size_t)width * sizeof(float);
    return (Fields){height, width, test_memory(size), test_memory(size)};
}

static inline double wrapped(const Fields *fields, const float *field, int y, int x)
{
    int height = fields->height, width = fields->width;
    return field[(y + height) % height * width + (x + width) % width];
}

static inline double laplacian(const Fields *fields, const float *field, int y, int x)
{
    return wrapped(fields, field, y - 1, x) + wrapped(fields, field, y + 1, x) +
           wrapped(fields, field, y, x - 1) + wrapped(fields, field, y, x + 1) -
           4 * wrapped(fields, field, y, x);
}

static inline void step_on_cpu(Fields *fields, int steps)
{
    Fields next = create_fields(fields->height, fields->width);
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < fields->height * fields->width; i++) {
            int y = i / fields->width, x = i % fields->width;
            double u = fields->u[i], v = fields->v[i], reaction = u * v * v;
            next.u[i] =
                (float)(u + 0.2 * laplacian(fields, fields->u, y, x) - reaction + FEED * (1 - u));
            next.v[i] = (float)(v + 0.1 * laplacian(fields, fields->v, y, x) + reaction -
                                (FEED + KILL) * v);
        }
        Fields previous = *fields;
        *fields = next;
        next = previous;
    }
}

#endif
