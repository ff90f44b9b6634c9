/* What no query or probe tells of a device, by its driver's name. Nothing else knows such a name.
 * docs/devices.md says where the figures come from. */
#ifndef FK_LAYOUT_TRAITS_H
#define FK_LAYOUT_TRAITS_H

#include <fragkit/layout.h>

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
    QUIRK_STALLS_ON_BRANCHES = 1 << 6,
    /* Along a thin triangle, a varying may be off by more than a texel. */
    QUIRK_INEXACT_VARYINGS = 1 << 7,
    /* Its compiler leaves each fetch where it is written, so few are held at once. */
    QUIRK_FETCHES_IN_ORDER = 1 << 8,
    /* It compiles a shader twice if that has one output, and cannot discard. */
    QUIRK_COMPILES_TWICE = 1 << 9,
    /* In a loop, an array may be indexed by the counter's next value. */
    QUIRK_READS_INDICES_LATE = 1 << 10,
    /* Its compiler keeps the place of a block's row in one register. */
    QUIRK_HOLDS_FEW_PLACES = 1 << 11
} Quirk;

/* With QUIRK_INEXACT_VARYINGS, a long draw must be this wide and high. */
enum { LEAST_SAFE_SIDE = 8, LONGEST_THIN_SIDE = 128 };

typedef enum FetchStyle { FETCH_BY_SAMPLING, FETCH_BY_TEXEL } FetchStyle;

enum { MAX_SIGNS = 8 };

typedef struct DeviceTraits {
    const char *name;
    const char *signs[MAX_SIGNS]; /* One of these is part of GL_RENDERER. */
    bool is_software;
    unsigned quirks;

    /* What holds for every device of the row, so that it can be written for unseen. 0 is unknown.
     */
    fk_target target; /* its only one */
    int texture_size, inputs, int_bits;
    int pixel_bits; /* of all the attachments of a draw */
    bool no_float_textures;

    int registers;      /* floats that a fragment holds without spilling; 0 if that costs little */
    int instructions;   /* the most in a shader, or 0 */
    FetchStyle fetches; /* the faster way for a tuned kernel to read a texel */
    int compile_steps;  /* It draws so many trips or elements in the time of a compile. */
    int busy_fragments; /* So many in a draw keep the device busy. */
    int narrow_width;   /* of a narrow texture, as a power of two */
    int quick_loops;    /* Each further one in a shader multiplies the time to compile. */
    int branch_depth;   /* of conditions around a statement, beyond which values are wrong */
} DeviceTraits;

/* By a row's name or a GL_RENDERER. Any other, and NULL, gives the last row, which is cautious. */
const DeviceTraits *fk_device_traits(const char *renderer);

/* NULL beyond the last. */
const DeviceTraits *fk_traits_row(size_t number);

/* NULL for a set that is not one quirk. */
const char *fk_quirk_name(unsigned quirk);

static inline bool fk_has_quirk(const DeviceTraits *traits, Quirk quirk)
{
    return traits->quirks & quirk;
}

/* A block is as tall as the registers allow, and uniform sizes would take more of them. */
static inline bool fk_has_spare_registers(const DeviceTraits *traits)
{
    enum { AMPLE_REGISTERS = 128 };
    return !traits->registers || traits->registers >= AMPLE_REGISTERS;
}

static inline bool fk_is_thin(long long width, long long height)
{
    return (width < LEAST_SAFE_SIDE && height > LONGEST_THIN_SIDE) ||
           (height < LEAST_SAFE_SIDE && width > LONGEST_THIN_SIDE);
}

/* The lower of each limit, where zero stands for none. The renderer is that of `b`, if it has one.
 */
fk_limits fk_lower_limits(fk_limits a, fk_limits b);

/* Lowers them to those of their renderer's row, and gives them that row's name. */
fk_limits fk_limits_of_row(fk_limits limits);

/* For `auto`, the only target of the renderer's row if it has one. `limits` may be NULL. */
fk_target fk_target_of_row(fk_target target, const fk_limits *limits);

#endif
