/* Checks a spec and fills in what it leaves open: storage, then layout, format and size. */
#include <stdint.h>

#include "base/error.h"
#include "layout/format.h"
#include "layout/layout.h"
#include "layout/size.h"
#include "layout/traits.h"

enum { DEFAULT_TEXTURE_SIZE = 8192, DEFAULT_OUTPUTS = 4, FULL_INT_BITS = 31 };

typedef struct OpenSpec {
    fk_spec spec; /* A copy, so that a failure leaves the caller's as it was. */
    bool is_free; /* Its layout was left to us. */
    const char *what;
    fk_target target;
    fk_limits limits;
    fk_error *error;
} OpenSpec;

static bool refuse(const OpenSpec *r, fk_status status, const char *format, ...) PRINTF_LIKE(3, 4);

static bool refuse(const OpenSpec *r, fk_status status, const char *format, ...)
{
    fk_error_set(r->error, status, "%s of shape %s: ", r->what, fk_shape_text(r->spec.shape).text);
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(r->error, format, arguments);
    va_end(arguments);
    return false;
}

/* ES 1.00 has neither one-channel nor integer textures. */
static bool has_only_rgba(const OpenSpec *r)
{
    return r->target == FK_TARGET_ES100;
}

static bool is_picture(fk_shape shape)
{
    return shape.rank == 3 && shape.dims[2] <= 4;
}

bool fk_shape_check(fk_shape shape, const char *what, fk_error *error)
{
    if (!shape.dims)
        return fk_error_set(error, FK_ERROR_SHAPE, "%s has no shape", what);
    if (shape.rank < 0 || shape.rank > FK_MAX_RANK)
        return fk_error_set(error, FK_ERROR_SHAPE, "%s has rank %d; ranks go from 0 to %d", what,
                            shape.rank, FK_MAX_RANK);
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.dims[axis] < 0)
            return fk_error_set(error, FK_ERROR_SHAPE,
                                "%s of shape %s: the size of axis %d is negative", what,
                                fk_shape_text(shape).text, axis);
    return true;
}

static bool check_shape(const OpenSpec *r)
{
    fk_shape shape = r->spec.shape;
    if (!fk_shape_check(shape, r->what, r->error))
        return false;
    /* Sizes of 0 are left out of the product, since the strides of the others must fit too. */
    long long span = 1;
    for (int axis = 0; axis < shape.rank; axis++) {
        span *= shape.dims[axis] ? shape.dims[axis] : 1;
        if (span > INT32_MAX)
            return refuse(r, FK_ERROR_LIMIT, "it is larger than the limit of %ld elements",
                          (long)INT32_MAX);
    }
    return true;
}

static bool check_enum(const OpenSpec *r, const char *name, const char *kind, int value)
{
    return name || refuse(r, FK_ERROR_ARGUMENT, "%d is not a %s", value, kind);
}

static bool check_enums(const OpenSpec *r)
{
    const fk_spec *spec = &r->spec;
    return check_enum(r, fk_target_name(r->target), "target", (int)r->target) &&
           check_enum(r, fk_dtype_name(spec->dtype), "dtype", (int)spec->dtype) &&
           check_enum(r, fk_layout_name(spec->layout), "layout", (int)spec->layout) &&
           check_enum(r, fk_storage_name(spec->storage), "storage", (int)spec->storage) &&
           check_enum(r, fk_format_name(spec->format), "format", (int)spec->format);
}

static fk_storage default_storage(const OpenSpec *r)
{
    const fk_spec *spec = &r->spec;
    bool integers = spec->dtype == FK_INT32;
    if (spec->format == FK_FORMAT_RGBA8 || spec->external)
        return integers ? FK_STORAGE_F32_IN_RGBA8 : FK_STORAGE_UNORM8;
    if (spec->format != FK_FORMAT_AUTO)
        return fk_format_info(spec->format)->storage;
    if (r->limits.no_float_textures)
        return FK_STORAGE_F32_IN_RGBA8;
    /* An integer's own bytes keep all 32 bits, where a float would keep 24. */
    if (integers && has_only_rgba(r) &&
        (spec->layout == FK_LAYOUT_AUTO || spec->layout == FK_LAYOUT_UNPACKED))
        return FK_STORAGE_F32_IN_RGBA8;
    return FK_STORAGE_F32;
}

/* A smaller picture gains nothing, and a thinner one leaves much of each block of fragments idle.
 * One of a single channel is better off with four pixels a texel. Bytes are asked for to save
 * memory, so they leave no channel idle. */
static bool is_faster_as_image(const OpenSpec *r)
{
    const int *dims = r->spec.shape.dims;
    int least_channels = fk_storage_is_byte(r->spec.storage) ? QUAD : 2;
    return r->limits.pictures && !r->spec.width && dims[2] >= least_channels &&
           dims[0] >= LEAST_SAFE_SIDE && dims[1] >= LEAST_SAFE_SIDE;
}

