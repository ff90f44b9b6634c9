#include "support/forms.h"

#include <stdio.h>

#include "layout/grid.h"
#include "support/internal.h"

typedef enum Way { INTO_NEW, INTO_EXISTING, IN_A_GRAPH, WAY_COUNT } Way;

/* One run of a case, and what it has to destroy. */
typedef struct Attempt {
    const FormCase *test;
    fk_device *device;
    fk_device_info info;
    size_t input_count, output_count;
    const char *choices; /* for the report */
    fk_error error;
    fk_kernel *kernels[2 * MAX_FORM_ITEMS + 1];
    fk_tensor *inputs[MAX_FORM_ITEMS], *outputs[MAX_FORM_ITEMS];
    fk_graph *graph;
    size_t kernel_count, draws;
    Host *results[MAX_FORM_ITEMS];
} Attempt;

/* On the host -------------------------------------------------------------------------------- */

Host *whole_numbers(fk_type type, Dims dims, int largest)
{
    Host *host = random_host(FK_TYPE_INT32, dims, -largest, largest);
    host->type = type;
    return host;
}

double beyond_edges(const Host *host, Edge edge, const int *indices)
{
    int within[FK_MAX_RANK];
    if (!host->count)
        return 0;
    for (int axis = 0; axis < host->dims.rank; axis++) {
        int size = host->dims.sizes[axis], index = indices[axis];
        if (edge == ZEROED && (index < 0 || index >= size))
            return 0;
        within[axis] =
            edge == WRAPPED ? (index % size + size) % size : (int)fmin(fmax(index, 0), size - 1);
    }
    return host->values[offset_at(host->dims, within)];
}

const char *glsl_type(fk_type type, int width)
{
    if (width == 1)
        return type == FK_TYPE_INT32 ? "int" : "float";
    return test_format("%svec%d", type == FK_TYPE_INT32 ? "i" : "", width);
}

Dims with_width(Dims dims, int width)
{
    if (width > 1)
        dims.sizes[dims.rank++] = width;
    return dims;
}

static Host *rearranged(const Host *host, double sign, bool is_reversed)
{
    Host *other = new_host(host->type, host->dims);
    for (size_t i = 0; i < host->count; i++)
        other->values[i] = sign * host->values[is_reversed ? host->count - 1 - i : i];
    return other;
}

/* Choices ------------------------------------------------------------------------------------ */

static void note(Attempt *attempt, const char *what, const char *choice)
{
    attempt->choices = test_format("%s\n  %s: %s", attempt->choices, what, choice);
}

static bool sometimes(Attempt *attempt, int chances, const char *choice)
{
    bool is_chosen = one_in(chances);
    if (is_chosen)
        note(attempt, "chosen", choice);
    return is_chosen;
}

static bool is_exact_in_halves(const Host *host)
{
    bool is = host->type == FK_TYPE_FLOAT32;
    for (size_t i = 0; is && i < host->count; i++)
        is = fabs(host->values[i]) <= 256 && fmod(host->values[i], 0.125) == 0;
    return is;
}

/* The least int has no negative, and a float texture holds neither it nor the greatest. */
static bool has_extreme_ints(const Host *host)
{
    bool has = false;
    for (size_t i = 0; host->type == FK_TYPE_INT32 && i < host->count; i++)
        has |= isinf(host->values[i]) != 0;
    return has;
}

static fk_spec spec_for(const Host *host, fk_spec choice)
{
    choice.shape = fk_dims_shape(&host->dims);
    choice.dtype = host->type == FK_TYPE_INT32 ? FK_INT32 : FK_FLOAT32;
    return choice;
}

static bool can_hold(const Attempt *attempt, fk_spec choice, const Host *host)
{
    fk_spec spec = spec_for(host, choice);
    if (spec.layout && attempt->info.target == FK_TARGET_ES100 && has_extreme_ints(host))
        return false;
    return (spec.storage != FK_STORAGE_F16 ||
            (attempt->info.half_floats && is_exact_in_halves(host))) &&
           fk_spec_resolve(&spec, attempt->info.target, &attempt->info.limits, NULL);
}

/* A layout and a storage that can hold each of the hosts. */
static fk_spec choose_spec(Attempt *attempt, const char *what, Host *const *hosts, size_t count)
{
    static const fk_storage storages[] = {FK_STORAGE_AUTO, FK_STORAGE_AUTO, FK_STORAGE_F16,
                                          FK_STORAGE_F32_IN_RGBA8};
    fk_spec spec;
    for (bool suits = false; !suits;) {
        spec = (fk_spec){.layout = (fk_layout)random_int(FK_LAYOUT_AUTO, FK_LAYOUT_IMAGE),
                         .storage = storages[random_int(0, COUNT_OF(storages) - 1)]};
        if (attempt->test->keeps_auto || one_in(4))
            spec.layout = FK_LAYOUT_AUTO;
        suits = true;
        for (size_t i = 0; i < count; i++)
            suits &= can_hold(attempt, spec, hosts[i]);
    }
    note(attempt, what,
         test_format("%s, %s", fk_layout_name(spec.layout), fk_storage_name(spec.storage)));
    return spec;
}

