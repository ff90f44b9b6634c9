/* Random cases, tensors on the host, and running one operator. */
#include "support/operators.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/internal.h"
#include "support/tuning.h"

static uint64_t random_state;
static unsigned rotation;
static const char *case_test = "";
static int case_number;

/* SplitMix64 */
static uint64_t random_bits(void)
{
    uint64_t bits = random_state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

bool start_case(const char *test, int number, int count)
{
    const char *seed = getenv("FRAGKIT_TEST_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 1;
    for (const char *c = test; *c; c++)
        random_state = random_bits() + (unsigned char)*c;
    if (number == 0)
        rotation = (unsigned)(random_bits() % 1000);
    random_state = (random_state + (uint64_t)number) * 0xD1342543DE82EF95U;
    case_test = test;
    case_number = number;
    return number < count * fmax(test_scale(), 1);
}

int random_int(int least, int most)
{
    assert_true(least <= most);
    return (int)(least + (int64_t)(random_bits() % (uint64_t)((int64_t)most - least + 1)));
}

double random_real(double least, double most)
{
    return least + (most - least) * ldexp((double)(random_bits() >> 11), -53);
}

bool one_in(int chances)
{
    return random_int(1, chances) == 1;
}

Dims random_dims(int least_rank, int most_rank, int largest)
{
    Dims dims = {.rank = random_int(least_rank, most_rank)};
    for (int axis = 0; axis < dims.rank; axis++)
        dims.sizes[axis] = random_int(1, largest);
    return dims;
}

size_t dims_count(Dims dims)
{
    return fk_shape_count(fk_dims_shape(&dims));
}

void index_at(Dims dims, size_t offset, int index[FK_MAX_RANK])
{
    for (int axis = dims.rank - 1; axis >= 0; axis--) {
        index[axis] = (int)(offset % (size_t)dims.sizes[axis]);
        offset /= (size_t)dims.sizes[axis];
    }
}

size_t offset_at(Dims dims, const int *index)
{
    size_t offset = 0;
    for (int axis = 0; axis < dims.rank; axis++) {
        assert_true(index[axis] >= 0 && index[axis] < dims.sizes[axis]);
        offset = offset * (size_t)dims.sizes[axis] + (size_t)index[axis];
    }
    return offset;
}

double broadcast_at(const Host *host, Dims dims, size_t offset)
{
    int index[FK_MAX_RANK] = {0};
    index_at(dims, offset, index);
    int *own = index + dims.rank - host->dims.rank;
    for (int axis = 0; axis < host->dims.rank; axis++)
        if (host->dims.sizes[axis] == 1)
            own[axis] = 0;
    return host->values[offset_at(host->dims, own)];
}

Host *new_host(fk_type type, Dims dims)
{
    Host *host = test_memory(sizeof *host);
    *host = (Host){.type = type, .dims = dims, .count = dims_count(dims)};
    host->values = test_memory(host->count * sizeof *host->values);
    return host;
}

Host *random_host(fk_type type, Dims dims, double least, double most)
{
    Host *host = new_host(type, dims);
    for (size_t i = 0; i < host->count; i++) {
        if (type == FK_TYPE_FLOAT32)
            host->values[i] = (float)random_real(least, most);
        else if (type == FK_TYPE_BOOL)
            host->values[i] = random_int(0, 1);
        else
            host->values[i] = random_int((int)ceil(least), (int)floor(most));
    }
    return host;
}

Host *host_of(fk_type type, Dims dims, const double *values, size_t count)
{
    Host *host = new_host(type, dims);
    assert_int_equal(count, host->count);
    for (size_t i = 0; i < count; i++)
        host->values[i] = type == FK_TYPE_FLOAT32 ? (float)values[i] : values[i];
    return host;
}

Host *host_of_ints(const int *items, int count)
{
    Host *host = new_host(FK_TYPE_INT64, DIMS(count));
    for (int i = 0; i < count; i++)
        host->values[i] = items[i];
    return host;
}

Host *as_constant(Host *host)
{
    host->constant = true;
    return host;
}

fk_attribute ints_attribute(const char *name, const int *items, int count)
{
    int64_t *ints = test_memory((size_t)count * sizeof *ints);
    for (int i = 0; i < count; i++)
        ints[i] = items[i];
    return (fk_attribute){name, .ints = count ? ints : NULL, .count = (size_t)count};
}

fk_attribute int_attribute(const char *name, int64_t item)
{
    int64_t *ints = test_memory(sizeof *ints);
    *ints = item;
    return (fk_attribute){name, .ints = ints, .count = 1};
}

fk_attribute float_attribute(const char *name, double item)
{
    float *floats = test_memory(sizeof *floats);
    *floats = (float)item;
    return (fk_attribute){name, .floats = floats, .count = 1};
}

Config next_config(void)
{
    /* Five, so that each meets every value of the other choices. */
    static const fk_layout layouts[] = {FK_LAYOUT_AUTO, FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED,
                                        FK_LAYOUT_PACKED4, FK_LAYOUT_UNPACKED};
    unsigned turn = rotation++;
    Config config = {.target = (fk_target)(FK_TARGET_ES100 + turn % 3),
                     .graph = {.layout = layouts[turn % 5], .no_fusion = turn % 4 == 0},
                     .appended = turn % 2 == 1};
    if (driver_lacks(config.target))
        config.target = FK_TARGET_ES300;
    config.eager = turn % 11 % 3 == 1;
    config.network = config.eager && turn % 13 < 7;
    if (config.eager) {
        config.graph.io_layout = turn % 11 == 4 ? config.graph.layout : FK_LAYOUT_AUTO;
        config.graph.layout = FK_LAYOUT_AUTO;
    }
    if (turn % 7 == 0)
        config.graph.storage = FK_STORAGE_F32_IN_RGBA8;
    config.limits.no_float_textures = turn % 21 == 0;
    return config;
}

const Config *next_eager_config(void)
{
    Config *config = test_memory(sizeof *config);
    Config turn = next_config();
    *config = (Config){.target = turn.target,
                       .graph.no_fusion = turn.graph.no_fusion,
                       .appended = turn.appended,
                       .eager = true,
                       .network = one_in(2)};
    return config;
}

const Config *context_after(const Config *previous)
{
    static const Config configs[] = {
        {.target = FK_TARGET_ES100}, {.target = FK_TARGET_ES300}, {.target = FK_TARGET_GL330}};
    return !previous ? configs : previous->target < last_target() ? previous + 1 : NULL;
}

fk_graph *create_graph(fk_device *device, Config config)
{
    fk_error error = {0};
    fk_graph *graph = fk_graph_create(device, &config.graph, &error);
    ASSERT_OK(&error);
    if (config.eager)
        tune_eagerly(graph);
    if (config.network)
        tune_as_network(graph);
    return graph;
}

static int64_t saturated(double value)
{
    return value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

static void *elements_of(const Host *host, fk_type type)
{
    char *elements = test_memory(host->count * sizeof(int64_t));
    for (size_t i = 0; i < host->count; i++) {
        void *element = elements + i * fk_type_size(type);
        double value = host->values[i];
        if (fk_type_dtype(type) == FK_FLOAT32)
            fk_convert_elements(FK_TYPE_FLOAT32, &(float){(float)value}, type, element, 1, NULL);
        else
            fk_convert_elements(FK_TYPE_INT64, &(int64_t){saturated(value)}, type, element, 1,
                                NULL);
    }
    return elements;
}

fk_value *add_host(fk_graph *graph, const Host *host, fk_error *error)
{
    fk_value_desc desc = {.shape = fk_dims_shape(&host->dims), .type = host->type};
    if (!host->constant)
        return fk_graph_input(graph, &desc, error);
    desc.data = elements_of(host, host->type);
    return fk_graph_constant(graph, &desc, error);
}

bool write_host(fk_graph *graph, fk_value *input, const Host *host, fk_error *error)
{
    void *elements = elements_of(host, fk_tensor_type(host->type));
    return fk_tensor_write(fk_graph_tensor(graph, input, error), elements,
                           host->count * sizeof(float), error);
}

Host *read_host(fk_graph *graph, fk_value *result, fk_error *error)
{
    fk_tensor *tensor = fk_graph_tensor(graph, result, error);
    if (!tensor)
        return NULL;
    Host *host = new_host(fk_value_type(result), fk_dims_of(result));
    void *elements = test_memory(host->count * sizeof(float));
    if (!fk_tensor_read(tensor, elements, host->count * sizeof(float), error))
        return NULL;
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = fk_type_dtype(host->type) == FK_FLOAT32
                              ? (double)((float *)elements)[i]
                              : (double)((int32_t *)elements)[i];
    return host;
}

static const char *describe(const Host *host)
{
    const char *text = "";
    for (int axis = 0; axis < host->dims.rank; axis++)
        text = test_format("%s%s%d", text, axis ? "," : "", host->dims.sizes[axis]);
    return test_format("%s [%s]", fk_type_name(host->type), text);
}

const char *host_mismatch(const Host *actual, const Host *expected, double absolute,
                          double relative)
{
    if (strcmp(describe(actual), describe(expected)) != 0)
        return test_format("got %s, expected %s", describe(actual), describe(expected));
    bool floats = fk_type_dtype(actual->type) == FK_FLOAT32;
    for (size_t i = 0; i < actual->count; i++) {
        double got = actual->values[i];
        double wanted = floats ? (float)expected->values[i] : expected->values[i];
        bool close =
            floats && isfinite(wanted) && fabs(got - wanted) <= absolute + relative * fabs(wanted);
        if (got != wanted && !close && !(isnan(got) && isnan(wanted)))
            return test_format("element %zu is %.9g, expected %.9g", i, got, wanted);
    }
    return NULL;
}

static size_t count_hosts(Host *const *hosts, size_t room)
{
    while (room && !hosts[room - 1])
        room--;
    return room;
}

static void print_hosts(const char *role, Host *const *hosts, size_t room)
{
    enum { SHOWN = 24 };
    for (size_t i = 0; i < room; i++) {
        const Host *host = hosts[i];
        if (!host)
            continue;
        fprintf(stderr, "  %s %zu: %s%s =", role, i, host->constant ? "constant " : "",
                describe(host));
        for (size_t j = 0; j < host->count && j < SHOWN; j++)
            fprintf(stderr, " %g", host->values[j]);
        fputs(host->count > SHOWN ? " ...\n" : "\n", stderr);
    }
}

static void print_case(const OpCase *test, Config config)
{
    fprintf(stderr, "%s, opset %d (after case %d of %s)\n", test->type, test->opset, case_number,
            case_test);
    fprintf(stderr, "  on %s%s, layout %s, storage %s, %s%s\n", fk_target_name(config.target),
            config.limits.no_float_textures ? " without float textures" : "",
            fk_layout_name(config.graph.layout), fk_storage_name(config.graph.storage),
            config.graph.no_fusion ? "unfused"
            : config.network       ? "fused, eager and in a network"
            : config.eager         ? "fused and eager"
                                   : "fused",
            config.appended ? ", with Neg" : "");
    for (const fk_attribute *a = test->attributes; a < test->attributes + MAX_OP_ITEMS; a++) {
        if (!a->name)
            continue;
        fprintf(stderr, "  %s = %s", a->name, a->text ? a->text : "");
        for (size_t i = 0; i < a->count; i++)
            fprintf(stderr, "%g ", a->ints ? (double)a->ints[i] : a->floats[i]);
        fputc('\n', stderr);
    }
    print_hosts("input", test->inputs, MAX_OP_INPUTS);
    print_hosts("expected", test->outputs, MAX_OP_ITEMS);
}

static bool is_constant_input(const OpCase *test, size_t index)
{
    fk_op_info info;
    return test->inputs[index]->constant || (index < 32 && fk_op_find_info(test->type, &info) &&
                                             (info.constant_inputs >> index & 1));
}

static void add_operator(fk_graph *graph, const OpCase *test, fk_value **inputs, fk_value **outputs,
                         size_t output_count, fk_error *error)
{
    size_t input_count = count_hosts(test->inputs, MAX_OP_INPUTS);
    for (size_t i = 0; i < input_count; i++) {
        if (!test->inputs[i])
            continue;
        Host host = *test->inputs[i];
        host.constant = is_constant_input(test, i);
        inputs[i] = add_host(graph, &host, error);
    }
    fk_attribute attributes[MAX_OP_ITEMS + 1];
    fk_op_desc desc = {test->type, test->opset, {inputs, input_count}, .attributes = attributes};
    for (size_t i = 0; i < MAX_OP_ITEMS; i++)
        if (test->attributes[i].name)
            attributes[desc.attribute_count++] = test->attributes[i];
    if (test->value)
        attributes[desc.attribute_count++] =
            (fk_attribute){"value", .tensor = add_host(graph, as_constant(test->value), error)};
    if (!input_count)
        desc.inputs.items = NULL;
    if (!desc.attribute_count)
        desc.attributes = NULL;
    if (test->find)
        fk_graph_add_operator(graph, test->find, &desc, outputs, output_count, error);
    else
        fk_graph_op_many(graph, &desc, outputs, output_count, error);
}

/* What is wrong, or NULL. */
static const char *try_case(fk_graph *graph, const OpCase *test, Config config)
{
    fk_error error = {0};
    fk_value *inputs[MAX_OP_INPUTS] = {0}, *outputs[MAX_OP_ITEMS] = {0};
    size_t count = count_hosts(test->outputs, MAX_OP_ITEMS);
    if (test->error.status)
        count = test->output_count ? (size_t)test->output_count : 1;
    add_operator(graph, test, inputs, outputs, count, &error);
    for (size_t i = 0; i < count && !error.status; i++) {
        if (config.appended && fk_value_type(outputs[i]) == FK_TYPE_FLOAT32)
            outputs[i] =
                fk_graph_op(graph, &(fk_op_desc){"Neg", .inputs = FK_VALUES(outputs[i])}, &error);
        fk_graph_output(graph, outputs[i], &error);
    }
    fk_graph_prepare(graph, &error);
    if (error.status || (test->error.status && !test->fails_in_run))
        return error_mismatch(&error, test->fails_in_run ? (Failure){0} : test->error);

    for (size_t i = 0; i < MAX_OP_INPUTS; i++)
        if (inputs[i] && !is_constant_input(test, i))
            write_host(graph, inputs[i], test->inputs[i], &error);
    fk_graph_run(graph, &error);
    for (size_t i = 0; i < count; i++) {
        Host *actual = read_host(graph, outputs[i], &error);
        if (!actual)
            return error_mismatch(&error, test->error);
        if (config.appended && actual->type == FK_TYPE_FLOAT32)
            for (size_t j = 0; j < actual->count; j++)
                actual->values[j] = -actual->values[j];
        const char *problem = test->outputs[i] ? host_mismatch(actual, test->outputs[i],
                                                               test->absolute, test->relative)
                                               : NULL;
        if (problem) {
            print_hosts("actual", &actual, 1);
            return test_format("output %zu: %s", i, problem);
        }
    }
    return error_mismatch(&error, test->error);
}

static void expect_case(const OpCase *test, Config config, Caller caller)
{
    fk_device *device = find_device(config.target, config.limits);
    if (!device)
        return;
    fk_graph *graph = create_graph(device, config);
    const char *problem = try_case(graph, test, config);
    if (!problem && test->is_tuned && !strstr(fk_graph_plan(graph, NULL, NULL), ", tuned"))
        problem = "no tuned kernel ran";
    fk_device_info info = {0};
    if (!problem && test->cpu_plan && fk_device_get_info(device, &info, NULL) && info.software &&
        !strstr(fk_graph_plan(graph, NULL, NULL), test->cpu_plan))
        problem = test_format("the plan does not say '%s'", test->cpu_plan);
    if (problem) {
        print_case(test, config);
        fk_plan_desc desc = {.shaders = getenv("FRAGKIT_TEST_SHADERS") != NULL};
        const char *plan = fk_graph_plan(graph, &desc, NULL);
        fprintf(stderr, "%s%s\n", plan ? plan : "", problem);
    }
    fk_graph_destroy(graph);
    if (problem)
        fail_at(caller);
}

static void expect_with_config(const OpCase *test, Config config, Caller caller)
{
    bool is_refusal = test->error.status && !test->fails_in_run; /* which compiles nothing */
    if (!is_refusal && !takes_case())
        return;
    expect_case(test, config, caller);
    if (test->error.status || !test->inputs[0] || test->inputs[0]->type == FK_TYPE_FLOAT32)
        return;
    OpCase of_constants = *test;
    for (size_t i = 0; i < MAX_OP_INPUTS; i++) {
        if (!test->inputs[i])
            continue;
        of_constants.inputs[i] = test_memory(sizeof(Host));
        *of_constants.inputs[i] = *test->inputs[i];
        as_constant(of_constants.inputs[i]);
    }
    expect_case(&of_constants, config, caller);
}

void expect_op(const OpCase *test, Caller caller)
{
    assert_true(test->error.status || count_hosts(test->outputs, MAX_OP_ITEMS));
    if (!test->everywhere) {
        expect_with_config(test, test->config ? *test->config : next_config(), caller);
        return;
    }
    for (const Config *config = context_after(NULL); config; config = context_after(config))
        expect_with_config(test, *config, caller);
}
