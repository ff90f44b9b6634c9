/* Moves values between row-major elements and texels. The tiling cuts a tensor into evenly spaced
 * strips, and the storage's codec converts each strip. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/half.h"
#include "layout/format.h"
#include "layout/layout.h"

enum { ELEMENT_BYTES = 4, ALPHA = 3, EXACT_IN_FLOAT = 1 << 24 };

/* Steps are in bytes. Neither side need be aligned. */
typedef struct Strip {
    const uint8_t *from;
    uint8_t *to;
    size_t from_step, to_step, count;
} Strip;

/* False if a value cannot be carried over. */
typedef bool Convert(Strip strip);

typedef struct Codec {
    Convert *pack, *unpack;
    size_t slot_bytes; /* What one value takes in a texel. */
} Codec;

/* Defines a Convert that stores `expression` for each `value` that is `representable`. */
#define CONVERSION(name, From, To, representable, expression)               \
    static bool name(Strip strip)                                           \
    {                                                                       \
        for (size_t i = 0; i < strip.count; i++) {                          \
            From value;                                                     \
            memcpy(&value, strip.from + i * strip.from_step, sizeof value); \
            if (!(representable))                                           \
                return false;                                               \
            To result = (To)(expression);                                   \
            memcpy(strip.to + i * strip.to_step, &result, sizeof result);   \
        }                                                                   \
        return true;                                                        \
    }

static uint8_t to_unorm8(float value)
{
    if (value >= 1.0f)
        return UINT8_MAX;
    return value > 0.0f ? (uint8_t)lrint(value * 255.0) : 0;
}

/* It is finite, but would round to infinity. */
static bool leaves_half(float value)
{
    return fabsf(value) >= 65520.0f && !isinf(value);
}

/* Exchanges the host's byte order with lowest byte first; its own inverse. */
static uint32_t lowest_byte_first(uint32_t word)
{
    uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                       (uint8_t)(word >> 24)};
    memcpy(&word, bytes, sizeof word);
    return word;
}

CONVERSION(copy_spaced_words, uint32_t, uint32_t, true, value)
CONVERSION(order_bytes, uint32_t, uint32_t, true, lowest_byte_first(value))
CONVERSION(pack_halves, float, uint16_t, !leaves_half(value), fk_half_from_float(value))
CONVERSION(unpack_halves, uint16_t, float, true, fk_half_to_float(value))
CONVERSION(pack_unorm8, float, uint8_t, true, to_unorm8(value))
CONVERSION(unpack_unorm8, uint8_t, float, true, (float)value / 255.0f)
CONVERSION(pack_u8, int32_t, uint8_t, (value >= 0 && value <= UINT8_MAX), value)
CONVERSION(unpack_u8, uint8_t, int32_t, true, value)
CONVERSION(pack_i8, int32_t, int8_t, (value >= INT8_MIN && value <= INT8_MAX), value)
CONVERSION(unpack_i8, int8_t, int32_t, true, value)
CONVERSION(pack_integers, int32_t, float, (value > -EXACT_IN_FLOAT && value < EXACT_IN_FLOAT),
           value)
CONVERSION(unpack_integers, float, int32_t, fabsf(value) < (float)EXACT_IN_FLOAT, value)

static bool copy_words(Strip strip)
{
    if (strip.from_step != ELEMENT_BYTES || strip.to_step != ELEMENT_BYTES)
        return copy_spaced_words(strip);
    memcpy(strip.to, strip.from, strip.count * ELEMENT_BYTES);
    return true;
}

static bool holds_integers_as_floats(const fk_spec *spec)
{
    return spec->dtype == FK_INT32 && spec->format == FK_FORMAT_RGBA32F;
}

static Codec codec_of(const fk_spec *spec)
{
    if (holds_integers_as_floats(spec))
        return (Codec){pack_integers, unpack_integers, 4};
    switch (spec->storage) {
    case FK_STORAGE_F16: return (Codec){pack_halves, unpack_halves, 2};
    case FK_STORAGE_F32_IN_RGBA8: return (Codec){order_bytes, order_bytes, 4};
    case FK_STORAGE_UNORM8: return (Codec){pack_unorm8, unpack_unorm8, 1};
    case FK_STORAGE_U8: return (Codec){pack_u8, unpack_u8, 1};
    case FK_STORAGE_I8: return (Codec){pack_i8, unpack_i8, 1};
    default: return (Codec){copy_words, copy_words, 4};
    }
}

