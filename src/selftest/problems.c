#include "selftest/problems.h"

#include <math.h>

#include "selftest/kernels.h"

/* A sum of 100,000 products of such whole numbers is still exact. */
enum { MOST_VALUE = 12 };

static HostArray random_values(Exam *exam, fk_shape shape)
{
    return array_at_random(exam, (fk_spec){.shape = shape}, -MOST_VALUE, MOST_VALUE);
}

static Problem pose(Exam *exam, fk_shape shape, double (*answer)(const Problem *, int))
{
    Problem problem = {.x = random_values(exam, shape), .answer = answer};
    problem.graph = exam_own_graph(exam, fk_graph_create(exam->device, NULL, &exam->error));
    problem.input = fk_graph_input(problem.graph, &(fk_value_desc){.shape = shape}, &exam->error);
    problem.result = problem.input;
    return problem;
}

static fk_value *add_weights(Exam *exam, Problem *problem, fk_shape shape)
{
    problem->weights = random_values(exam, shape);
    fk_value_desc desc = {.shape = shape, .data = array_elements(exam, problem->weights)};
    return fk_graph_constant(problem->graph, &desc, &exam->error);
}

/* Applies an operator to the result so far, and to `operand` if there is one. */
static void apply(Exam *exam, Problem *problem, fk_op_desc desc, fk_value *operand)
{
    fk_value *inputs[] = {problem->result, operand};
    desc.inputs = (fk_values){inputs, operand ? 2 : 1};
    problem->result = fk_graph_op(problem->graph, &desc, &exam->error);
}

/* Rows --------------------------------------------------------------------------------------- */

static double matmul_answer(const Problem *problem, int offset)
{
    int depth = problem->weights.spec.shape.dims[0], columns = problem->weights.spec.shape.dims[1];
    double sum = 0;
    for (int k = 0; k < depth; k++)
        sum += problem->x.values[offset / columns * depth + k] *
               problem->weights.values[k * columns + offset % columns];
    return sum;
}

Problem pose_matmul(Exam *exam, int rows, int depth, int columns)
{
    Problem problem = pose(exam, FK_SHAPE(rows, depth), matmul_answer);
    fk_value *weights = add_weights(exam, &problem, FK_SHAPE(depth, columns));
    apply(exam, &problem, (fk_op_desc){.type = "MatMul"}, weights);
    return problem;
}

static double row_sum_answer(const Problem *problem, int row)
{
    int columns = problem->x.spec.shape.dims[1];
    double sum = 0;
    for (int k = 0; k < columns; k++)
        sum += problem->x.values[row * columns + k];
    return sum;
}

Problem pose_row_sums(Exam *exam, int rows, int columns)
{
    Problem problem = pose(exam, FK_SHAPE(rows, columns), row_sum_answer);
    fk_attribute axes = {.name = "axes", FK_INTS(1)};
    apply(exam, &problem,
          (fk_op_desc){.type = "ReduceSum", .opset = 11, .attributes = &axes, .attribute_count = 1},
          NULL);
    return problem;
}

static double softmax_answer(const Problem *problem, int offset)
{
    int columns = problem->x.spec.shape.dims[1];
    double sum = 0;
    for (int k = 0; k < columns; k++)
        sum += exp(problem->x.values[offset / columns * columns + k]);
    return exp(problem->x.values[offset]) / sum;
}

Problem pose_softmax(Exam *exam, int rows, int columns)
{
    Problem problem = pose(exam, FK_SHAPE(rows, columns), softmax_answer);
    array_scale(problem.x, 0.25);
    problem.bound = (ErrorBound){1e-7, 1e-3}; /* ONNX's own */
    apply(exam, &problem, (fk_op_desc){.type = "Softmax"}, NULL);
    return problem;
}

/* Elements ----------------------------------------------------------------------------------- */

static double sin_answer(const Problem *problem, int offset)
{
    return sin(problem->x.values[offset]);
}

Problem pose_sin(Exam *exam, int count)
{
    Problem problem = pose(exam, FK_SHAPE(count), sin_answer);
    for (int i = 0; i < count; i++)
        problem.x.values[i] = ldexp(problem.x.values[i], i % 40 - 10);
    problem.bound.relative = 2e-6; /* from docs/operators.md */
    apply(exam, &problem, (fk_op_desc){.type = "Sin"}, NULL);
    return problem;
}

static double square_answer(const Problem *problem, int offset)
{
    return problem->x.values[offset] * problem->x.values[offset];
}

Problem pose_squares(Exam *exam, int side)
{
    Problem problem = pose(exam, FK_SHAPE(side, side), square_answer);
    apply(exam, &problem, (fk_op_desc){.type = "Mul"}, problem.input);
    return problem;
}

/* Windows ------------------------------------------------------------------------------------ */

static int result_side(const Sliding *sliding)
{
    return (sliding->side - 1) / sliding->stride + 1;
}

static int channel_of(const Sliding *sliding, int offset)
{
    return offset / (result_side(sliding) * result_side(sliding));
}

