/* Graphs of operators on random inputs, each with a way to compute any element of its result on the
 * CPU. So a small one can be checked in full, and a large one by samples. */
#ifndef FK_SELFTEST_PROBLEMS_H
#define FK_SELFTEST_PROBLEMS_H

#include "selftest/arrays.h"

/* A square window over one square image, which is padded by half the window. */
typedef struct Sliding {
    int channels, side, window, stride;
    int features, groups; /* of a Conv */
} Sliding;

typedef struct Problem Problem;

struct Problem {
    fk_graph *graph;
    fk_value *input, *result;
    HostArray x, weights; /* the input's elements, and a constant's */
    Sliding sliding;
    double (*answer)(const Problem *problem, int offset);
    ErrorBound bound;
};

Problem pose_matmul(Exam *exam, int rows, int depth, int columns);
Problem pose_conv(Exam *exam, Sliding sliding);
Problem pose_max_pool(Exam *exam, Sliding sliding);
Problem pose_average_pool(Exam *exam, Sliding sliding);
Problem pose_row_sums(Exam *exam, int rows, int columns);
Problem pose_softmax(Exam *exam, int rows, int columns);
Problem pose_sin(Exam *exam, int count);
Problem pose_squares(Exam *exam, int side);

/* Conv, Relu, Mul by the input, and a kernel, which all fuse. The Conv must keep the shape. */
Problem pose_fused_layer(Exam *exam, Sliding sliding);

/* Compiles, uploads and runs, without waiting. */
void problem_start(Exam *exam, const Problem *problem);

/* Compares the first and the last element, and every `step`th between them. */
void expect_answers(Exam *exam, const Problem *problem, int step);

#endif
