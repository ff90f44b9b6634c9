#include "layout/part.h"

#include "base/error.h"
#include "layout/grid.h"

/* Placing it --------------------------------------------------------------------------------- */

static bool place_box(fk_shape tensor, fk_shape result, const int *start, TensorPart *part,
                      fk_error *error)
{
    *part = (TensorPart){.is_box = true, .shape.rank = tensor.rank};
    bool fits = result.rank <= tensor.rank;
    for (int axis = 0; fits && axis < tensor.rank; axis++) {
        int size = part->shape.sizes[axis] = fk_size_from_end(result, tensor.rank - axis);
        part->start[axis] = start[axis];
        fits = start[axis] >= 0 && start[axis] <= tensor.dims[axis] - size;
    }
    return fits || fk_error_set(error, FK_ERROR_SHAPE,
                                "a result of %s at %s does not lie within the output's %s",
                                fk_shape_text(result).text,
                                fk_shape_text((fk_shape){start, tensor.rank}).text,
                                fk_shape_text(tensor).text);
}

bool fk_place_part(fk_shape tensor, fk_shape result, const int *start, int count, TensorPart *part,
                   fk_error *error)
{
    if (count > 1 && count == tensor.rank)
        return place_box(tensor, result, start, part, error);
    if (count != 1)
        return fk_error_set(error, FK_ERROR_SHAPE,
                            "`at` has %d indices, but the output is %s; give one for each axis, or "
                            "one offset",
                            count, fk_shape_text(tensor).text);
    size_t size = fk_shape_count(result), room = fk_shape_count(tensor);
    *part = (TensorPart){.shape = {1, {(int)size}}, .start = {*start}};
    return (*start >= 0 && size <= room && (size_t)*start <= room - size) ||
           fk_error_set(error, FK_ERROR_SHAPE,
                        "a result of %s at offset %d does not lie within the output's %s, which "
                        "has %zu elements",
                        fk_shape_text(result).text, *start, fk_shape_text(tensor).text, room);
}

/* Its texels --------------------------------------------------------------------------------- */

/* The least and the greatest index of a part on each axis of a grid. */
typedef struct Bounding {
    int low[FK_MAX_RANK], high[FK_MAX_RANK];
    size_t count; /* of the elements between them */
} Bounding;

static int offset_of(const int *indices, const int *sizes, int from, int to)
{
    int offset = 0;
    for (int axis = from; axis < to; axis++)
        offset = offset * sizes[axis] + indices[axis];
    return offset;
}

/* Once two offsets differ on an axis, those between them may be anywhere on the later ones. */
static Bounding bound_offsets(const Grid *grid, int first, int last)
{
    Bounding box = {.count = 1};
    for (int axis = grid->rank - 1; axis >= 0; axis--) {
        int size = grid->sizes[axis];
        bool wraps = first / size != last / size;
        box.low[axis] = wraps ? 0 : first % size;
        box.high[axis] = wraps ? size - 1 : last % size;
        box.count *= (size_t)(box.high[axis] - box.low[axis]) + 1;
        first /= size;
        last /= size;
    }
    return box;
}

static Bounding bound_part(const fk_spec *spec, const Grid *grid, const TensorPart *part)
{
    Bounding box = {.count = fk_dims_count(&part->shape)};
    for (int axis = 0; axis < part->shape.rank; axis++) {
        box.low[axis] = part->start[axis];
        box.high[axis] = part->start[axis] + part->shape.sizes[axis] - 1;
    }
    if (!part->is_box)
        return bound_offsets(grid, box.low[0], box.high[0]);
    if (!grid->is_flat)
        return box;
    return bound_offsets(grid, offset_of(box.low, spec->shape.dims, 0, spec->shape.rank),
                         offset_of(box.high, spec->shape.dims, 0, spec->shape.rank));
}

PartTexels fk_texels_of_part(const fk_spec *spec, const TensorPart *part)
{
    Grid grid = fk_grid(spec);
    /* Consecutive elements of packed4 are consecutive texels, whatever its rows. */
    if (!part->is_box && grid.layout == FK_LAYOUT_PACKED4)
        grid = fk_flat_grid(&grid);
    Bounding box = bound_part(spec, &grid, part);
    bool are_whole = box.count == fk_dims_count(&part->shape);
    for (int axis = 0; axis < grid.rank; axis++) {
        int block = grid.blocks[axis], end = box.high[axis] + 1;
        are_whole &= box.low[axis] % block == 0 && (end % block == 0 || end == grid.sizes[axis]);
        box.low[axis] /= block;
        box.high[axis] /= block;
    }

    int split = grid.split < 0 ? grid.rank : grid.split, per_row = grid.split < 0 ? grid.width : 1;
    PartTexels texels = {.x = offset_of(box.low, grid.texels, split, grid.rank),
                         .y = offset_of(box.low, grid.texels, 0, split) / per_row,
                         .are_whole = are_whole || grid.lanes == 1};
    texels.width = grid.split < 0
                       ? grid.width
                       : offset_of(box.high, grid.texels, split, grid.rank) - texels.x + 1;
    texels.height = offset_of(box.high, grid.texels, 0, split) / per_row - texels.y + 1;
    return texels;
}