static fk_layout default_layout(const OpenSpec *r)
{
    const fk_spec *spec = &r->spec;
    if (spec->storage == FK_STORAGE_F32_IN_RGBA8 || fk_format_info(spec->format)->channels == 1)
        return FK_LAYOUT_UNPACKED;
    if (!is_picture(spec->shape) || (spec->storage != FK_STORAGE_UNORM8 && !is_faster_as_image(r)))
        return FK_LAYOUT_PACKED4;
    int limit = r->limits.texture_size;
    bool too_long = spec->shape.dims[0] > limit || spec->shape.dims[1] > limit;
    bool too_large =
        (long long)spec->shape.dims[0] * spec->shape.dims[1] * QUAD >= 1LL << r->limits.int_bits;
    return (too_long || too_large) && !spec->width ? FK_LAYOUT_PACKED4 : FK_LAYOUT_IMAGE;
}

static bool check_quads(const OpenSpec *r)
{
    const fk_spec *spec = &r->spec;
    int rank = spec->shape.rank, axis = fk_quad_axis(spec->layout, spec->shape);
    bool can_have_layers = rank >= 2 && axis != rank - 2 &&
                           (spec->dtype == FK_FLOAT32 || fk_storage_is_byte(spec->storage));
    if (axis < rank && !spec->external && (can_have_layers || fk_layout_layers(spec->layout) == 1))
        return true;
    return refuse(r, FK_ERROR_UNSUPPORTED, "layout %d was chosen for another tensor",
                  (int)spec->layout);
}

static bool resolve_storage_and_layout(OpenSpec *r)
{
    fk_spec *spec = &r->spec;
    bool forced = spec->storage == FK_STORAGE_AUTO && r->limits.no_float_textures;
    if (spec->storage == FK_STORAGE_AUTO)
        spec->storage = default_storage(r);
    if (spec->layout == FK_LAYOUT_AUTO)
        spec->layout = default_layout(r);

    if (!fk_storage_holds(spec->storage, spec->dtype))
        return refuse(r, FK_ERROR_UNSUPPORTED, "storage %s cannot hold %s%s",
                      fk_storage_name(spec->storage), fk_dtype_name(spec->dtype),
                      spec->dtype == FK_INT32 ? "" : "; it is for int32");
    /* Choosing unorm8 here would clamp the caller's floats with no warning. */
    if (forced && spec->storage == FK_STORAGE_F32_IN_RGBA8 && spec->layout == FK_LAYOUT_IMAGE &&
        spec->dtype == FK_FLOAT32)
        return refuse(r, FK_ERROR_UNSUPPORTED,
                      "on a device without float textures, layout image holds only 0 to 1 in 8 "
                      "bits; ask for storage unorm8, or use layout unpacked");
    if (spec->storage == FK_STORAGE_F32_IN_RGBA8 && spec->layout != FK_LAYOUT_UNPACKED)
        return refuse(r, FK_ERROR_UNSUPPORTED,
                      "layout %s holds several values a texel, but storage f32-in-rgba8%s holds "
                      "one; use layout unpacked",
                      fk_layout_name(spec->layout),
                      forced ? ", which a device without float textures needs," : "");
    if (spec->layout == FK_LAYOUT_IMAGE && !is_picture(spec->shape))
        return refuse(r, FK_ERROR_SHAPE, "layout image needs [H, W, C] with C up to 4");
    return !fk_layout_is_quads(spec->layout) || check_quads(r);
}

static fk_format natural_format(const OpenSpec *r, bool one_channel)
{
    if (r->spec.storage == FK_STORAGE_F16)
        return one_channel ? FK_FORMAT_R16F : FK_FORMAT_RGBA16F;
    if (r->spec.storage != FK_STORAGE_F32)
        return FK_FORMAT_RGBA8;
    if (r->spec.dtype == FK_INT32 && !has_only_rgba(r))
        return one_channel ? FK_FORMAT_R32I : FK_FORMAT_RGBA32I;
    return one_channel ? FK_FORMAT_R32F : FK_FORMAT_RGBA32F;
}

static bool resolve_format(OpenSpec *r)
{
    fk_spec *spec = &r->spec;
    fk_format tightest = natural_format(r, spec->layout == FK_LAYOUT_UNPACKED && !has_only_rgba(r));
    if (spec->format == FK_FORMAT_AUTO)
        spec->format = tightest;
    if (spec->format != tightest && spec->format != natural_format(r, false))
        return refuse(r, FK_ERROR_UNSUPPORTED,
                      "format %s does not suit %s in layout %s and storage %s on %s; use %s",
                      fk_format_name(spec->format), fk_dtype_name(spec->dtype),
                      fk_layout_name(spec->layout), fk_storage_name(spec->storage),
                      fk_target_name(r->target), fk_format_name(tightest));
    /* Half floats are a separate ability, which only the device can judge. */
    if (r->limits.no_float_textures && spec->storage == FK_STORAGE_F32 &&
        !fk_format_info(spec->format)->integer)
        return refuse(r, FK_ERROR_UNSUPPORTED,
                      "storage f32 needs float textures, which the device lacks; use f32-in-rgba8");
    return true;
}

