/* Shadertoy shaders, against pictures that the CPU paints. */
#include <string.h>

#include <fragkit/graph.h>

#include "support/shell.h"

#define SHADER(body) "void mainImage(out vec4 O, in vec2 U) {\n" body "\n}\n"

/* Sets the four channels, which start as zeros, of the pixel whose centre is at (x, y). */
typedef void Painter(double x, double y, double colour[4]);

static fk_shape shape_of(int height, int width, int channels)
{
    int *dims = test_memory(3 * sizeof *dims);
    memcpy(dims, (int[]){height, width, channels}, 3 * sizeof *dims);
    return (fk_shape){dims, channels ? 3 : 2};
}

static Data painted(Painter *paint, int height, int width, int channels)
{
    size_t count = (size_t)height * (size_t)width * (size_t)channels;
    float *floats = test_memory(count * sizeof *floats), *next = floats;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            double colour[4] = {0};
            paint(column + 0.5, height - row - 0.5, colour);
            for (int i = 0; i < channels; i++)
                *next++ = (float)colour[i];
        }
    }
    return (Data){.floats = floats, .count = count, .shape = shape_of(height, width, channels)};
}

static void set(double colour[4], double r, double g, double b, double a)
{
    memcpy(colour, (double[]){r, g, b, a}, 4 * sizeof *colour);
}

/* Compiling is most of the time, so the cases of a sweep take turns. */
static unsigned target_in_turn(size_t turn)
{
    return ON(FK_TARGET_ES100 + turn % (last_target() - FK_TARGET_ES100 + 1));
}

/* Positions and uniforms ---------------------------------------------------------------------- */

static const char POSITION[] = SHADER("O = vec4(U, iResolution.x + 100.0 * iResolution.y, 7);");

static void paint_position(double x, double y, double colour[4])
{
    set(colour, x, y, 5 + 100 * 3, 7);
}

TEST(the_picture_is_upright_and_keeps_alpha_only_on_request)
{
    EXPECT(.source = POSITION, .shape = FK_SHAPE(3, 5),
           .outputs = {painted(paint_position, 3, 5, 3)});
    for (int channels = 3; channels <= 4; channels++)
        EXPECT(.source = POSITION, .shape = FK_SHAPE(3, 5, channels),
               .outputs = {painted(paint_position, 3, 5, channels)});
    EXPECT(.source = test_format("@shape(3, 5)\n%s", POSITION),
           .outputs = {painted(paint_position, 3, 5, 3)});
}

TEST(uniforms_have_defaults_and_can_be_set_even_if_unused)
{
    const char *source = SHADER("O = vec4(iTime + iChannelTime[3], iTimeDelta * iFrameRate,\n"
                                "         float(iFrame) + iMouse.z, iSampleRate + iDate.w);");
    EXPECT(.source = source, .shape = FK_SHAPE(1, 1, 4), .outputs = {{FLOATS(0, 1, 0, 44100)}},
           .absolute = 1e-6);
    EXPECT(.source = source, .shape = FK_SHAPE(1, 1),
           .settings = {{"iTime", NUMBERS(2.5)},
                        {"iTimeDelta", NUMBERS(0.5)},
                        {"iFrame", NUMBERS(4)},
                        {"iMouse", NUMBERS(1, 2, 30, 4)}},
           .outputs = {{FLOATS(2.5F, 30, 34)}});
    EXPECT(.source = SHADER("O = vec4(1);"), .shape = FK_SHAPE(1, 1),
           .settings = {{"iTime", NUMBERS(1)}}, .outputs = {{FLOATS(1, 1, 1)}});
}

/* Channels ------------------------------------------------------------------------------------ */

enum { TEXTURE_HEIGHT = 3, TEXTURE_WIDTH = 7 };
static int texture_channels; /* 0 for [H, W] */

static void paint_texture(double x, double y, double colour[4])
{
    for (int i = 0; i < 4; i++)
        colour[i] = fmod(floor(x) * floor(x) * 3 + floor(y) * (5 + floor(x)) + i * 7, 11);
}

static Data texture_input(const char *name, int channels)
{
    Data data = painted(paint_texture, TEXTURE_HEIGHT, TEXTURE_WIDTH, channels ? channels : 1);
    data.shape = shape_of(TEXTURE_HEIGHT, TEXTURE_WIDTH, channels);
    data.name = name;
    texture_channels = channels;
    return data;
}

