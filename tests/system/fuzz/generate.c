/* The fuzzer's way into the generator. */
#include "generate.h"

#include <string.h>

#include "generate/checker.h"
#include "generate/traits.h"
#include "promise.h"
#include "slice.h"

typedef struct Choices {
    Slice bytes;
    size_t next;
} Choices;

static int choose(Choices *choices, int count)
{
    size_t at = choices->next++;
    return at < choices->bytes.size ? (uint8_t)(choices->bytes.text[at] - '0') % count : 0;
}

/* Every include comes from here, so no file is ever opened. */
static bool supply(const char *path, const char *from, fk_text *text, void *user)
{
    const Slice *included = user;
    (void)from;
    fk_text_append(text, included->text, included->size);
    return path[0] != '/';
}

static void choose_options(Choices *choices, fk_generate_desc *desc, fk_binding inputs[2])
{
    static const fk_limits limits[] = {{0},
                                       {.texture_size = 8},
                                       {.outputs = 1, .inputs = 1},
                                       {.loop_iterations = 100},
                                       {.no_float_textures = true, .int_bits = 24},
                                       {.pictures = true}};
    static const int dims[] = {1, 2, 1, 2, 1, 2, 3, 3}, no_elements[] = {0, 3},
                     picture[] = {9, 8, 3}, pairs[] = {9, 8, 2};
    static const fk_shape shapes[][2] = {{{dims + 6, 2}, {dims + 6, 2}},
                                         {{dims + 7, 1}, {dims, 0}},
                                         {{dims, 0}, {dims, 0}},
                                         {{dims + 5, 3}, {dims + 7, 1}},
                                         {{dims + 4, 4}, {dims + 6, 2}},
                                         {{dims, 8}, {dims + 5, 3}},
                                         {{no_elements, 2}, {dims + 7, 1}},
                                         {{picture, 3}, {pairs, 3}},
                                         {{picture, 3}, {picture, 2}}};

    desc->target = (fk_target)choose(choices, FK_TARGET_GL330 + 1);
    desc->passes = (fk_passes)choose(choices, FK_PASSES_INLINE_ALL + 1);
    int guards = choose(choices, 4);
    desc->safe = guards & 1;
    desc->check = guards & 2;
    desc->limits = limits[choose(choices, sizeof limits / sizeof *limits)];
    inputs[0].spec.layout = (fk_layout)choose(choices, FK_LAYOUT_IMAGE + 1);
    inputs[0].spec.storage = (fk_storage)choose(choices, FK_STORAGE_I8 + 1);
    desc->output.layout = (fk_layout)choose(choices, FK_LAYOUT_IMAGE + 1);
    desc->output.storage = (fk_storage)choose(choices, FK_STORAGE_I8 + 1);
    const fk_shape *pair = shapes[choose(choices, sizeof shapes / sizeof *shapes)];
    inputs[0].spec.shape = pair[0];
    inputs[1].spec.shape = pair[1];
    inputs[1].spec.dtype = (fk_dtype)choose(choices, FK_INT32 + 1);
}

static void check_outcome(const fk_shader *shader, const fk_error *error)
{
    require((shader != NULL) == (error->status == FK_OK));
    if (shader) {
        char json[256];
        require(strstr(shader->fragment, "void main()") != NULL);
        require(fk_shader_json(shader, json, sizeof json) > strlen(shader->fragment));
    } else {
        /* With no driver, this status means that a pass left a malformed tree. */
        require(error->status != FK_ERROR_COMPILE);
        require(error->message[0] && memchr(error->message, '\0', sizeof error->message));
    }
}

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Minifying never fails, lengthens a shader, or renames what the host must find. */
static void check_minified(const fk_shader *plain, fk_generate_desc desc)
{
    desc.minify = true;
    fk_shader *minified = fk_generate(&desc, NULL);
    require(minified && strlen(minified->fragment) <= strlen(plain->fragment));
    for (size_t i = 0; i < plain->input_count; i++)
        require(is_same_name(minified->inputs[i].uniform, plain->inputs[i].uniform));
    for (size_t i = 0; i < plain->parameter_count; i++)
        require(is_same_name(minified->parameters[i].uniform, plain->parameters[i].uniform));
    fk_shader_destroy(minified);
}

/* No one shader serves a kernel that takes several draws. If it is such, aims at its first. */
static bool choose_phase(fk_generate_desc *desc, Phase *phase)
{
    fk_shader *shader = fk_generate_real(desc, 0, NULL);
    bool has_phases = shader && fk_shader_traits(shader)->is_outline;
    if (has_phases) {
        *phase = (Phase){.outline = fk_shader_traits(shader)->outline};
        phase->kind = phase->outline.primitive == PRIMITIVE_SCATTER ? PHASE_PLACE : PHASE_MAP;
        phase->only_output = phase->outline.width > 1;
        desc->source.phase_ = phase;
        desc->output = (fk_spec){0};
    }
    fk_shader_destroy(shader);
    return has_phases;
}

/* Loading the built-in routines takes longer than most generations, so it is done once. */
static const fk_registry *built_in_registry(void)
{
    static fk_registry *registry;
    if (!registry)
        registry = fk_registry_create(NULL, NULL);
    return registry;
}

void generate_from_bytes(const uint8_t *data, size_t size, fk_error *error)
{
    Slice kernel = {(const char *)data, size};
    Slice library = split(&kernel, "\n//library\n");
    Slice included = split(&kernel, "\n//include\n");
    fk_preprocess preprocess = {.defines = FK_NAMES("N=3"), .include = supply, .user = &included};

    fk_registry *own_registry = library.size ? fk_registry_create(NULL, error) : NULL;
    if (own_registry)
        fk_registry_add(own_registry,
                        &(fk_library_desc){.source = library.text,
                                           .source_size = library.size,
                                           .preprocess = preprocess},
                        error);

    fk_binding inputs[] = {{.name = "A"}, {.name = "B"}};
    fk_generate_desc desc = {.source = {.text = kernel.size ? kernel.text : "",
                                        .size = kernel.size,
                                        .preprocess = preprocess},
                             .registry = own_registry ? own_registry : built_in_registry(),
                             .inputs = inputs,
                             .input_count = 2};
    choose_options(&(Choices){kernel, FIRST_OPTION}, &desc, inputs);
    fk_shader *shader = fk_generate(&desc, error);
    Phase phase;
    if (error->status == FK_ERROR_UNSUPPORTED && choose_phase(&desc, &phase)) {
        *error = (fk_error){0};
        shader = fk_generate(&desc, error);
    }
    if (shader)
        check_minified(shader, desc);
    fk_registry_destroy(own_registry);
    check_outcome(shader, error);
    fk_shader_destroy(shader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    generate_from_bytes(data, size, &(fk_error){0});
    return 0;
}
