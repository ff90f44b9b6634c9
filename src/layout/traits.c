#include "layout/traits.h"

#include <string.h>

/* Only llvmpipe has been measured, so the others take its figures. There 128 texels span two bins,
 * which go to different threads, and 12 loops take a second to compile. */
#define AS_MEASURED .narrow_width = 128, .quick_loops = 10
#define ON_THE_CPU .is_software = true, .busy_fragments = 256, AS_MEASURED

/* The first row whose name occurs in the renderer's applies. Mesa's stack of conditions holds 80 in
 * llvmpipe and 32 in softpipe, and the driver takes some for itself. */
static const DeviceTraits rows[] = {
    {"llvmpipe", ON_THE_CPU, .branch_depth = 76,
     .quirks =
         QUIRK_LIKES_NARROW_TEXTURES | QUIRK_LIKES_SEPARATE_PROGRAMS | QUIRK_RECOMPILES_BY_HEIGHT},
    {"softpipe", ON_THE_CPU, .branch_depth = 28,
     .quirks = QUIRK_WRONG_INDEXED_WRITES | QUIRK_TRAPS_ON_OVERFLOW},
    {"SwiftShader", ON_THE_CPU, .branch_depth = 76,
     .quirks = QUIRK_TRAPS_ON_OVERFLOW | QUIRK_SPOILS_HALF_INFINITY | QUIRK_STALLS_ON_BRANCHES},
    {"Software", ON_THE_CPU, .branch_depth = 76},
    {"Basic Render", ON_THE_CPU, .branch_depth = 76},
    {NULL, .busy_fragments = 16384, AS_MEASURED, .branch_depth = 76},
};

const DeviceTraits *fk_device_traits(const char *renderer)
{
    const DeviceTraits *row = rows;
    while (row->name && !(renderer && strstr(renderer, row->name)))
        row++;
    return row;
}