static bool check_given_size(const OpenSpec *r, const Tiling *tiling)
{
    const fk_spec *spec = &r->spec;
    if (spec->width <= 0 || spec->height <= 0)
        return refuse(r, FK_ERROR_ARGUMENT,
                      "the texture size is %dx%d; give a positive width and height, or neither",
                      spec->width, spec->height);
    if (spec->layout == FK_LAYOUT_IMAGE && tiling->texels > 0 &&
        (spec->width != spec->shape.dims[1] || spec->height != spec->shape.dims[0]))
        return refuse(r, FK_ERROR_SHAPE, "layout image needs a %dx%d texture, not %dx%d",
                      spec->shape.dims[1], spec->shape.dims[0], spec->width, spec->height);
    if ((long long)spec->width * spec->height < tiling->texels)
        return refuse(r, FK_ERROR_SHAPE, "layout %s needs %d texels, more than a %dx%d texture has",
                      fk_layout_name(spec->layout), tiling->texels, spec->width, spec->height);
    return true;
}

/* Only ES 1.00 has to take a fragment's position from a varying. The sizes of a layout that is
 * asked for are promised. */
static bool avoids_thin_textures(const OpenSpec *r)
{
    return r->is_free && r->target == FK_TARGET_ES100 && r->spec.layout != FK_LAYOUT_IMAGE &&
           fk_has_quirk(fk_device_traits(r->limits.renderer), QUIRK_INEXACT_VARYINGS);
}

static bool resolve_size(OpenSpec *r)
{
    fk_spec *spec = &r->spec;
    Tiling tiling = fk_tiling(spec);
    int limit = r->limits.texture_size, stacked = fk_stacked_layers(spec->layout, r->target);
    Size size = {spec->width, spec->height};
    if (!spec->width && !spec->height)
        size = fk_default_size(spec, &r->limits, stacked, avoids_thin_textures(r));
    else if (!check_given_size(r, &tiling))
        return false;
    if (size.width > limit || size.height * stacked > limit)
        return refuse(r, FK_ERROR_LIMIT,
                      "in layout %s its texture is %lldx%lld, and the limit on a side is %d",
                      fk_layout_name(spec->layout), size.width, size.height * stacked, limit);
    /* A shader numbers every lane of every texel, padding included. */
    int layers = fk_layout_layers(spec->layout);
    long long most_slots = (1LL << r->limits.int_bits) - 1;
    if (size.width * size.height > most_slots / tiling.lanes / layers)
        return refuse(r, FK_ERROR_LIMIT,
                      "in layout %s its texture is %lldx%lld, which holds more than the limit of "
                      "%lld values that the device's integers can address",
                      fk_layout_name(spec->layout), size.width, size.height, most_slots);
    /* Whatever its format, a texel may be four floats on the host. */
    if ((size_t)(size.width * size.height * layers) > SIZE_MAX / sizeof(float[4]))
        return refuse(r, FK_ERROR_LIMIT, "its texture is larger than the host can address");
    spec->width = (int)size.width;
    spec->height = (int)size.height;
    return true;
}

fk_limits fk_limits_resolve(const fk_limits *limits, fk_target target)
{
    fk_limits result = limits ? *limits : (fk_limits){0};
    if (result.texture_size <= 0)
        result.texture_size = DEFAULT_TEXTURE_SIZE;
    if (result.outputs <= 0)
        result.outputs = target == FK_TARGET_ES100 ? 1 : DEFAULT_OUTPUTS;
    if (result.int_bits <= 0 || result.int_bits > FULL_INT_BITS)
        result.int_bits = FULL_INT_BITS;
    return fk_limits_of_row(result);
}

static bool resolve(fk_spec *spec, bool takes_one_value, const char *what, fk_target target,
                    const fk_limits *limits, fk_error *error)
{
    if (fk_has_failed(error))
        return false;
    if (!spec)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the spec of %s is NULL", what);
    target = fk_target_of_row(target, limits);
    OpenSpec r = {
        .spec = *spec,
        .is_free = spec->layout == FK_LAYOUT_AUTO,
        .what = what,
        .target = target == FK_TARGET_AUTO ? FK_TARGET_ES300 : target,
        .limits = fk_limits_resolve(limits, target),
        .error = error,
    };
    if (r.is_free && takes_one_value)
        r.spec.layout = FK_LAYOUT_UNPACKED;
    if (!check_shape(&r) || !check_enums(&r) || !resolve_storage_and_layout(&r) ||
        !resolve_format(&r) || !resolve_size(&r))
        return false;
    *spec = r.spec;
    return true;
}

bool fk_spec_resolve_named(fk_spec *spec, const char *what, fk_target target,
                           const fk_limits *limits, fk_error *error)
{
    return resolve(spec, false, what, target, limits, error);
}

bool fk_spec_resolve_one_value(fk_spec *spec, const char *what, fk_target target,
                               const fk_limits *limits, fk_error *error)
{
    return resolve(spec, true, what, target, limits, error);
}

bool fk_spec_resolve(fk_spec *spec, fk_target target, const fk_limits *limits, fk_error *error)
{
    return fk_spec_resolve_named(spec, "a tensor", target, limits, error);
}
