/* The host's textures as inputs and outputs, and ours in the host's hands. */
#include <string.h>

#include "camera/pipeline.h"
#include "support/host.h"

static const char inverting[] = "float process() { return 1.0 - A(); }";

static uint8_t *noise(size_t size)
{
    uint8_t *bytes = test_memory(size);
    uint32_t seed = 12345;
    for (size_t i = 0; i < size; i++) {
        seed = seed * 1103515245 + 12345;
        bytes[i] = (uint8_t)(seed >> 16);
    }
    return bytes;
}

static void assert_inverse(const uint8_t *found, const uint8_t *pixels, size_t size)
{
    for (size_t i = 0; i < size; i++)
        assert_int_equal(found[i], 255 - pixels[i]);
}

/* The camera pipeline ------------------------------------------------------------------------ */

enum { FRAME_WIDTH = 67, FRAME_HEIGHT = 45, MASK_WIDTH = 41, MASK_HEIGHT = 30 };

static const double mean = 0.5, deviation = 0.125, level = 0.1;

static int clamp(int index, int size)
{
    return index < 0 ? 0 : index >= size ? size - 1 : index;
}

static double luma(const uint8_t *frame, int y, int x)
{
    const uint8_t *rgb = &frame[(clamp(y, FRAME_HEIGHT) * FRAME_WIDTH + clamp(x, FRAME_WIDTH)) * 4];
    return (0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]) / 255;
}

static double resized(const uint8_t *frame, int y, int x)
{
    double row = (y + 0.5) * FRAME_HEIGHT / MASK_HEIGHT - 0.5;
    double column = (x + 0.5) * FRAME_WIDTH / MASK_WIDTH - 0.5, sum = 0;
    for (int i = (int)floor(row); i <= floor(row) + 1; i++)
        for (int j = (int)floor(column); j <= floor(column) + 1; j++)
            sum += (1 - fabs(i - row)) * (1 - fabs(j - column)) * luma(frame, i, j);
    return sum;
}

static double blurred(const uint8_t *frame, int y, int x)
{
    static const double weights[] = {1, 4, 6, 4, 1};
    double sum = 0;
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++)
            sum += weights[i] * weights[j] / 256 *
                   resized(frame, clamp(y + i - 2, MASK_HEIGHT), clamp(x + j - 2, MASK_WIDTH));
    return (sum - mean) / deviation;
}

static void check_mask(const uint8_t *frame, const uint8_t *mask, const float *smooth)
{
    int white = 0;
    for (int i = 0; i < MASK_WIDTH * MASK_HEIGHT; i++) {
        double expected = blurred(frame, i / MASK_WIDTH, i % MASK_WIDTH);
        ASSERT_NEAR(smooth[i], expected, 1e-4);
        uint8_t grey = expected > level ? 255 : 0;
        if (fabs(expected - level) > 1e-4)
            assert_memory_equal(&mask[4 * i], ((uint8_t[]){grey, grey, grey, 255}), 4);
        white += grey != 0;
    }
    assert_in_range(white, 100, MASK_WIDTH * MASK_HEIGHT - 100);
}