/* As GL's specification has it, for LINEAR and REPEAT. */
static void sample(double u, double v, double colour[4])
{
    double x = u * TEXTURE_WIDTH - 0.5, y = v * TEXTURE_HEIGHT - 0.5;
    set(colour, 0, 0, 0, texture_channels < 4);
    for (int corner = 0; corner < 4; corner++) {
        double i = floor(x) + (corner & 1), j = floor(y) + (corner >> 1), texel[4];
        paint_texture(i - TEXTURE_WIDTH * floor(i / TEXTURE_WIDTH),
                      j - TEXTURE_HEIGHT * floor(j / TEXTURE_HEIGHT), texel);
        for (int k = 0; k < texture_channels || !k; k++)
            colour[k] += (1 - fabs(x - i)) * (1 - fabs(y - j)) * texel[k];
    }
}

static const char STRETCH[] = SHADER("O = texture(iChannel0, U * vec2(0.25, 0.375) - 1.0);");

static void paint_stretched(double x, double y, double colour[4])
{
    sample(x * 0.25 - 1, y * 0.375 - 1, colour);
}

TEST(channels_are_filtered_repeated_and_filled_up)
{
    for (int channels = 0; channels <= 4; channels++) {
        Data input = texture_input("iChannel0", channels);
        EXPECT(.source = STRETCH, .inputs = {input}, .shape = FK_SHAPE(8, 9, 4),
               .outputs = {painted(paint_stretched, 8, 9, 4)}, .absolute = 1e-5,
               .targets = target_in_turn((size_t)channels));
    }
}

TEST(every_layout_gives_the_same_picture)
{
    static const fk_layout layouts[] = {FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED4, FK_LAYOUT_PACKED,
                                        FK_LAYOUT_IMAGE};
    Data input = texture_input("iChannel0", 3);
    Case test = {.source = STRETCH,
                 .inputs = {input},
                 .shape = FK_SHAPE(8, 9),
                 .outputs = {painted(paint_stretched, 8, 9, 3)},
                 .absolute = 1e-5,
                 .storage = FK_STORAGE_F32_IN_RGBA8,
                 .targets = ON_ES100};
    expect_run(&test, HERE);
    test.storage = FK_STORAGE_AUTO;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        test.layout = layouts[i];
        test.targets = target_in_turn(i);
        expect_run(&test, HERE);
    }
}

TEST(a_copy_is_exact_and_has_the_shape_of_the_first_channel)
{
    for (int channels = 3; channels <= 4; channels++) {
        Data input = texture_input("iChannel0", channels);
        EXPECT(.source = SHADER("O = textureLod(iChannel0, U / iResolution.xy, 0.0);"),
               .inputs = {input}, .outputs = {input}, .targets = target_in_turn((size_t)channels));
    }
    EXPECT(.source = SHADER("O = texelFetch(iChannel0, ivec2(U), 0);"),
           .inputs = {{INTS(1, 2), .shape = FK_SHAPE(2, 1), .name = "iChannel0"}},
           .outputs = {{FLOATS(1, 0, 0, 2, 0, 0), .shape = FK_SHAPE(2, 1, 3)}});
}

static void paint_fetched(double x, double y, double colour[4])
{
    if (x > 1 && x < TEXTURE_WIDTH + 1 && y > 2 && y < TEXTURE_HEIGHT + 2)
        paint_texture(x - 1, y - 2, colour);
}

TEST(a_fetch_outside_gives_zeros)
{
    EXPECT(.source = SHADER("O = texelFetchOffset(iChannel2, ivec2(U) - 1, 0, ivec2(0, -1));"),
           .inputs = {texture_input("iChannel2", 4)}, .shape = FK_SHAPE(6, 9, 4),
           .outputs = {painted(paint_fetched, 6, 9, 4)});
}

TEST(functions_take_channels)
{
    const char *source =
        "precision highp sampler2D;\n"
        "float probe(int x) { return 0.0; }\n"
        "float probe(in lowp sampler2D s) {\n"
        "    return texture(s, vec2(0.5), -9.0).x + 100.0 * float(textureSize(s, 0).x);\n"
        "}\n"
        "float relay(sampler2D iChannel0) { return probe(iChannel0); }\n"
        "float unused() { return probe(iChannel0); }\n" SHADER(
            "O = vec4(relay(iChannel1), relay(iChannel3), iChannelResolution[3].xy);");
    for (fk_passes passes = FK_PASSES_DEFAULT; passes <= FK_PASSES_INLINE_ALL; passes++)
        EXPECT(.source = source, .shape = FK_SHAPE(1, 1, 4), .passes = passes,
               .targets = passes == FK_PASSES_DEFAULT ? 0 : ON_ES100,
               .inputs = {{FLOATS(5), .shape = FK_SHAPE(1, 1), .name = "iChannel1"},
                          {FLOATS(1, 2, 9), .shape = FK_SHAPE(1, 3), .name = "iChannel3"}},
               .outputs = {{FLOATS(105, 302, 3, 1)}});
}

