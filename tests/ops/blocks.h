/* Graphs whose sums are large enough to be computed in blocks, against plain loops in double
 * precision. Each case checks in its plan that they are. */
#ifndef FK_TESTS_OPS_BLOCKS_H
#define FK_TESTS_OPS_BLOCKS_H

#include <stdio.h>

#include "ops/long_loops.h"
#include "support/bench.h"

enum { ANY_LAYERS = -1 };

static const Config es100 = {.target = FK_TARGET_ES100}, es300 = {.target = FK_TARGET_ES300},
                    gl330 = {.target = FK_TARGET_GL330};
static const Config one_attachment = {FK_TARGET_ES300, .limits = {.outputs = 1}};
static const Config halves = {FK_TARGET_ES300, .graph = {.storage = FK_STORAGE_F16}};
static const Config small_textures = {FK_TARGET_ES300, .limits = {.texture_size = 64}};
static const Config short_loops = {FK_TARGET_ES300, .limits = {.loop_iterations = 25}};
static const Config wide_device = {FK_TARGET_ES300, .eager = true};
static const Config short_loops_es100 = {FK_TARGET_ES100, .limits = {.loop_iterations = 25}};
static const Config halves_es100 = {FK_TARGET_ES100, .graph = {.storage = FK_STORAGE_F16}};
static const Config small_textures_es100 = {FK_TARGET_ES100, .limits = {.texture_size = 64}};
static const Config one_attachment_es100 = {FK_TARGET_ES100, .limits = {.outputs = 1}};

typedef struct Trial {
    Bench *bench;
    bool has_halves;
} Trial;

static inline bool takes_trial(const Config *config)
{
    return !(config && driver_lacks(config->target)) && takes_case();
}

static inline Trial start_trial(const Config *config)
{
    config = config ? config : &es300;
    return (Trial){open_bench(*config), config->graph.storage == FK_STORAGE_F16};
}

static inline fk_value *add_op(Trial *trial, fk_op_desc desc)
{
    return fk_graph_op(trial->bench->graph, &desc, &trial->bench->error);
}

/* What the plan must say. */
typedef struct Path {
    int layers; /* of a kernel's blocks, given as many render targets; 0 if there are to be none */
    int passes; /* [any number] */
    int programs;     /* likewise */
    const char *line; /* or a part of one */
} Path;

static inline int count_programs(const char *plan)
{
    static const char first[] = "#version", last[] = "}\n\n";
    int count = 0;
    for (const char *at = plan; (at = strstr(at, first)); at++) {
        const char *end = strstr(strstr(at, "void main"), last);
        count += strstr(plan, test_format("%.*s", (int)(end - at), at)) == at;
    }
    return count;
}

static inline const char *path_mismatch(const char *plan, Path path)
{
    if ((strstr(plan, ", tuned") != NULL) != (path.layers != 0))
        return path.layers ? "no kernel works in blocks" : "a kernel works in blocks";
    const char *layers = path.layers > 1 ? test_format(" in %d layers", path.layers) : " layers";
    if (path.layers != ANY_LAYERS && (strstr(plan, layers) != NULL) != (path.layers > 1))
        return test_format("expected blocks of %d layers", path.layers);
    if (path.passes && !strstr(plan, test_format("\n%d pass", path.passes)))
        return test_format("expected %d passes", path.passes);
    if (path.programs && count_programs(plan) != path.programs)
        return test_format("expected %d programs", path.programs);
    if (path.line && !strstr(plan, path.line))
        return test_format("expected \"%s\"", path.line);
    return NULL;
}

static inline void finish_trial(Trial *trial, fk_value *y, const Host *expected, Path path)
{
    Bench *bench = trial->bench;
    fk_device_info info = {0};
    fk_device_get_info(bench->device, &info, &bench->error);
    result(bench, y);
    run_bench(bench);
    const Host *actual = read_host(bench->graph, y, &bench->error);
    const char *plan = fk_graph_plan(bench->graph, &(fk_plan_desc){.shaders = true}, &bench->error);
    const char *problem = bench->error.status ? bench->error.message : NULL;
    if (!problem)
        problem = host_mismatch(actual, expected, 0, trial->has_halves ? 0x1p-10 : 0);
    /* A GPU's registers decide the height, and its width the parts. */
    if (!info.software && path.layers)
        path = (Path){.layers = ANY_LAYERS};
    if (path.layers > info.limits.outputs)
        path.layers = ANY_LAYERS;
    if (!problem)
        problem = path_mismatch(plan, path);
    if (problem)
        fprintf(stderr, "%s%s\n", plan ? plan : "", problem);
    fk_graph_destroy(bench->graph);
    assert_null(problem);
}

/* Small whole numbers, whose sums are exact in any order. */
static inline Host *whole_numbers(Dims dims)
{
    Host *host = random_host(FK_TYPE_INT32, dims, -7, 7);
    host->type = F32;
    return host;
}

#endif