TEST(camera_frames_become_masks_with_no_read_back)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    const uint8_t *frames = noise(2 * FRAME_WIDTH * FRAME_HEIGHT * 4);
    Picture frame = {host_picture(FRAME_WIDTH, FRAME_HEIGHT, NULL), FRAME_WIDTH, FRAME_HEIGHT};
    Picture mask = {host_picture(MASK_WIDTH, MASK_HEIGHT, NULL), MASK_WIDTH, MASK_HEIGHT};
    fk_error error = {0};
    Pipeline pipeline = pipeline_create(device, frame, mask, &error);

    for (int i = 0; i < 2; i++) {
        const uint8_t *pixels = frames + i * FRAME_WIDTH * FRAME_HEIGHT * 4;
        gl.BindTexture(GL_TEXTURE_2D, frame.texture);
        gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, FRAME_WIDTH, FRAME_HEIGHT, GL_RGBA,
                         GL_UNSIGNED_BYTE, pixels);
        mock.reads = mock.draws = 0;
        pipeline_run(&pipeline, (float)mean, (float)deviation, (float)level, &error);
        ASSERT_OK(&error);
        /* The first frame also tries each program on one texel. */
        assert_int_equal(mock.reads, i ? 0 : 2 * STAGE_COUNT);
        assert_int_equal(mock.draws, i ? STAGE_COUNT : 2 * STAGE_COUNT);
        check_mask(pixels, host_read(mask.texture, MASK_WIDTH, MASK_HEIGHT),
                   READ(pipeline.tensors[THRESHOLD]));
    }
    pipeline_destroy(&pipeline);
    assert_true(gl.IsTexture(frame.texture) && gl.IsTexture(mask.texture));
    close_host(&host);
}

TEST(a_picture_can_be_taken_as_integers)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    const uint8_t *pixels = noise(5 * 3 * 4);
    GLuint result = host_picture(5, 3, NULL);
    fk_tensor *from = TENSOR(device, FK_SHAPE(3, 5, 4), FK_INT32, .storage = FK_STORAGE_U8,
                             .texture = host_picture(5, 3, pixels));
    fk_tensor *to =
        TENSOR(device, FK_SHAPE(3, 5, 4), FK_INT32, .storage = FK_STORAGE_U8, .texture = result);
    RUN(KERNEL(device, "int process() { return 255 - A(); }", .inputs = FK_NAMES("A")),
        .inputs = FK_TENSORS(from), .outputs = FK_TENSORS(to));
    assert_inverse(host_read(result, 5, 3), pixels, 5 * 3 * 4);
    close_host(&host);
}

/* Parameters --------------------------------------------------------------------------------- */

static const struct {
    GLenum name;
    GLint value;
} awkward[] = {
    {GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR},
    {GL_TEXTURE_MAG_FILTER, GL_LINEAR},
    {GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT},
    {GL_TEXTURE_WRAP_T, GL_REPEAT},
    {GL_TEXTURE_BASE_LEVEL, 1},
    {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
    {GL_TEXTURE_SWIZZLE_R, GL_BLUE},
    {GL_TEXTURE_SWIZZLE_A, GL_ZERO},
};

static void check_parameters(Host *host, bool host_manages_state)
{
    size_t count = host->version_3 ? COUNT_OF(awkward) : 4;
    const uint8_t *pixels = noise(5 * 3 * 4);
    const GLuint textures[] = {host_picture(5, 3, pixels), host_picture(5, 3, NULL)};
    for (size_t i = 0; i < 2 * count; i++) {
        gl.BindTexture(GL_TEXTURE_2D, textures[i % 2]);
        gl.TexParameteri(GL_TEXTURE_2D, awkward[i / 2].name, awkward[i / 2].value);
    }

    fk_device *device =
        open_device(host, (fk_device_desc){.host_manages_state = host_manages_state});
    fk_tensor *from = TENSOR(device, .shape = FK_SHAPE(3, 5, 4), .texture = textures[0]);
    fk_tensor *again = TENSOR(device, .shape = FK_SHAPE(3, 5, 4), .texture = textures[0]);
    fk_tensor *to = TENSOR(device, .shape = FK_SHAPE(3, 5, 4), .texture = textures[1]);
    RUN(KERNEL(device, "float process() { return 1.0 - min(A(), B()); }",
               .inputs = FK_NAMES("A", "B")),
        .inputs = FK_TENSORS(from, again), .outputs = FK_TENSORS(to));
    const float *found = READ(to);
    for (int i = 0; i < 5 * 3 * 4; i++)
        ASSERT_NEAR(found[i] * 255, 255 - pixels[i], 1e-3);

    for (size_t i = 0; i < 2 * count && !host_manages_state; i++) {
        GLint value;
        gl.BindTexture(GL_TEXTURE_2D, textures[i % 2]);
        gl.GetTexParameteriv(GL_TEXTURE_2D, awkward[i / 2].name, &value);
        assert_int_equal(value, awkward[i / 2].value);
    }
}

TEST(the_parameters_of_the_hosts_textures_neither_matter_nor_change)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        check_parameters(&host, false);
        check_parameters(&host, true);
        close_host(&host);
    }
}

