/* Ordinary pixel shaders, with every layout left at `auto`. */
#include "support/handles.h"

#define LUMA "dot(texture(A, TexCoords).rgb, vec3(0.299, 0.587, 0.114))"
#define MAIN(statements) "void main() { " statements " }"

static const char luma[] = MAIN("outputColor = vec4(vec3(" LUMA "), 1.0);");
static const char across[] = MAIN("outputColor = texture(A, TexCoords + vec2(1.0 / 3.0, 0));");

static const fk_limits no_floats = {.no_float_textures = true};

/* 1, 2, 3 and so on. */
static Data counting(fk_shape shape)
{
    float *values = test_memory(fk_shape_count(shape) * sizeof *values);
    for (size_t i = 0; i < fk_shape_count(shape); i++)
        values[i] = (float)i + 1;
    return (Data){.floats = values, .shape = shape};
}

TEST(a_sampled_texel_is_a_pixel)
{
    EXPECT(.source = luma, .inputs = {{FLOATS(1, 1, 1, 0, 1, 0), .shape = FK_SHAPE(1, 2, 3)}},
           .outputs = {{FLOATS(1, 1, 1, 0.587f, 0.587f, 0.587f)}}, .absolute = 1e-6);
    EXPECT(.source = luma, .inputs = {{FLOATS(1, 1, 1, 0, 0, 1), .shape = FK_SHAPE(2, 1, 3)}},
           .shape = FK_SHAPE(2, 1), .outputs = {{FLOATS(1, 0.114f)}}, .absolute = 1e-6);
    EXPECT(.source = "float process() { return " LUMA "; }",
           .inputs = {{FLOATS(1, 0, 0, 0, 0, 1), .shape = FK_SHAPE(1, 2, 3)}},
           .shape = FK_SHAPE(1, 2, 1), .outputs = {{FLOATS(0.299f, 0.114f)}}, .absolute = 1e-6);
    EXPECT(.source = MAIN("gl_FragColor = texture2D(A, TexCoords).abgr;"),
           .inputs = {counting(FK_SHAPE(1, 2, 4))}, .outputs = {{FLOATS(4, 3, 2, 1, 8, 7, 6, 5)}});
    EXPECT(.source = MAIN("outputColor = texture(A, TexCoords).yxzw;"),
           .inputs = {counting(FK_SHAPE(2, 1, 2))}, .outputs = {{FLOATS(2, 1, 4, 3)}});
    EXPECT(.source = MAIN("outputColor = vec4(texture(A, TexCoords).rgb * texture(B, TexCoords).r,"
                          "                   float(imod(7, 4)));"),
           .inputs = {counting(FK_SHAPE(1, 2, 3)), counting(FK_SHAPE(1, 2))},
           .shape = FK_SHAPE(1, 2, 4), .outputs = {{FLOATS(1, 2, 3, 3, 8, 10, 12, 3)}});
}

TEST(a_written_texel_is_a_pixel)
{
    EXPECT(.source = "vec4 process(int idx[3]) { return vec4(1, 0.5, 0, 1); }",
           .shape = FK_SHAPE(2, 1, 4), .outputs = {{FLOATS(1, 0.5, 0, 1, 1, 0.5, 0, 1)}});
    EXPECT(.source = "vec4 process(int idx[3]) { return vec4(idx[0], idx[1], 7, 1); }",
           .shape = FK_SHAPE(2, 2, 3), .outputs = {{FLOATS(0, 0, 7, 0, 1, 7, 1, 0, 7, 1, 1, 7)}});
    EXPECT(.source = "vec4 process(int i[3]) { return vec4(A(i[0], i[1], 1), B(), 0, 1); }",
           .inputs = {counting(FK_SHAPE(1, 2, 2)), counting(FK_SHAPE(1, 2, 1))},
           .shape = FK_SHAPE(1, 2, 2), .outputs = {{FLOATS(2, 1, 4, 2)}});
    EXPECT(.source = MAIN("if (gl_FragCoord.x < 1.0) discard; outputColor = vec4(1, 2, 3, 1);"),
           .shape = FK_SHAPE(1, 2, 3), .outputs = {{FLOATS(0, 0, 0, 1, 2, 3)}});
}