/* Habits -------------------------------------------------------------------------------------- */

static void paint_habits(double x, double y, double colour[4])
{
    set(colour, x / 4 + 2, y + 1, 3 + 8, 0);
}

TEST(the_habits_of_real_shaders_work)
{
    const char *source =
        "#version 300 es\n"
        "uniform highp vec3 iResolution; uniform float iTime; uniform sampler2D iChannel0;\n"
        "uniform vec3 iChannelResolution[4];\n"
        "#define R iResolution\n"
        "#define colour 0\n"
        "#if HW_PERFORMANCE == 0\n#define AA 1\n#else\n#define AA 2\n#endif\n"
        "vec2 uv = gl_FragCoord.xy / R.xy;\n"
        "float now = iTime, count = 0.0, idx;\n"
        "float random(int a, int b) { return 3.0; }\n"
        "vec4 process() { return vec4(float[](4.0, 8.0)[AA - 1]); }\n"
        "void mainImage(out vec4 c, vec2 p) {\n"
        "    c += vec4(uv.x + now, p.y + ++count, random(1, 2) + process().x, colour);\n"
        "}";
    for (fk_layout layout = FK_LAYOUT_AUTO; layout <= FK_LAYOUT_PACKED4; layout++)
        EXPECT(.source = source, .shape = FK_SHAPE(2, 4), .layout = layout,
               .targets = target_in_turn(layout), .settings = {{"iTime", NUMBERS(2)}},
               .outputs = {painted(paint_habits, 2, 4, 3)});
}

TEST(a_kernel_with_an_entry_of_its_own_stays_as_it_is)
{
    EXPECT(.source = SHADER("O = U.xyxy;") "float process(int i[1]) {\n"
                                           "    vec4 c; mainImage(c, vec2(i[0])); return c.x; }",
           .shape = FK_SHAPE(3), .outputs = {{FLOATS(0, 1, 2)}});
}

static const char SLOPES[] =
    SHADER("float f = 2.0 * U.x - 3.0 * U.y;\nO = vec4(dFdx(f), dFdy(vec2(f)).y, fwidth(f), U.y);");

static void paint_slopes(double x, double y, double colour[4])
{
    (void)x;
    set(colour, 2, -3, 5, y);
}

