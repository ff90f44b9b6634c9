/* The names of targets, dtypes, layouts, storages and formats, and what each format holds. */
#include <stdint.h>

#include "layout/format.h"
#include "layout/layout.h"

#define COUNT(table) (sizeof(table) / sizeof *(table))
#define NAME_OF(names, value) ((size_t)(value) < COUNT(names) ? (names)[value] : NULL)

static const FormatInfo formats[] = {
    [FK_FORMAT_AUTO] = {"auto", FK_STORAGE_AUTO, 0, 0, false},
    [FK_FORMAT_R32F] = {"R32F", FK_STORAGE_F32, 1, 4, false},
    [FK_FORMAT_RGBA32F] = {"RGBA32F", FK_STORAGE_F32, 4, 4, false},
    [FK_FORMAT_R16F] = {"R16F", FK_STORAGE_F16, 1, 2, false},
    [FK_FORMAT_RGBA16F] = {"RGBA16F", FK_STORAGE_F16, 4, 2, false},
    [FK_FORMAT_R32I] = {"R32I", FK_STORAGE_F32, 1, 4, true},
    [FK_FORMAT_RGBA32I] = {"RGBA32I", FK_STORAGE_F32, 4, 4, true},
    [FK_FORMAT_RGBA8] = {"RGBA8", FK_STORAGE_UNORM8, 4, 1, false},
};

const FormatInfo *fk_format_info(fk_format format)
{
    return (size_t)format < COUNT(formats) ? &formats[format] : NULL;
}

fk_format fk_with_four_channels(fk_format format)
{
    switch (format) {
    case FK_FORMAT_R32F: return FK_FORMAT_RGBA32F;
    case FK_FORMAT_R16F: return FK_FORMAT_RGBA16F;
    case FK_FORMAT_R32I: return FK_FORMAT_RGBA32I;
    default: return format;
    }
}

Range fk_storage_range(fk_storage storage)
{
    enum { LARGEST_HALF = 65504 };
    switch (storage) {
    case FK_STORAGE_F16: return (Range){-LARGEST_HALF, LARGEST_HALF};
    case FK_STORAGE_U8: return (Range){0, UINT8_MAX};
    case FK_STORAGE_I8: return (Range){INT8_MIN, INT8_MAX};
    default: return (Range){-INFINITY, INFINITY};
    }
}

const char *fk_format_name(fk_format format)
{
    const FormatInfo *info = fk_format_info(format);
    return info ? info->name : NULL;
}

const char *fk_target_name(fk_target target)
{
    static const char *const names[] = {"auto", "es100", "es300", "gl330"};
    return NAME_OF(names, target);
}

const char *fk_dtype_name(fk_dtype dtype)
{
    static const char *const names[] = {"float32", "int32"};
    return NAME_OF(names, dtype);
}

const char *fk_layout_name(fk_layout layout)
{
    static const char *const names[] = {"auto", "unpacked", "packed", "packed4", "image"};
    return fk_layout_is_quads(layout) ? "quads" : NAME_OF(names, layout);
}

const char *fk_storage_name(fk_storage storage)
{
    static const char *const names[] = {"auto", "f32", "f16", "f32-in-rgba8", "unorm8", "u8", "i8"};
    return NAME_OF(names, storage);
}