static fk_view reversing_view(const Host *host)
{
    int *strides = test_memory(FK_MAX_RANK * sizeof *strides);
    for (int axis = host->dims.rank - 1, step = -1; axis >= 0; step *= host->dims.sizes[axis--])
        strides[axis] = step;
    return (fk_view){fk_dims_shape(&host->dims), (int)host->count - 1, strides};
}

static fk_kernel *add_kernel(Attempt *attempt, const fk_kernel_desc *desc)
{
    return attempt->kernels[attempt->kernel_count++] =
               fk_kernel_create(attempt->device, desc, &attempt->error);
}

static fk_kernel *create_kernel(Attempt *attempt)
{
    static const char *const names[] = {"A", "B", "C"};
    const FormCase *test = attempt->test;
    fk_kernel_desc desc = {.source = test->source,
                           .inputs = {attempt->input_count ? names : NULL, attempt->input_count}};
    /* Only kernels with the same options are fused. */
    desc.check = !test->is_fused && sometimes(attempt, 8, "check");
    if (!test->is_fused && !test->error.status) {
        desc.safe = sometimes(attempt, 8, "safe");
        desc.unchecked = !desc.check && !desc.safe && sometimes(attempt, 8, "unchecked");
    }
    fk_kernel *kernel = add_kernel(attempt, &desc);
    if (test->setting.name)
        fk_kernel_set_numbers(kernel, test->setting.name, test->setting.numbers,
                              test->setting.count, &attempt->error);
    return kernel;
}

static fk_shape given_shape(const FormCase *test)
{
    return test->shape ? fk_dims_shape(test->shape) : (fk_shape){0};
}

/* Alone -------------------------------------------------------------------------------------- */

static fk_tensor *upload(Attempt *attempt, const Host *host, fk_spec choice)
{
    fk_spec spec = spec_for(host, choice);
    float *floats = test_memory(host->count * sizeof *floats);
    int32_t *ints = test_memory(host->count * sizeof *ints);
    for (size_t i = 0; i < host->count; i++) {
        floats[i] = (float)host->values[i];
        ints[i] = spec.dtype == FK_INT32 ? (int32_t)host->values[i] : 0;
    }
    fk_tensor_desc desc = {spec.shape, spec.dtype, spec.dtype == FK_INT32 ? (void *)ints : floats,
                           spec.layout, .storage = spec.storage};
    return fk_tensor_create(attempt->device, &desc, &attempt->error);
}

static Host *download(Attempt *attempt, fk_tensor *tensor)
{
    if (attempt->error.status)
        return NULL;
    const fk_spec *spec = fk_tensor_spec(tensor);
    bool is_int = spec->dtype == FK_INT32;
    Host *host = new_host(is_int ? FK_TYPE_INT32 : FK_TYPE_FLOAT32, fk_dims_from(spec->shape));
    void *elements = test_memory(host->count * sizeof(float));
    fk_tensor_read(tensor, elements, host->count * sizeof(float), &attempt->error);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = is_int ? (double)((int32_t *)elements)[i] : ((float *)elements)[i];
    return host;
}

