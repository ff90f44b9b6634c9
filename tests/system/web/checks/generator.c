/* The generator where WebAssembly differs: two small stacks, longjmp and a size_t of 32 bits. */
#include <emscripten/stack.h>
#include <string.h>

#include "expect.h"

/* A source in which `open` and `close` are repeated around `core`. */
typedef struct Nest {
    const char *before, *open, *core, *close, *after;
    int deepest; /* near the generator's limit */
} Nest;

static char *repeat(char *end, const char *text, int times)
{
    for (size_t length = strlen(text); times > 0; times--)
        end = (char *)memcpy(end, text, length + 1) + length;
    return end;
}

static void generate(int webgl, const char *source, fk_error *error)
{
    fk_binding input = {.name = "A", .spec.shape = FK_SHAPE(3)};
    fk_shader_destroy(fk_generate(&(fk_generate_desc){.source.text = source,
                                                      .inputs = &input,
                                                      .input_count = 1,
                                                      .target = target_of(webgl),
                                                      .passes = FK_PASSES_INLINE_ALL,
                                                      .safe = true},
                                  error));
}

static void generate_nest(int webgl, const Nest *nest, int depth, fk_error *error)
{
    static char source[1 << 20];
    char *end = repeat(source, nest->before, 1);
    end = repeat(end, nest->open, depth);
    end = repeat(end, nest->core, 1);
    end = repeat(end, nest->close, depth);
    repeat(end, nest->after, 1);
    generate(webgl, source, error);
}

CHECK(the_deepest_kernels_fit_the_stack)
{
    static const Nest nests[] = {
        {"float process() { float x = A(); return ", "x + ", "x", "", "; }", 4000},
        {"float f(float x) { return x * x; } float process() { float x = A(); return ", "", "f(x)",
         " / x", "; }", 4000},
        {"float process() { return ", "sin(", "A()", ")", "; }", 120},
        {"float process() { ", "{", "return A();", "}", " }", 240},
        {"#define F(x) x\nfloat process() { return ", "F(", "A()", ")", "; }", 240},
    };
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        fk_error error = {0};
        generate_nest(webgl, &nests[i], nests[i].deepest, &error);
        EXPECT_STATUS(&error, FK_OK);
        generate_nest(webgl, &nests[i], 10 * nests[i].deepest, &error);
        EXPECT_STATUS(&error, FK_ERROR_LIMIT);
    }
}

CHECK(a_failure_unwinds_the_stack)
{
    size_t room = emscripten_stack_get_free();
    fk_error error = {0};
    generate(webgl, "float process() {\n    return 1.0 + (2.0 * );\n}", &error);
    EXPECT(error.line == 2 && error.column == 25);
    EXPECT_STATUS(&error, FK_ERROR_SYNTAX);
    EXPECT(emscripten_stack_get_free() == room);
    generate(webgl, "float process() { return A(); }", &error);
    EXPECT_STATUS(&error, FK_OK);
}

/* Its texels take 1 GiB, but its elements 4. */
CHECK(a_tensor_too_large_to_address_is_refused)
{
    fk_error error = {0};
    fk_spec spec = {.shape = FK_SHAPE(16384, 16384, 4), .storage = FK_STORAGE_UNORM8};
    fk_spec_resolve(&spec, target_of(webgl), &(fk_limits){.texture_size = 16384}, &error);
    EXPECT_STATUS(&error, FK_ERROR_LIMIT);
}
