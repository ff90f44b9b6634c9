/* What a contest is about: some arrays, the steps that compute one from another, and who runs them.
 */
#ifndef FK_BENCH_SUBJECT_H
#define FK_BENCH_SUBJECT_H

#include "bench.h"

enum { MAX_BUFFERS = 10, MAX_STEPS = 24, MAX_READS = 2, MAX_ENTRIES = 4 };

/* A size up to this is part of a kernel's text, such as a grid's, and is never scaled. */
enum { LARGEST_FIXED_SIZE = 256 };

/* On the CPU. An axis that `dims` lacks has size 1. */
typedef struct Array {
    Dims dims;
    int rows, columns, channels;
    size_t count;
    double *values;
} Array;

/* The value of an input at a place from 0 to 1, given a random number from -1 to 1. */
typedef double Fill(double y, double x, int channel, double random);

typedef struct Buffer {
    Dims dims;
    Fill *fill; /* NULL if a step computes it. */
} Buffer;

typedef void Compute(const Array *const *inputs, Array *output);

typedef struct Stage {
    const char *name;              /* of its files; see find_shader */
    const char *inputs[MAX_READS]; /* as its shaders call them */
    Compute *compute;
    const char *defines; /* Lines that go before its shaders. */
    bool interpolates;   /* its first input */
    bool scatters;
} Stage;

/* Buffers are known by their indices. */
typedef struct Step {
    const Stage *stage;
    int inputs[MAX_READS], output;
} Step;

typedef enum Method { BY_KERNELS, BY_GRAPH, BY_HAND_WRITTEN_GL } Method;

typedef struct Entry {
    const char *name; /* For kernels, it also chooses their files. */
    Method method;
    bool is_yardstick; /* The others are compared with the fastest of these. */
    bool filtered;     /* It uses the sampler's linear filter, and drops out if that is unfit. */
    bool tenfold;
} Entry;

/* Its lists end with a zeroed item, or at their greatest length. */
typedef struct Subject {
    const char *part, *id;
    const Entry *entries;
    Buffer buffers[MAX_BUFFERS];
    Step steps[MAX_STEPS];
    bool periodic, no_blending;
    const int64_t *axis; /* of a graph's ReduceSum; NULL for all */
} Subject;

extern const Subject subjects[];
extern const size_t subject_count;

/* Prints the time of each of the subject's entries, and adds them to the report. */
bool hold_contest(const Subject *subject, const Settings *settings, Report *report,
                  fk_error *error);

int step_count(const Subject *subject);
int read_count(const Stage *stage);

/* The first step that has the same stage, and so can lend its program. */
int first_like(const Subject *subject, int step);

/* The text of NAME.FORM.glsl in bench/shaders, or NULL. */
const char *find_shader(const char *name, const char *form);

/* The same, or else that of NAME.glsl there or in samples/fluid. */
const char *find_kernel(const char *name, const char *form);

Fill fill_picture, fill_velocity, fill_faint, fill_random, fill_position;
Compute convert_colour, blur_across, blur_down, filter_bilateral, warp_perspective;
Compute advect_velocity, take_divergence, relax_pressure, subtract_gradient, advect_dye;
Compute count_in_cells, sum_all, sum_first, sum_last, sum_running;

#endif
