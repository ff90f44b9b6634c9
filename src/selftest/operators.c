/* Are the operators right? Their shaders are the largest that fragkit writes. The sizes are large
 * enough for the tuned kernels, and leave a part of a block at every edge. */
#include <string.h>

#include "selftest/problems.h"

static void expect_solved(Exam *exam, Problem problem)
{
    problem_start(exam, &problem);
    expect_answers(exam, &problem, 1);
    const char *plan = fk_graph_plan(problem.graph, NULL, &exam->error);
    if (plan && strstr(plan, "tuned"))
        exam_remark(exam, "tuned");
}

static void check_matmul(Exam *exam, const void *variant)
{
    const int *sizes = variant;
    expect_solved(exam, pose_matmul(exam, sizes[0], sizes[1], sizes[2]));
}

static void check_conv(Exam *exam, const void *variant)
{
    expect_solved(exam, pose_conv(exam, *(const Sliding *)variant));
}

static void check_max_pool(Exam *exam, const void *variant)
{
    expect_solved(exam, pose_max_pool(exam, *(const Sliding *)variant));
}

static void check_average_pool(Exam *exam, const void *variant)
{
    expect_solved(exam, pose_average_pool(exam, *(const Sliding *)variant));
}

static void check_fused_layer(Exam *exam, const void *variant)
{
    expect_solved(exam, pose_fused_layer(exam, *(const Sliding *)variant));
}

static void check_row_sums(Exam *exam, const void *variant)
{
    const int *sizes = variant;
    expect_solved(exam, pose_row_sums(exam, sizes[0], sizes[1]));
}

static void check_softmax(Exam *exam, const void *variant)
{
    const int *sizes = variant;
    expect_solved(exam, pose_softmax(exam, sizes[0], sizes[1]));
}

static void check_sin(Exam *exam, const void *variant)
{
    expect_solved(exam, pose_sin(exam, *(const int *)variant));
}

static const Sliding DENSE = {
    .channels = 14, .side = 29, .window = 3, .stride = 1, .features = 18, .groups = 1};
static const Sliding DEPTHWISE = {
    .channels = 18, .side = 29, .window = 3, .stride = 1, .features = 18, .groups = 18};
static const Sliding STRIDED = {
    .channels = 3, .side = 45, .window = 3, .stride = 2, .features = 10, .groups = 1};
static const Sliding POINTWISE = {
    .channels = 22, .side = 19, .window = 1, .stride = 1, .features = 22, .groups = 1};
static const Sliding POOL = {.channels = 10, .side = 31, .window = 3, .stride = 2};

static const ExamCheck CHECKS[] = {
    {"MatMul", check_matmul, (const int[]){131, 45, 71}},
    {"Conv, dense", check_conv, &DENSE},
    {"ReduceSum of long rows", check_row_sums, (const int[]){5, 10007}},
    {"MaxPool", check_max_pool, &POOL},
    {"Conv, Relu, Mul and a kernel, fused", check_fused_layer, &POINTWISE},
    {"Conv, depthwise", check_conv, &DEPTHWISE},
    {"Conv, strided", check_conv, &STRIDED},
    {"MatMul of long rows", check_matmul, (const int[]){5, 3001, 7}},
    {"AveragePool", check_average_pool, &POOL},
    {"Softmax", check_softmax, (const int[]){37, 131}},
    {"Sin", check_sin, &(const int){251}},
};

const ExamGroup operators_group = {"operators", CHECKS, COUNT_OF(CHECKS)};
