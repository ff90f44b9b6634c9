#include "layout/traits.h"

#include <string.h>

/* Only llvmpipe has been measured, so the others start from its figures. There 128 texels span two
 * bins, which go to different threads, and 12 loops take a second to compile. Mesa's stack of
 * conditions holds 80 in llvmpipe and 32 in softpipe, and main takes some. */
static const DeviceTraits rows[] = {
    {"llvmpipe", true,
     QUIRK_LIKES_NARROW_TEXTURES | QUIRK_LIKES_SEPARATE_PROGRAMS | QUIRK_RECOMPILES_BY_HEIGHT, 256,
     128, 10, 76},
    {"softpipe", true, QUIRK_WRONG_INDEXED_WRITES | QUIRK_TRAPS_ON_OVERFLOW, 256, 128, 10, 28},
    {"SwiftShader", true, 0, 256, 128, 10, 76},
    {"Software", true, 0, 256, 128, 10, 76},
    {"Basic Render", true, 0, 256, 128, 10, 76},
    {NULL, false, 0, 16384, 128, 10, 76},
};

const DeviceTraits *fk_device_traits(const char *renderer)
{
    const DeviceTraits *row = rows;
    while (row->name && !(renderer && strstr(renderer, row->name)))
        row++;
    return row;
}
