/* Graphs whose sums are large enough to be computed in blocks, against plain loops in double
 * precision. Each case checks in its plan that they are. */
#ifndef FK_TESTS_OPS_BLOCKS_H
#define FK_TESTS_OPS_BLOCKS_H

#include <stdio.h>

#include "ops/long_loops.h"

enum { MOST_FEEDS = 8, ANY_LAYERS = -1 };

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
    fk_graph *graph;
    fk_error error;
    bool has_halves, is_for_gpu;
    int render_targets;
    const Host *feeds[MOST_FEEDS];
    fk_value *inputs[MOST_FEEDS];
    int feed_count;
} Trial;

static inline bool takes_trial(const Config *config)
{
    return !(config && driver_lacks(config->target)) && takes_case();
}

static inline Trial start_trial(const Config *config)
{
    config = config ? config : &es300;
    fk_device *device = find_device(config->target, config->limits);
    if (!device)
        skip_test("the test needs a device");
    Trial trial = {.has_halves = config->graph.storage == FK_STORAGE_F16};
    fk_device_info info = {0};
    fk_device_get_info(device, &info, &trial.error);
    trial.render_targets = info.limits.outputs;
    trial.is_for_gpu = !info.software;
    trial.graph = create_graph(device, *config);
    return trial;
}

static inline fk_value *feed(Trial *trial, const Host *host)
{
    fk_value *value = add_host(trial->graph, host, &trial->error);
    if (!host->constant) {
        assert_true(trial->feed_count < MOST_FEEDS);
        trial->feeds[trial->feed_count] = host;
        trial->inputs[trial->feed_count++] = value;
    }
    return value;
}

static inline fk_value *apply(Trial *trial, fk_op_desc desc)
{
    return fk_graph_op(trial->graph, &desc, &trial->error);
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

static inline void finish_trial(Trial *trial, fk_value *result, const Host *expected, Path path)
{
    fk_graph_output(trial->graph, result, &trial->error);
    for (int i = 0; i < trial->feed_count; i++)
        write_host(trial->graph, trial->inputs[i], trial->feeds[i], &trial->error);
    fk_graph_run(trial->graph, &trial->error);
    const Host *actual = read_host(trial->graph, result, &trial->error);
    const char *plan = fk_graph_plan(trial->graph, &(fk_plan_desc){.shaders = true}, &trial->error);
    const char *problem = trial->error.status ? trial->error.message : NULL;
    if (!problem)
        problem = host_mismatch(actual, expected, 0, trial->has_halves ? 0x1p-10 : 0);
    /* A GPU's registers decide the height, and its width the parts. */
    if (trial->is_for_gpu && path.layers)
        path = (Path){.layers = ANY_LAYERS};
    if (path.layers > trial->render_targets)
        path.layers = ANY_LAYERS;
    if (!problem)
        problem = path_mismatch(plan, path);
    if (problem)
        fprintf(stderr, "%s%s\n", plan ? plan : "", problem);
    fk_graph_destroy(trial->graph);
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