/* Formats ------------------------------------------------------------------------------------ */

TEST(pictures_may_have_fewer_channels_or_hold_floats)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *invert = KERNEL(device, inverting, .inputs = FK_NAMES("A"));
    const uint8_t bytes[8] = {0, 255, 0, 255, 255, 0};
    GLuint rgb = host_texture(GL_RGB, 2, 1, GL_RGB, GL_UNSIGNED_BYTE, bytes);
    GLuint grey = host_texture(GL_LUMINANCE, 3, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, bytes);
    ASSERT_HOLDS(RUN(invert, .inputs = FK_TENSORS(
                                 TENSOR(device, .shape = FK_SHAPE(1, 2, 3), .texture = rgb))),
                 1, 0, 1, 0, 0, 1);
    ASSERT_HOLDS(RUN(invert, .inputs = FK_TENSORS(
                                 TENSOR(device, .shape = FK_SHAPE(1, 3, 1), .texture = grey))),
                 1, 0, 1);
    if (host.version_3) {
        GLuint floats =
            host_texture(GL_RGBA32F, 1, 2, GL_RGBA, GL_FLOAT, VALUES(1, 2, 3, 4, 5, 6, 7, 8));
        fk_tensor *picture = TENSOR(device, .shape = FK_SHAPE(2, 1, 2), .texture = floats);
        ASSERT_HOLDS(RUN(invert, .inputs = FK_TENSORS(picture)), 0, -1, -4, -5);
        ASSERT_HOLDS(
            TENSOR(device, .shape = FK_SHAPE(2), .layout = FK_LAYOUT_UNPACKED, .texture = floats),
            1, 5);
        ASSERT_HOLDS(
            TENSOR(device, .shape = FK_SHAPE(6), .width = 1, .height = 2, .texture = floats), 1, 2,
            3, 4, 5, 6);
    }
    close_host(&host);
}

TEST(the_host_can_use_a_texture_of_ours)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    const uint8_t *pixels = noise(5 * 3 * 4);
    fk_tensor *from =
        TENSOR(device, .shape = FK_SHAPE(3, 5, 4), .texture = host_picture(5, 3, pixels));
    fk_tensor *ours = RUN(KERNEL(device, inverting, .inputs = FK_NAMES("A")),
                          .inputs = FK_TENSORS(from), .output.storage = FK_STORAGE_UNORM8);
    assert_inverse(host_read(fk_tensor_texture(ours), 5, 3), pixels, 5 * 3 * 4);
    close_host(&host);
}

