/* Loads a kernel and its libraries, and works out how each of its tensors is stored. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "generate/checker.h"
#include "generate/dump.h"
#include "layout/format.h"

enum { PIXEL_CHANNELS = 4 };

static const char *source_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static bool add_library(const Program *program, const char *path, fk_error *error)
{
    Bytes text;
    if (!read_file(&text, path, MAX_SOURCE_BYTES, error))
        return false;
    fk_library_desc library = {
        .name = source_name(path),
        .source = text.data,
        .source_size = text.size,
        .preprocess = program->source.preprocess,
    };
    bool ok = fk_registry_add(program->registry, &library, error);
    free(text.data);
    return ok;
}

fk_names names_of(const char *const *items, size_t count)
{
    return (fk_names){count ? items : NULL, count};
}

bool program_load(Program *program, const Options *options, fk_error *error)
{
    *program = (Program){0};
    if (!read_file(&program->text, options->operand, MAX_SOURCE_BYTES, error))
        return false;
    program->source = (fk_source){
        .text = program->text.data,
        .size = program->text.size,
        .name = source_name(options->operand),
        .preprocess.defines = names_of(options->defines.items, options->defines.count),
        .preprocess.include_paths =
            names_of(options->include_paths.items, options->include_paths.count),
    };
    program->registry = fk_registry_create(NULL, error);
    bool ok = program->registry != NULL;
    for (size_t i = 0; ok && i < options->libraries.count; i++)
        ok = add_library(program, options->libraries.items[i], error);
    return ok;
}

void program_free(Program *program)
{
    fk_registry_destroy(program->registry);
    free(program->text.data);
}

/* --layout and --storage ---------------------------------------------------------------------- */

static bool is_picture(fk_shape shape)
{
    return shape.rank == 3 && shape.dims[2] <= PIXEL_CHANNELS;
}

static bool is_for_one_dtype(fk_storage storage)
{
    return !fk_storage_holds(storage, FK_FLOAT32) || !fk_storage_holds(storage, FK_INT32);
}

/* Fills in what a spec leaves open, where the option suits its shape and dtype. */
static fk_spec with_options(fk_spec spec, const Options *options)
{
    if (!spec.layout && (options->layout != FK_LAYOUT_IMAGE || is_picture(spec.shape)))
        spec.layout = options->layout;
    if (!spec.storage && fk_storage_holds(options->storage, spec.dtype))
        spec.storage = options->storage;
    return spec;
}

static fk_shader *generate(const fk_generate_desc *desc, const Options *options, fk_error *error)
{
    if (options->command == RUN)
        return fk_generate_real(desc, 0, error);
    return options->dumps ? fk_generate_after(desc, options->pass, error)
                          : fk_generate(desc, error);
}

/* Whether the options suit an output depends on its shape and dtype, which only a shader tells.
 * So this generates with the options, and failing that without those that may not suit. It cannot
 * start without them, because a texel-level kernel may be valid in one layout alone. */
static fk_shader *survey(fk_generate_desc desc, const Options *options, fk_error *error)
{
    const fk_spec asked = options->shape.fields;
    fk_layout layouts[] = {asked.layout ? asked.layout : options->layout, FK_LAYOUT_AUTO};
    fk_storage storages[] = {asked.storage ? asked.storage : options->storage, FK_STORAGE_AUTO};
    int layout_count = !asked.layout && options->layout == FK_LAYOUT_IMAGE ? 2 : 1;
    int storage_count = !asked.storage && is_for_one_dtype(options->storage) ? 2 : 1;

    fk_error telling = {0};
    for (int i = 0; i < layout_count * storage_count; i++) {
        desc.output = asked;
        desc.output.layout = layouts[i / storage_count];
        desc.output.storage = storages[i % storage_count];
        fk_error attempt = {0};
        fk_shader *shader = generate(&desc, options, &attempt);
        if (shader)
            return shader;
        if (!telling.line)
            telling = attempt;
    }
    *error = telling;
    return NULL;
}

fk_shape program_own_shape(const fk_shader *shader, const Options *options)
{
    Primitive primitive = fk_shader_traits(shader)->outline.primitive;
    bool is_apart = primitive == PRIMITIVE_REDUCE || primitive == PRIMITIVE_SCATTER;
    return is_apart ? options->shape.fields.shape : (fk_shape){0};
}

/* Generates again, with the options applied to just the outputs that they suit. */
static fk_shader *refine(fk_generate_desc desc, const fk_shader *surveyed, const Options *options,
                         fk_error *error)
{
    fk_spec *outputs = allocate(surveyed->output_count, sizeof *outputs);
    for (size_t i = 0; i < surveyed->output_count; i++) {
        const fk_spec *found = &surveyed->outputs[i].spec;
        fk_spec spec = options->shape.fields;
        spec.shape = found->shape;
        spec.dtype = found->dtype;
        outputs[i] = with_options(spec, options);
        /* Outputs share a layout, so an open one cannot be left to each output's storage. */
        if (!outputs[i].layout && (found->layout != FK_LAYOUT_IMAGE || is_picture(spec.shape))) {
            outputs[i].layout = found->layout;
            outputs[i].width = found->width;
            outputs[i].height = found->height;
        }
    }
    desc.output.shape = program_own_shape(surveyed, options);
    desc.outputs = outputs;
    desc.output_count = surveyed->output_count;
    fk_shader *shader = generate(&desc, options, error);
    free(outputs);
    return shader;
}

static bool check_image_is_used(const fk_shader *shader, const Options *options, fk_error *error)
{
    bool used = false;
    for (size_t i = 0; i < shader->output_count; i++)
        used = used || is_picture(shader->outputs[i].spec.shape);
    for (size_t i = 0; i < shader->input_count; i++)
        used = used || is_picture(shader->inputs[i].spec.shape);
    return used || options->layout != FK_LAYOUT_IMAGE ||
           fk_error_set(error, FK_ERROR_SHAPE,
                        "--layout image needs an input or output that is [H, W, C] with C up to 4");
}

fk_shader *program_generate(const Program *program, const Options *options, fk_target target,
                            fk_limits limits, fk_error *error)
{
    fk_binding *inputs = allocate(options->inputs.count, sizeof *inputs);
    for (size_t i = 0; i < options->inputs.count; i++) {
        const Input *input = &options->inputs.items[i];
        inputs[i] =
            (fk_binding){.name = input->name, .spec = with_options(input->spec.fields, options)};
    }
    fk_generate_desc desc = {
        .source = program->source,
        .registry = program->registry,
        .inputs = options->inputs.count ? inputs : NULL,
        .input_count = options->inputs.count,
        .target = target,
        .limits = limits,
        .safe = options->safe,
        .unchecked = options->unchecked,
        .minify = options->minify,
        .uniform_sizes = options->uniform_sizes,
        /* A checked run makes its own shader, and needs the tensors of the plain one. */
        .check = options->check && options->command == GEN,
    };
    fk_shader *shader = survey(desc, options, error);
    if (shader && (options->layout == FK_LAYOUT_IMAGE || is_for_one_dtype(options->storage))) {
        fk_shader *surveyed = shader;
        shader = check_image_is_used(surveyed, options, error)
                     ? refine(desc, surveyed, options, error)
                     : NULL;
        fk_shader_destroy(surveyed);
    }
    free(inputs);
    return shader;
}
