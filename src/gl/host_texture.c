/* GL and ES 3.1 answer questions about a texture. Earlier ES does not, but it refuses an upload
 * that lies outside the texture or is of another format, even an upload of no texels. */
#include "gl/host_texture.h"

#include "base/error.h"
#include "base/memory.h"
#include "layout/format.h"
#include "layout/layout.h"

typedef enum Channel { CHANNEL_UNORM8, CHANNEL_F16, CHANNEL_F32, CHANNEL_I32 } Channel;

typedef struct HostFormat {
    const char *name;
    GLenum internal, channels, type;
    Channel channel;
    int channel_count;
} HostFormat;

/* Those that a shader reads as it would ours. */
static const HostFormat host_formats[] = {
    {"RGBA8", GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, CHANNEL_UNORM8, 4},
    {"BGRA8", GL_BGRA_EXT, GL_BGRA_EXT, GL_UNSIGNED_BYTE, CHANNEL_UNORM8, 4},
    {"BGRA8", GL_BGRA8_EXT, GL_BGRA_EXT, GL_UNSIGNED_BYTE, CHANNEL_UNORM8, 4},
    {"RGB8", GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE, CHANNEL_UNORM8, 3},
    {"RG8", GL_RG8, GL_RG, GL_UNSIGNED_BYTE, CHANNEL_UNORM8, 2},
    {"R8", GL_R8, GL_RED, GL_UNSIGNED_BYTE, CHANNEL_UNORM8, 1},
    {"LUMINANCE8", GL_LUMINANCE8, GL_LUMINANCE, GL_UNSIGNED_BYTE, CHANNEL_UNORM8, 1},
    {"RGBA32F", GL_RGBA32F, GL_RGBA, GL_FLOAT, CHANNEL_F32, 4},
    {"RGB32F", GL_RGB32F, GL_RGB, GL_FLOAT, CHANNEL_F32, 3},
    {"RG32F", GL_RG32F, GL_RG, GL_FLOAT, CHANNEL_F32, 2},
    {"R32F", GL_R32F, GL_RED, GL_FLOAT, CHANNEL_F32, 1},
    {"RGBA16F", GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, CHANNEL_F16, 4},
    {"RGB16F", GL_RGB16F, GL_RGB, GL_HALF_FLOAT, CHANNEL_F16, 3},
    {"RG16F", GL_RG16F, GL_RG, GL_HALF_FLOAT, CHANNEL_F16, 2},
    {"R16F", GL_R16F, GL_RED, GL_HALF_FLOAT, CHANNEL_F16, 1},
    {"RGBA32I", GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, CHANNEL_I32, 4},
    {"R32I", GL_R32I, GL_RED_INTEGER, GL_INT, CHANNEL_I32, 1},
};

typedef struct HostImage {
    int width, height;
    const HostFormat *format; /* NULL for any other */
} HostImage;

static const struct {
    fk_storage storage;
    int bits;
} channels[] = {
    [CHANNEL_UNORM8] = {FK_STORAGE_UNORM8, 8},
    [CHANNEL_F16] = {FK_STORAGE_F16, 16},
    [CHANNEL_F32] = {FK_STORAGE_F32, 32},
    [CHANNEL_I32] = {FK_STORAGE_F32, 32},
};

/* By asking ---------------------------------------------------------------------------------- */

static GLint ask_level(const Driver *driver, GLenum name)
{
    GLint value = 0;
    driver->gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
    return value;
}

static HostImage ask(const Driver *driver)
{
    HostImage found = {ask_level(driver, GL_TEXTURE_WIDTH), ask_level(driver, GL_TEXTURE_HEIGHT),
                       NULL};
    GLenum internal = (GLenum)ask_level(driver, GL_TEXTURE_INTERNAL_FORMAT);
    /* A format without a size may be of bytes, or of 4 or 5 bits a channel. */
    bool bytes = internal == GL_LUMINANCE || ask_level(driver, GL_TEXTURE_RED_SIZE) == 8;
    for (size_t i = 0; i < COUNT_OF(host_formats) && !found.format; i++)
        if (internal == host_formats[i].internal || (internal == host_formats[i].channels && bytes))
            found.format = &host_formats[i];
    return found;
}

/* By empty uploads --------------------------------------------------------------------------- */

static bool accepts_upload(Driver *driver, const HostFormat *format, int x, int y)
{
    const uint8_t nothing[16] = {0};
    bool old_halves = format->type == GL_HALF_FLOAT && !fk_driver_has(driver, HAS_VERSION_3);
    driver->gl.TexSubImage2D(GL_TEXTURE_2D, 0, x, y, 0, 0, format->channels,
                             old_halves ? GL_HALF_FLOAT_OES : format->type, nothing);
    return fk_driver_take_error(driver) == GL_NO_ERROR;
}

