/* Contexts of our own and of the host's, and losing them. */
#include <GLES2/gl2.h>
#include <emscripten/html5_webgl.h>
#include <string.h>

#include "expect.h"

enum { UNPACK_FLIP_Y = 0x9240, UNPACK_PREMULTIPLY_ALPHA = 0x9241 };

typedef EMSCRIPTEN_WEBGL_CONTEXT_HANDLE Handle;

/* clang-format off */
EM_JS(void, replace_canvas, (void), { document.body.innerHTML = '<canvas></canvas>'; })

/* Module.restored tells browser.js when the context is back. */
EM_JS(void, lose_and_restore_context, (void), {
    const extension = GLctx.getExtension('WEBGL_lose_context');
    const canvas = GLctx.canvas;
    canvas.addEventListener('webglcontextlost', event => {
        event.preventDefault();
        setTimeout(() => extension.restoreContext());
    });
    Module['restored'] = new Promise(done => canvas.addEventListener('webglcontextrestored', done));
    extension.loseContext();
})

EM_JS(void, lose_context_at_next_read, (void), {
    const gl = GLctx;
    gl.readPixels = () => gl.getExtension('WEBGL_lose_context').loseContext();
})

/* Each would spoil a draw. Returns how many of them the browser has. */
EM_JS(int, set_state_of_extensions, (void), {
    const polygons = GLctx.getExtension('WEBGL_polygon_mode');
    if (polygons)
        polygons.polygonModeWEBGL(GLctx.FRONT_AND_BACK, polygons.LINE_WEBGL);
    const clipping = GLctx.getExtension('EXT_clip_control');
    if (clipping)
        clipping.clipControlEXT(clipping.UPPER_LEFT_EXT, clipping.ZERO_TO_ONE_EXT);
    const indexed = GLctx.getExtension('OES_draw_buffers_indexed');
    if (indexed)
        indexed.colorMaskiOES(1, false, false, false, false);
    return !!polygons + !!clipping + !!indexed;
})

EM_JS(void, announce_draw, (void), { console.log('drawing'); })
/* clang-format on */

Handle create_hosts_context(int webgl)
{
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = webgl;
    attributes.enableExtensionsByDefault = false;
    replace_canvas();
    Handle handle = emscripten_webgl_create_context("canvas", &attributes);
    emscripten_webgl_make_context_current(handle);
    return handle;
}

static fk_device *adopt_context(fk_error *error)
{
    return fk_device_create(&(fk_device_desc){.context = FK_CONTEXT_HOST}, error);
}

/* Two rows, and an alpha below 1, so that flipping or premultiplying an upload would show. */
static void expect_doubling(fk_device *device, fk_status status)
{
    const float values[] = {1, 2, 3, 0.5f, 5, 6, 7, 0.25f},
                wanted[] = {2, 4, 6, 1, 10, 12, 14, 0.5f};
    float found[8] = {0};
    fk_error error = {0};
    fk_tensor *a = fk_tensor_create(
        device,
        &(fk_tensor_desc){.shape = FK_SHAPE(2, 1, 4), .data = values, .layout = FK_LAYOUT_IMAGE},
        &error);
    apply(device, "float process() { return 2.0 * A(); }", a, (fk_spec){0}, found, sizeof found,
          &error);
    EXPECT_STATUS(&error, status);
    if (status == FK_OK)
        EXPECT_NEAR(found, wanted, 8, 0);
    fk_tensor_destroy(a);
}

static GLint integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

CHECK(the_target_decides_the_version)
{
    fk_error error = {0};
    fk_device *device = fk_device_create(
        &(fk_device_desc){.target = webgl == 1 ? FK_TARGET_ES100 : FK_TARGET_AUTO}, &error);
    fk_device_info info = {.version = ""};
    fk_device_get_info(device, &info, &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT(strstr(info.version, webgl == 1 ? "WebGL 1.0" : "WebGL 2.0"));
    EXPECT(info.target == target_of(webgl) && info.storage == FK_STORAGE_F32);
    EXPECT(info.half_floats && info.software && info.limits.outputs >= 4);
    fk_device_destroy(device);

    fk_device_create(&(fk_device_desc){.target = FK_TARGET_GL330}, &error);
    EXPECT_STATUS(&error, FK_ERROR_UNSUPPORTED);
}

CHECK(an_own_context_leaves_the_hosts_current)
{
    Handle hosts = create_hosts_context(webgl);
    fk_device *device = create_device(webgl, NULL);
    expect_doubling(device, FK_OK);
    fk_device_destroy(device);
    EXPECT(emscripten_webgl_get_current_context() == hosts);
    EXPECT(!emscripten_is_webgl_context_lost(hosts));
    emscripten_webgl_destroy_context(hosts);
}

CHECK(the_hosts_state_neither_matters_nor_changes)
{
    Handle hosts = create_hosts_context(webgl);
    GLuint texture, buffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glPixelStorei(UNPACK_FLIP_Y, true);
    glPixelStorei(UNPACK_PREMULTIPLY_ALPHA, true);
    glEnable(GL_BLEND);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 0, 0);

    fk_error error = {0};
    fk_device *device = adopt_context(&error);
    EXPECT_STATUS(&error, FK_OK);
    expect_doubling(device, FK_OK);
    emscripten_webgl_make_context_current(0);
    expect_doubling(device, FK_ERROR_DEVICE);
    emscripten_webgl_make_context_current(hosts);
    fk_device_destroy(device);

    EXPECT(integer(GL_TEXTURE_BINDING_2D) == (GLint)texture);
    EXPECT(integer(GL_ARRAY_BUFFER_BINDING) == (GLint)buffer);
    EXPECT(integer(GL_FRAMEBUFFER_BINDING) == 0 && integer(GL_CURRENT_PROGRAM) == 0);
    EXPECT(integer(UNPACK_FLIP_Y) && integer(UNPACK_PREMULTIPLY_ALPHA));
    EXPECT(glIsEnabled(GL_BLEND) && glIsEnabled(GL_SCISSOR_TEST));
    EXPECT(glGetError() == GL_NO_ERROR);
    emscripten_webgl_destroy_context(hosts);
}

