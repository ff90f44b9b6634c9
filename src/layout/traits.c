#include "layout/traits.h"

#include <string.h>

#include "base/integers.h"
#include "base/memory.h"

enum { WIDEST_TEXEL_BITS = 128 };

/* These have been timed only on llvmpipe. There 128 texels span two bins, which go to different
 * threads, and 12 loops take a second to compile. */
#define AS_MEASURED .narrow_width = 128, .quick_loops = 10
#define A_CPU .is_software = true, .compile_steps = 1 << 23, .busy_fragments = 256, AS_MEASURED
#define A_GPU .compile_steps = 1 << 27, .busy_fragments = 16384, .branch_depth = 76, AS_MEASURED
#define A_SMALL_GPU A_GPU, .quirks = QUIRK_INEXACT_VARYINGS, .registers = 64
#define A_MALI A_GPU, .registers = 64, .fetches = FETCH_BY_TEXEL
#define MALI_QUIRKS (QUIRK_INEXACT_VARYINGS | QUIRK_FETCHES_IN_ORDER)
#define ONLY_ES2 .target = FK_TARGET_ES100, .no_float_textures = true, .pixel_bits = 32

/* The first row that fits applies. Mesa's stack of conditions holds 80 in llvmpipe and 32 in
 * softpipe, and the driver takes some for itself. */
/* clang-format off */
static const DeviceTraits rows[] = {
    {"llvmpipe", {"llvmpipe"}, A_CPU, .branch_depth = 76,
     .quirks = QUIRK_LIKES_NARROW_TEXTURES | QUIRK_LIKES_SEPARATE_PROGRAMS |
               QUIRK_RECOMPILES_BY_HEIGHT | QUIRK_COMPILES_TWICE | QUIRK_READS_INDICES_LATE},
    {"softpipe", {"softpipe"}, A_CPU, .branch_depth = 28,
     .quirks = QUIRK_WRONG_INDEXED_WRITES | QUIRK_TRAPS_ON_OVERFLOW},
    {"swiftshader", {"SwiftShader"}, A_CPU, .branch_depth = 76,
     .quirks = QUIRK_TRAPS_ON_OVERFLOW | QUIRK_SPOILS_HALF_INFINITY | QUIRK_STALLS_ON_BRANCHES},
    {"software", {"Software", "Basic Render"}, A_CPU, .branch_depth = 76},
    {"mali-g52", {"Mali-G52"}, A_MALI, .quirks = MALI_QUIRKS | QUIRK_HOLDS_FEW_PLACES},
    {"mali", {"Mali", "Immortalis"}, A_MALI, .quirks = MALI_QUIRKS},
    {"videocore4", {"VC4", "VideoCore IV"}, A_SMALL_GPU, ONLY_ES2, .texture_size = 2048},
    {"videocore6", {"V3D", "VideoCore"}, A_SMALL_GPU, .fetches = FETCH_BY_TEXEL,
     .pixel_bits = 512},
    /* Only etnaviv names the revision. Vivante's own driver offers more on the same chips. */
    {"vivante-es2", {"GC2000 rev", "GC1000 rev", "GC880 rev", "GC860 rev", "GC400 rev"},
     A_SMALL_GPU, ONLY_ES2, .inputs = 8, .int_bits = 24, .instructions = 512},
    {"vivante", {"Vivante"}, A_SMALL_GPU},
    {"adreno", {"Adreno", "FD3", "FD4", "FD5", "FD6", "FD7"}, A_SMALL_GPU},
    {"apple", {"Apple"}, A_GPU, .quirks = QUIRK_INEXACT_VARYINGS, .registers = 128,
     .pixel_bits = 512},
    {"desktop", {"NVIDIA", "GeForce", "Quadro", "NV1", "NVE", "Radeon", "AMD", "Intel"}, A_GPU,
     .registers = 128},
    {"generic", {NULL}, A_SMALL_GPU},
};
/* clang-format on */

static bool fits(const DeviceTraits *row, const char *renderer)
{
    bool does = strcmp(renderer, row->name) == 0;
    for (int i = 0; !does && i < MAX_SIGNS && row->signs[i]; i++)
        does = strstr(renderer, row->signs[i]) != NULL;
    return does;
}

const DeviceTraits *fk_device_traits(const char *renderer)
{
    const DeviceTraits *last = &rows[COUNT_OF(rows) - 1], *row = renderer ? rows : last;
    /* Resolved limits hold a row's own name, and a generation asks many times. */
    for (const DeviceTraits *own = row; own <= last; own++)
        if (own->name == renderer)
            return own;
    while (row < last && !fits(row, renderer))
        row++;
    return row;
}

const DeviceTraits *fk_traits_row(size_t number)
{
    return number < COUNT_OF(rows) ? &rows[number] : NULL;
}

const char *fk_quirk_name(unsigned quirk)
{
    switch ((Quirk)quirk) {
    case QUIRK_LIKES_NARROW_TEXTURES: return "likes-narrow-textures";
    case QUIRK_LIKES_SEPARATE_PROGRAMS: return "likes-separate-programs";
    case QUIRK_RECOMPILES_BY_HEIGHT: return "recompiles-by-height";
    case QUIRK_WRONG_INDEXED_WRITES: return "wrong-indexed-writes";
    case QUIRK_TRAPS_ON_OVERFLOW: return "traps-on-overflow";
    case QUIRK_SPOILS_HALF_INFINITY: return "spoils-half-infinity";
    case QUIRK_STALLS_ON_BRANCHES: return "stalls-on-branches";
    case QUIRK_INEXACT_VARYINGS: return "inexact-varyings";
    case QUIRK_FETCHES_IN_ORDER: return "fetches-in-order";
    case QUIRK_COMPILES_TWICE: return "compiles-twice";
    case QUIRK_READS_INDICES_LATE: return "reads-indices-late";
    case QUIRK_HOLDS_FEW_PLACES: return "holds-few-places";
    }
    return NULL;
}

static int lower(int a, int b)
{
    return a > 0 && (b <= 0 || a < b) ? a : b;
}

fk_limits fk_lower_limits(fk_limits a, fk_limits b)
{
    return (fk_limits){.texture_size = lower(a.texture_size, b.texture_size),
                       .inputs = lower(a.inputs, b.inputs),
                       .outputs = lower(a.outputs, b.outputs),
                       .loop_iterations = lower(a.loop_iterations, b.loop_iterations),
                       .int_bits = lower(a.int_bits, b.int_bits),
                       .no_float_textures = a.no_float_textures || b.no_float_textures,
                       .narrow_textures = a.narrow_textures || b.narrow_textures,
                       .rearranges_floats = a.rearranges_floats || b.rearranges_floats,
                       .renderer = b.renderer ? b.renderer : a.renderer,
                       .pictures = a.pictures || b.pictures,
                       .no_blending = a.no_blending || b.no_blending};
}

fk_limits fk_limits_of_row(fk_limits limits)
{
    const DeviceTraits *row = fk_device_traits(limits.renderer);
    return fk_lower_limits(
        limits, (fk_limits){.texture_size = row->texture_size,
                            .inputs = row->inputs,
                            .outputs = (int)fk_divide_up(row->pixel_bits, WIDEST_TEXEL_BITS),
                            .int_bits = row->int_bits,
                            .no_float_textures = row->no_float_textures,
                            .renderer = row->name});
}

fk_target fk_target_of_row(fk_target target, const fk_limits *limits)
{
    return target || !limits ? target : fk_device_traits(limits->renderer)->target;
}