static void check_refusals(Host *host)
{
    fk_device *device = open_device(host, (fk_device_desc){0});
    const fk_shape shape = FK_SHAPE(3, 5, 4);
    GLuint names[2];
    gl.GenTextures(2, names);
    gl.BindTexture(GL_TEXTURE_CUBE_MAP, names[0]);
    gl.BindTexture(GL_TEXTURE_2D, names[1]);
    GLenum nibbles = host->kind == HOST_ES ? GL_RGBA : GL_RGBA4;
    const struct {
        GLuint texture;
        fk_status status;
        const char *text;
    } wrong[] = {
        {host_picture(6, 3, NULL), FK_ERROR_SHAPE, "is 6x3, but its tensor needs 5x3"},
        {host_picture(5, 2, NULL), FK_ERROR_SHAPE, "is 5x2, but its tensor needs 5x3"},
        {host_texture(GL_RGB, 5, 3, GL_RGB, GL_UNSIGNED_BYTE, NULL), FK_ERROR_ARGUMENT,
         "format RGB8"},
        {host_texture(nibbles, 5, 3, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, NULL), FK_ERROR_ARGUMENT,
         "format that fragkit cannot use"},
        {names[0], FK_ERROR_ARGUMENT, "not a GL_TEXTURE_2D"},
        {names[1], FK_ERROR_ARGUMENT, "has no image"},
        {4242, FK_ERROR_ARGUMENT, "4242 is not a texture"},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ASSERT_TENSOR_FAILS(device, wrong[i].status, wrong[i].text, .shape = shape,
                            .texture = wrong[i].texture);
    assert_false(gl.IsTexture(4242));
    if (!host->version_3)
        return;
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "format RGBA8, but", .shape = shape,
                        .storage = FK_STORAGE_F32, .texture = host_picture(5, 3, NULL));
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "format RGBA32F, but", .shape = shape,
                        .storage = FK_STORAGE_UNORM8,
                        .texture = host_texture(GL_RGBA32F, 5, 3, GL_RGBA, GL_FLOAT, NULL));
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "linear", .shape = shape,
                        .texture =
                            host_texture(GL_SRGB8_ALPHA8, 5, 3, GL_RGBA, GL_UNSIGNED_BYTE, NULL));
}

TEST(the_parameters_that_the_host_gives_a_texture_of_ours_do_not_matter)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(2, 2), .data = VALUES(1, 2, 3, 4),
                          .layout = FK_LAYOUT_UNPACKED);
    gl.BindTexture(GL_TEXTURE_2D, fk_tensor_texture(x));
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (host.version_3)
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ZERO);
    ASSERT_HOLDS(RUN(KERNEL(device, inverting, .inputs = FK_NAMES("A")), .inputs = FK_TENSORS(x)),
                 0, -1, -2, -3);
    GLint filter = 0;
    gl.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    assert_int_equal(filter, GL_LINEAR_MIPMAP_LINEAR);
    close_host(&host);
}

TEST(a_size_that_the_driver_does_not_show_must_be_vouched_for)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    GLuint texture = host_picture(1, 1, (uint8_t[]){0, 255, 0, 255});
    mock.ignores_empty_uploads = true;
    ASSERT_TENSOR_FAILS(device, gl.ES_VERSION_3_1 ? FK_ERROR_SHAPE : FK_ERROR_UNSUPPORTED,
                        gl.ES_VERSION_3_1 ? "is 1x1" : "`width` and `height`",
                        .shape = FK_SHAPE(2, 2, 4), .texture = texture);
    fk_tensor *x =
        TENSOR(device, .shape = FK_SHAPE(1, 1, 4), .width = 1, .height = 1, .texture = texture);
    ASSERT_HOLDS(RUN(KERNEL(device, inverting, .inputs = FK_NAMES("A")), .inputs = FK_TENSORS(x)),
                 1, 0, 1, 0);
    close_host(&host);
}

TEST(a_texture_of_the_wrong_size_or_format_is_refused)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        check_refusals(&host);
        assert_int_equal(gl.GetError(), GL_NO_ERROR);
        close_host(&host);
    }
}

TEST(a_texture_that_is_shared_resized_or_deleted_stops_the_run)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *invert = KERNEL(device, inverting, .inputs = FK_NAMES("A"));
    GLuint texture = host_picture(5, 3, NULL);
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(3, 5, 4), .texture = texture);
    fk_tensor *same = TENSOR(device, .shape = FK_SHAPE(3, 5, 4), .texture = texture);
    ASSERT_RUN_FAILS(device, invert, FK_ERROR_ARGUMENT, "also input A", .inputs = FK_TENSORS(x),
                     .outputs = FK_TENSORS(same));
    static const int sizes[][2] = {{6, 3}, {5, 4}, {4, 3}, {5, 2}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int width = sizes[i][0], height = sizes[i][1];
        gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        ASSERT_RUN_FAILS(device, invert, FK_ERROR_SHAPE, test_format("is %dx%d", width, height),
                         .inputs = FK_TENSORS(x));
    }
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 5, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    ASSERT_RUN_FAILS(device, invert, FK_ERROR_ARGUMENT, "no longer has the format RGBA8",
                     .inputs = FK_TENSORS(x));
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 5, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    RUN(invert, .inputs = FK_TENSORS(x));
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    gl.DeleteTextures(1, &texture);
    ASSERT_RUN_FAILS(device, invert, FK_ERROR_ARGUMENT, "no longer", .inputs = FK_TENSORS(x));
    close_host(&host);
}

