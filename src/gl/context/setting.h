/* One piece of a GL context's state as a value, which can be read, compared and applied. */
#ifndef FK_GL_CONTEXT_SETTING_H
#define FK_GL_CONTEXT_SETTING_H

#include "gl/context/driver.h"

/* Named for the GL call that applies it. */
typedef enum SettingKind {
    SET_ACTIVE_TEXTURE,
    SET_BLEND_EQUATIONS, /* of colour and of alpha, for the first draw buffer */
    SET_BLEND_FACTORS,   /* likewise, each of the source and of the destination */
    SET_BUFFER,
    SET_CLAMP,
    SET_CLEAR_COLOR,
    SET_CLIP_ORIGIN,
    SET_COLOR_MASK,
    SET_COLOR_MASK_AT, /* of draw buffer `index` alone */
    SET_ENABLE,
    SET_ENABLE_AT,        /* for draw buffer or viewport `index` alone */
    SET_FEEDBACK_RUNNING, /* transform feedback is active and not paused */
    SET_FRAMEBUFFERS,     /* to draw to, and to read from */
    SET_FRONT_FACE,
    SET_PIXEL_STORE,
    SET_PIXEL_TRANSFER,
    SET_POLYGON_MODE, /* of front faces, and of back faces */
    SET_PROGRAM,
    SET_PROGRAM_PIPELINE,
    SET_SAMPLER, /* of unit `index`, which may be left active */
    SET_SCISSOR,
    SET_TEXTURE, /* as a sampler */
    SET_VERTEX_ARRAY,
    SET_VIEWPORT,
} SettingKind;

typedef struct GlSetting {
    SettingKind kind;
    GLenum name; /* by which GL is asked for it */
    /* Floats for the clear colour, pixel transfer and the viewport. What is unused is zero. */
    union {
        GLint ints[4];
        GLfloat floats[4];
    };
    GLuint index;
} GlSetting;

/* The same setting, with the value that it has now. */
GlSetting fk_setting_read(const Driver *driver, const GlSetting *setting);
void fk_setting_apply(const Driver *driver, const GlSetting *setting);

#endif
