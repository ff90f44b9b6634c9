/* Layouts, inside the library. Each is described once, as a rule from an element's indices to a
 * texel and a lane; the host's pack and unpack and the GLSL accessors all follow from it. */
#ifndef FK_LAYOUT_LAYOUT_H
#define FK_LAYOUT_LAYOUT_H

#include <fragkit/layout.h>

/* The internal layouts are quads: a texel holds four consecutive elements of one axis. With several
 * layers the texture is an array, and row r of the second last axis lies in layer r % layers. One
 * draw writes all the layers, so a fragment computes several rows and can share their reads. */
enum { QUAD = 4, MAX_LAYERS = 8, QUAD_LAYOUTS = MAX_LAYERS * FK_MAX_RANK };

static inline fk_layout fk_layout_quads(int axis, int layers)
{
    return (fk_layout)(FK_LAYOUT_INTERNAL + (layers - 1) * FK_MAX_RANK + axis);
}

static inline bool fk_layout_is_quads(fk_layout layout)
{
    return layout >= FK_LAYOUT_INTERNAL && layout < FK_LAYOUT_INTERNAL + 2 * QUAD_LAYOUTS;
}

/* Each also has a general form, for a graph's own tensors. Its texels are the same, but it is an
 * array even with one layer, so that one program can read it whether it has that or MAX_LAYERS. */
static inline bool fk_layout_is_general(fk_layout layout)
{
    return fk_layout_is_quads(layout) && layout >= FK_LAYOUT_INTERNAL + QUAD_LAYOUTS;
}

static inline fk_layout fk_general_layout(fk_layout quads)
{
    return fk_layout_is_general(quads) ? quads : (fk_layout)(quads + QUAD_LAYOUTS);
}

static inline int fk_layout_layers(fk_layout layout)
{
    int number = ((int)layout - FK_LAYOUT_INTERNAL) % QUAD_LAYOUTS;
    return fk_layout_is_quads(layout) ? number / FK_MAX_RANK + 1 : 1;
}

/* ES 1.00 has no array textures. There the layers are stacked: they follow each other in the rows
 * of one texture, which is so many times as high as its spec says. 1 on any other target. */
static inline int fk_stacked_layers(fk_layout layout, fk_target target)
{
    return target == FK_TARGET_ES100 ? fk_layout_layers(layout) : 1;
}

static inline bool fk_layout_is_array(fk_layout layout, fk_target target)
{
    return target != FK_TARGET_ES100 &&
           (fk_layout_layers(layout) > 1 || fk_layout_is_general(layout));
}

/* The axis along which a texel holds up to four elements, from a multiple of four on; -1 if it
 * holds others, as one of packed4 does when it straddles rows. */
int fk_quad_axis(fk_layout layout, fk_shape shape);

/* Every layout is blocks over a view of the tensor. See the row-major elements as
 * [batches, rows, columns]; a texel holds `block_rows` by `block_columns` of them, row by row in
 * its lanes; texels are numbered row-major over
 * [batches, ceil(rows / block_rows), ceil(columns / block_columns)].
 *
 *   unpacked   [1, 1, count]  in 1 x 1      packed   [batch, H, W]  in 2 x 2
 *   packed4    [1, 1, count]  in 1 x 4      image    [1, H * W, C]  in 1 x 4
 *   quads      [axes before, the axis, axes after]  in 4 x 1; along the last axis, as image */
typedef struct Tiling {
    /* The tensor's axes from `row_axis` make up the rows, and from `column_axis` the columns. */
    int row_axis, column_axis;
    int batches, rows, columns;
    int block_rows, block_columns;
    int texel_rows, texel_columns; /* of one batch */
    int texels;                    /* that hold an element; of one layer */
    int lanes;                     /* block_rows * block_columns */
} Tiling;

/* For a resolved spec, as are the functions below. */
Tiling fk_tiling(const fk_spec *spec);

/* The channels of a texel that can hold an element, from 1 to 4. */
int fk_channel_count(const fk_spec *spec);

/* The row-major offset of the element in a texel's lane, or -1 for padding. */
long fk_tiling_element(const Tiling *tiling, long texel, int lane);

/* Likewise in a layout that may have layers, where `texel` counts within one. */
long fk_element_in(const fk_spec *spec, long texel, int layer, int lane);

