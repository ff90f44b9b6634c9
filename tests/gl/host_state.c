/* Whatever state the host has set, results are right, and afterwards the state is as it was. */
#include <string.h>

#include <fragkit/transfer.h>

#include "gl/blend_and_mask.h"
#include "support/host.h"

/* Things that a host may have done ----------------------------------------------------------- */

static GLuint bind_new_buffer(GLenum target)
{
    GLuint buffer;
    gl.GenBuffers(1, &buffer);
    gl.BindBuffer(target, buffer);
    gl.BufferData(target, 256, test_memory(256), GL_STATIC_DRAW);
    return buffer;
}

static bool scissor_and_masks(const Host *host)
{
    (void)host;
    gl.Enable(GL_SCISSOR_TEST);
    gl.Scissor(0, 0, 0, 0);
    gl.ColorMask(false, true, true, false);
    gl.Viewport(3, 4, 1, 1);
    gl.ClearColor(1, 0.5f, 0.25f, 1);
    return true;
}

static bool blending(const Host *host)
{
    (void)host;
    gl.Enable(GL_BLEND);
    gl.BlendFuncSeparate(GL_DST_COLOR, GL_ONE, GL_ZERO, GL_SRC_ALPHA);
    gl.BlendEquationSeparate(GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT);
    return true;
}

static bool indexed_state(const Host *host)
{
    (void)host;
    if (!gl.Enablei)
        return false;
    gl.Enablei(GL_BLEND, 1);
    gl.BlendFunc(GL_ZERO, GL_ZERO);
    if (gl.BlendFunci || gl.BlendFunciARB) {
        (gl.BlendFunci ? gl.BlendFunci : gl.BlendFunciARB)(1, GL_SRC_COLOR, GL_ONE);
        (gl.BlendEquationi ? gl.BlendEquationi : gl.BlendEquationiARB)(1, GL_MAX);
    }
    gl.ColorMaski(1, false, false, true, true);
    if (gl.ARB_viewport_array) {
        gl.ViewportIndexedf(1, 1, 2, 3, 4);
        gl.Enablei(GL_SCISSOR_TEST, 0);
        gl.Enablei(GL_SCISSOR_TEST, 2);
    }
    return true;
}

static bool tests_that_always_fail(const Host *host)
{
    (void)host;
    const GLenum switches[] = {GL_DEPTH_TEST, GL_STENCIL_TEST, GL_CULL_FACE, GL_SAMPLE_COVERAGE,
                               GL_SAMPLE_ALPHA_TO_COVERAGE};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        gl.Enable(switches[i]);
    gl.DepthFunc(GL_NEVER);
    gl.StencilFunc(GL_NEVER, 0, 0xFF);
    gl.CullFace(GL_FRONT_AND_BACK);
    gl.FrontFace(GL_CW);
    gl.SampleCoverage(0, false);
    return true;
}

static bool rasterizer_discard(const Host *host)
{
    if (host->version_3)
        gl.Enable(GL_RASTERIZER_DISCARD);
    return host->version_3;
}

static bool pixel_buffers(const Host *host)
{
    if (!host->version_3 && !gl.NV_pixel_buffer_object)
        return false;
    bind_new_buffer(GL_PIXEL_PACK_BUFFER);
    bind_new_buffer(GL_PIXEL_UNPACK_BUFFER);
    return true;
}

static bool pixel_store(const Host *host)
{
    gl.PixelStorei(GL_PACK_ALIGNMENT, 8);
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 8);
    const GLenum offsets[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS,
                              GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_ROWS,   GL_PACK_SKIP_PIXELS};
    for (size_t i = 0; i < (host->version_3 ? 6 : gl.EXT_unpack_subimage ? 3 : 0); i++)
        gl.PixelStorei(offsets[i], 7);
    if (gl.ANGLE_pack_reverse_row_order)
        gl.PixelStorei(GL_PACK_REVERSE_ROW_ORDER_ANGLE, true);
    if (gl.MESA_pack_invert)
        gl.PixelStorei(GL_PACK_INVERT_MESA, true);
    if (host->kind != HOST_ES) {
        gl.PixelStorei(GL_UNPACK_SWAP_BYTES, true);
        gl.PixelStorei(GL_PACK_SWAP_BYTES, true);
    }
    return true;
}