/* One call of fk_pack or fk_unpack. A slot is the place of one value in the texture. */
typedef struct Transfer {
    const fk_spec *spec;
    bool packing;
    const uint8_t *from;
    uint8_t *to;
    Tiling tiling;
    Codec codec;
    size_t texel_slots;
} Transfer;

/* Evenly spaced elements, or slots. */
typedef struct Walk {
    size_t first, step;
} Walk;

static bool convert(const Transfer *t, Walk elements, Walk slots, size_t count)
{
    elements = (Walk){elements.first * ELEMENT_BYTES, elements.step * ELEMENT_BYTES};
    slots = (Walk){slots.first * t->codec.slot_bytes, slots.step * t->codec.slot_bytes};
    Walk from = t->packing ? elements : slots, to = t->packing ? slots : elements;
    Strip strip = {t->from + from.first, t->to + to.first, from.step, to.step, count};
    return t->packing ? t->codec.pack(strip) : t->codec.unpack(strip);
}

/* Whether each element's slot follows that of the one before, with no padding between. */
static bool is_contiguous(const Transfer *t)
{
    const Tiling *tiling = &t->tiling;
    bool rows_fill_texels = tiling->texel_columns * t->texel_slots == (size_t)tiling->columns;
    return t->texel_slots == (size_t)tiling->block_columns &&
           fk_layout_layers(t->spec->layout) == 1 &&
           (rows_fill_texels || tiling->batches * tiling->rows == 1);
}

/* A texel for each row: a strip goes down a column. */
static bool convert_columns(const Transfer *t)
{
    size_t columns = (size_t)t->tiling.columns;
    for (size_t column = 0; column < columns; column++)
        if (!convert(t, (Walk){column, columns}, (Walk){column, t->texel_slots},
                     (size_t)t->tiling.texels))
            return false;
    return true;
}

/* A strip goes along one row, through one lane of its texels. */
static bool convert_row(const Transfer *t, size_t batch, size_t row)
{
    const Tiling *tiling = &t->tiling;
    size_t columns = (size_t)tiling->columns, block = (size_t)tiling->block_columns;
    size_t element = (batch * tiling->rows + row) * columns;
    size_t texel = (batch * tiling->texel_rows + row / tiling->block_rows) * tiling->texel_columns;
    size_t slot = texel * t->texel_slots + row % tiling->block_rows * block;
    if (block == t->texel_slots)
        return convert(t, (Walk){element, 1}, (Walk){slot, 1}, columns);
    for (size_t column = 0; column < block && column < columns; column++)
        if (!convert(t, (Walk){element + column, block}, (Walk){slot + column, t->texel_slots},
                     (columns - column + block - 1) / block))
            return false;
    return true;
}

/* Four strips of words, `gap` bytes apart, to or from the lanes of consecutive texels. Written with
 * fixed steps, so that a compiler makes vector shuffles of it. */
static void interleave(const uint8_t *restrict strips, size_t gap, uint8_t *restrict texels,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < QUAD; lane++)
            memcpy(texels + (i * QUAD + lane) * ELEMENT_BYTES,
                   strips + lane * gap + i * ELEMENT_BYTES, ELEMENT_BYTES);
}

static void deinterleave(const uint8_t *restrict texels, uint8_t *restrict strips, size_t gap,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < QUAD; lane++)
            memcpy(strips + lane * gap + i * ELEMENT_BYTES,
                   texels + (i * QUAD + lane) * ELEMENT_BYTES, ELEMENT_BYTES);
}

