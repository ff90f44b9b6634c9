/* The GLFW sample, against the same simulation and colouring on the CPU. Needs a display. */
#include "sample.h"
#include "support/gray_scott.h"

enum { GRID = 192, ZOOM = 3, FRAMES = 10, STEPS_PER_FRAME = 20, DROPS = 24 };

static Fields seed(void)
{
    Fields fields = create_fields(GRID, GRID);
    for (int i = 0; i < GRID * GRID; i++) {
        int y = i / GRID, x = i % GRID;
        for (int drop = 0; drop < DROPS; drop++) {
            double angle = 2.39996323 * drop, radius = 0.45 * sqrt((drop + 0.5) / DROPS);
            if (hypot(x - GRID * (0.5 + radius * cos(angle)),
                      y - GRID * (0.5 + radius * sin(angle))) < 4)
                fields.v[i] = 0.25f;
        }
        fields.u[i] = 1 - 2 * fields.v[i];
    }
    return fields;
}

static double blend(double a, double b, double low, double high, double at)
{
    double t = fmin(fmax((at - low) / (high - low), 0), 1);
    return a + (b - a) * t * t * (3 - 2 * t);
}

static double colour(const Fields *fields, int y, int x, int channel)
{
    static const double deep[] = {0.03, 0.07, 0.16}, middle[] = {0.05, 0.5, 0.55},
                        high[] = {1.0, 0.82, 0.5};
    double height = wrapped(fields, fields->v, y, x);
    double slope =
        wrapped(fields, fields->v, y + 1, x + 1) - wrapped(fields, fields->v, y - 1, x - 1);
    double plain = blend(blend(deep[channel], middle[channel], 0.02, 0.2, height), high[channel],
                         0.2, 0.36, height);
    return fmin(plain * (1 + 1.5 * slope), 1);
}

TEST(the_window_shows_the_simulation)
{
    char *path = picture_path("reaction");
    run_sample("reaction-window", test_format("%d", FRAMES), path);
    HostTensor screenshot = take_picture(path, GRID * ZOOM, GRID * ZOOM, 3);

    Fields fields = seed();
    step_on_cpu(&fields, FRAMES * STEPS_PER_FRAME);
    /* The middle pixel of each cell is not blended with its neighbours. */
    for (int y = 0; y < GRID; y++)
        for (int x = 0; x < GRID; x++)
            for (int channel = 0; channel < 3; channel++)
                ASSERT_NEAR(pixel(&screenshot, y * ZOOM + 1, x * ZOOM + 1, channel),
                            colour(&fields, y, x, channel), 2.0 / 255);
    host_tensor_free(&screenshot);
}

SUITE(cmocka_unit_test(the_window_shows_the_simulation))