static bool textures_and_samplers(const Host *host)
{
    for (GLuint unit = 0; unit < 3; unit++) {
        GLuint name;
        gl.ActiveTexture(GL_TEXTURE0 + unit);
        gl.GenTextures(1, &name);
        gl.BindTexture(GL_TEXTURE_2D, name);
        if (host->version_3) {
            gl.GenSamplers(1, &name);
            gl.SamplerParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
            gl.BindSampler(unit, name);
        }
    }
    return true;
}

static bool framebuffers(const Host *host)
{
    GLuint names[2];
    gl.GenFramebuffers(2, names);
    gl.BindFramebuffer(GL_FRAMEBUFFER, names[0]);
    if (host->version_3 || gl.NV_framebuffer_blit)
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, names[1]);
    return true;
}

static bool vertex_attributes(const Host *host)
{
    if (host->version_3) {
        GLuint array;
        gl.GenVertexArrays(1, &array);
        gl.BindVertexArray(array);
    }
    bind_new_buffer(GL_ARRAY_BUFFER);
    gl.VertexAttribPointer(0, 3, GL_SHORT, true, 12, (const void *)8);
    if (host->version_3)
        gl.VertexAttribDivisor(0, 1);
    bind_new_buffer(GL_ARRAY_BUFFER);
    return true;
}

static bool program_and_feedback(const Host *host)
{
    const char *version = host->kind == HOST_ES ? "#version 100\n" : "#version 330\n";
    const char *texts[][2] = {{version, "void main() { gl_Position = vec4(0.0); }"},
                              {version, "void main() {}"}};
    GLuint program = gl.CreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = gl.CreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl.ShaderSource(shader, 2, texts[i], NULL);
        gl.CompileShader(shader);
        gl.AttachShader(program, shader);
    }
    if (host->version_3)
        gl.TransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"},
                                     GL_INTERLEAVED_ATTRIBS);
    gl.LinkProgram(program);
    gl.UseProgram(program);
    if (host->version_3) {
        gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                          bind_new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER));
        gl.BeginTransformFeedback(GL_POINTS);
    }
    return true;
}

static bool pipeline_and_queries(const Host *host)
{
    GLuint name;
    if (gl.GenProgramPipelines) {
        gl.GenProgramPipelines(1, &name);
        gl.BindProgramPipeline(name);
    }
    if (gl.ARB_query_buffer_object)
        bind_new_buffer(GL_QUERY_BUFFER);
    return host->version_3;
}

static bool active_query(const Host *host)
{
    GLuint query;
    if (host->version_3) {
        gl.GenQueries(1, &query);
        gl.BeginQuery(host->kind == HOST_ES ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED, query);
    }
    return host->version_3;
}

static bool desktop_state(const Host *host)
{
    if (host->kind == HOST_ES)
        return false;
    gl.PolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    gl.Enable(GL_COLOR_LOGIC_OP);
    gl.LogicOp(GL_SET);
    gl.PointSize(5);
    gl.Enable(GL_DEPTH_CLAMP);
    gl.Enable(GL_FRAMEBUFFER_SRGB);
    gl.Enable(GL_POLYGON_SMOOTH);
    gl.Enable(GL_SAMPLE_MASK);
    gl.SampleMaski(0, 0);
    gl.ClampColor(GL_CLAMP_READ_COLOR, true);
    return true;
}