TEST(derivatives_point_right_and_up)
{
    static const int sizes[][2] = {{8, 10}, {9, 11}, {1, 3}, {3, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int height = sizes[i][0], width = sizes[i][1];
        EXPECT(.source = SLOPES, .shape = shape_of(height, width, i % 2 ? 4 : 0),
               .outputs = {painted(paint_slopes, height, width, i % 2 ? 4 : 3)});
    }
    EXPECT_REFUSAL(.source = SLOPES, .shape = FK_SHAPE(8, 8), .layout = FK_LAYOUT_PACKED4,
                   .error = {FK_ERROR_UNSUPPORTED, 3, "layout auto or image"});
}

TEST(errors_are_at_the_users_line)
{
    const struct {
        const char *source;
        Failure error;
    } cases[] = {
        {SHADER("O = vec4(iTme);"), {FK_ERROR_TYPE, 2, "did you mean 'iTime'"}},
        {SHADER("O = texture(iChannel1, U);"), {FK_ERROR_LINK, 2, "reads iChannel1, but has no"}},
        {SHADER("O = texture(iChannel0, U.xyx);"), {FK_ERROR_TYPE, 2, "no overload"}},
        {SHADER("discard;"), {FK_ERROR_UNSUPPORTED, 2, "discard"}},
        {"\nvoid mainImage(vec4 O, vec2 U) {}", {FK_ERROR_TYPE, 2, "out vec4"}},
        {"\nvoid mainImage(out vec3 O, vec2 U) {}", {FK_ERROR_TYPE, 2, "mainImage(vec4, vec2)"}},
        {SHADER("") "float iTime;", {FK_ERROR_TYPE, 4, "already declared"}},
        {SHADER("") "float f(", {FK_ERROR_SYNTAX, 4, "the file ends"}},
        {"@reduce(add)\n" SHADER(""), {FK_ERROR_UNSUPPORTED, 1, "takes no @reduce"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_REFUSAL(.source = cases[i].source, .inputs = {texture_input("iChannel0", 3)},
                       .error = cases[i].error);
    EXPECT_REFUSAL(.source = POSITION, .error = {FK_ERROR_SHAPE, 1, "size of its picture"});
    EXPECT_REFUSAL(.source = POSITION, .shape = FK_SHAPE(4, 4, 2),
                   .error = {FK_ERROR_SHAPE, 1, "[4, 4, 2]"});
    EXPECT_REFUSAL(.source = POSITION,
                   .inputs = {{.shape = FK_SHAPE(2, 2, 5), .name = "iChannel0"}},
                   .error = {FK_ERROR_SHAPE, 0, "a channel is a picture"});
}

/* Ways to run one ----------------------------------------------------------------------------- */

static fk_kernel *kernel_of(fk_device *device, const char *source, fk_names inputs, fk_error *error)
{
    return fk_kernel_create(device, &(fk_kernel_desc){.source = source, .inputs = inputs}, error);
}

static void assert_holds(fk_tensor *tensor, Data expected, float factor, fk_error *error)
{
    float *floats = test_memory(expected.count * sizeof *floats);
    fk_tensor_read(tensor, floats, expected.count * sizeof *floats, error);
    ASSERT_OK(error);
    for (size_t i = 0; i < expected.count; i++)
        assert_float_equal(floats[i], factor * expected.floats[i], 1e-4);
}

/* Between two kernels that double, the second of which may fuse with it. */
static void expect_in_graph(fk_device *device, const char *source, Painter *paint, float factor)
{
    fk_error error = {0};
    Data input = texture_input("iChannel0", 3);
    fk_kernel *toy = kernel_of(device, source, FK_NAMES("iChannel0"), &error);
    fk_kernel *twice =
        kernel_of(device, "float process() { return 2.0 * A(); }", FK_NAMES("A"), &error);
    fk_graph *graph = fk_graph_create(device, NULL, &error);
    fk_value *x = fk_graph_input(graph, &(fk_value_desc){.shape = input.shape}, &error), *y = x;
    y = fk_graph_kernel(graph, &(fk_node_desc){.kernel = twice, .inputs = FK_VALUES(y)}, &error);
    y = fk_graph_kernel(
        graph, &(fk_node_desc){.kernel = toy, .inputs = FK_VALUES(y), .shape = FK_SHAPE(8, 9)},
        &error);
    y = fk_graph_kernel(graph, &(fk_node_desc){.kernel = twice, .inputs = FK_VALUES(y)}, &error);
    fk_graph_output(graph, y, &error);
    fk_tensor_write(fk_graph_tensor(graph, x, &error), input.floats, input.count * sizeof(float),
                    &error);
    fk_graph_run(graph, &error);
    assert_holds(fk_graph_tensor(graph, y, &error), painted(paint, 8, 9, 3), factor, &error);
    fk_graph_destroy(graph);
    fk_kernel_destroy(toy);
    fk_kernel_destroy(twice);
}

TEST(it_is_a_node_of_a_graph)
{
    expect_in_graph(test_device(last_target()), STRETCH, paint_stretched, 4);
    FOR_EACH_TARGET (target)
        expect_in_graph(test_device(target), SLOPES, paint_slopes, 2);
}

static int current_height, current_width;

static void paint_sizes(double x, double y, double colour[4])
{
    set(colour, x / current_width, y / current_height, current_width + current_height, 0);
}

/* After a few shapes, a kernel shares one program among them. */
TEST(sizes_follow_each_run)
{
    const char *source =
        "vec2 R = iResolution.xy;\n" SHADER("O.xy = U / R + texelFetch(iChannel0, ivec2(U), 0).xy;"
                                            "O.z = iChannelResolution[0].x +"
                                            "      float(textureSize(iChannel0, 0).y);");
    fk_error error = {0};
    fk_device *device = test_device(last_target());
    fk_kernel *kernel = kernel_of(device, source, FK_NAMES("iChannel0"), &error);
    for (current_height = 9; current_height < 14; current_height++) {
        current_width = 2 * current_height + 1;
        Data expected = painted(paint_sizes, current_height, current_width, 3);
        fk_tensor *zeros =
            fk_tensor_create(device,
                             &(fk_tensor_desc){.shape = expected.shape,
                                               .data = test_memory(expected.count * sizeof(float))},
                             &error);
        fk_tensor *out = fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(zeros)}, &error);
        assert_holds(out, expected, 1, &error);
        fk_tensor_destroy(out);
        fk_tensor_destroy(zeros);
    }
    fk_kernel_destroy(kernel);
}

TEST(it_writes_into_part_of_a_tensor)
{
    fk_error error = {0};
    fk_device *device = test_device(last_target());
    fk_kernel *kernel = kernel_of(device, POSITION, (fk_names){0}, &error);
    Data part = painted(paint_position, 3, 5, 3);
    float *floats = test_memory(2 * part.count * sizeof *floats);
    fk_tensor *whole = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(6, 5, 3), .data = floats}, &error);
    fk_kernel_run_into(kernel,
                       &(fk_run_desc){.outputs = FK_TENSORS(whole),
                                      .output.shape = FK_SHAPE(3, 5),
                                      .at = FK_AT(3, 0, 0)},
                       &error);
    memcpy(floats + part.count, part.floats, part.count * sizeof *floats);
    assert_holds(whole, (Data){.floats = floats, .count = 2 * part.count}, 1, &error);
    fk_tensor_destroy(whole);
    fk_kernel_destroy(kernel);
}