/* The farthest offset along one axis at which an upload is accepted; -1 if any is. */
static int find_side(Driver *driver, const HostFormat *format, bool across)
{
    int inside = 0, outside = fk_driver_integer(driver, GL_MAX_TEXTURE_SIZE) + 1;
    if (accepts_upload(driver, format, across ? outside : 0, across ? 0 : outside))
        return -1;
    while (outside - inside > 1) {
        int middle = inside + (outside - inside) / 2;
        if (accepts_upload(driver, format, across ? middle : 0, across ? 0 : middle))
            inside = middle;
        else
            outside = middle;
    }
    return inside;
}

/* Uploads are converted, so they blur some formats that a framebuffer tells apart. Returns the
 * bits of red, 0 if the texture cannot be attached, or -1 if it is sRGB. */
static int find_attached_bits(Gpu *gpu, Texture *texture)
{
    const Driver *driver = &gpu->driver;
    if (!fk_framebuffer_bind(&gpu->framebuffers, &texture, 1, NULL))
        return 0;
    GLint encoding = GL_LINEAR;
    if (fk_driver_has(driver, HAS_VERSION_3))
        driver->gl.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                                       GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
                                                       &encoding);
    return encoding == GL_LINEAR ? fk_driver_integer(driver, GL_RED_BITS) : -1;
}

static HostImage deduce(Gpu *gpu, Texture *texture)
{
    Driver *driver = &gpu->driver;
    int bits = find_attached_bits(gpu, texture);
    fk_state_neutralise(&gpu->state, FOR_UPLOADING);
    for (size_t i = 0; i < COUNT_OF(host_formats); i++) {
        const HostFormat *format = &host_formats[i];
        if ((bits == 0 || bits == channels[format->channel].bits) &&
            accepts_upload(driver, format, 0, 0))
            return (HostImage){find_side(driver, format, true), find_side(driver, format, false),
                               format};
    }
    return (HostImage){-1, -1, NULL};
}

/* Checks ------------------------------------------------------------------------------------- */

/* Comes first, since binding a name that is not in use would create a texture. */
static bool check_name(Gpu *gpu, const Texture *texture, fk_error *error)
{
    return gpu->driver.gl.IsTexture(texture->name) ||
           fk_error_set(error, FK_ERROR_ARGUMENT,
                        "%u is not a texture of the device's context, or no longer one",
                        texture->name);
}

static bool check_target(Gpu *gpu, const Texture *texture, fk_error *error)
{
    fk_state_bind_texture(&gpu->state, 0, texture->name, fk_texture_target(texture));
    return fk_driver_take_error(&gpu->driver) == GL_NO_ERROR ||
           fk_error_set(error, FK_ERROR_ARGUMENT, "texture %u is not a %s", texture->name,
                        texture->external ? "GL_TEXTURE_EXTERNAL_OES" : "GL_TEXTURE_2D");
}

static bool check_size(const Texture *texture, int width, int height, fk_error *error)
{
    if (width < 0 || height < 0 || (width == texture->width && height == texture->height))
        return true;
    return fk_error_set(error, FK_ERROR_SHAPE, "texture %u is %dx%d, but its tensor needs %dx%d",
                        texture->name, width, height, texture->width, texture->height);
}

static Channel channel_of(fk_format format)
{
    const FormatInfo *info = fk_format_info(format);
    if (info->integer)
        return CHANNEL_I32;
    return info->channel_bytes == 1 ? CHANNEL_UNORM8
                                    : (info->channel_bytes == 2 ? CHANNEL_F16 : CHANNEL_F32);
}

static bool check_format(const Texture *texture, const fk_spec *spec, const HostFormat *found,
                         fk_error *error)
{
    /* A picture does not miss the channels that it never reads. */
    bool enough_channels = spec->layout == FK_LAYOUT_IMAGE
                               ? found->channel_count >= spec->shape.dims[2]
                               : found->channel_count == fk_format_info(spec->format)->channels;
    if (enough_channels && found->channel == channel_of(spec->format))
        return true;
    return fk_error_set(error, FK_ERROR_ARGUMENT,
                        "texture %u has the format %s, but a tensor of shape %s in layout %s and "
                        "storage %s needs %s",
                        texture->name, found->name, fk_shape_text(spec->shape).text,
                        fk_layout_name(spec->layout), fk_storage_name(spec->storage),
                        fk_format_name(spec->format));
}

/* Adoption ----------------------------------------------------------------------------------- */

static bool is_picture(const fk_spec *spec)
{
    const fk_shape *shape = &spec->shape;
    return (spec->dtype == FK_FLOAT32 || fk_storage_is_byte(spec->storage)) && shape->dims &&
           shape->rank == 3 && shape->dims[2] <= 4 &&
           (spec->layout == FK_LAYOUT_AUTO || spec->layout == FK_LAYOUT_IMAGE) &&
           spec->storage != FK_STORAGE_F32_IN_RGBA8;
}