static bool clipping(const Host *host)
{
    if (gl.ClipControl || gl.ClipControlEXT)
        (gl.ClipControl ? gl.ClipControl : gl.ClipControlEXT)(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    if (host->kind != HOST_ES || gl.EXT_clip_cull_distance)
        gl.Enable(GL_CLIP_DISTANCE3);
    if (host->kind == HOST_COMPATIBILITY)
        gl.ClipPlane(GL_CLIP_PLANE3, (const double[]){0, 0, 0, -1});
    return true;
}

static bool fixed_function_state(const Host *host)
{
    if (host->kind != HOST_COMPATIBILITY)
        return false;
    gl.Enable(GL_ALPHA_TEST);
    gl.Enable(GL_POINT_SMOOTH);
    gl.Enable(GL_POINT_SPRITE);
    gl.AlphaFunc(GL_NEVER, 0);
    gl.Enable(GL_POLYGON_STIPPLE);
    gl.PolygonStipple(test_memory(1024));
    gl.PolygonMode(GL_BACK, GL_LINE);
    gl.ClampColor(GL_CLAMP_FRAGMENT_COLOR, true);
    gl.PixelTransferf(GL_RED_SCALE, 0.5f);
    gl.PixelTransferf(GL_GREEN_BIAS, 0.25f);
    gl.PixelTransferi(GL_MAP_COLOR, true);
    return true;
}

/* Each returns false if the context has no such state. */
static bool (*const disturbances[])(const Host *host) = {
    fixed_function_state,   scissor_and_masks,  blending,          indexed_state,
    tests_that_always_fail, rasterizer_discard, pixel_buffers,     pixel_store,
    textures_and_samplers,  framebuffers,       vertex_attributes, pipeline_and_queries,
    program_and_feedback,   desktop_state,      clipping,          active_query,
};

/* Recording the state ------------------------------------------------------------------------ */

/* Asks for everything in every context; what a context lacks stays zero. */
static const char *record_state(void)
{
    static const GLenum names[] = {
        GL_ACTIVE_TEXTURE,
        GL_ALPHA_TEST,
        GL_ARRAY_BUFFER_BINDING,
        GL_BLEND,
        GL_BLEND_DST_ALPHA,
        GL_BLEND_DST_RGB,
        GL_BLEND_EQUATION_ALPHA,
        GL_BLEND_EQUATION_RGB,
        GL_BLEND_SRC_ALPHA,
        GL_BLEND_SRC_RGB,
        GL_CLAMP_FRAGMENT_COLOR,
        GL_CLAMP_READ_COLOR,
        GL_CLIP_DEPTH_MODE,
        GL_CLIP_DISTANCE3,
        GL_CLIP_ORIGIN,
        GL_COLOR_CLEAR_VALUE,
        GL_COLOR_LOGIC_OP,
        GL_COLOR_WRITEMASK,
        GL_CULL_FACE,
        GL_CURRENT_PROGRAM,
        GL_DEPTH_TEST,
        GL_DITHER,
        GL_DRAW_FRAMEBUFFER_BINDING,
        GL_FRAMEBUFFER_SRGB,
        GL_FRONT_FACE,
        GL_GREEN_BIAS,
        GL_MAP_COLOR,
        GL_PACK_ALIGNMENT,
        GL_PACK_INVERT_MESA,
        GL_PACK_REVERSE_ROW_ORDER_ANGLE,
        GL_PACK_ROW_LENGTH,
        GL_PACK_SKIP_PIXELS,
        GL_PACK_SKIP_ROWS,
        GL_PACK_SWAP_BYTES,
        GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_POINT_SMOOTH,
        GL_POINT_SPRITE,
        GL_POLYGON_MODE,
        GL_POLYGON_SMOOTH,
        GL_POLYGON_STIPPLE,
        GL_PROGRAM_PIPELINE_BINDING,
        GL_PROGRAM_POINT_SIZE,
        GL_QUERY_BUFFER_BINDING,
        GL_RASTERIZER_DISCARD,
        GL_READ_FRAMEBUFFER_BINDING,
        GL_RED_SCALE,
        GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_SAMPLE_COVERAGE,
        GL_SAMPLE_MASK,
        GL_SCISSOR_BOX,
        GL_SCISSOR_TEST,
        GL_STENCIL_TEST,
        GL_TRANSFORM_FEEDBACK_ACTIVE,
        GL_TRANSFORM_FEEDBACK_PAUSED,
        GL_UNPACK_ALIGNMENT,
        GL_UNPACK_ROW_LENGTH,
        GL_UNPACK_SKIP_PIXELS,
        GL_UNPACK_SKIP_ROWS,
        GL_UNPACK_SWAP_BYTES,
        GL_VERTEX_ARRAY_BINDING,
        GL_VIEWPORT,
    };
    static const GLenum of_attribute[] = {
        GL_VERTEX_ATTRIB_ARRAY_ENABLED,    GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
        GL_VERTEX_ATTRIB_ARRAY_SIZE,       GL_VERTEX_ATTRIB_ARRAY_TYPE,
        GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, GL_VERTEX_ATTRIB_ARRAY_STRIDE,
        GL_VERTEX_ATTRIB_ARRAY_DIVISOR,
    };
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    void *pointer;
    gl.GetVertexAttribPointerv(0, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    const char *text = test_format("context %p, pointer %p", eglGetCurrentContext(), pointer);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        float v[4] = {0};
        gl.GetFloatv(names[i], v);
        text = test_format("%s\n%X: %g %g %g %g", text, names[i], v[0], v[1], v[2], v[3]);
    }
    for (size_t i = 0; i < COUNT_OF(of_attribute); i++) {
        GLint value = 0;
        gl.GetVertexAttribiv(0, of_attribute[i], &value);
        text = test_format("%s\n%X: %d", text, of_attribute[i], value);
    }

    GLint active;
    gl.GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint i = 0; i < 4; i++) {
        GLint texture = 0, sampler = 0, mask[4] = {0}, viewport[4] = {0};
        gl.ActiveTexture(GL_TEXTURE0 + i);
        gl.GetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
        gl.GetIntegerv(GL_SAMPLER_BINDING, &sampler);
        text = test_format("%s\nunit %u: %d %d", text, i, texture, sampler);
        if (!gl.IsEnabledi)
            continue;
        gl.GetIntegeri_v(GL_COLOR_WRITEMASK, i, mask);
        gl.GetIntegeri_v(GL_VIEWPORT, i, viewport);
        text = test_format("%s\nindex %u: %d %d %d %d %d", text, i, gl.IsEnabledi(GL_BLEND, i),
                           gl.IsEnabledi(GL_SCISSOR_TEST, i), mask[0], mask[2], viewport[2]);
        GLint factor = 0, equation = 0;
        gl.GetIntegeri_v(GL_BLEND_SRC_RGB, i, &factor);
        gl.GetIntegeri_v(GL_BLEND_EQUATION_RGB, i, &equation);
        text = test_format("%s %X %X", text, factor, equation);
    }
    gl.ActiveTexture((GLenum)active);
    gl.GetError();
    return text;
}