static void run_alone(Attempt *attempt, Way way)
{
    const FormCase *test = attempt->test;
    fk_kernel *kernel = create_kernel(attempt);
    fk_view views[MAX_FORM_ITEMS] = {0};
    for (size_t i = 0; i < attempt->input_count; i++) {
        Host *input = test->inputs[i];
        fk_spec spec = choose_spec(attempt, "input", &input, 1);
        bool is_viewed = input->count && sometimes(attempt, 6, "a view of that");
        views[i] = is_viewed ? reversing_view(input) : (fk_view){0};
        attempt->inputs[i] = upload(attempt, rearranged(input, 1, is_viewed), spec);
    }
    fk_run_desc run = {.inputs = {attempt->inputs, attempt->input_count},
                       .views = views,
                       .view_count = attempt->input_count};
    if (!attempt->input_count)
        run = (fk_run_desc){0};

    fk_spec spec = choose_spec(attempt, "outputs", test->outputs, attempt->output_count);
    size_t draws = fk_device_get_stats(attempt->device).draws;
    if (way == INTO_NEW) {
        run.output = spec;
        run.output.shape = given_shape(test);
        fk_kernel_run_many(kernel, &run, attempt->outputs, attempt->output_count, &attempt->error);
    } else {
        for (size_t i = 0; i < attempt->output_count; i++) {
            const Host *output = test->outputs[i];
            attempt->outputs[i] =
                upload(attempt, whole_numbers(output->type, output->dims, 99), spec);
        }
        run.outputs = (fk_tensors){attempt->outputs, attempt->output_count};
        if (strstr(test->source, "@reduce") || strstr(test->source, "@scatter"))
            run.output.shape = given_shape(test);
        /* The second run finds what the first left in its textures. */
        fk_kernel_run_into(kernel, &run, &attempt->error);
        draws = fk_device_get_stats(attempt->device).draws;
        fk_kernel_run_into(kernel, &run, &attempt->error);
    }
    attempt->draws = fk_device_get_stats(attempt->device).draws - draws;
    for (size_t i = 0; i < attempt->output_count; i++)
        attempt->results[i] = download(attempt, attempt->outputs[i]);
}

/* In a graph --------------------------------------------------------------------------------- */

/* By an operator, or by a kernel that takes the last axis as a vector. */
static fk_value *negate(Attempt *attempt, fk_value *value, const char *what)
{
    if (attempt->error.status)
        return NULL;
    int width = fk_size_from_end(fk_value_shape(value), 1);
    if (width < 2 || width > 4 || one_in(2)) {
        note(attempt, what, "negated by an operator");
        return fk_graph_op(attempt->graph, &(fk_op_desc){"Neg", .inputs = FK_VALUES(value)},
                           &attempt->error);
    }
    note(attempt, what, "negated by a vector kernel");
    fk_kernel_desc desc = {.source = test_format("%s process() { return -A(); }",
                                                 glsl_type(fk_value_type(value), width)),
                           .inputs = FK_NAMES("A")};
    fk_node_desc node = {add_kernel(attempt, &desc), .inputs = FK_VALUES(value)};
    return fk_graph_kernel(attempt->graph, &node, &attempt->error);
}

static void run_graph(Attempt *attempt, fk_kernel *kernel, Config config, bool has_producers)
{
    const FormCase *test = attempt->test;
    fk_error *error = &attempt->error;
    fk_graph_destroy(attempt->graph);
    fk_graph *graph = attempt->graph = create_graph(attempt->device, config);
    fk_value *given[MAX_FORM_ITEMS] = {0}, *inputs[MAX_FORM_ITEMS], *outputs[MAX_FORM_ITEMS] = {0};
    Host *hosts[MAX_FORM_ITEMS] = {0};
    for (size_t i = 0; i < attempt->input_count; i++) {
        const Host *input = test->inputs[i];
        bool is_viewed = input->count && !test->is_fused && sometimes(attempt, 6, "a view");
        hosts[i] = rearranged(input, has_producers ? -1 : 1, is_viewed);
        inputs[i] = given[i] = add_host(graph, hosts[i], error);
        if (has_producers)
            inputs[i] = negate(attempt, inputs[i], "input");
        fk_view view = reversing_view(input);
        if (is_viewed)
            inputs[i] = fk_graph_view(graph, inputs[i], &view, error);
    }
    fk_node_desc node = {
        kernel, {attempt->input_count ? inputs : NULL, attempt->input_count}, given_shape(test)};
    fk_graph_kernel_many(graph, &node, outputs, attempt->output_count, error);
    for (size_t i = 0; i < attempt->output_count; i++) {
        if (config.appended)
            outputs[i] = negate(attempt, outputs[i], "output");
        fk_graph_output(graph, outputs[i], error);
    }
    for (size_t i = 0; i < attempt->input_count && !error->status; i++)
        write_host(graph, given[i], hosts[i], error);

    fk_graph_run(graph, error);
    size_t draws = fk_device_get_stats(attempt->device).draws;
    fk_graph_run(graph, error);
    attempt->draws = fk_device_get_stats(attempt->device).draws - draws;
    for (size_t i = 0; i < attempt->output_count && !error->status; i++) {
        Host *result = read_host(graph, outputs[i], error);
        attempt->results[i] = result && config.appended ? rearranged(result, -1, false) : result;
    }
}

