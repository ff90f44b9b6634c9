/* What no query or probe tells of a driver, by its name. Nothing else knows such a name. */
#ifndef FK_LAYOUT_TRAITS_H
#define FK_LAYOUT_TRAITS_H

#include <stdbool.h>

typedef enum Quirk {
    /* It shades a bin at a time, which in a narrow texture is nearly one run of memory. */
    QUIRK_LIKES_NARROW_TEXTURES = 1 << 0,
    /* It compiles the vertex stage again for each program that is linked with it. */
    QUIRK_LIKES_SEPARATE_PROGRAMS = 1 << 1,
    /* It compiles again for each mix of textures whose height is a power of two and others. */
    QUIRK_RECOMPILES_BY_HEIGHT = 1 << 2,
    /* A write to an array goes to the item that the first of four fragments has chosen. */
    QUIRK_WRONG_INDEXED_WRITES = 1 << 3,
    /* The least int divided by -1 ends the process, or gives nonsense. */
    QUIRK_TRAPS_ON_OVERFLOW = 1 << 4,
    /* In a half float, what is far too large becomes NaN, and so does infinity. */
    QUIRK_SPOILS_HALF_INFINITY = 1 << 5,
    /* Each two-way branch in a loop doubles the time and the memory to compile it. */
    QUIRK_STALLS_ON_BRANCHES = 1 << 6
} Quirk;

typedef struct DeviceTraits {
    const char *name; /* within GL_RENDERER; NULL for any other driver */
    bool is_software;
    unsigned quirks;
    int busy_fragments; /* So many in a draw keep the device busy. */
    int narrow_width;   /* of a narrow texture, as a power of two */
    int quick_loops;    /* Each further one in a shader multiplies the time to compile. */
    int branch_depth;   /* of conditions around a statement, beyond which values are wrong */
} DeviceTraits;

/* `renderer` may be NULL. */
const DeviceTraits *fk_device_traits(const char *renderer);

static inline bool fk_has_quirk(const DeviceTraits *traits, Quirk quirk)
{
    return traits->quirks & quirk;
}

#endif
