#include <stdio.h>
#include <string.h>

#include "link/embedded.h"
#include "subject.h"

/* Stages ------------------------------------------------------------------------------------- */

static const Stage colour = {"colour", {"A"}, .compute = convert_colour};
static const Stage across = {
    "gaussian", {"A"}, blur_across, "#define DY 0\n#define DX 1\n", .interpolates = true};
static const Stage down = {
    "gaussian", {"A"}, blur_down, "#define DY 1\n#define DX 0\n", .interpolates = true};
static const Stage bilateral = {"bilateral", {"A"}, .compute = filter_bilateral};
static const Stage warp = {"warp", {"A"}, warp_perspective, .interpolates = true};

static const Stage advect = {"advect", {"V", "Force"}, advect_velocity, .interpolates = true};
static const Stage divergence = {"divergence", {"V"}, .compute = take_divergence};
static const Stage jacobi = {"jacobi", {"P", "Divergence"}, .compute = relax_pressure};
static const Stage project = {"project", {"V", "P"}, .compute = subtract_gradient};
static const Stage dye = {"dye", {"Dye", "V"}, advect_dye, .interpolates = true};

static const Stage deposit = {"deposit", {"A"}, count_in_cells, .scatters = true};
static const Stage histogram = {"histogram", {"A"}, count_in_cells, .scatters = true};
static const Stage all = {"sum_all", {"A"}, .compute = sum_all};
static const Stage first = {"sum_first", {"A"}, .compute = sum_first};
static const Stage last = {"sum_last", {"A"}, .compute = sum_last};
static const Stage running = {"running_sum", {"A"}, .compute = sum_running};

/* Entries ------------------------------------------------------------------------------------ */

/* clang-format off */
#define HAND {"hand", BY_HAND_WRITTEN_GL, .is_yardstick = true}
#define FILTERED {"filtered", BY_HAND_WRITTEN_GL, .is_yardstick = true, .filtered = true}
#define KERNELS(form) {form, .method = BY_KERNELS}

static const Entry both_forms[MAX_ENTRIES] = {HAND, KERNELS("vector"), KERNELS("scalar")};
static const Entry with_filter[MAX_ENTRIES] = {HAND, FILTERED, KERNELS("vector"),
                                               KERNELS("scalar")};
static const Entry against_points[MAX_ENTRIES] = {HAND, KERNELS("kernel")};
static const Entry against_graph[MAX_ENTRIES] = {{"graph", BY_GRAPH, .is_yardstick = true},
                                                 KERNELS("kernel")};
static const Entry two_sizes[MAX_ENTRIES] = {{"base", BY_KERNELS, .is_yardstick = true},
                                             {"tenfold", BY_KERNELS, .tenfold = true}};

/* Subjects ----------------------------------------------------------------------------------- */

#define GIVEN(how, ...) {{{__VA_ARGS__}}, how}
#define COMPUTED(...) {{{__VA_ARGS__}}, NULL}
#define PICTURE 1080, 1920, 3
#define GRID 512, 512
#define ONE_STEP(stage) .steps = {{&stage, {0}, 1}}

/* A step of the fluid leaves its inputs as they were, so that every run has one right result. */
enum { VELOCITY, FORCE, PRESSURE, DYE, ADVECTED, DIVERGENCE, PING, PONG, PROJECTED, NEW_DYE };

#define JACOBI_2(from) {&jacobi, {from, DIVERGENCE}, PING}, {&jacobi, {PING, DIVERGENCE}, PONG}
#define JACOBI_4(from) JACOBI_2(from), JACOBI_2(PONG)