TEST(x_runs_along_a_row)
{
    EXPECT(.source = "float process(int idx[2]) {\n"
                     "    return texture(A, (vec2(idx[1], idx[0]) + 0.5) / vec2(3, 2)).r; }",
           .inputs = {counting(FK_SHAPE(2, 3))}, .outputs = {counting(FK_SHAPE(2, 3))});
    EXPECT(.source = across, .inputs = {counting(FK_SHAPE(2, 3))},
           .outputs = {{FLOATS(2, 3, 3, 5, 6, 6)}});
    EXPECT(.source = across, .inputs = {counting(FK_SHAPE(2, 3, 1))},
           .outputs = {{FLOATS(2, 3, 3, 5, 6, 6)}});
    EXPECT(.source = "float process() { return vec2(textureSize(A, 0)).x; }",
           .inputs = {counting(FK_SHAPE(1, 2, 2))}, .outputs = {{FLOATS(2, 2, 2, 2)}});
    EXPECT(.source = MAIN("outputColor = texelFetch(A, ivec2(gl_FragCoord.yx), 0);"),
           .inputs = {counting(FK_SHAPE(2, 3))}, .shape = FK_SHAPE(3, 2),
           .outputs = {{FLOATS(1, 4, 2, 5, 3, 6)}});
    EXPECT(.source = "float process() { return dFdx(A()); }",
           .inputs = {{FLOATS(0, 1, 10, 11), .shape = FK_SHAPE(2, 2)}},
           .outputs = {{FLOATS(1, 1, 1, 1)}}, .targets = NOT_ON_ES100);
    EXPECT(.source = "void process(out float x, out int y) {\n"
                     "    x = gl_FragCoord.x; y = int(gl_FragCoord.y); }",
           .shape = FK_SHAPE(2, 3),
           .outputs = {{FLOATS(0.5, 1.5, 2.5, 0.5, 1.5, 2.5)}, {INTS(0, 0, 0, 1, 1, 1)}});
}

TEST(a_picture_needs_room_only_for_its_pixels)
{
    const fk_limits small = {.texture_size = 4};
    EXPECT(.source = MAIN("outputColor = texture(A, TexCoords);"), .limits = small,
           .inputs = {counting(FK_SHAPE(4, 4, 4))}, .outputs = {counting(FK_SHAPE(4, 4, 4))});
    EXPECT(.source = across, .limits = small, .inputs = {counting(FK_SHAPE(1, 5))},
           .error = {FK_ERROR_LIMIT, 1, "ask for layout unpacked"});
    /* B is read by elements, so it may lie in any way. */
    EXPECT(.source = MAIN("outputColor = vec4(B(0, 4));"), .limits = small,
           .inputs = {{.name = "B", FLOATS(1, 2, 3, 4, 5), .shape = FK_SHAPE(1, 5)}},
           .shape = FK_SHAPE(1, 1), .outputs = {{FLOATS(5)}});
}

TEST(without_float_textures_a_picture_is_right_or_refused)
{
    const Data white = {FLOATS(1, 1, 1), .shape = FK_SHAPE(1, 1, 3)};
    EXPECT(.source = luma, .inputs = {white}, .limits = no_floats,
           .error = {FK_ERROR_UNSUPPORTED, 1, "ask for storage unorm8"});
    EXPECT(.source = "vec4 process(int idx[3]) { return vec4(1, 0.5, 0, 1); }",
           .shape = FK_SHAPE(2, 2, 4), .limits = no_floats,
           .error = {FK_ERROR_UNSUPPORTED, 1, "ask for storage unorm8"});
    EXPECT(.source = luma, .inputs = {white}, .limits = no_floats, .storage = FK_STORAGE_UNORM8,
           .outputs = {white});
    EXPECT(.source = across, .inputs = {{FLOATS(0, 1, 0, 1, 0, 1), .shape = FK_SHAPE(2, 3)}},
           .limits = no_floats, .storage = FK_STORAGE_UNORM8,
           .outputs = {{FLOATS(1, 0, 0, 0, 1, 1)}});
    EXPECT(.source = "float process() { return gl_FragCoord.x; }", .shape = FK_SHAPE(2, 3),
           .limits = no_floats, .outputs = {{FLOATS(0.5, 1.5, 2.5, 0.5, 1.5, 2.5)}});
}

