/* Where the texels are the elements' own bytes in order, GL is handed the caller's memory, and
 * only a last row with padding is copied. Any other texture goes through fk_pack or fk_unpack. */
#include "gl/transfer.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "gl/texels.h"
#include "layout/format.h"
#include "layout/layout.h"

enum { ELEMENT_BYTES = 4 };

fk_format fk_promised_read_format(fk_format format)
{
    format = fk_with_four_channels(format);
    return format == FK_FORMAT_RGBA16F ? FK_FORMAT_RGBA32F : format;
}

static bool is_verbatim(const fk_spec *spec)
{
    if (spec->layout > FK_LAYOUT_IMAGE)
        return false;
    if (spec->storage == FK_STORAGE_F32_IN_RGBA8)
        return fk_is_little_endian();
    const FormatInfo *format = fk_format_info(spec->format);
    if (spec->storage != FK_STORAGE_F32 || format->integer != (spec->dtype == FK_INT32))
        return false;
    Tiling tiling = fk_tiling(spec);
    bool whole_texels = tiling.columns % tiling.block_columns == 0;
    return format->channels == tiling.block_columns &&
           (whole_texels || (tiling.batches * tiling.rows == 1 && spec->layout != FK_LAYOUT_IMAGE));
}

/* A texture cut in two: rows that go straight to or from the elements, and the rest. */
typedef struct RowSplit {
    bool verbatim;
    Rows direct, staged;
    size_t direct_bytes, staged_bytes;
    size_t tail_bytes; /* of the elements, in the staged rows */
} RowSplit;

static RowSplit split_rows(const fk_spec *spec, bool may_be_direct)
{
    size_t texture_bytes = fk_spec_texture_bytes(spec);
    int rows = spec->height * fk_layout_layers(spec->layout);
    size_t row_bytes = texture_bytes / (size_t)rows;
    size_t element_bytes = fk_shape_count(spec->shape) * ELEMENT_BYTES;
    bool verbatim = is_verbatim(spec);
    int direct = verbatim && may_be_direct ? (int)(element_bytes / row_bytes) : 0;
    size_t direct_bytes = (size_t)direct * row_bytes;
    return (RowSplit){.verbatim = verbatim,
                      .direct = {0, direct},
                      .staged = {direct, rows - direct},
                      .direct_bytes = direct_bytes,
                      .staged_bytes = texture_bytes - direct_bytes,
                      .tail_bytes = element_bytes - direct_bytes};
}

static bool check_integer_range(const Gpu *gpu, const fk_spec *spec, const void *elements,
                                fk_error *error)
{
    int bits = gpu->profile.limits.int_bits;
    if (spec->dtype != FK_INT32 || bits >= 31)
        return true;
    size_t count = fk_shape_count(spec->shape);
    for (size_t i = 0; i < count; i++) {
        int32_t value;
        memcpy(&value, (const char *)elements + i * sizeof value, sizeof value);
        if (value <= -(1L << bits) || value >= 1L << bits)
            return fk_error_set(error, FK_ERROR_LIMIT,
                                "element %zu of an int32 tensor is %ld, but the device's integers "
                                "are exact only below 2^%d",
                                i, (long)value, bits);
    }
    return true;
}

bool fk_upload_elements(Gpu *gpu, Texture *texture, const fk_spec *spec, const void *elements,
                        fk_error *error)
{
    if (!check_integer_range(gpu, spec, elements, error))
        return false;
    RowSplit split = split_rows(spec, true);
    if (split.direct.count && !fk_texture_upload(gpu, texture, split.direct, elements, error))
        return false;
    if (!split.staged.count)
        return true;

    /* fk_pack writes every byte, so its texels need no zeroing. */
    void *staging = split.verbatim
                        ? fk_allocate_zeroed(&gpu->allocator, 1, split.staged_bytes, NULL)
                        : fk_allocate(&gpu->allocator, split.staged_bytes);
    if (!staging)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    if (split.verbatim && split.tail_bytes)
        memcpy(staging, (const char *)elements + split.direct_bytes, split.tail_bytes);
    bool uploaded = (split.verbatim || fk_pack(spec, elements, staging, error)) &&
                    fk_texture_upload(gpu, texture, split.staged, staging, error);
    fk_release(&gpu->allocator, staging);
    return uploaded;
}

fk_format fk_read_format(const Gpu *gpu, fk_format format)
{
    return gpu->probes.reads_as_stored[format] ? format : fk_promised_read_format(format);
}

fk_spec fk_spec_as_read(const Gpu *gpu, fk_spec spec)
{
    fk_format stored = spec.format;
    spec.format = fk_read_format(gpu, stored);
    if (spec.format != stored && spec.storage == FK_STORAGE_F16)
        spec.storage = FK_STORAGE_F32;
    return spec;
}

bool fk_extract_elements(const fk_spec *read, const void *texels, void *elements, fk_error *error)
{
    if (!is_verbatim(read))
        return fk_unpack(read, texels, elements, error);
    memcpy(elements, texels, fk_shape_count(read->shape) * ELEMENT_BYTES);
    return true;
}

bool fk_read_unconfirmed(Gpu *gpu, Texture *texture, const fk_spec *spec, void *elements,
                         fk_error *error)
{
    fk_spec read = fk_spec_as_read(gpu, *spec);
    RowSplit split = split_rows(&read, fk_texels_are_aligned(elements));
    if (split.direct.count &&
        !fk_texture_read(gpu, texture, split.direct, read.format, elements, error))
        return false;
    if (!split.tail_bytes)
        return true;

    void *staging = fk_allocate_zeroed(&gpu->allocator, 1, split.staged_bytes, error);
    bool done = staging &&
                fk_texture_read(gpu, texture, split.staged, read.format, staging, error) &&
                (split.verbatim || fk_unpack(&read, staging, elements, error));
    if (done && split.verbatim)
        memcpy((char *)elements + split.direct_bytes, staging, split.tail_bytes);
    fk_release(&gpu->allocator, staging);
    return done;
}

bool fk_read_elements(Gpu *gpu, Texture *texture, const fk_spec *spec, void *elements,
                      fk_error *error)
{
    return fk_read_unconfirmed(gpu, texture, spec, elements, error) && fk_confirm_draws(gpu, error);
}