/* Up to four strips, `elements.step` apart, that go through the lanes of the same texels. */
static bool convert_lanes(const Transfer *t, Walk elements, size_t slot, size_t count, size_t lanes)
{
    size_t first = elements.first * ELEMENT_BYTES, gap = elements.step * ELEMENT_BYTES;
    if (lanes >= QUAD && t->codec.pack == copy_words) {
        if (t->packing)
            interleave(t->from + first, gap, t->to + slot * ELEMENT_BYTES, count);
        else
            deinterleave(t->from + slot * ELEMENT_BYTES, t->to + first, gap, count);
        return true;
    }
    for (size_t lane = 0; lane < lanes && lane < QUAD; lane++)
        if (!convert(t, (Walk){elements.first + lane * elements.step, 1}, (Walk){slot + lane, QUAD},
                     count))
            return false;
    return true;
}

/* A strip goes along the axes after that of the quads; with layers, along the last. The layers
 * follow each other, each a whole texture. */
static bool convert_quads(const Transfer *t)
{
    const fk_spec *spec = t->spec;
    const int *sizes = spec->shape.dims;
    int last = spec->shape.rank - 1, quad_axis = fk_quad_axis(spec->layout, spec->shape);
    int outer = fk_layout_layers(spec->layout) > 1 ? last : quad_axis + 1;
    size_t length = fk_shape_count((fk_shape){sizes + outer, last + 1 - outer});
    size_t gap = fk_shape_count((fk_shape){sizes + quad_axis + 1, last - quad_axis});
    size_t run_slots = (quad_axis == last ? (length + QUAD - 1) / QUAD : length) * QUAD;
    size_t layer_slots = (size_t)spec->width * (size_t)spec->height * QUAD;
    for (size_t strip = 0, strips = fk_shape_count(spec->shape) / length; strip < strips; strip++) {
        size_t slot = 0, rest = strip, stride = run_slots, lane = 0, lanes = 0;
        for (int axis = outer - 1; axis >= 0; axis--) {
            size_t size = (size_t)sizes[axis], block = (size_t)fk_block_size(spec, axis);
            size_t index = rest % size;
            slot += index / block * stride + (axis == quad_axis ? 0 : index % block * layer_slots);
            lane = axis == quad_axis ? index % QUAD : lane;
            lanes = axis == quad_axis ? size - index : lanes;
            stride *= (size + block - 1) / block;
            rest /= size;
        }
        if (quad_axis == last
                ? !convert(t, (Walk){strip * length, 1}, (Walk){slot, 1}, length)
                : !lane && !convert_lanes(t, (Walk){strip * length, gap}, slot, length, lanes))
            return false;
    }
    return true;
}

static bool convert_all(const Transfer *t)
{
    const Tiling *tiling = &t->tiling;
    if (tiling->texels == 0)
        return true;
    if (is_contiguous(t))
        return convert(t, (Walk){0, 1}, (Walk){0, 1}, fk_shape_count(t->spec->shape));
    if (fk_layout_layers(t->spec->layout) > 1 || tiling->block_rows == QUAD)
        return convert_quads(t);
    if (tiling->block_rows == 1 && tiling->texel_columns == 1)
        return convert_columns(t);
    for (int batch = 0; batch < tiling->batches; batch++)
        for (int row = 0; row < tiling->rows; row++)
            if (!convert_row(t, (size_t)batch, (size_t)row))
                return false;
    return true;
}

/* As sampling a one-channel texture gives, and so that a picture without alpha is opaque. */
static bool has_unit_alpha(const Transfer *t)
{
    if (t->spec->layout == FK_LAYOUT_IMAGE)
        return t->tiling.columns <= ALPHA;
    return t->tiling.lanes == 1 && t->texel_slots > 1;
}

static void write_padding(const Transfer *t)
{
    size_t slot_bytes = t->codec.slot_bytes;
    size_t filled = is_contiguous(t) ? fk_shape_count(t->spec->shape) * slot_bytes : 0;
    memset(t->to + filled, 0, fk_spec_texture_bytes(t->spec) - filled);
    if (!has_unit_alpha(t))
        return;
    const float one = 1.0f;
    /* A byte is opaque with all its bits set. */
    fk_storage storage = t->spec->storage;
    const int32_t integer_one = storage == FK_STORAGE_U8   ? UINT8_MAX
                                : storage == FK_STORAGE_I8 ? -1
                                                           : 1;
    t->codec.pack((Strip){
        .from = t->spec->dtype == FK_INT32 ? (const uint8_t *)&integer_one : (const uint8_t *)&one,
        .to = t->to + ALPHA * slot_bytes,
        .to_step = t->texel_slots * slot_bytes,
        .count = (size_t)t->tiling.texels,
    });
}