/* The element under one tap of the window of a result's element; NULL in the padding. */
static const double *under_tap(const Problem *problem, int offset, int channel, int tap)
{
    const Sliding *sliding = &problem->sliding;
    int side = result_side(sliding), pad = sliding->window / 2;
    int y = offset / side % side * sliding->stride - pad + tap / sliding->window;
    int x = offset % side * sliding->stride - pad + tap % sliding->window;
    if (y < 0 || y >= sliding->side || x < 0 || x >= sliding->side)
        return NULL;
    return &problem->x.values[(channel * sliding->side + y) * sliding->side + x];
}

static Problem pose_window(Exam *exam, const char *type, Sliding sliding,
                           double (*answer)(const Problem *, int))
{
    int window = sliding.window, pad = window / 2;
    Problem problem = pose(exam, FK_SHAPE(1, sliding.channels, sliding.side, sliding.side), answer);
    problem.sliding = sliding;
    const fk_attribute attributes[] = {{.name = "kernel_shape", FK_INTS(window, window)},
                                       {.name = "strides", FK_INTS(sliding.stride, sliding.stride)},
                                       {.name = "pads", FK_INTS(pad, pad, pad, pad)},
                                       {.name = "group", FK_INTS(sliding.groups)}};
    fk_op_desc desc = {
        .type = type, .attributes = attributes, .attribute_count = COUNT_OF(attributes)};
    fk_value *weights = NULL;
    if (sliding.groups)
        weights = add_weights(
            exam, &problem,
            FK_SHAPE(sliding.features, sliding.channels / sliding.groups, window, window));
    else
        desc.attribute_count--; /* A pool has no group. */
    apply(exam, &problem, desc, weights);
    return problem;
}

static double conv_answer(const Problem *problem, int offset)
{
    const Sliding *sliding = &problem->sliding;
    int feature = channel_of(sliding, offset), taps = sliding->window * sliding->window;
    int channels = sliding->channels / sliding->groups;
    int first_channel = feature / (sliding->features / sliding->groups) * channels;
    double sum = 0;
    for (int k = 0; k < channels * taps; k++) {
        const double *value = under_tap(problem, offset, first_channel + k / taps, k % taps);
        sum += value ? *value * problem->weights.values[feature * channels * taps + k] : 0;
    }
    return sum;
}

Problem pose_conv(Exam *exam, Sliding sliding)
{
    return pose_window(exam, "Conv", sliding, conv_answer);
}

static double max_pool_answer(const Problem *problem, int offset)
{
    const Sliding *sliding = &problem->sliding;
    double most = -INFINITY;
    for (int tap = 0; tap < sliding->window * sliding->window; tap++) {
        const double *value = under_tap(problem, offset, channel_of(sliding, offset), tap);
        most = value ? fmax(most, *value) : most;
    }
    return most;
}

Problem pose_max_pool(Exam *exam, Sliding sliding)
{
    return pose_window(exam, "MaxPool", sliding, max_pool_answer);
}

static double average_pool_answer(const Problem *problem, int offset)
{
    const Sliding *sliding = &problem->sliding;
    double sum = 0, count = 0;
    for (int tap = 0; tap < sliding->window * sliding->window; tap++) {
        const double *value = under_tap(problem, offset, channel_of(sliding, offset), tap);
        sum += value ? *value : 0;
        count += value != NULL;
    }
    return sum / count;
}

Problem pose_average_pool(Exam *exam, Sliding sliding)
{
    Problem problem = pose_window(exam, "AveragePool", sliding, average_pool_answer);
    problem.bound.relative = 1e-5; /* for the division, on OpenGL ES 2.0 too */
    return problem;
}

static double fused_layer_answer(const Problem *problem, int offset)
{
    return 0.5 * fmax(conv_answer(problem, offset), 0) * problem->x.values[offset] + 1;
}

Problem pose_fused_layer(Exam *exam, Sliding sliding)
{
    fk_kernel *kernel = kernel_create(exam, "float process() { return 0.5 * A() + 1.0; }", 1);
    Problem problem = pose_window(exam, "Conv", sliding, fused_layer_answer);
    apply(exam, &problem, (fk_op_desc){.type = "Relu"}, NULL);
    apply(exam, &problem, (fk_op_desc){.type = "Mul"}, problem.input);
    fk_node_desc node = {.kernel = kernel, .inputs = FK_VALUES(problem.result)};
    problem.result = fk_graph_kernel(problem.graph, &node, &exam->error);
    return problem;
}

/* Running ------------------------------------------------------------------------------------ */

void problem_start(Exam *exam, const Problem *problem)
{
    fk_graph_output(problem->graph, problem->result, &exam->error);
    array_write(exam, problem->x, fk_graph_tensor(problem->graph, problem->input, &exam->error));
    fk_graph_run(problem->graph, &exam->error);
    exam_end_on_error(exam);
}

void expect_answers(Exam *exam, const Problem *problem, int step)
{
    HostArray found =
        array_read(exam, fk_graph_tensor(problem->graph, problem->result, &exam->error));
    int last = found.count - 1;
    for (int i = 0; i < last; i += step)
        expect_element(exam, found, i, problem->answer(problem, i), problem->bound);
    expect_element(exam, found, last, problem->answer(problem, last), problem->bound);
}
