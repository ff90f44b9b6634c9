/* Contexts in a browser, in place of context.c and the window systems that it uses.
 *
 * A context of our own belongs to a canvas that is on no page. "Current" means what it does to
 * Emscripten: the context that its GL functions call. */
#include <emscripten/em_js.h>
#include <emscripten/html5_webgl.h>

#include "base/error.h"
#include "gl/context/context.h"
#include "gl/context/webgl.h"

typedef EMSCRIPTEN_WEBGL_CONTEXT_HANDLE Handle;

GLuint emscripten_glCreateShader(GLenum stage);
GLboolean emscripten_glIsShader(GLuint shader);
void emscripten_glDeleteShader(GLuint shader);

/* clang-format off */
/* emscripten_webgl_create_context takes only a canvas that it can find in the document. */
EM_JS(Handle, fk_webgl_create_context, (int version), {
    const canvas = typeof document != 'undefined' ? document.createElement('canvas')
                 : typeof OffscreenCanvas != 'undefined' ? new OffscreenCanvas(1, 1) : null;
    if (!canvas)
        return 0;
    canvas.width = canvas.height = 1;
    return GL.createContext(canvas, {majorVersion: version, 'antialias': false, 'depth': false});
})

/* A page may have only a few contexts, and one that is merely dropped counts until collected. */
EM_JS(void, fk_webgl_lose_context, (Handle handle), {
    const extension = GL.getContext(handle).GLctx.getExtension('WEBGL_lose_context');
    if (extension)
        extension.loseContext();
})

/* What a host may have set through extensions that Emscripten's functions cannot reach. Blending and
 * the colour mask are made the same for all attachments, so that the first speaks for them. */
EM_JS(void, fk_webgl_reset_extensions, (void), {
    const polygons = GLctx.getExtension('WEBGL_polygon_mode');
    if (polygons)
        polygons['polygonModeWEBGL'](GLctx.FRONT_AND_BACK, polygons['FILL_WEBGL']);
    const clipping = GLctx.getExtension('EXT_clip_control');
    if (clipping)
        clipping['clipControlEXT'](clipping['LOWER_LEFT_EXT'], clipping['NEGATIVE_ONE_TO_ONE_EXT']);
    const distances = GLctx.getExtension('WEBGL_clip_cull_distance');
    for (let i = 0; distances && i < 8; i++)
        GLctx.disable(distances['CLIP_DISTANCE0_WEBGL'] + i);
    if (GLctx.getExtension('OES_draw_buffers_indexed')) {
        GLctx[GLctx.isEnabled(GLctx.BLEND) ? 'enable' : 'disable'](GLctx.BLEND);
        GLctx.colorMask.apply(GLctx, GLctx.getParameter(GLctx.COLOR_WRITEMASK));
    }
})
/* clang-format on */

static void destroy(Context *context)
{
    fk_webgl_lose_context(context->webgl.own);
    emscripten_webgl_destroy_context(context->webgl.own);
}

static bool create(Context *context, const fk_device_desc *desc, fk_error *error)
{
    if (desc->target == FK_TARGET_GL330)
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "WebGL cannot run gl330 shaders; its targets are es300 and es100");
    if (desc->adapter)
        return fk_error_set(error, FK_ERROR_UNSUPPORTED, "WebGL offers no choice of adapter");

    /* ES 1.00 shaders prefer WebGL 1, since only there can they draw to several textures. */
    Handle handle = desc->target == FK_TARGET_ES100 ? 0 : fk_webgl_create_context(2);
    if (!handle && desc->target != FK_TARGET_ES300)
        handle = fk_webgl_create_context(1);
    if (!handle)
        return fk_error_set(error, FK_ERROR_DEVICE, "the browser gives no WebGL%s context",
                            desc->target == FK_TARGET_ES300 ? " 2" : "");
    context->webgl.own = handle;
    context->destroy = destroy;
    return true;
}

static bool adopt(Context *context, fk_error *error)
{
    context->webgl.own = emscripten_webgl_get_current_context();
    return context->webgl.own ||
           fk_error_set(error, FK_ERROR_DEVICE,
                        "no WebGL context is current; call emscripten_webgl_make_context_current");
}

bool fk_context_open(Context *context, const fk_device_desc *desc, fk_error *error)
{
    context->load = fk_webgl_load;
    switch (desc->context) {
    case FK_CONTEXT_HEADLESS: return create(context, desc, error);
    case FK_CONTEXT_HOST: return adopt(context, error);
    case FK_CONTEXT_GLFW:
        return fk_error_set(error, FK_ERROR_UNSUPPORTED, "a browser has no hidden GLFW windows");
    }
    return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is not a kind of context",
                        (int)desc->context);
}

void fk_context_close(Context *context)
{
    if (context->destroy) {
        context->destroy(context);
    } else if (context->webgl.witness && fk_context_enter(context, NULL)) {
        emscripten_glDeleteShader(context->webgl.witness);
        fk_context_leave(context);
    }
}

/* A context that was lost and then restored says that it is sound, but none of our objects is in
 * it. So one of them, made on the first call, stands witness for all. */
static bool is_intact(WebGlContext *webgl)
{
    if (emscripten_is_webgl_context_lost(webgl->own))
        return false;
    if (!webgl->witness)
        webgl->witness = emscripten_glCreateShader(GL_VERTEX_SHADER);
    return emscripten_glIsShader(webgl->witness);
}

bool fk_context_enter(Context *context, fk_error *error)
{
    WebGlContext *webgl = &context->webgl;
    webgl->previous = emscripten_webgl_get_current_context();
    if (fk_context_is_hosts(context) && webgl->previous != webgl->own)
        return fk_error_set(error, FK_ERROR_DEVICE,
                            "%s WebGL context is current; make current the one that the device "
                            "was created on",
                            webgl->previous ? "another" : "no");
    emscripten_webgl_make_context_current(webgl->own);
    if (is_intact(webgl)) {
        if (fk_context_is_hosts(context))
            fk_webgl_reset_extensions();
        return true;
    }
    fk_context_leave(context);
    return fk_error_set(error, FK_ERROR_CONTEXT_LOST,
                        "the WebGL context is lost; create a new device");
}

void fk_context_leave(Context *context)
{
    emscripten_webgl_make_context_current(context->webgl.previous);
}