/* The work ----------------------------------------------------------------------------------- */

/* The runs of two outputs are split in two, and the checks before them are not. */
static const fk_device_desc splitting = {.draw_budget = 6};

/* Uploads, clears, two outputs, a checked run, a failing run and reads, on textures of 3x2. */
static void work(fk_device *device, fk_storage storage)
{
    const fk_tensor_desc desc = {.shape = FK_SHAPE(6),
                                 .layout = FK_LAYOUT_UNPACKED,
                                 .storage = storage,
                                 .width = 3,
                                 .height = 2};
    fk_tensor *a = make_tensor(device, &desc, HERE), *b = make_tensor(device, &desc, HERE);
    fk_tensor *sum = make_tensor(device, &desc, HERE), *twice = make_tensor(device, &desc, HERE);
    assert_true(fk_tensor_write(a, VALUES(1, -2, 3, 4, 5, 6), 6 * sizeof(float), NULL));

    fk_kernel *kernel = KERNEL(device,
                               "void process(int idx[1], out float sum, out float twice) {\n"
                               "  sum = A(5 - idx[0]) + B() + float(idx[0]); twice = 2.0 * A(); }",
                               .inputs = FK_NAMES("A", "B"), .check = true);
    RUN(kernel, .inputs = FK_TENSORS(a, b), .outputs = FK_TENSORS(sum, twice));
    ASSERT_RUN_FAILS(device, KERNEL(device, "float process() { return 1.0 }"), FK_ERROR_SYNTAX,
                     NULL, .outputs = FK_TENSORS(sum));
    ASSERT_HOLDS(sum, 6, 6, 6, 6, 2, 6);
    ASSERT_HOLDS(twice, 2, -4, 6, 8, 10, 12);
    destroy_handles();
}

/* With depth and stencil, whose tests could then reject a draw. The bindings stay as they are. */
static GLuint framebuffer_over(fk_tensor *picture)
{
    GLint draw = 0, read = 0;
    GLuint framebuffer, buffer;
    gl.GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &draw);
    bool reads_apart = gl.ES_VERSION_3_0 || gl.VERSION_3_3 || gl.NV_framebuffer_blit;
    gl.GetIntegerv(reads_apart ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING, &read);
    gl.GenRenderbuffers(1, &buffer);
    gl.BindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 2, 2);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                            fk_tensor_texture(picture), 0);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, buffer);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, buffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, (GLuint)draw);
    if (reads_apart)
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)read);
    return framebuffer;
}

