/* The names of targets, dtypes, layouts, storages and formats, and what each format holds. */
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
    static const char *const names[] = {"auto", "f32", "f16", "f32-in-rgba8", "unorm8"};
    return NAME_OF(names, storage);
}
