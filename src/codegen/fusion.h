/* Building the entry: the one function that computes all of a shader's kernels for a position. */
#ifndef FK_CODEGEN_FUSION_H
#define FK_CODEGEN_FUSION_H

#include "codegen/accessors.h"

/* A place in a shape. */
typedef struct Point {
    fk_shape shape;
    Indices indices;
    Expr *offset; /* in row-major order, where that is at hand; else NULL */
} Point;

typedef struct Fusion Fusion;
typedef Expr *KernelAt(Fusion *fusion, const Kernel *kernel, const Point *point);

struct Fusion {
    Code *code;
    const Linker *linker;
    Function **entries; /* of each kernel */
    KernelAt *compute;  /* fk_phase_at, whose loops in turn ask for the stages before it */
    bool is_fed;        /* `main` sets what A() gives for a tensor */
    /* The values of stages that are in scope. What leaves a scope restores the count. */
    VECTOR(struct StageValue) values;
};

/* stages.c */

/* A call of the kernel's `process` at a point of its domain, after all that it needs. `outs` are
 * the arguments for its `out` parameters. */
Expr *fk_call_process(Fusion *fusion, const Kernel *kernel, const Point *point, Expr *const *outs);

/* The input's element at a point that it broadcasts to, or else its vector there. */
Expr *fk_input_at(Fusion *fusion, KernelInput *input, const Point *point, bool is_vector);

/* What a kernel of one output gives at a point of its phase. */
Expr *fk_result_at(Fusion *fusion, const Kernel *kernel, const Point *point);

/* One of the elements of that, at a point with an index for a vector's axis too. */
Expr *fk_element_at(Fusion *fusion, const Kernel *kernel, const Point *point);

/* All of a scalar kernel's last axis, at a point with no index for that. */
Expr *fk_vector_at(Fusion *fusion, const Kernel *kernel, const Point *point);

Expr *fk_component(Code *code, Expr *vector, Expr *index);

/* primitives.c */

/* A total or a running total at a point of the phase's output; or just what `process` gives. */
Expr *fk_phase_at(Fusion *fusion, const Kernel *kernel, const Point *point);

/* Gives a scatter's cell and its value, at a point of its domain. */
void fk_place_at(Fusion *fusion, const Kernel *kernel, const Point *point, Expr *results[2]);

#endif