TEST(the_references_kernels_keep_one_value_a_texel)
{
    static const char *const sources[] = {
        "vec4 process(int idx[3]) { return vec4(_A(idx)); }",
        MAIN("outputColor = encode(decode(texture(A, TexCoords)));"),
        MAIN("setOutput(sampleTexture(A, TexCoords));"),
        MAIN("outputColor = vec4(getAAtOutCoords(), 0.0, 0.0, 0.0);"),
        "vec4 process(int idx[3]) { int m[3]; copyVec(idx, m); return vec4(A(m)); }",
        MAIN("outputColor = vec4(A());"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        EXPECT(.source = sources[i], .inputs = {counting(FK_SHAPE(2, 3, 3))},
               .outputs = {counting(FK_SHAPE(2, 3, 3))});
}

TEST(a_tensor_lies_as_a_stated_one_of_its_shape)
{
    static const char copy[] = MAIN("outputColor = texture(A, TexCoords);");
    const fk_shape shapes[] = {FK_SHAPE(2, 3), FK_SHAPE(2, 3, 3)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Data stated = counting(shapes[i]);
        stated.layout = FK_LAYOUT_UNPACKED;
        EXPECT(.source = copy, .inputs = {stated}, .outputs = {stated});

        fk_device *device = test_device(FK_TARGET_AUTO);
        fk_tensor *x = TENSOR(device, .shape = shapes[i], .data = stated.floats);
        fk_tensor *y = RUN(KERNEL(device, copy, .inputs = FK_NAMES("A")), .inputs = FK_TENSORS(x),
                           .output.layout = FK_LAYOUT_UNPACKED);
        assert_holds(y, stated.floats, fk_shape_count(shapes[i]), HERE);
        destroy_handles();
    }
}

/* A is a picture with as many channels as the output, which is `[2, 2]` for one. */
static Case writing(const char *source, int channels)
{
    int *dims = test_memory(3 * sizeof *dims);
    dims[0] = dims[1] = 2;
    dims[2] = channels;
    return (Case){.source = test_format("uniform float k; uniform vec4 tint; uniform mat4 m;\n"
                                        "#define C texture(A, TexCoords)\n%s",
                                        source),
                  .inputs = {{.shape = {dims, channels == 1 ? 2 : 3}}}};
}

TEST(filler_and_copies_are_no_channels_to_lose)
{
    static const struct {
        int channels;
        const char *source;
    } cases[] = {
        {1, MAIN("outputColor = vec4(C.r * k);")},
        {1, MAIN("outputColor = vec4(C.r, 0, 0, 0);")},
        {1, MAIN("outputColor = 1.0 - k * C;")},
        {1, MAIN("outputColor = vec4(sin(C.r), sin(C.r), sin(C.r), 1);")},
        {1, MAIN("outputColor.r = outputColor.g = outputColor.b = C.r; outputColor[3] = 1.0;")},
        {1, MAIN("vec4 c = vec4(TexCoords, 2, 1); c.rgb = vec3(length(c)); outputColor = c;")},
        {1, MAIN("vec3 sum; for (int i = 0; i < 3; i++) sum += vec3(C.r) / float(i + 1);"
                 "outputColor = vec4(pow(sum, vec3(0.45)), 1);")},
        {1, "vec3 grey(float v) { if (v < 0.0) return vec3(0); return vec3(v); }\n" MAIN(
                "outputColor = vec4(grey(C.r), 1);")},
        {2, MAIN("outputColor = vec4(TexCoords, 0, 1);")},
        {2, MAIN("outputColor = TexCoords.xyxy;")},
        {3, MAIN("outputColor = vec4(1.0 - C.rgb, C.a);")},
        {3, MAIN("outputColor = C * tint + 0.1;")},
        {3, MAIN("outputColor = m * C;")},
        {3, MAIN("outputColor = vec4(C.rgb, 1) * length(TexCoords);")},
        {3, MAIN("outputColor = mix(C, vec4(0.2, 0.4, 0.6, 1), TexCoords.x);")},
        {3, MAIN("outputColor = TexCoords.x < k ? C : vec4(0);")},
        {3, MAIN("vec4 sum; for (int i = 0; i < 3; i++) sum += C * C.r; outputColor = sum / k;")},
        {3, MAIN("outputColor = vec4(1); for (int i = 0; i < 3; i++) outputColor[i] = C[i] * k;")},
        {3, MAIN("outputColor = vec4(C.rgb, k); outputColor.a = 1.0;")},
        {3, "struct Hit { float far; vec4 colour; };\n" MAIN(
                "Hit hit = Hit(TexCoords.x, C); outputColor = hit.colour * hit.far;")},
        {3, "void paint(out vec4 colour, sampler2D s) { colour = texture(s, TexCoords); }\n" MAIN(
                "paint(outputColor, A);")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Case test = writing(cases[i].source, cases[i].channels);
        generate_case(&test, FK_TARGET_ES300, HERE);
    }
}

TEST(losing_a_computed_channel_is_an_error)
{
    static const struct {
        int channels, computed;
        const char *source;
    } cases[] = {
        {1, 2, "@shape(2, 2) vec4 process(int idx[2]) { return vec4(1, 0.5, 0, 1); }"},
        {1, 2, MAIN("outputColor = vec4(TexCoords, 0, 1);")},
        {1, 2, MAIN("outputColor = C.r * vec4(0, 1, 0, 1);")},
        {1, 3, MAIN("outputColor = C; outputColor.b = k;")},
        {1, 3, MAIN("outputColor = vec4(mix(vec3(0, 0, 1), vec3(1, 0, 0), C.r), 1);")},
        {1, 2, MAIN("if (C.r < 0.0) { outputColor = vec4(0, 1, 0, 1); return; } outputColor = C;")},
        {1, 2, MAIN("vec2 v; for (int i = 0; i < 2; i++) { outputColor.xy = v; v = TexCoords; }")},
        {1, 3,
         "const vec3 ramp[2] = vec3[](vec3(0), vec3(0.1, 0.2, 0.3));\n" MAIN(
             "outputColor = vec4(ramp[int(C.r)], 1);")},
        {2, 3, MAIN("outputColor = vec4(C.xy, length(C.xy), 1);")},
        {3, 4, MAIN("outputColor = vec4(C.rgb, " LUMA ");")},
        {3, 4, MAIN("outputColor = vec4(C.rgb, k);")},
        {3, 4, MAIN("outputColor = vec4(C.rgb, 0.5);")},
        {3, 4, MAIN("outputColor = vec4(C.rgb, C.g > k ? 0.0 : 1.0);")},
        {3, 4, MAIN("outputColor = C; if (outputColor.g > k) outputColor.a = 0.0;")},
        {3, 4, MAIN("outputColor = C; outputColor.a *= TexCoords.x;")},
        {3, 4,
         "struct Hit { vec4 colour; }; void fade(inout Hit h) { h.colour.a = TexCoords.y; }\n"
         "@shape(2, 2, 3) vec4 process(int idx[3]) { Hit hit = Hit(C); fade(hit); return "
         "hit.colour; }"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Case test = writing(cases[i].source, cases[i].channels);
        test.error = (Failure){FK_ERROR_SHAPE, 0,
                               test_format("ask for shape [2, 2, %d]", cases[i].computed)};
        expect_refusal(&test, HERE);
    }
    EXPECT(.source = MAIN("outputColor = texture(A, TexCoords);"),
           .inputs = {counting(FK_SHAPE(1, 2, 3))}, .shape = FK_SHAPE(1, 2),
           .error = {FK_ERROR_SHAPE, 1, "computes blue"});
    EXPECT(.source = "vec4 process(int idx[1]) { return vec4(1, 2, 3, 4); }", .shape = FK_SHAPE(8),
           .error = {FK_ERROR_SHAPE, 1, "layout packed4"});
    EXPECT(.source = "vec4 process(int idx[3]) { return vec4(_A(idx), 2, 3, 4); }",
           .inputs = {counting(FK_SHAPE(1, 2, 4))}, .error = {FK_ERROR_SHAPE, 1, "layout image"});
}

TEST(colours_cannot_be_sampled_from_what_is_no_picture)
{
    const Failure refusal = {FK_ERROR_SHAPE, 1, "green or blue of A"};
    const Data batch = counting(FK_SHAPE(1, 2, 2, 3));
    EXPECT(.source = luma, .inputs = {batch}, .error = refusal);
    EXPECT(.source = "void process(out float y) { y = texture(A, TexCoords).b; }",
           .inputs = {counting(FK_SHAPE(3, 2, 5))}, .error = refusal);
    EXPECT(.source = MAIN("setOutput(" LUMA ");"), .inputs = {counting(FK_SHAPE(2, 2, 3))},
           .error = refusal);
    EXPECT(.source = MAIN("outputColor = vec4(abs(texture(A, TexCoords).rgb), 1);"),
           .inputs = {batch}, .outputs = {batch});
}

TEST(a_channel_that_a_picture_lacks_is_not_taken_for_black)
{
    const Data grey = counting(FK_SHAPE(1, 2, 1)), two = counting(FK_SHAPE(1, 2, 2));
    const Failure no_green = {FK_ERROR_SHAPE, 1, "green or blue of A, but [1, 2, 1] has only one"};
    EXPECT(.source = luma, .inputs = {grey}, .error = no_green);
    EXPECT(.source = MAIN("outputColor = vec4(1.0 - texture(A, TexCoords).rgb, 1);"),
           .inputs = {grey}, .shape = FK_SHAPE(1, 2, 3), .error = no_green);
    EXPECT(.source = MAIN("if (texture(A, TexCoords).g > 0.5) outputColor = vec4(1);"),
           .inputs = {grey}, .error = no_green);
    EXPECT(.source = MAIN("outputColor = vec4(texture(A, TexCoords).a);"), .inputs = {two},
           .error = {FK_ERROR_SHAPE, 1, "blue or alpha of A"});
    EXPECT(.source = MAIN("outputColor = texture(A, TexCoords).r * texture(B, TexCoords).bbbb;"),
           .inputs = {grey, grey}, .error = {FK_ERROR_SHAPE, 1, "of B"});

    EXPECT(.source = MAIN("outputColor = texture(A, TexCoords).rrra;"), .inputs = {grey},
           .shape = FK_SHAPE(1, 2, 4), .outputs = {{FLOATS(1, 1, 1, 1, 2, 2, 2, 1)}});
    EXPECT(.source = MAIN("outputColor = 2.0 * texture(A, TexCoords);"), .inputs = {two},
           .outputs = {{FLOATS(2, 4, 6, 8)}});
}

TEST(a_row_and_a_lone_plane_are_pictures)
{
    EXPECT(.source = MAIN("outputColor = texture(B, vec2(texture(A, TexCoords).r, 0.5));"),
           .inputs = {{FLOATS(0.9f, 0.1f, 0.6f), .shape = FK_SHAPE(1, 3)},
                      {FLOATS(10, 20, 30, 40)}},
           .shape = FK_SHAPE(1, 3), .outputs = {{FLOATS(40, 10, 30)}});
    EXPECT(.source = MAIN("outputColor = vec4(TexCoords.x);"), .shape = FK_SHAPE(2),
           .outputs = {{FLOATS(0.25, 0.75)}});
    EXPECT(.source = across, .inputs = {counting(FK_SHAPE(1, 1, 2, 6))}, .shape = FK_SHAPE(2, 6),
           .outputs = {{FLOATS(3, 4, 5, 6, 6, 6, 9, 10, 11, 12, 12, 12)}});
    /* A row that no texture is wide enough for is wrapped. */
    EXPECT(.source = MAIN("outputColor = texture(A, TexCoords);"), .limits = {.texture_size = 4},
           .inputs = {counting(FK_SHAPE(7))}, .outputs = {counting(FK_SHAPE(7))});
}

TEST(pixels_are_not_sought_in_what_is_no_picture)
{
    static const char copy[] = MAIN("outputColor = vec4(texture(A, TexCoords).r);");
    const Failure no_picture = {FK_ERROR_SHAPE, 1, "is no picture"};
    const Failure unlike = {FK_ERROR_SHAPE, 1, "do not both lie as pictures"};
    EXPECT(.source = across, .inputs = {counting(FK_SHAPE(1, 2, 2, 3))}, .error = no_picture);
    EXPECT(.source = across, .inputs = {counting(FK_SHAPE(3, 2, 6))}, .error = no_picture);
    EXPECT(.source = across, .inputs = {counting(FK_SHAPE(7))}, .limits = {.texture_size = 4},
           .error = no_picture);
    EXPECT(.source = copy, .inputs = {counting(FK_SHAPE(1, 1, 2, 3))}, .shape = FK_SHAPE(1, 2, 3),
           .error = unlike);
    EXPECT(.source = copy, .inputs = {counting(FK_SHAPE(2, 3))}, .shape = FK_SHAPE(1, 1, 2, 3),
           .error = unlike);
    EXPECT(.source = MAIN("ivec2 at = ivec2(gl_FragCoord.xy); outputColor = texelFetch(A, at, 0);"),
           .inputs = {counting(FK_SHAPE(3, 2, 6))}, .outputs = {counting(FK_SHAPE(3, 2, 6))});
}

TEST(integers_stay_exact_beside_pictures)
{
    const Data large = {INTS(16777217, 16777219), .shape = FK_SHAPE(1, 1, 2)};
    const Case reading = {MAIN("outputColor = vec4(A(0, 0, 1) - A(0, 0, 0));"), .inputs = {large}};
    EXPECT(reading.source, .inputs = {large}, .outputs = {{FLOATS(2, 2)}});
    fk_generate_desc desc = describe_case(&reading, FK_TARGET_ES100);
    fk_shader *shader = fk_generate(&desc, NULL);
    assert_int_equal(shader->inputs[0].spec.storage, FK_STORAGE_F32_IN_RGBA8);
    fk_shader_destroy(shader);

    static const char writing_integers[] = "int process() { return A() + int(gl_FragCoord.x); }";
    EXPECT(writing_integers, .inputs = {large}, .outputs = {large}, .targets = NOT_ON_ES100);
    EXPECT(writing_integers, .inputs = {large}, .targets = ON_ES100,
           .error = {FK_ERROR_UNSUPPORTED, 1, "use layout unpacked"});
}

TEST(a_stated_layout_drops_what_it_has_no_room_for)
{
    static const char source[] = MAIN("outputColor = vec4(1, 2, 3, 4);");
    EXPECT(.source = source, .shape = FK_SHAPE(1, 1, 3), .layout = FK_LAYOUT_IMAGE,
           .outputs = {{FLOATS(1, 2, 3)}});
    EXPECT(.source = source, .shape = FK_SHAPE(1, 1, 3), .layout = FK_LAYOUT_UNPACKED,
           .outputs = {{FLOATS(1, 1, 1)}});

    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_tensor *two =
        RUN(KERNEL(device, source), .output = {FK_SHAPE(1, 1, 2), .layout = FK_LAYOUT_IMAGE});
    fk_kernel *copy =
        KERNEL(device, MAIN("outputColor = texture(A, TexCoords);"), .inputs = FK_NAMES("A"));
    ASSERT_HOLDS(RUN(copy, .inputs = FK_TENSORS(two), .output.shape = FK_SHAPE(1, 1, 4)), 1, 2, 0,
                 1);
    destroy_handles();
}

TEST(a_tensor_serves_each_kind_of_kernel_in_turn)
{
    static const char *const sources[] = {
        MAIN("setOutput(getAAtOutCoords() + 1.0);"),
        across,
        "float process() { return 2.0 * A(); }",
    };
    FOR_EACH_TARGET (target) {
        for (int channels = 1; channels <= 2; channels++) {
            fk_device *device = test_device(target);
            fk_shape shape = FK_SHAPE(2, 3, channels);
            fk_kernel *kernels[COUNT_OF(sources)];
            for (size_t i = 0; i < COUNT_OF(sources); i++)
                kernels[i] = KERNEL(device, sources[i], .inputs = FK_NAMES("A"));
            float *expected = (float *)counting(shape).floats;
            fk_tensor *tensors[] = {TENSOR(device, .shape = shape, .data = expected),
                                    TENSOR(device, .shape = shape)};
            for (int step = 0; step < 9; step++) {
                RUN(kernels[step % 3], .inputs = FK_TENSORS(tensors[step % 2]),
                    .outputs = FK_TENSORS(tensors[1 - step % 2]));
                for (int i = 0; i < 6 * channels; i++)
                    expected[i] = step % 3 == 0           ? expected[i] + 1
                                  : step % 3 == 2         ? expected[i] * 2
                                  : i / channels % 3 == 2 ? expected[i]
                                                          : expected[i + channels];
                assert_holds(tensors[1 - step % 2], expected, fk_shape_count(shape), HERE);
            }
            destroy_handles();
        }
    }
}

TEST(a_picture_changes_layout_once)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = KERNEL(device, across, .inputs = FK_NAMES("A"));
    fk_tensor *a = TENSOR(device, .shape = FK_SHAPE(1, 3, 2), .data = VALUES(1, 2, 3, 4, 5, 6));
    fk_tensor *b = TENSOR(device, .shape = FK_SHAPE(1, 3, 2));
    RUN(kernel, .inputs = FK_TENSORS(a), .outputs = FK_TENSORS(b));
    fk_device_stats before = fk_device_get_stats(device);
    RUN(kernel, .inputs = FK_TENSORS(b), .outputs = FK_TENSORS(a));
    fk_device_stats after = fk_device_get_stats(device);
    assert_int_equal(after.generations, before.generations);
    assert_int_equal(after.textures_created, before.textures_created);
    assert_int_equal(fk_tensor_spec(a)->layout, FK_LAYOUT_IMAGE);
    ASSERT_HOLDS(a, 5, 6, 5, 6, 5, 6);
    destroy_handles();
}

TEST(a_view_is_a_picture_or_is_refused)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = KERNEL(device, across, .inputs = FK_NAMES("A"));
    fk_tensor *flat = TENSOR(device, .shape = FK_SHAPE(6), .data = VALUES(1, 2, 3, 4, 5, 6));
    ASSERT_RUN_FAILS(device, kernel, FK_ERROR_UNSUPPORTED, "is a view", .inputs = FK_TENSORS(flat),
                     .views = &(fk_view){.shape = FK_SHAPE(1, 3, 2)}, .view_count = 1);
    ASSERT_HOLDS(RUN(kernel, .inputs = FK_TENSORS(flat),
                     .views = &(fk_view){.shape = FK_SHAPE(2, 3)}, .view_count = 1),
                 2, 3, 3, 5, 6, 6);
    destroy_handles();
}

SUITE(cmocka_unit_test(a_sampled_texel_is_a_pixel), cmocka_unit_test(a_written_texel_is_a_pixel),
      cmocka_unit_test(x_runs_along_a_row),
      cmocka_unit_test(a_picture_needs_room_only_for_its_pixels),
      cmocka_unit_test(without_float_textures_a_picture_is_right_or_refused),
      cmocka_unit_test(the_references_kernels_keep_one_value_a_texel),
      cmocka_unit_test(a_tensor_lies_as_a_stated_one_of_its_shape),
      cmocka_unit_test(filler_and_copies_are_no_channels_to_lose),
      cmocka_unit_test(losing_a_computed_channel_is_an_error),
      cmocka_unit_test(colours_cannot_be_sampled_from_what_is_no_picture),
      cmocka_unit_test(a_channel_that_a_picture_lacks_is_not_taken_for_black),
      cmocka_unit_test(a_row_and_a_lone_plane_are_pictures),
      cmocka_unit_test(pixels_are_not_sought_in_what_is_no_picture),
      cmocka_unit_test(integers_stay_exact_beside_pictures),
      cmocka_unit_test(a_stated_layout_drops_what_it_has_no_room_for),
      cmocka_unit_test(a_tensor_serves_each_kind_of_kernel_in_turn),
      cmocka_unit_test(a_picture_changes_layout_once),
      cmocka_unit_test(a_view_is_a_picture_or_is_refused))