CHECK(the_state_of_extensions_does_not_matter)
{
    static const char both[] = "void process(int i[2], out float y, out float x) {\n"
                               "    y = float(i[0]); x = float(i[1]); }";
    Handle hosts = create_hosts_context(webgl);
    fk_error error = {0};
    fk_device *device = adopt_context(&error);
    fk_kernel *kernel = fk_kernel_create(device, &(fk_kernel_desc){.source = both}, &error);
    EXPECT(set_state_of_extensions() > 0);
    fk_tensor *outputs[2];
    fk_kernel_run_many(kernel, &(fk_run_desc){.output.shape = FK_SHAPE(2, 4)}, outputs, 2, &error);
    const float wanted[2][8] = {{0, 0, 0, 0, 1, 1, 1, 1}, {0, 1, 2, 3, 0, 1, 2, 3}};
    for (int i = 0; i < 2; i++) {
        float found[8] = {0};
        fk_tensor_read(outputs[i], found, sizeof found, &error);
        EXPECT_NEAR(found, wanted[i], 8, 0);
        fk_tensor_destroy(outputs[i]);
    }
    EXPECT_STATUS(&error, FK_OK);
    fk_kernel_destroy(kernel);
    fk_device_destroy(device);
    emscripten_webgl_destroy_context(hosts);
}

CHECK(the_hosts_texture_is_used_in_place)
{
    Handle hosts = create_hosts_context(webgl);
    const uint8_t pixels[] = {0, 1, 2, 3, 100, 150, 200, 255};
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

    float found[8] = {0};
    fk_error error = {0};
    fk_device *device = adopt_context(&error);
    fk_tensor *a = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(1, 2, 4), .texture = texture}, &error);
    apply(device, "float process() { return 255.0 * A(); }", a, (fk_spec){0}, found, sizeof found,
          &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT_NEAR(found, ((const float[]){0, 1, 2, 3, 100, 150, 200, 255}), 8, 1e-3);

    fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SHAPE(2, 2, 4), .texture = texture},
                     &error);
    EXPECT_STATUS(&error, FK_ERROR_SHAPE);
    fk_tensor_destroy(a);
    fk_device_destroy(device);
    emscripten_webgl_destroy_context(hosts);
}

CHECK(a_loss_during_a_read_is_an_error)
{
    Handle hosts = create_hosts_context(webgl);
    fk_error error = {0};
    fk_device *device = adopt_context(&error);
    expect_doubling(device, FK_OK);
    lose_context_at_next_read();
    expect_doubling(device, FK_ERROR_CONTEXT_LOST);
    fk_device_destroy(device);
    adopt_context(&error);
    EXPECT_STATUS(&error, FK_ERROR_CONTEXT_LOST);
    emscripten_webgl_destroy_context(hosts);
}

/* browser.js ends the GPU process once it hears of the draw, which would take minutes. */
EMSCRIPTEN_KEEPALIVE void read_while_gpu_process_ends(int webgl)
{
    static const char endless[] = "float process() {\n"
                                  "    float x = A();\n"
                                  "    for (int i = 0; i < 50000; i++) x = sin(x) + 1.0;\n"
                                  "    return x; }";
    enum { SIDE = 1024 };
    static float found[SIDE * SIDE];
    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    fk_tensor *a =
        fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SHAPE(SIDE, SIDE)}, &error);
    fk_kernel *kernel = fk_kernel_create(
        device, &(fk_kernel_desc){.source = endless, .inputs = FK_NAMES("A")}, &error);
    fk_tensor *y = fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(a)}, &error);
    EXPECT_STATUS(&error, FK_OK);
    announce_draw();
    fk_tensor_read(y, found, sizeof found, &error);
    EXPECT_STATUS(&error, FK_ERROR_CONTEXT_LOST);
    fk_tensor_destroy(y);
    fk_tensor_destroy(a);
    fk_kernel_destroy(kernel);
    fk_device_destroy(device);
}

/* A context comes back only in a later task, so this check has two halves. */
static fk_device *orphan;

EMSCRIPTEN_KEEPALIVE void lose_context(int webgl)
{
    create_hosts_context(webgl);
    orphan = adopt_context(NULL);
    expect_doubling(orphan, FK_OK);
    lose_and_restore_context();
}

EMSCRIPTEN_KEEPALIVE void use_restored_context(void)
{
    expect_doubling(orphan, FK_ERROR_CONTEXT_LOST);
    fk_device_destroy(orphan);
    fk_device *device = adopt_context(NULL);
    expect_doubling(device, FK_OK);
    fk_device_destroy(device);
    emscripten_webgl_destroy_context(emscripten_webgl_get_current_context());
}
