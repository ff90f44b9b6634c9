/* A context's table of GL functions, and what its version and extensions promise.
 * The runtime makes every GL call through this table. */
#ifndef FK_GL_CONTEXT_DRIVER_H
#define FK_GL_CONTEXT_DRIVER_H

#include <glad/gl.h>

#include <fragkit/runtime.h>

#include "layout/traits.h"
#include "platform/compiler.h"

/* The most that we use, whatever the driver has. */
enum { MAX_UNITS = 64, MAX_ATTACHMENTS = 8 };

/* Where an extension gives one of these, its functions are in the table under the core names. */
typedef enum DriverFeature {
    HAS_DESKTOP = 1 << 0,
    HAS_VERSION_3 = 1 << 1, /* ES 3.0 or GL 3.3 */
    HAS_FIXED_FUNCTION = 1 << 2,
    HAS_ANISOTROPY = 1 << 3,
    HAS_CLIP_CONTROL = 1 << 4,
    HAS_CLIP_DISTANCES = 1 << 5,
    HAS_EXTERNAL_TEXTURES = 1 << 6, /* in the target's language */
    HAS_FEEDBACK_PAUSE = 1 << 7,
    HAS_FLOAT_TEXTURES = 1 << 8,
    HAS_HALF_TEXTURES = 1 << 9,
    HAS_INDEXED_BLENDING = 1 << 10,
    HAS_INSTANCING = 1 << 11,
    HAS_LEVEL_QUERIES = 1 << 12,
    HAS_PACK_INVERT = 1 << 13,
    HAS_PACK_REVERSE = 1 << 14,
    HAS_PACK_SUBIMAGE = 1 << 15,
    HAS_PIXEL_BUFFERS = 1 << 16,
    HAS_POLYGON_MODE = 1 << 17,
    HAS_READ_FRAMEBUFFER = 1 << 18,
    HAS_UNPACK_SUBIMAGE = 1 << 19,
    HAS_VERTEX_ARRAYS = 1 << 20,
    HAS_VIEWPORT_ARRAY = 1 << 21,
    HAS_OCCLUSION_QUERIES = 1 << 22, /* that can be waited for */
    HAS_QUERY_BUFFERS = 1 << 23,
    HAS_SEPARATE_PROGRAMS = 1 << 24, /* and compiles faster with them */
    HAS_SWIZZLE = 1 << 25,
    HAS_WEBGL = 1 << 26,
    HAS_RED_AND_GREEN = 1 << 27, /* textures of one or two bytes a texel, that can be drawn to */
    HAS_SAMPLE_MASK = 1 << 28,
    HAS_PROGRAM_BINARIES = 1 << 29, /* in at least one format */
    HAS_ZINK = 1 << 30,             /* over any device */
} DriverFeature;

/* Those that no driver has where this build runs. The code that needs them is then left out. */
#ifdef __EMSCRIPTEN__
#define ABSENT_FEATURES                                                                  \
    (HAS_DESKTOP | HAS_FIXED_FUNCTION | HAS_CLIP_DISTANCES | HAS_EXTERNAL_TEXTURES |     \
     HAS_INDEXED_BLENDING | HAS_LEVEL_QUERIES | HAS_PACK_INVERT | HAS_PACK_REVERSE |     \
     HAS_POLYGON_MODE | HAS_VIEWPORT_ARRAY | HAS_OCCLUSION_QUERIES | HAS_QUERY_BUFFERS | \
     HAS_SEPARATE_PROGRAMS | HAS_SWIZZLE | HAS_SAMPLE_MASK | HAS_PROGRAM_BINARIES | HAS_ZINK)
#else
#define ABSENT_FEATURES 0
#endif

/* For a driver in another process, as a browser's is, where a question waits for all the calls
 * before it. Such a driver is asked for its errors only when a result has arrived. */
typedef struct RemoteDriver {
    bool (*is_lost)(void);
    /* Hands an error to a host that shares the context, and so may have caused it; false if there
     * is no such host. */
    bool (*give_to_host)(GLenum code);
    /* Changes when the host deletes the texture, or gives it another size or format. Never 0. */
    unsigned (*texture_version)(GLuint texture);
} RemoteDriver;

typedef struct Driver {
    GladGLContext gl;
    unsigned features;
    fk_target target;
    const DeviceTraits *traits; /* by its own name, whatever the caller plans for */
    fk_limits limits;           /* those that GL states; probes find the rest */
    bool lost;                  /* GL may tell of it only once. */
    const RemoteDriver *remote; /* or NULL */
    bool defers_errors;         /* It is remote, and no check asks it anything. */
    GLenum deferred_error;      /* that has been taken from GL, but not yet reported */
    size_t largest_texture;     /* in bytes, of those that a remote driver was seen to allocate */
} Driver;

/* For the current context. Refuses one that cannot run `target`, or that lacks highp. */
bool fk_driver_load(Driver *driver, fk_gl_function (*load)(const char *name), fk_target target,
                    fk_error *error);

static ALWAYS_INLINE bool fk_driver_has(const Driver *driver, unsigned features)
{
    return !(features & ABSENT_FEATURES) && (driver->features & features) == features;
}

GLint fk_driver_integer(const Driver *driver, GLenum name);

/* Clears GL's errors and returns the first. */
GLenum fk_driver_take_error(Driver *driver);

/* Clears GL's errors, and fails with the first. `doing` completes "GL failed while". */
bool fk_driver_check(Driver *driver, const char *doing, fk_error *error);

/* Also asks whether the context was reset, which not every driver flags, and is slower. */
bool fk_driver_check_fully(Driver *driver, const char *doing, fk_error *error);

/* Has checks ask GL again, for work that learns from its errors. Returns what `defers_errors` is
 * to be set to afterwards. */
bool fk_driver_stop_deferring(Driver *driver);

/* Fails with the first error that was deferred. */
bool fk_driver_check_deferred(Driver *driver, fk_error *error);

/* Fails if the context is known to be lost. */
bool fk_driver_check_alive(const Driver *driver, fk_error *error);

/* Sets GL's error flag to `code` with a harmless wrong call, if there is one that does. */
void fk_driver_raise(const Driver *driver, GLenum code);

/* Whether a list separated by spaces, which may be NULL, has the whole name. */
bool fk_lists_extension(const char *list, const char *name);

#endif
