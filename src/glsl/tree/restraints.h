/* Smaller forms of a shader, for a driver that will not have the best one. */
#ifndef FK_GLSL_TREE_RESTRAINTS_H
#define FK_GLSL_TREE_RESTRAINTS_H

/* A set of them is an unsigned. They are tried in this order, and add up. */
typedef enum Restraint {
    RESTRAIN_LANES = 1 << 0,     /* Layout auto takes one value a texel. */
    RESTRAIN_UNROLLING = 1 << 1, /* Loops stay loops. */
    RESTRAIN_OUTPUTS = 1 << 2 /* Each has a draw of its own, which shrinks only the framebuffer. */
} Restraint;

/* The number of a trial draw that goes round the kernel: see passes/fit/bypass.c. */
enum { BYPASS_DRAW = -1 };

#endif