/* The second read makes the texture shed its padding. */
static void move_pixels(fk_device *device)
{
    const uint8_t grey[] = {10, 20, 0, 30, 40};
    const uint8_t upright[] = {30, 30, 30, 255, 40, 40, 40, 255, 10, 10, 10, 255, 20, 20, 20, 255};
    uint8_t found[sizeof upright] = {0};
    fk_error error = {0};
    fk_tensor *picture = TENSOR(device, .shape = FK_SHAPE(2, 2, 1), .storage = FK_STORAGE_UNORM8,
                                .data = VALUES(10 / 255.0f, 20 / 255.0f, 30 / 255.0f, 40 / 255.0f));
    fk_tensor *screen = TENSOR(device, .shape = FK_SHAPE(2, 2, 4), .storage = FK_STORAGE_UNORM8);
    for (int i = 0; i < 2; i++) {
        assert_true(fk_tensor_read_pixels(picture, found, sizeof grey, 3, &error));
        assert_memory_equal(found, grey, sizeof grey);
    }
    fk_tensor_write_pixels(picture, grey, sizeof grey, 3, &error);
    fk_show_desc all = {framebuffer_over(screen), .width = 2, .height = 2};
    fk_tensor_show(picture, &all, &error);
    fk_readback_finish(fk_readback_begin_pixels(screen, 0, &error), found, sizeof found, &error);
    ASSERT_OK(&error);
    assert_memory_equal(found, upright, sizeof upright);
    gl.DeleteFramebuffers(1, &all.framebuffer);
}

static void work_in_each_storage(fk_device *device)
{
    move_pixels(device);
    blend_and_mask(device);
    work(device, FK_STORAGE_AUTO);
    work(device, FK_STORAGE_F32_IN_RGBA8);
}

/* The disturbances add up, and at the end a device is also made amid them all. */
static void check_preserving(Host *host)
{
    fk_device *device = open_device(host, splitting);
    for (size_t i = 0; i < COUNT_OF(disturbances); i++) {
        if (!disturbances[i](host))
            continue;
        const char *before = record_state();
        work_in_each_storage(device);
        assert_string_equal(record_state(), before);
    }
    const char *before = record_state();
    work_in_each_storage(open_device(host, splitting));
    assert_string_equal(record_state(), before);
}

TEST(the_hosts_state_neither_matters_nor_changes)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        check_preserving(&host);
        close_host(&host);
    }
    /* Of an ES 2.0 context, this takes away the vertex array objects. */
    Host host = open_host(HOST_ES);
    mock.hidden_extensions[0] = "GL_OES_vertex_array_object";
    if (!host.version_3)
        check_preserving(&host);
    close_host(&host);

    /* Only thus does a context without them have floats to blend points into. */
    host = open_host(HOST_ES);
    mock.poses_as_es2 = true;
    mock.hidden_extensions[0] = "GL_OES_vertex_array_object";
    fk_device *device = open_device(&host, splitting);
    blending(&host);
    scissor_and_masks(&host);
    bind_new_buffer(GL_ARRAY_BUFFER);
    gl.VertexAttribPointer(0, 3, GL_SHORT, true, 12, (const void *)8);
    const char *before = record_state();
    work_in_each_storage(device);
    assert_string_equal(record_state(), before);
    close_host(&host);
}

TEST(the_hosts_state_does_not_matter_when_it_manages_state_itself)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        fk_device_desc desc = splitting;
        desc.host_manages_state = true;
        fk_device *device = open_device(&host, desc);
        for (size_t i = 0; i < COUNT_OF(disturbances); i++) {
            if (!disturbances[i](&host))
                continue;
            assert_int_equal(gl.GetError(), GL_NO_ERROR);
            work_in_each_storage(device);
        }
        close_host(&host);
    }
}

TEST(a_pending_error_of_the_hosts_is_not_ours_and_stays_pending)
{
    Host host = open_host(HOST_ES);
    const GLenum codes[] = {GL_INVALID_ENUM, GL_INVALID_VALUE, GL_INVALID_OPERATION};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (codes[i] == GL_INVALID_ENUM)
            gl.Enable(0);
        else if (codes[i] == GL_INVALID_VALUE)
            gl.Viewport(0, 0, -1, -1);
        else
            gl.Uniform1f(0, 0);
        ASSERT_WORKS(open_device(&host, (fk_device_desc){0}));
        assert_int_equal(gl.GetError(), codes[i]);
        assert_int_equal(gl.GetError(), GL_NO_ERROR);
    }
    close_host(&host);
}

SUITE(cmocka_unit_test(the_hosts_state_neither_matters_nor_changes),
      cmocka_unit_test(the_hosts_state_does_not_matter_when_it_manages_state_itself),
      cmocka_unit_test(a_pending_error_of_the_hosts_is_not_ours_and_stays_pending))
