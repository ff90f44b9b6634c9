/* How a tensor lies in a texture, and the host's side of getting it in and out. Needs no GL. */
#ifndef FRAGKIT_LAYOUT_H
#define FRAGKIT_LAYOUT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FK_MAX_RANK 8

/* A zeroed shape means "not given". A scalar has rank 0 and any non-NULL `dims`. */
typedef struct fk_shape {
    const int *dims;
    int rank;
} fk_shape;

#define FK_SHAPE(...) \
    (FK_STRUCT_(fk_shape){FK_ARRAY_(int, __VA_ARGS__), (int)FK_COUNT(int, __VA_ARGS__)})
#define FK_SCALAR (FK_STRUCT_(fk_shape){FK_ARRAY_(int, 1), 0})

typedef enum fk_target {
    FK_TARGET_AUTO,  /* The device's own language; without a device, ES 3.00. */
    FK_TARGET_ES100, /* OpenGL ES 2.0 and WebGL 1 */
    FK_TARGET_ES300, /* OpenGL ES 3.0 and WebGL 2 */
    FK_TARGET_GL330  /* OpenGL 3.3 core */
} fk_target;

/* The type of an element on the host: float or int32_t. */
typedef enum fk_dtype { FK_FLOAT32, FK_INT32 } fk_dtype;

/* Texel number t lies at x = t % width, y = t / width. */
typedef enum fk_layout {
    FK_LAYOUT_AUTO,
    FK_LAYOUT_UNPACKED, /* One value a texel, in R. */
    FK_LAYOUT_PACKED,   /* A 2x2 block of the last two axes a texel. */
    FK_LAYOUT_PACKED4,  /* Four consecutive values a texel. */
    FK_LAYOUT_IMAGE,    /* [H, W, C] with C up to 4: a pixel a texel, row 0 first. */
    /* Values from this one up are layouts that a graph chooses for speed. fk_pack, fk_unpack and
     * kernels that work on elements accept them, but how they lie may change with each release. */
    FK_LAYOUT_INTERNAL = 64
} fk_layout;

typedef enum fk_storage {
    FK_STORAGE_AUTO,
    FK_STORAGE_F32,          /* 32 bits a value, float or integer. */
    FK_STORAGE_F16,          /* Half floats. Never chosen for you. */
    FK_STORAGE_F32_IN_RGBA8, /* A value's four bytes in one 8-bit texel, lowest byte in R. */
    FK_STORAGE_UNORM8,       /* 0 to 1 in 8 bits; clamped and rounded on writing. */
    FK_STORAGE_U8,           /* An int32 from 0 to 255 in one byte. Any other is an error. */
    FK_STORAGE_I8            /* Likewise from -128 to 127, in two's complement. */
} fk_storage;

/* The format of a texture, named as in GL. */
typedef enum fk_format {
    FK_FORMAT_AUTO,
    FK_FORMAT_R32F,
    FK_FORMAT_RGBA32F,
    FK_FORMAT_R16F,
    FK_FORMAT_RGBA16F,
    FK_FORMAT_R32I,
    FK_FORMAT_RGBA32I,
    FK_FORMAT_RGBA8
} fk_format;

/* A tensor in a texture. Only the shape is needed; the rest is chosen when left zero. */
typedef struct fk_spec {
    fk_shape shape;
    fk_dtype dtype;
    fk_layout layout;
    fk_storage storage;
    int width, height; /* In texels; both or neither. */
    fk_format format;
    bool external; /* An input that is read through samplerExternalOES. */
} fk_spec;

/* Another look at a tensor's elements, with no copy: element (i, j, ...) of the view is the one at
 * row-major offset `offset + i * strides[0] + j * strides[1] + ...`. Zeroed, it is no view. */
typedef struct fk_view {
    fk_shape shape;
    int offset;
    const int *strides; /* One for each axis, of any sign. [row-major, which is a reshape] */
} fk_view;

/* What a device can do. Zero stands for the value in brackets. */
typedef struct fk_limits {
    int texture_size;       /* The longest side of a texture. [8192] */
    int inputs;             /* Textures that one shader can read. [no limit] */
    int outputs;            /* Textures that one draw can write. [1 for ES 1.00, else 4] */
    int loop_iterations;    /* All the loops of one fragment together. [no limit] */
    int int_bits;           /* Integers are exact below 2 to this power. [31] */
    bool no_float_textures; /* Then storage `auto` is f32-in-rgba8. */
    bool narrow_textures;   /* They are faster, so a large tensor in packed4 gets one. */
    bool rearranges_floats; /* Even for an invariant output, so each result is hidden from it. */
    /* The driver's GL_RENDERER, or the name of a row of traits, such as "mali". It chooses what is
     * tuned and worked around, and lowers the limits above to the row's. A device gives its row.
     * ["generic"] */
    const char *renderer;
    bool pictures; /* Layout `auto` is `image` for [H, W, C], where that is faster. */
    /* Points cannot be blended into floats, so @scatter gathers. A device finds that out when it
     * first scatters. */
    bool no_blending;
} fk_limits;

/* Checks a spec and fills in all that it leaves open. `limits` may be NULL. */
FK_API bool fk_spec_resolve(fk_spec *spec, fk_target target, const fk_limits *limits,
                            fk_error *error);

/* The number of elements; 1 for a scalar, and SIZE_MAX if there are more than that. */
FK_API size_t fk_shape_count(fk_shape shape);

/* The bytes in all the texels of a resolved spec, with no gaps between rows. */
FK_API size_t fk_spec_texture_bytes(const fk_spec *spec);

/* Turns row-major elements into the texels of a resolved spec, and back. Both fail on an int32
 * that the storage cannot hold exactly, and packing on a finite float that is too large for f16. */
FK_API bool fk_pack(const fk_spec *spec, const void *elements, void *texels, fk_error *error);
FK_API bool fk_unpack(const fk_spec *spec, const void *texels, void *elements, fk_error *error);

/* The names that the command line and the reflection use, such as "es300", "int32", "packed4",
 * "f32-in-rgba8" and "RGBA32F". NULL for a value outside the enum, so they can be listed. */
FK_API const char *fk_target_name(fk_target target);
FK_API const char *fk_dtype_name(fk_dtype dtype);
FK_API const char *fk_layout_name(fk_layout layout);
FK_API const char *fk_storage_name(fk_storage storage);
FK_API const char *fk_format_name(fk_format format);

#ifdef __cplusplus
}
#endif

#endif