/* How many elements along an axis lie at one place of the texture, in its lanes or its layers. */
int fk_block_size(const fk_spec *spec, int axis);

/* The shape counted in texels, which `vec4 process` and the reference's routines index; [1] for
 * a scalar. Returns its rank, or 0 if texels straddle the rows of the tensor, as those of packed4
 * do when a tensor has several rows whose size is no multiple of 4. */
int fk_texel_shape(const fk_spec *spec, int dims[FK_MAX_RANK]);

/* `limits` may be NULL. Where there is no limit, the field stays 0. */
fk_limits fk_limits_resolve(const fk_limits *limits, fk_target target);

/* As fk_spec_resolve; `what` names the tensor in a message, as in "input A". */
bool fk_spec_resolve_named(fk_spec *spec, const char *what, fk_target target,
                           const fk_limits *limits, fk_error *error);

/* Likewise, but layout `auto` takes one value a texel. */
bool fk_spec_resolve_one_value(fk_spec *spec, const char *what, fk_target target,
                               const fk_limits *limits, fk_error *error);

bool fk_shape_equal(fk_shape a, fk_shape b);

/* Field by field; neither need be resolved. */
bool fk_spec_equal(const fk_spec *a, const fk_spec *b);

/* Whether the input's shape broadcasts to the output's. */
bool fk_broadcasts(fk_shape input, fk_shape output);

/* That it has a rank, and sizes that are not negative. `what` is as above. */
bool fk_shape_check(fk_shape shape, const char *what, fk_error *error);

/* Whether the last axis could be the components of a vector, or the channels of a pixel. */
static inline bool fk_has_components(fk_shape shape)
{
    return shape.rank && shape.dims[shape.rank - 1] >= 1 && shape.dims[shape.rank - 1] <= QUAD;
}

static inline bool fk_shape_is_given(fk_shape shape)
{
    return shape.dims || shape.rank;
}

static inline bool fk_spec_has_more_than_shape(const fk_spec *spec)
{
    return spec->dtype || spec->layout || spec->storage || spec->width || spec->height ||
           spec->format || spec->external;
}

static inline bool fk_spec_is_given(const fk_spec *spec)
{
    return fk_shape_is_given(spec->shape) || fk_spec_has_more_than_shape(spec);
}

static inline bool fk_view_is_given(const fk_view *view)
{
    return view->shape.dims || view->shape.rank || view->offset || view->strides;
}

/* Checks that a view has a shape, and stays inside a tensor. `what` names that, as in "input A". */
bool fk_view_check(const fk_view *view, fk_shape tensor, const char *what, fk_error *error);

/* A view whose axes each run along one axis of the tensor, so that no offset has to be taken apart.
 * The tensor's index on an axis is its start, plus index * step for each axis that runs along it.
 */
typedef struct AxisMap {
    int starts[FK_MAX_RANK];                    /* by the tensor's axis */
    int along[FK_MAX_RANK], steps[FK_MAX_RANK]; /* by the view's; a step of 0 runs along none */
} AxisMap;

/* False if the view, which has been checked and is not empty, crosses the end of an axis. */
bool fk_view_map_axes(const fk_view *view, fk_shape tensor, AxisMap *map);

/* The view's axis whose quads are those of an axis of the tensor; -1 if there is none. */
int fk_view_quad_axis(const AxisMap *map, int view_rank, int tensor_axis);

/* For messages: fk_shape_text(shape).text is "[2, 3]". */
typedef struct ShapeText {
    char text[FK_MAX_RANK * 13 + 3];
} ShapeText;

ShapeText fk_shape_text(fk_shape shape);

/* A shape, by value. */
typedef struct Dims {
    int rank;
    int sizes[FK_MAX_RANK];
} Dims;

/* Of a shape that has been checked. */
Dims fk_dims_from(fk_shape shape);

static inline fk_shape fk_dims_shape(const Dims *dims)
{
    return (fk_shape){dims->sizes, dims->rank};
}

static inline bool fk_dims_equal(const Dims *a, const Dims *b)
{
    return fk_shape_equal(fk_dims_shape(a), fk_dims_shape(b));
}

static inline size_t fk_dims_count(const Dims *dims)
{
    return fk_shape_count(fk_dims_shape(dims));
}

/* For a message; it lasts to the end of the statement. */
#define DIMS_TEXT(dims) (fk_shape_text(fk_dims_shape(&(dims))).text)

#endif