TEST(the_command_feeds_a_buffer_back)
{
    test_device(FK_TARGET_ES300);
    write_text("k.glsl", SHADER("O = texture(iChannel0, (U + vec2(0, 1)) / iResolution.xy);\n"
                                "if (iFrame == 0) O = vec4(U.y); else O.a += float(iFrame);"));
    SHELL(0, "fragkit run k.glsl --in iChannel0=zeros:3,1,4 --feed out=iChannel0 --steps 3 "
             "--out out.npy");
    const float expected[] = {1.5F, 1.5F, 1.5F, 4.5F, 0.5F, 0.5F,
                              0.5F, 3.5F, 2.5F, 2.5F, 2.5F, 5.5F};
    assert_memory_equal(load("out.npy").floats, expected, sizeof expected);
}

TEST(generated_shaders_are_valid_and_write_a_pixel_a_texel)
{
    EXPECT_VALID(.source = STRETCH, .inputs = {texture_input("iChannel0", 2)});
    ASSERT_CONTAINS(SHELL(0, "fragkit gen samples/kernels/ripples.glsl --shape 4,6 --reflect").out,
                    "\"image\"");
}

static void paint_ripples(double x, double y, double colour[4])
{
    static const double springs[][2] = {{-0.3, 0.15}, {0.25, -0.1}};
    static const double deep[] = {0.02, 0.15, 0.35}, crest[] = {0.75, 0.95, 1};
    double height = 0;
    for (int i = 0; i < 2; i++) {
        double reach = hypot((x - 9) / 12 - springs[i][0], (y - 6) / 12 - springs[i][1]);
        height += sin(2 * acos(-1) * (9 * reach - 3.0 / 60)) / (1 + 4 * reach);
    }
    double t = fmin(fmax((height + 1) / 2, 0), 1);
    for (int i = 0; i < 3; i++)
        colour[i] = deep[i] + (crest[i] - deep[i]) * t * t * (3 - 2 * t);
}

TEST(the_sample_ripples)
{
    test_device(FK_TARGET_ES300);
    SHELL(0, "fragkit run samples/kernels/ripples.glsl --shape 12,18 --steps 4 --out out.npy");
    Data expected = painted(paint_ripples, 12, 18, 3);
    HostTensor actual = load("out.npy");
    assert_int_equal(actual.count, expected.count);
    for (size_t i = 0; i < expected.count; i++)
        assert_float_equal(actual.floats[i], expected.floats[i], 1e-3);
}

SUITE(cmocka_unit_test(the_picture_is_upright_and_keeps_alpha_only_on_request),
      cmocka_unit_test(uniforms_have_defaults_and_can_be_set_even_if_unused),
      cmocka_unit_test(channels_are_filtered_repeated_and_filled_up),
      cmocka_unit_test(every_layout_gives_the_same_picture),
      cmocka_unit_test(a_copy_is_exact_and_has_the_shape_of_the_first_channel),
      cmocka_unit_test(a_fetch_outside_gives_zeros), cmocka_unit_test(functions_take_channels),
      cmocka_unit_test(the_habits_of_real_shaders_work),
      cmocka_unit_test(a_kernel_with_an_entry_of_its_own_stays_as_it_is),
      cmocka_unit_test(derivatives_point_right_and_up),
      cmocka_unit_test(errors_are_at_the_users_line), cmocka_unit_test(it_is_a_node_of_a_graph),
      cmocka_unit_test(sizes_follow_each_run), cmocka_unit_test(it_writes_into_part_of_a_tensor),
      IN_SCRATCH(the_command_feeds_a_buffer_back),
      IN_SCRATCH(generated_shaders_are_valid_and_write_a_pixel_a_texel),
      IN_SCRATCH(the_sample_ripples))