/* External textures -------------------------------------------------------------------------- */

static GLuint external_view(const Host *host, GLuint texture)
{
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    /* EGL takes the name of the texture in a pointer. */
    EGLClientBuffer buffer =
        (EGLClientBuffer)(uintptr_t)texture; /* NOLINT(performance-no-int-to-ptr) */
    EGLImage image = eglCreateImage(host->display, host->context, EGL_GL_TEXTURE_2D, buffer, NULL);
    if (!image || !gl.OES_EGL_image_external)
        skip_test("the driver has no external textures");
    GLuint external;
    gl.GenTextures(1, &external);
    gl.BindTexture(GL_TEXTURE_EXTERNAL_OES, external);
    ((void (*)(GLenum, EGLImage))eglGetProcAddress("glEGLImageTargetTexture2DOES"))(
        GL_TEXTURE_EXTERNAL_OES, image);
    eglDestroyImage(host->display, image);
    return external;
}

TEST(an_external_texture_can_be_an_input)
{
    Host host = open_host(HOST_ES);
    const fk_shape shape = FK_SHAPE(3, 5, 4);
    const uint8_t *pixels = noise(5 * 3 * 4);
    GLuint external = external_view(&host, host_picture(5, 3, pixels));
    fk_target last = host.version_3 ? FK_TARGET_ES300 : FK_TARGET_ES100;
    for (fk_target target = FK_TARGET_ES100; target <= last; target++) {
        fk_device *device = open_device(&host, (fk_device_desc){.target = target});
        fk_kernel *invert = KERNEL(device, inverting, .inputs = FK_NAMES("A"));
        GLuint result = host_picture(5, 3, NULL);
        fk_tensor *from = TENSOR(device, .shape = shape, .texture = external, .external = true);
        fk_tensor *to = TENSOR(device, .shape = shape, .texture = result);
        RUN(invert, .inputs = FK_TENSORS(from), .outputs = FK_TENSORS(to));
        assert_inverse(host_read(result, 5, 3), pixels, 5 * 3 * 4);

        GLint filter;
        gl.GetTexParameteriv(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_MAG_FILTER, &filter);
        assert_int_equal(filter, GL_LINEAR);
        ASSERT_RUN_FAILS(device, invert, FK_ERROR_ARGUMENT, "only be an input",
                         .inputs = FK_TENSORS(to), .outputs = FK_TENSORS(from));
        ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "not a GL_TEXTURE_EXTERNAL_OES",
                            .shape = shape, .texture = result, .external = true);
    }
    close_host(&host);
}

SUITE(cmocka_unit_test(camera_frames_become_masks_with_no_read_back),
      cmocka_unit_test(a_picture_can_be_taken_as_integers),
      cmocka_unit_test(the_parameters_of_the_hosts_textures_neither_matter_nor_change),
      cmocka_unit_test(pictures_may_have_fewer_channels_or_hold_floats),
      cmocka_unit_test(the_host_can_use_a_texture_of_ours),
      cmocka_unit_test(the_parameters_that_the_host_gives_a_texture_of_ours_do_not_matter),
      cmocka_unit_test(a_size_that_the_driver_does_not_show_must_be_vouched_for),
      cmocka_unit_test(a_texture_of_the_wrong_size_or_format_is_refused),
      cmocka_unit_test(a_texture_that_is_shared_resized_or_deleted_stops_the_run),
      cmocka_unit_test(an_external_texture_can_be_an_input))
