/* A texture. Nothing here knows of shapes or layouts. */
#ifndef FK_GL_OBJECTS_TEXTURE_H
#define FK_GL_OBJECTS_TEXTURE_H

#include "gl/context/state.h"

typedef struct Texture {
    GLuint name;
    int width, height;
    int layers; /* A draw writes them all. */
    bool is_array;
    fk_format format;
    int channels; /* 1 or 2, if an RGBA8 texture of ours has shed the others; else 0 */
    bool hosts, external;
    const struct HostFormat *host_format; /* what one of the host's was found to have */
    unsigned host_version;                /* that it then had, with a remote driver */
    bool exposed; /* The host knows its name, and may have changed its parameters. */
    Loan loan;
} Texture;

GLenum fk_texture_target(const Texture *texture);

/* In bytes. */
size_t fk_texels_size(int width, int height, fk_format format);
size_t fk_texture_size(const Texture *texture);

/* A format, as the driver names it. */
typedef struct PixelFormat {
    GLenum internal, channels, type;
} PixelFormat;

PixelFormat fk_pixel_format(const Driver *driver, fk_format format);

/* That of texels with 1, 2 or 4 channels of a byte each. */
PixelFormat fk_byte_format(const Driver *driver, int channels);

/* Gives a texture that has its size and format a name, and undefined contents. */
bool fk_texture_allocate(GlState *state, Texture *texture, fk_error *error);

/* Ready to be sampled, nearest and clamped. */
void fk_texture_bind(GlState *state, Texture *texture, int unit);

#endif
