#include "ops/tools/convolution.h"

bool fk_is_depthwise(const ImageConvolution *conv)
{
    return conv->window.size.sizes[CHANNEL_AXIS] == 1 &&
           conv->window.places.sizes[CHANNEL_AXIS] == conv->shape.sizes[CHANNEL_AXIS];
}

int fk_axis_of_weights(const ImageConvolution *conv)
{
    return fk_is_depthwise(conv) ? 0 : CHANNEL_AXIS;
}

static fk_value *in_shape(Op *op, fk_value *value, Dims shape)
{
    Dims own = fk_dims_of(value);
    return fk_dims_equal(&own, &shape) ? value : fk_op_reshape(op, value, shape);
}

OpKernel fk_convolution_kernel(Op *op, const char *file, const ImageConvolution *conv, Dims x,
                               Dims w)
{
    int groups = conv->window.places.sizes[CHANNEL_AXIS];
    OpKernel kernel = {.op = op, .file = file};
    fk_op_bind_quads(&kernel, "X", in_shape(op, conv->x, x), CHANNEL_AXIS);
    fk_op_bind_quads(&kernel, "W", in_shape(op, conv->w, w), fk_axis_of_weights(conv));
    fk_op_define(&kernel, "IS_DEPTHWISE=%d", fk_is_depthwise(conv));
    if (groups > 1 && !fk_is_depthwise(conv))
        fk_op_define(&kernel, "GROUP_FEATURES=%d", conv->shape.sizes[CHANNEL_AXIS] / groups);
    return kernel;
}