/* Returns how many draws the producers added, if the case asks. */
static size_t run_in_graph(Attempt *attempt)
{
    const FormCase *test = attempt->test;
    fk_kernel *kernel = create_kernel(attempt);
    Config config = {.eager = sometimes(attempt, 3, "eager")};
    if (test->is_fused) {
        run_graph(attempt, kernel, config, false);
        size_t draws = attempt->draws;
        run_graph(attempt, kernel, config, true);
        return attempt->draws > draws ? attempt->draws - draws : 0;
    }
    bool is_extreme = has_extreme_ints(test->outputs[0]);
    config.appended = !is_extreme && one_in(2);
    config.graph.no_fusion = sometimes(attempt, 6, "no fusion");
    if (!is_extreme && one_in(3))
        config.graph.layout = (fk_layout)random_int(FK_LAYOUT_AUTO, FK_LAYOUT_IMAGE);
    if (sometimes(attempt, 6, "f32-in-rgba8"))
        config.graph.storage = FK_STORAGE_F32_IN_RGBA8;
    note(attempt, "layout", fk_layout_name(config.graph.layout));
    run_graph(attempt, kernel, config, true);
    return 0;
}

/* The verdict -------------------------------------------------------------------------------- */

static const Host *as_on_device(const Attempt *attempt, const Host *expected)
{
    Host *host = rearranged(expected, 1, false);
    double bound = ldexp(1, attempt->info.limits.int_bits);
    for (size_t i = 0; host->type == FK_TYPE_INT32 && i < host->count; i++)
        host->values[i] = fmin(fmax(host->values[i], -bound), bound - 1);
    return host;
}

/* What is wrong, or NULL. */
static const char *try_way(Attempt *attempt, Way way)
{
    const FormCase *test = attempt->test;
    size_t added_draws = 0;
    if (way == IN_A_GRAPH)
        added_draws = run_in_graph(attempt);
    else
        run_alone(attempt, way);
    if (attempt->error.status || test->error.status)
        return error_mismatch(&attempt->error, test->error);
    for (size_t i = 0; i < attempt->output_count; i++) {
        const char *problem =
            host_mismatch(attempt->results[i], as_on_device(attempt, test->outputs[i]), 0, 0);
        if (problem)
            return test_format("output %zu: %s", i, problem);
    }
    if (added_draws)
        return test_format("the producers were not fused, and added %zu draws", added_draws);
    return attempt->draws < test->least_draws ? test_format("it took %zu draws", attempt->draws)
                                              : NULL;
}

static void report(const Attempt *attempt, Way way, const char *problem)
{
    static const char *const ways[] = {"into new tensors", "into existing tensors", "in a graph"};
    fprintf(stderr, "%s\non %s%s, %s, with", attempt->test->source,
            fk_target_name(attempt->info.target),
            attempt->info.limits.no_float_textures ? " without float textures" : "", ways[way]);
    for (size_t i = 0; i < attempt->input_count; i++)
        fprintf(stderr, " %s", DIMS_TEXT(attempt->test->inputs[i]->dims));
    const char *plan = attempt->graph ? fk_graph_plan(attempt->graph, NULL, NULL) : NULL;
    fprintf(stderr, "%s\n%s%s\n", attempt->choices, plan ? plan : "", problem);
}

static void clear_away(Attempt *attempt)
{
    /* A second run may have left its own fault. */
    fk_device_finish(attempt->device, NULL);
    fk_graph_destroy(attempt->graph);
    for (size_t i = 0; i < attempt->kernel_count; i++)
        fk_kernel_destroy(attempt->kernels[i]);
    for (size_t i = 0; i < MAX_FORM_ITEMS; i++) {
        fk_tensor_destroy(attempt->inputs[i]);
        fk_tensor_destroy(attempt->outputs[i]);
    }
}

static size_t count_hosts(Host *const hosts[MAX_FORM_ITEMS])
{
    size_t count = 0;
    while (count < MAX_FORM_ITEMS && hosts[count])
        count++;
    return count;
}

void expect_form(const FormCase *test, Caller caller)
{
    int targets = (int)last_target() - FK_TARGET_ES100 + 1, first = random_int(0, targets - 1);
    for (Way way = test->is_fused ? IN_A_GRAPH : INTO_NEW; way < WAY_COUNT; way++) {
        fk_limits limits = test->limits;
        limits.no_float_textures |= one_in(8);
        fk_target target = (fk_target)(FK_TARGET_ES100 + (first + (int)way) % targets);
        Attempt attempt = {test, takes_case() ? find_device(target, limits) : NULL,
                           .input_count = count_hosts(test->inputs),
                           .output_count = count_hosts(test->outputs), .choices = ""};
        if (!attempt.device)
            continue;
        assert_true(fk_device_get_info(attempt.device, &attempt.info, NULL));
        const char *problem = try_way(&attempt, way);
        if (problem)
            report(&attempt, way, problem);
        clear_away(&attempt);
        if (problem)
            fail_at(caller);
    }
}
