/* Layouts, inside the library. Each is described once, as a rule from an element's indices to a
 * texel and a lane; the host's pack and unpack and the GLSL accessors all follow from it. */
#ifndef FK_LAYOUT_LAYOUT_H
#define FK_LAYOUT_LAYOUT_H

#include <fragkit/layout.h>

/* Every layout is blocks over a view of the tensor. See the row-major elements as
 * [batches, rows, columns]; a texel holds `block_rows` by `block_columns` of them, row by row in
 * its lanes; texels are numbered row-major over
 * [batches, ceil(rows / block_rows), ceil(columns / block_columns)].
 *
 *   unpacked   [1, 1, count]  in 1 x 1      packed   [batch, H, W]  in 2 x 2
 *   packed4    [1, 1, count]  in 1 x 4      image    [1, H * W, C]  in 1 x 4 */
typedef struct Tiling {
    /* The tensor's axes from `row_axis` make up the rows, and from `column_axis` the columns. */
    int row_axis, column_axis;
    int batches, rows, columns;
    int block_rows, block_columns;
    int texel_rows, texel_columns; /* of one batch */
    int texels;                    /* that hold an element */
    int lanes;                     /* block_rows * block_columns */
} Tiling;

/* For a resolved spec, as are the functions below. */
Tiling fk_tiling(const fk_spec *spec);

/* The row-major offset of the element in a texel's lane, or -1 for padding. */
long fk_tiling_element(const Tiling *tiling, long texel, int lane);

/* The shape counted in texels, which `vec4 process` and the reference's routines index; [1] for
 * a scalar. Returns its rank, or 0 if texels straddle the rows of the tensor, as those of packed4
 * do when the rank is above 1 and the last size is no multiple of 4. */
int fk_texel_shape(const fk_spec *spec, int dims[FK_MAX_RANK]);

/* `limits` may be NULL. Where there is no limit, the field stays 0. */
fk_limits fk_limits_resolve(const fk_limits *limits, fk_target target);

/* As fk_spec_resolve; `what` names the tensor in a message, as in "input A". */
bool fk_spec_resolve_named(fk_spec *spec, const char *what, fk_target target,
                           const fk_limits *limits, fk_error *error);

bool fk_shape_equal(fk_shape a, fk_shape b);

/* Whether the input's shape broadcasts to the output's. */
bool fk_broadcasts(fk_shape input, fk_shape output);

static inline bool fk_view_is_given(const fk_view *view)
{
    return view->shape.dims || view->shape.rank || view->offset || view->strides;
}

/* Checks that a view has a shape, and stays inside a tensor. `what` names that, as in "input A". */
bool fk_view_check(const fk_view *view, fk_shape tensor, const char *what, fk_error *error);

/* For messages: fk_shape_text(shape).text is "[2, 3]". */
typedef struct ShapeText {
    char text[FK_MAX_RANK * 13 + 3];
} ShapeText;

ShapeText fk_shape_text(fk_shape shape);

#endif
