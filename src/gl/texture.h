/* Textures, and moving texels in and out of them. Nothing here knows of shapes or layouts. */
#ifndef FK_GL_TEXTURE_H
#define FK_GL_TEXTURE_H

#include "gl/state.h"

typedef struct Texture {
    GLuint name;
    int width, height;
    int layers; /* With more than one it is an array texture, and a draw writes them all. */
    fk_format format;
    bool hosts, external;
    Loan loan;
} Texture;

GLenum fk_texture_target(const Texture *texture);

fk_format fk_with_four_channels(fk_format format);

/* Of a resolved spec's size and format, and with undefined contents. */
bool fk_texture_create(fk_device *device, Texture *texture, const fk_spec *spec, fk_error *error);

/* Leaves a texture of the host's alive. Accepts one whose creation failed. */
void fk_texture_destroy(fk_device *device, Texture *texture);

/* Ready to be sampled, nearest and clamped. */
void fk_texture_bind(fk_device *device, Texture *texture, int unit);

bool fk_texture_clear(fk_device *device, Texture *texture, fk_error *error);

/* Those of a layer follow those of the layer before. */
typedef struct Rows {
    int first, count;
} Rows;

bool fk_texture_upload(fk_device *device, Texture *texture, Rows rows, const void *texels,
                       fk_error *error);

/* Whether the driver offers to read the bound framebuffer, of this format, as it is stored. */
bool fk_offers_read_as_stored(const Driver *driver, fk_format format);

/* `format` is what the texels are wanted as. */
bool fk_texture_read(fk_device *device, Texture *texture, Rows rows, fk_format format, void *texels,
                     fk_error *error);

#endif
