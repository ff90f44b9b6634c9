/* What a texel of each format holds. */
#ifndef FK_LAYOUT_FORMAT_H
#define FK_LAYOUT_FORMAT_H

#include <fragkit/layout.h>

typedef struct FormatInfo {
    const char *name;
    fk_storage storage; /* What a spec that gives only this format means for floats. */
    int channels, channel_bytes;
    bool integer;
} FormatInfo;

/* NULL for a value outside the enum. */
const FormatInfo *fk_format_info(fk_format format);

fk_format fk_with_four_channels(fk_format format);

#endif
