/* Resampling a tensor along its axes, as Resize and Upsample do. */
#ifndef FK_OPS_RESIZE_RESAMPLE_H
#define FK_OPS_RESIZE_RESAMPLE_H

#include "graph/build/op.h"

/* Each in the order of its attribute's choices. */
typedef enum Filter { NEAREST, LINEAR, CUBIC } Filter;
typedef enum Rounding { HALF_DOWN, HALF_UP, DOWN, UP, LEGACY_ROUNDING } Rounding;
typedef enum CoordinateMode {
    HALF_PIXEL,
    PYTORCH_HALF_PIXEL,
    ALIGN_CORNERS,
    ASYMMETRIC,
    TF_HALF_PIXEL_FOR_NN,
    TF_CROP_AND_RESIZE,
    HALF_PIXEL_SYMMETRIC
} CoordinateMode;

typedef struct Axis {
    int from, to;
    double length;                 /* `to`, before it is rounded down */
    double numerator, denominator; /* of the scale */
    double start, end;             /* of the region to crop */
} Axis;

typedef struct Resize {
    Op *op;
    Filter filter;
    Rounding rounding;
    CoordinateMode mapping;
    double cubic_a;
    bool exclude_outside, antialias;
    float extrapolation;
    int rank;
    Axis axes[FK_MAX_RANK];
} Resize;

/* Input 0, resized. */
fk_value *fk_op_resample(const Resize *resize);

/* A blend of integers, which has been computed in floats, as one of their type again. */
fk_value *fk_op_whole_blend(Op *op, fk_value *blend, fk_type type, bool truncates);

#endif
