/* Default texture sizes. Those of unpacked and packed are the ones that ONNX Runtime Web
 * chooses, odd as some are, because kernels written for it hold them as literals. */
#include "layout/size.h"

#include <math.h>

#include "base/integers.h"
#include "layout/layout.h"
#include "layout/traits.h"

/* Fragments are shaded in blocks, so a long texture thinner than a block wastes most of each. */
enum { BLOCK_SIDE = 4, FEW_TEXELS = 64, BIN_TEXELS = 64 * 64 };

static bool fits(Size size, long long limit)
{
    return size.width <= limit && size.height <= limit;
}

static Size transposed(Size size)
{
    return (Size){size.height, size.width};
}

static Size near_square(int texels)
{
    long long width = (long long)ceil(sqrt(texels));
    return (Size){width, (texels + width - 1) / width};
}

/* Cuts the axes in two, before the last or else after the first, so that the texture follows the
 * shape. Axes of size 1 do not count, except at rank 2. */
static bool split_axes(const long long *dims, int rank, long long limit, Size *size)
{
    long long first = 1, last = 1, count = 1;
    int kept = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (dims[axis] == 1 && rank != 2)
            continue;
        if (kept++ == 0)
            first = dims[axis];
        last = dims[axis];
        count *= last;
    }
    if (kept > 4)
        return false;
    *size = (Size){count / last, last};
    if (!fits(*size, limit))
        *size = (Size){first, count / first};
    return fits(*size, limit);
}

static Size unpacked_size(fk_shape shape, int texels, int limit)
{
    long long dims[FK_MAX_RANK];
    for (int axis = 0; axis < shape.rank; axis++)
        dims[axis] = shape.dims[axis];
    Size size;
    return split_axes(dims, shape.rank, limit, &size) ? size : near_square(texels);
}

/* Splits the shape as padded to whole blocks, then counts in blocks. */
static Size packed_size(fk_shape shape, int texels, int limit)
{
    int rank = shape.rank < 2 ? 2 : shape.rank;
    int added = rank - shape.rank;
    long long dims[FK_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        dims[axis] = axis < added ? 1 : shape.dims[axis - added];
        if (axis >= rank - 2)
            dims[axis] += dims[axis] % 2;
    }
    Size size;
    if (!split_axes(dims, rank, 2LL * limit, &size))
        return transposed(near_square(texels));
    return (Size){size.height / 2, (size.width + 1) / 2};
}

/* A row of texels for each row of the tensor, where that makes a reasonable texture. */
static Size packed4_size(fk_shape shape, int texels, int limit)
{
    int last = shape.rank ? shape.dims[shape.rank - 1] : 1;
    if (last % 4 != 0)
        return near_square(texels);
    Size size = {last / 4, texels / (last / 4)};
    bool thin = texels > FEW_TEXELS && (size.width < BLOCK_SIDE || size.height < BLOCK_SIDE);
    return fits(size, limit) && !thin ? size : near_square(texels);
}

/* The width is a power of two, so that addresses take shifts, and where it can be the same for all
 * shapes, so that they can share programs. There are two rows before there are more columns, as
 * fragments come in pairs of rows. */
Size fk_narrow_size(int texels, const fk_limits *limits)
{
    int limit = limits->texture_size, width = fk_device_traits(limits->renderer)->narrow_width;
    Size size = {1, texels};
    while (size.width * 2 <= limit &&
           (size.height > limit || (size.width < width && size.height > 2)))
        size = (Size){size.width * 2, (texels + size.width * 2 - 1) / (size.width * 2)};
    return fits(size, limit) ? size : near_square(texels);
}

static Size size_by_layout(const fk_spec *spec, const fk_limits *limits)
{
    int texels = fk_tiling(spec).texels, limit = limits->texture_size;
    if (texels == 0)
        return (Size){1, 1};
    bool is_narrow =
        limits->narrow_textures && spec->layout == FK_LAYOUT_PACKED4 && texels > BIN_TEXELS;
    if (is_narrow || fk_layout_is_quads(spec->layout))
        return fk_narrow_size(texels, limits);
    switch (spec->layout) {
    case FK_LAYOUT_PACKED: return packed_size(spec->shape, texels, limit);
    case FK_LAYOUT_PACKED4: return packed4_size(spec->shape, texels, limit);
    case FK_LAYOUT_IMAGE: return (Size){spec->shape.dims[1], spec->shape.dims[0]};
    default: return unpacked_size(spec->shape, texels, limit);
    }
}

Size fk_default_size(const fk_spec *spec, const fk_limits *limits, int stacked, bool avoids_thin)
{
    int texels = fk_tiling(spec).texels, most_rows = limits->texture_size / stacked;
    Size size = size_by_layout(spec, limits);
    if (stacked > 1 && most_rows && size.height > most_rows)
        size = (Size){fk_divide_up(texels, most_rows), most_rows};
    return avoids_thin && fk_is_thin(size.width, size.height) ? near_square(texels) : size;
}