const Subject subjects[] = {
    {"pictures", "colour", both_forms, {GIVEN(fill_picture, PICTURE), COMPUTED(PICTURE)},
     ONE_STEP(colour)},
    {"pictures", "gaussian", with_filter,
     {GIVEN(fill_picture, PICTURE), COMPUTED(PICTURE), COMPUTED(PICTURE)},
     .steps = {{&across, {0}, 1}, {&down, {1}, 2}}},
    {"pictures", "bilateral", both_forms, {GIVEN(fill_picture, PICTURE), COMPUTED(PICTURE)},
     ONE_STEP(bilateral)},
    {"pictures", "warp", with_filter, {GIVEN(fill_picture, PICTURE), COMPUTED(PICTURE)},
     ONE_STEP(warp)},

    {"fluid", "fluid", with_filter,
     {[VELOCITY] = GIVEN(fill_velocity, GRID, 2), [FORCE] = GIVEN(fill_faint, GRID, 2),
      [PRESSURE] = GIVEN(fill_faint, GRID), [DYE] = GIVEN(fill_picture, GRID, 3),
      [ADVECTED] = COMPUTED(GRID, 2), [DIVERGENCE] = COMPUTED(GRID),
      [PING] = COMPUTED(GRID), [PONG] = COMPUTED(GRID),
      [PROJECTED] = COMPUTED(GRID, 2), [NEW_DYE] = COMPUTED(GRID, 3)},
     {{&advect, {VELOCITY, FORCE}, ADVECTED},
      {&divergence, {ADVECTED}, DIVERGENCE},
      JACOBI_4(PRESSURE), JACOBI_4(PONG), JACOBI_4(PONG), JACOBI_4(PONG), JACOBI_4(PONG),
      {&project, {ADVECTED, PONG}, PROJECTED},
      {&dye, {DYE, PROJECTED}, NEW_DYE}},
     .periodic = true},

    {"deposit", "deposit", against_points, {GIVEN(fill_position, 100000, 2), COMPUTED(256, 256)},
     ONE_STEP(deposit)},

    {"primitives", "reduce_all", against_graph, {GIVEN(fill_random, 1024, 1024), COMPUTED(0)},
     ONE_STEP(all)},
    {"primitives", "reduce_last", against_graph, {GIVEN(fill_random, 1024, 1024), COMPUTED(1024)},
     ONE_STEP(last), .axis = &(const int64_t){1}},
    {"primitives", "reduce_first", against_graph, {GIVEN(fill_random, 1024, 1024), COMPUTED(1024)},
     ONE_STEP(first), .axis = &(const int64_t){0}},
    {"primitives", "reduce_odd", against_graph, {GIVEN(fill_random, 1023, 1025), COMPUTED(0)},
     ONE_STEP(all)},
    {"primitives", "reduce_growth", two_sizes, {GIVEN(fill_random, 1024, 1024), COMPUTED(0)},
     ONE_STEP(all)},
    {"primitives", "scan_growth", two_sizes, {GIVEN(fill_random, 1 << 20), COMPUTED(1 << 20)},
     ONE_STEP(running)},
    {"primitives", "scatter_growth", two_sizes,
     {GIVEN(fill_position, 100000, 2), COMPUTED(256, 256)}, ONE_STEP(deposit)},
    {"primitives", "unblended_growth", two_sizes, {GIVEN(fill_position, 10000), COMPUTED(256)},
     ONE_STEP(histogram), .no_blending = true},
};
/* clang-format on */

const size_t subject_count = sizeof subjects / sizeof *subjects;

int step_count(const Subject *subject)
{
    int count = 0;
    while (count < MAX_STEPS && subject->steps[count].stage)
        count++;
    return count;
}

int read_count(const Stage *stage)
{
    int count = 0;
    while (count < MAX_READS && stage->inputs[count])
        count++;
    return count;
}

int first_like(const Subject *subject, int step)
{
    int earliest = 0;
    while (subject->steps[earliest].stage != subject->steps[step].stage)
        earliest++;
    return earliest;
}

/* Shaders ------------------------------------------------------------------------------------ */

extern const EmbeddedLibrary bench_shaders[], fluid_kernels[];

static const char *find_in(const EmbeddedLibrary *files, const char *name, const char *form)
{
    char wanted[64];
    snprintf(wanted, sizeof wanted, "<%s%s%s.glsl>", name, form ? "." : "", form ? form : "");
    while (files->name && strcmp(files->name, wanted) != 0)
        files++;
    return files->text;
}

const char *find_shader(const char *name, const char *form)
{
    return find_in(bench_shaders, name, form);
}

const char *find_kernel(const char *name, const char *form)
{
    const char *text = find_shader(name, form);
    if (!text)
        text = find_in(bench_shaders, name, NULL);
    return text ? text : find_in(fluid_kernels, name, NULL);
}