static bool resolve(Gpu *gpu, fk_spec *spec, const HostFormat *found, fk_error *error)
{
    bool format_stated = spec->format != FK_FORMAT_AUTO;
    if (is_picture(spec) && !format_stated) {
        spec->layout = FK_LAYOUT_IMAGE;
        if (spec->storage == FK_STORAGE_AUTO)
            spec->storage = channels[found->channel].storage;
    }
    /* Sampling a host's float texture needs no ability to draw to one. */
    fk_limits limits = gpu->profile.limits;
    limits.no_float_textures &= found->channel != CHANNEL_F32;
    if (!fk_spec_resolve_named(spec, "the host's texture", gpu->driver.target, &limits, error))
        return false;
    if (!format_stated && found->channel_count == 4)
        spec->format = fk_with_four_channels(spec->format);
    return true;
}

static bool adopt(Gpu *gpu, Texture *texture, GLuint name, fk_spec *spec, fk_error *error)
{
    const Driver *driver = &gpu->driver;
    if (!fk_context_is_hosts(&gpu->context))
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "only a device on the host's context can use the host's textures");
    if (spec->external && !fk_driver_has(driver, HAS_EXTERNAL_TEXTURES))
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "the device has no external textures for target %s",
                            fk_target_name(driver->target));
    *texture = (Texture){.name = name, .layers = 1, .hosts = true, .external = spec->external};
    if (!check_name(gpu, texture, error) || !check_target(gpu, texture, error))
        return false;

    /* An external texture samples as RGBA, and keeps all else to itself. */
    HostImage found = {-1, -1, &host_formats[0]};
    if (!spec->external)
        found = fk_driver_has(driver, HAS_LEVEL_QUERIES) ? ask(driver) : deduce(gpu, texture);
    if (!found.format || found.width == 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "texture %u has no image, or one in a format that fragkit cannot use; "
                            "it takes linear 8-bit, float and 32-bit integer channels",
                            name);
    if (!spec->external && (found.width < 0 || found.height < 0) && !spec->width)
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "the driver does not show the size of texture %u; vouch for it with "
                            "`width` and `height`",
                            name);
    if (!resolve(gpu, spec, found.format, error))
        return false;
    texture->host_format = found.format;
    texture->width = spec->width;
    texture->height = spec->height;
    texture->format = spec->format;
    return check_format(texture, spec, found.format, error) &&
           check_size(texture, found.width, found.height, error);
}

static unsigned version_of(const Driver *driver, GLuint name)
{
    return driver->remote ? driver->remote->texture_version(name) : 0;
}

bool fk_host_texture_adopt(Gpu *gpu, Texture *texture, GLuint name, fk_spec *spec, fk_error *error)
{
    bool deferred = fk_driver_stop_deferring(&gpu->driver);
    bool is_adopted = adopt(gpu, texture, name, spec, error);
    gpu->driver.defers_errors = deferred;
    texture->host_version = version_of(&gpu->driver, name);
    return is_adopted;
}

/* Three uploads, where finding the size anew takes dozens. */
static bool seems_unchanged(Gpu *gpu, const Texture *texture)
{
    Driver *driver = &gpu->driver;
    const HostFormat *format = texture->host_format;
    fk_state_neutralise(&gpu->state, FOR_UPLOADING);
    return accepts_upload(driver, format, texture->width, texture->height) &&
           !accepts_upload(driver, format, texture->width + 1, 0) &&
           !accepts_upload(driver, format, 0, texture->height + 1);
}

static bool check_again(Gpu *gpu, Texture *texture, bool unchecked, fk_error *error)
{
    const Driver *driver = &gpu->driver;
    if (!check_name(gpu, texture, error))
        return false;
    bool can_ask = fk_driver_has(driver, HAS_LEVEL_QUERIES);
    if (texture->external || (unchecked && !can_ask))
        return true;
    fk_texture_bind(&gpu->state, texture, 0);
    if (!can_ask && seems_unchanged(gpu, texture))
        return true;
    HostImage found = can_ask ? ask(driver) : deduce(gpu, texture);
    return check_size(texture, found.width, found.height, error) &&
           (found.format == texture->host_format ||
            fk_error_set(error, FK_ERROR_ARGUMENT,
                         "texture %u no longer has the format %s, as when its tensor was created",
                         texture->name, texture->host_format->name));
}

bool fk_host_texture_check(Gpu *gpu, Texture *texture, bool unchecked, fk_error *error)
{
    if (!texture->hosts)
        return true;
    unsigned version = version_of(&gpu->driver, texture->name);
    if (version && version == texture->host_version)
        return true;
    bool deferred = fk_driver_stop_deferring(&gpu->driver);
    bool is_sound = check_again(gpu, texture, unchecked, error);
    gpu->driver.defers_errors = deferred;
    if (is_sound && !unchecked)
        texture->host_version = version;
    return is_sound;
}

bool fk_host_texture_is_unlike_ours(const Texture *texture)
{
    return texture->hosts && texture->host_format->channels != GL_RGBA;
}
