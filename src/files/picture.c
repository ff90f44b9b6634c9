#include "picture.h"

#include <math.h>
#include <stdlib.h>

#include "layout/layout.h"

enum { MAX_CHANNELS = 4 };

static int top_level(int depth)
{
    return (1 << depth) - 1;
}

/* Reading ------------------------------------------------------------------------------------- */

/* The offset of the first level of the pixel that is shown at this place. */
static size_t stored_offset(const Picture *picture, int y, int x)
{
    Orientation orientation = picture->orientation;
    int row = orientation.transposes ? x : y, column = orientation.transposes ? y : x;
    if (orientation.flips_rows)
        row = picture->height - 1 - row;
    if (orientation.flips_columns)
        column = picture->width - 1 - column;
    return ((size_t)row * (size_t)picture->width + (size_t)column) * (size_t)picture->channels;
}

static int level_at(const Picture *picture, size_t offset)
{
    const uint8_t *levels = picture->levels;
    return picture->depth == 16 ? levels[2 * offset] << 8 | levels[2 * offset + 1] : levels[offset];
}

bool picture_to_tensor(const Picture *picture, HostTensor *tensor, fk_error *error)
{
    int height = picture->orientation.transposes ? picture->width : picture->height;
    int width = picture->orientation.transposes ? picture->height : picture->width;
    if (!host_tensor_create(tensor, FK_SHAPE(height, width, picture->channels), FK_FLOAT32, error))
        return false;
    tensor->depth = picture->depth;
    float top = (float)top_level(picture->depth), *element = tensor->floats;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            size_t offset = stored_offset(picture, y, x);
            for (int channel = 0; channel < picture->channels; channel++)
                *element++ = (float)level_at(picture, offset++) / top;
        }
    }
    return true;
}

/* Writing ------------------------------------------------------------------------------------- */

bool picture_check_shape(fk_shape shape, const char *path, fk_error *error)
{
    bool has_pixels = shape.rank == 2 || (shape.rank == 3 && shape.dims[2] <= MAX_CHANNELS);
    if (has_pixels && count_elements(shape) > 0)
        return true;
    return fk_error_set(error, FK_ERROR_SHAPE,
                        "cannot write %s: a picture is [H, W] or [H, W, 1 to 4] and not empty, "
                        "but the tensor is %s",
                        path, fk_shape_text(shape).text);
}

static int depth_of(const HostTensor *tensor)
{
    return tensor->depth ? tensor->depth : 8;
}

/* It may lie outside the depth's range, or be NaN. */
static double nearest_level(const HostTensor *tensor, size_t offset)
{
    if (tensor->is_mask)
        return host_tensor_integer(tensor, offset) ? top_level(depth_of(tensor)) : 0;
    if (tensor->dtype == FK_INT32)
        return (double)host_tensor_integer(tensor, offset);
    return round((double)tensor->floats[offset] * top_level(depth_of(tensor)));
}

size_t host_tensor_count_clamped(const HostTensor *tensor)
{
    size_t count = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        double level = nearest_level(tensor, i);
        count += level < 0 || level > top_level(depth_of(tensor));
    }
    return count;
}

static bool refuse_element(const TensorFile *file, size_t offset, fk_error *error)
{
    const HostTensor *tensor = file->tensor;
    int index[FK_MAX_RANK], depth = depth_of(tensor);
    size_t rest = offset;
    for (int axis = tensor->rank - 1; axis >= 0; rest /= (size_t)tensor->dims[axis--])
        index[axis] = (int)(rest % (size_t)tensor->dims[axis]);

    fk_error_set(error, FK_ERROR_FILE, "cannot write %s: element %s is ", file->path,
                 fk_shape_text((fk_shape){index, tensor->rank}).text);
    if (tensor->dtype == FK_INT32)
        fk_error_append(error, "%lld, outside the range 0 to %d of a picture's %d-bit levels",
                        (long long)host_tensor_integer(tensor, offset), top_level(depth), depth);
    else
        fk_error_append(error, "NaN, which a picture cannot hold");
    fk_error_append(error, "; a .npy file holds any value");
    return false;
}

bool picture_from_tensor(Picture *picture, const TensorFile *file, fk_error *error)
{
    const HostTensor *tensor = file->tensor;
    *picture = (Picture){.height = tensor->dims[0],
                         .width = tensor->dims[1],
                         .channels = tensor->rank == 3 ? tensor->dims[2] : 1,
                         .depth = depth_of(tensor)};
    uint8_t *next = picture->levels = calloc((size_t)picture->height, picture_row_bytes(picture));
    if (!next)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory writing %s", file->path);

    for (size_t i = 0; i < tensor->count; i++) {
        double nearest = nearest_level(tensor, i);
        int level = nearest > 0 ? (int)fmin(nearest, top_level(picture->depth)) : 0;
        if (tensor->dtype == FK_INT32 ? level != nearest : isnan(nearest) && !file->nan_is_black)
            return refuse_element(file, i, error);
        if (picture->depth == 16)
            *next++ = (uint8_t)(level >> 8);
        *next++ = (uint8_t)level;
    }
    return true;
}
