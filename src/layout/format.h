/* What a texel of each format holds, and what a value of each storage does. */
#ifndef FK_LAYOUT_FORMAT_H
#define FK_LAYOUT_FORMAT_H

#include <fragkit/layout.h>

#include "base/range.h"

typedef struct FormatInfo {
    const char *name;
    fk_storage storage; /* What a spec that gives only this format means for floats. */
    int channels, channel_bytes;
    bool integer;
} FormatInfo;

/* NULL for a value outside the enum. */
const FormatInfo *fk_format_info(fk_format format);

fk_format fk_with_four_channels(fk_format format);

/* Whether it keeps an int32 in one byte. */
static inline bool fk_storage_is_byte(fk_storage storage)
{
    return storage == FK_STORAGE_U8 || storage == FK_STORAGE_I8;
}

static inline bool fk_storage_holds(fk_storage storage, fk_dtype dtype)
{
    return dtype == FK_INT32 ? storage != FK_STORAGE_F16 && storage != FK_STORAGE_UNORM8
                             : !fk_storage_is_byte(storage);
}

/* Infinite, unless writing a finite value far outside it is an error. */
Range fk_storage_range(fk_storage storage);

#endif