/* The device is not known here, so the spec is checked against the most lenient one. */
static bool check_resolved(const fk_spec *spec, fk_error *error)
{
    if (!spec || !spec->layout || !spec->storage || !spec->format || !spec->width)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "packing and unpacking need a spec that fk_spec_resolve has filled in");
    fk_spec copy = *spec;
    fk_target target = holds_integers_as_floats(spec) ? FK_TARGET_ES100 : FK_TARGET_ES300;
    return fk_spec_resolve(&copy, target, &(fk_limits){.texture_size = INT32_MAX}, error);
}

static bool refuse_byte(const Transfer *t, fk_error *error)
{
    Range range = fk_storage_range(t->spec->storage);
    int32_t value = 0;
    size_t seen = 0;
    while (value >= range.low && value <= range.high)
        memcpy(&value, t->from + seen++ * sizeof value, sizeof value);
    return fk_error_set(error, FK_ERROR_LIMIT,
                        "element %zu of a tensor of shape %s is %ld, but storage %s holds only "
                        "%d to %d",
                        seen - 1, fk_shape_text(t->spec->shape).text, (long)value,
                        fk_storage_name(t->spec->storage), (int)range.low, (int)range.high);
}

static bool refuse_value(const Transfer *t, fk_error *error)
{
    if (fk_storage_is_byte(t->spec->storage))
        return refuse_byte(t, error);
    ShapeText shape = fk_shape_text(t->spec->shape);
    if (t->spec->dtype == FK_INT32)
        return fk_error_set(error, FK_ERROR_LIMIT,
                            "an int32 tensor of shape %s holds a value of magnitude %d or more, "
                            "which a float texture may not keep exactly; use storage f32-in-rgba8",
                            shape.text, EXACT_IN_FLOAT);
    float value = 0;
    size_t seen = 0;
    while (!leaves_half(value))
        memcpy(&value, t->from + seen++ * sizeof value, sizeof value);
    return fk_error_set(error, FK_ERROR_LIMIT,
                        "element %zu of a tensor of shape %s is %.9g, but storage f16 holds only "
                        "up to 65504; use storage f32",
                        seen - 1, shape.text, (double)value);
}

static bool transfer(Transfer t, fk_error *error)
{
    if (!check_resolved(t.spec, error))
        return false;
    const FormatInfo *format = fk_format_info(t.spec->format);
    t.tiling = fk_tiling(t.spec);
    t.codec = codec_of(t.spec);
    t.texel_slots = (size_t)(format->channels * format->channel_bytes) / t.codec.slot_bytes;
    if (t.tiling.texels == 0 && !t.packing)
        return true;
    if (!t.to || (!t.from && t.tiling.texels > 0))
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the elements or the texels are NULL");
    if (t.packing)
        write_padding(&t);
    return convert_all(&t) || refuse_value(&t, error);
}

size_t fk_spec_texture_bytes(const fk_spec *spec)
{
    const FormatInfo *format = spec ? fk_format_info(spec->format) : NULL;
    if (!format || spec->width < 0 || spec->height < 0)
        return 0;
    size_t texel_bytes = (size_t)format->channels * (size_t)format->channel_bytes;
    return (size_t)spec->width * (size_t)spec->height * texel_bytes *
           (size_t)fk_layout_layers(spec->layout);
}

bool fk_pack(const fk_spec *spec, const void *elements, void *texels, fk_error *error)
{
    return transfer((Transfer){.spec = spec, .packing = true, .from = elements, .to = texels},
                    error);
}

bool fk_unpack(const fk_spec *spec, const void *texels, void *elements, fk_error *error)
{
    return transfer((Transfer){.spec = spec, .from = texels, .to = elements}, error);
}
