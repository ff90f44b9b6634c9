/* Textures, and moving texels in and out of them. Nothing here knows of shapes or layouts. */
#ifndef FK_GL_OBJECTS_TEXTURE_H
#define FK_GL_OBJECTS_TEXTURE_H

#include "gl/context/state.h"

typedef struct Texture {
    GLuint name;
    int width, height;
    int layers; /* With more than one it is an array texture, and a draw writes them all. */
    fk_format format;
    bool hosts, external;
    const struct HostFormat *host_format; /* what one of the host's was found to have */
    bool exposed; /* The host knows its name, and may have changed its parameters. */
    Loan loan;
} Texture;

GLenum fk_texture_target(const Texture *texture);

/* In bytes. */
size_t fk_texture_size(const Texture *texture);

fk_format fk_with_four_channels(fk_format format);

/* Of a resolved spec's size and format, and with undefined contents. */
bool fk_texture_create(fk_device *device, Texture *texture, const fk_spec *spec, fk_error *error);

/* Both leave a texture of the host's alive, and accept one whose creation failed. The first keeps
 * ours for reuse if the pool has room. */
void fk_texture_destroy(fk_device *device, Texture *texture);
void fk_texture_delete(fk_device *device, Texture *texture);

/* Ready to be sampled, nearest and clamped. */
void fk_texture_bind(fk_device *device, Texture *texture, int unit);

bool fk_texture_clear(fk_device *device, Texture *texture, fk_error *error);

/* Gives every channel in `box`, or everywhere if that is NULL, a `level` from 0 to 1 of its range.
 */
bool fk_texture_fill(fk_device *device, Texture *texture, const Box *box, float level,
                     fk_error *error);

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

/* Likewise, from the first layer. */
bool fk_texture_read_box(fk_device *device, Texture *texture, Box box, fk_format format,
                         void *texels, fk_error *error);

#endif
