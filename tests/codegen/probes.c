#include "probes.h"

#include "layout/layout.h"

static int index_count(fk_shape shape)
{
    return shape.rank ? shape.rank : 1;
}

int size_at(fk_shape shape, int axis)
{
    return shape.rank ? shape.dims[axis] : 1;
}

Indices indices_at(fk_shape shape, int offset)
{
    Indices indices = {.rank = index_count(shape)};
    for (int axis = indices.rank - 1; axis >= 0; axis--) {
        indices.at[axis] = offset % size_at(shape, axis);
        offset /= size_at(shape, axis);
    }
    return indices;
}

int offset_of(fk_shape shape, Indices indices)
{
    int offset = 0;
    for (int axis = 0; axis < indices.rank; axis++)
        offset = offset * size_at(shape, axis) + indices.at[axis];
    return offset;
}

static const char *coordinate(int rank, int axis)
{
    return rank < 2 ? "c" : test_format("c.%c", "xyzwuv"[axis]);
}

static const char *array_digits(fk_shape shape)
{
    const char *text = "0";
    for (int axis = 0; axis < index_count(shape); axis++)
        text = test_format("(10 * %s + m[%d])", text, axis);
    return text;
}

static const char *coordinate_digits(fk_shape shape)
{
    const char *text = "0";
    for (int axis = 0; axis < index_count(shape); axis++)
        text = test_format("(10 * %s + %s)", text, coordinate(shape.rank, axis));
    return text;
}

static const char *exchanged_coordinates(int rank)
{
    const char *text = "";
    for (int axis = 0; axis < rank; axis++) {
        int other = rank >= 2 && axis >= rank - 2 ? 2 * rank - 3 - axis : axis;
        text = test_format("%s%s%s", text, axis ? ", " : "", coordinate(rank, other));
    }
    return text;
}

static bool applies(const Probe *probe, const Scene *scene)
{
    int rank = scene->shapes[0].rank;
    return rank >= probe->least_rank && (!probe->most_rank || rank <= probe->most_rank);
}

static const char *kernel_source(const Scene *scene, const fk_spec *output, const Probe *probes,
                                 size_t count)
{
    fk_shape shape = output->shape;
    const char *branches = "";
    for (size_t i = 0; i < count; i++)
        if (applies(&probes[i], scene))
            branches =
                test_format("%s  if (probe == %zu) { %s }\n", branches, i, probes[i].statements);
    return test_format("#define WIDTH %d\n"
                       "#define HEIGHT %d\n"
                       "#define DIGITS(m) %s\n"
                       "#define DIGITS_B(m) %s\n"
                       "#define C_DIGITS %s\n"
                       "#define C_EXCHANGED %s\n"
                       "uniform int probe;\n"
                       "void main() {\n"
                       "  int idx[RANK], a[RANK], b[%d];\n"
                       "  toVec(TexCoords, idx);\n"
                       "  int offset = coordsToOffset(TexCoords, WIDTH, HEIGHT);\n"
                       "  %s c = getOutputCoords();\n"
                       "  %s result;\n"
                       "%s"
                       "  setOutput(result);\n"
                       "}\n",
                       output->width, output->height, array_digits(shape),
                       array_digits(scene->shapes[1]), coordinate_digits(shape),
                       exchanged_coordinates(shape.rank), index_count(scene->shapes[1]),
                       shape.rank < 2 ? "int" : test_format("ivec%d", shape.rank),
                       output->layout == FK_LAYOUT_PACKED ? "vec4" : "float", branches);
}

static fk_tensor *counting_tensor(fk_device *device, fk_shape shape, fk_layout layout,
                                  fk_error *error)
{
    size_t count = fk_shape_count(shape);
    float *values = test_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i + 1);
    fk_tensor_desc desc = {.shape = shape, .layout = layout, .data = values};
    return fk_tensor_create(device, &desc, error);
}

/* Leaves a wrong element in `error`, so that everything is freed before the test fails. */
static void check_probe(const Scene *scene, const Probe *probe, fk_tensor *output, fk_error *error)
{
    fk_shape shape = scene->shapes[0];
    size_t count = fk_shape_count(shape);
    float *actual = test_memory(count * sizeof *actual);
    fk_tensor_read(output, actual, count * sizeof *actual, error);
    for (size_t i = 0; i < count; i++) {
        double expected = probe->expected(scene, indices_at(shape, (int)i));
        if (actual[i] != expected)
            fk_error_set(error, FK_ERROR_CHECK, "`%s` gives %g for element %zu, not %g",
                         probe->statements, actual[i], i, expected);
    }
}

static void run_on(fk_device *device, const Scene *scene, fk_layout layout, const Probe *probes,
                   size_t count, fk_error *error)
{
    fk_tensor *inputs[SCENE_INPUTS];
    for (size_t i = 0; i < SCENE_INPUTS; i++)
        inputs[i] = counting_tensor(device, scene->shapes[i], layout, error);
    fk_run_desc run = {.inputs = {inputs, SCENE_INPUTS},
                       .output = {.shape = scene->shapes[0], .layout = layout}};
    fk_spec output = run.output;
    fk_spec_resolve(&output, FK_TARGET_AUTO, NULL, error);
    fk_kernel_desc desc = {.source = kernel_source(scene, &output, probes, count),
                           .inputs = FK_NAMES("A", "B", "C", "D")};
    fk_kernel *kernel = fk_kernel_create(device, &desc, error);
    for (size_t i = 0; i < count; i++) {
        if (!applies(&probes[i], scene))
            continue;
        fk_kernel_set_int(kernel, "probe", (int32_t)i, error);
        fk_tensor *result = fk_kernel_run(kernel, &run, error);
        check_probe(scene, &probes[i], result, error);
        fk_tensor_destroy(result);
    }
    fk_kernel_destroy(kernel);
    for (size_t i = 0; i < SCENE_INPUTS; i++)
        fk_tensor_destroy(inputs[i]);
}

void run_probes(const Scene *scene, fk_layout layout, const Probe *probes, size_t count)
{
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        fk_device *device = find_device(target, (fk_limits){0});
        if (device)
            run_on(device, scene, layout, probes, count, &error);
        if (error.status != FK_OK)
            fail_msg("%s %s on %s: %s", fk_layout_name(layout),
                     fk_shape_text(scene->shapes[0]).text, fk_target_name(target), error.message);
    }
}
