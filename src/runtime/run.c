/* Running a kernel: check the tensors, find the specialisation, bring the tensors into its layouts,
 * draw. Every check comes before the first draw to an output. */
#include "base/error.h"
#include "gl/host_texture.h"
#include "layout/layout.h"
#include "runtime/device.h"
#include "runtime/specialisation.h"
#include "runtime/tensor.h"

typedef struct Run {
    fk_kernel *kernel;
    fk_device *device;
    Specialisation *specialisation;
    fk_tensors inputs, outputs;
} Run;

/* Checks ------------------------------------------------------------------------------------- */

static bool check_inputs(const fk_kernel *kernel, fk_tensors inputs, fk_error *error)
{
    size_t count = kernel->inputs.count;
    if (inputs.count != count)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "the kernel has %zu input%s, but the run gives %zu", count,
                            count == 1 ? "" : "s", inputs.count);
    for (size_t i = 0; i < count; i++) {
        const fk_tensor *input = inputs.items[i];
        if (!input || input->device != kernel->device)
            return fk_error_set(error, FK_ERROR_ARGUMENT, "input %s %s", kernel->inputs.items[i],
                                input ? "is a tensor of another device" : "is NULL");
    }
    return true;
}

static bool check_views(const fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    if (desc->view_count && desc->view_count != desc->inputs.count)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "a run takes no views, or one for each input, counted by `view_count`");
    for (size_t i = 0; i < desc->view_count; i++)
        if (fk_view_is_given(&desc->views[i]) &&
            !fk_view_check(&desc->views[i], desc->inputs.items[i]->spec.shape,
                           kernel->inputs.items[i], error))
            return false;
    return true;
}

static bool share_texture(const fk_tensor *a, const fk_tensor *b)
{
    return a->texture.name == b->texture.name;
}

static bool check_output(const fk_kernel *kernel, const fk_run_desc *desc, size_t index,
                         fk_error *error)
{
    const fk_tensor *output = desc->outputs.items[index];
    if (!output || output->device != kernel->device)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "output %zu %s", index,
                            output ? "is a tensor of another device" : "is NULL");
    if (output->spec.external)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "output %zu is an external texture, which can only be an input", index);
    for (size_t i = 0; i < desc->inputs.count; i++)
        if (share_texture(output, desc->inputs.items[i]))
            return fk_error_set(error, FK_ERROR_ARGUMENT,
                                "output %zu is also input %s; a draw cannot read the texture that "
                                "it writes, so alternate between two tensors",
                                index, kernel->inputs.items[i]);
    for (size_t i = 0; i < index; i++)
        if (share_texture(output, desc->outputs.items[i]))
            return fk_error_set(error, FK_ERROR_ARGUMENT,
                                "outputs %zu and %zu are the same texture", i, index);
    return true;
}

static bool check_lists(const fk_run_desc *desc, fk_error *error)
{
    fk_shape shape = desc->output.shape;
    return fk_check_list(desc->inputs.items, desc->inputs.count, "`inputs`", error) &&
           fk_check_list(desc->outputs.items, desc->outputs.count, "`outputs`", error) &&
           fk_check_list(desc->views, desc->view_count, "`views`", error) &&
           (!shape.rank || fk_check_list(shape.dims, (size_t)shape.rank, "`output.shape`", error));
}

static bool check_desc(const fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    if (!fk_check_handle(kernel, "kernel", error) || !check_lists(desc, error) ||
        !check_inputs(kernel, desc->inputs, error) || !check_views(kernel, desc, error))
        return false;
    if (desc->outputs.count && fk_spec_is_given(&desc->output))
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "`output` is for new tensors; `outputs` have their own specs");
    for (size_t i = 0; i < desc->outputs.count; i++)
        if (!check_output(kernel, desc, i, error))
            return false;
    return true;
}

static bool check_host_textures(const fk_kernel *kernel, fk_tensors tensors, fk_error *error)
{
    for (size_t i = 0; i < tensors.count; i++)
        if (!fk_host_texture_check(&kernel->device->gpu, &tensors.items[i]->texture,
                                   kernel->desc.unchecked, error))
            return false;
    return true;
}

/* Changing layouts --------------------------------------------------------------------------- */

static bool run_into(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error);

bool fk_tensor_copy(fk_tensor *from, fk_tensor *to, fk_error *error)
{
    static const char *const sources[] = {[FK_FLOAT32] = "float process() { return A(); }",
                                          [FK_INT32] = "int process() { return A(); }"};
    fk_kernel **kernel = &from->device->copies[from->spec.dtype];
    if (!*kernel)
        *kernel = fk_kernel_create(from->device,
                                   &(fk_kernel_desc){.source = sources[from->spec.dtype],
                                                     .name = "<change of layout>",
                                                     .inputs = FK_NAMES("A")},
                                   error);
    if (!*kernel)
        return false;
    (*kernel)->keeps_layouts = true;
    return run_into(*kernel, &(fk_run_desc){.inputs = FK_TENSORS(from), .outputs = FK_TENSORS(to)},
                    error);
}

/* After `provide_layout`: the tensor itself, or the twin that stands in for it. */
static fk_tensor *laid_as(fk_tensor *tensor, const fk_spec *spec)
{
    return tensor->twin && !fk_spec_equal(&tensor->spec, spec) ? tensor->twin : tensor;
}

static bool provide_layout(fk_tensor *tensor, const fk_spec *spec, bool with_contents,
                           fk_error *error)
{
    if (!tensor->flexible || fk_spec_equal(&tensor->spec, spec))
        return true;
    if (!fk_tensor_provide_twin(tensor, spec, error) ||
        (with_contents && !fk_tensor_copy(tensor, tensor->twin, error)))
        return false;
    /* A kernel that needs one of these is likely to come again, and most others do not mind. */
    if (tensor->is_settled ||
        (spec->layout != FK_LAYOUT_UNPACKED && spec->layout != FK_LAYOUT_IMAGE))
        return true;
    /* Were the copy dropped, the contents would be lost for good. */
    if (with_contents && !fk_confirm_draws(&tensor->device->gpu, error))
        return false;
    fk_tensor_become_twin(tensor);
    return true;
}

static bool provide_inputs(const Run *run, fk_error *error)
{
    const fk_shader_input *inputs = run->specialisation->pass.shader->inputs;
    for (size_t i = 0; i < run->inputs.count; i++)
        if (!provide_layout(run->inputs.items[i], &inputs[i].spec, true, error))
            return fk_blame_tensor(error, &inputs[i].spec, "input %s", inputs[i].name);
    for (size_t i = 0; i < run->inputs.count; i++)
        run->kernel->bound[i] = &laid_as(run->inputs.items[i], &inputs[i].spec)->texture;
    return true;
}

/* Drawing ------------------------------------------------------------------------------------ */

static bool draw(const Run *run, int number, fk_error *error)
{
    const Pass *pass = &run->specialisation->pass;
    Texture *targets[MAX_ATTACHMENTS] = {0};
    int count = 0;
    for (size_t i = 0; i < run->outputs.count; i++) {
        const fk_shader_output *output = &pass->shader->outputs[i];
        if (output->draw != number)
            continue;
        targets[output->attachment] = &laid_as(run->outputs.items[i], &output->spec)->texture;
        count = output->attachment < count ? count : output->attachment + 1;
    }
    fk_pass_load_shares(run->device, pass, &run->specialisation->parameters, 1);
    return fk_pass_draw(
        run->device, pass, number,
        (Draw){.inputs = run->kernel->bound, .targets = targets, .target_count = count}, error);
}

static bool blame_output(const fk_shader_output *output, fk_error *error)
{
    return fk_blame_tensor(error, &output->spec, "output '%s'", output->name);
}

static bool write_outputs(const Run *run, fk_error *error)
{
    const fk_shader *shader = run->specialisation->pass.shader;
    for (size_t i = 0; i < run->outputs.count; i++)
        if (!provide_layout(run->outputs.items[i], &shader->outputs[i].spec, shader->discards,
                            error))
            return blame_output(&shader->outputs[i], error);
    for (int number = 0; number < shader->draw_count; number++)
        if (!draw(run, number, error))
            return false;
    for (size_t i = 0; i < run->outputs.count; i++) {
        fk_tensor *output = run->outputs.items[i];
        fk_tensor *written = laid_as(output, &shader->outputs[i].spec);
        if (written != output && !fk_tensor_copy(written, output, error))
            return false;
    }
    return true;
}

static bool is_empty(const Run *run)
{
    return fk_shape_count(run->specialisation->outputs[0].shape) == 0;
}

/* All that comes before the outputs are touched. */
static bool begin(Run *run, fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    fk_device *device = kernel->device;
    *run = (Run){kernel, device, fk_specialisation_get(kernel, desc, false, error), desc->inputs,
                 desc->outputs};
    if (!run->specialisation ||
        !fk_pass_check_parameters(device, &run->specialisation->pass, &kernel->parameters, error) ||
        !check_host_textures(kernel, desc->inputs, error) ||
        !check_host_textures(kernel, desc->outputs, error))
        return false;
    return is_empty(run) ||
           (provide_inputs(run, error) &&
            fk_watch_run(device, run->specialisation->watch, kernel->bound, error));
}

static bool run_into(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    Run run;
    return begin(&run, kernel, desc, error) && (is_empty(&run) || write_outputs(&run, error));
}

static bool check_output_count(const fk_shader *shader, size_t count, fk_error *error)
{
    if (count == shader->output_count)
        return true;
    fk_error_set(error, FK_ERROR_ARGUMENT, "the call has room for %zu output%s, but the kernel has",
                 count, count == 1 ? "" : "s");
    for (size_t i = 0; i < shader->output_count; i++)
        fk_error_append(error, "%s '%s'", i ? "," : "", shader->outputs[i].name);
    return false;
}

static bool run_into_new(fk_kernel *kernel, const fk_run_desc *desc, fk_tensor **outputs,
                         size_t count, fk_error *error)
{
    Run run;
    if (!begin(&run, kernel, desc, error))
        return false;
    const fk_shader *shader = run.specialisation->pass.shader;
    if (!check_output_count(shader, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        outputs[i] = fk_tensor_allocate(run.device, &shader->outputs[i].spec, error);
        if (!outputs[i] || ((shader->discards || is_empty(&run)) &&
                            !fk_texture_clear(&run.device->gpu, &outputs[i]->texture, error)))
            return blame_output(&shader->outputs[i], error);
        outputs[i]->flexible = fk_spec_is_flexible(&desc->output);
    }
    run.outputs = (fk_tensors){outputs, count};
    return is_empty(&run) || write_outputs(&run, error);
}

/* Preparing ---------------------------------------------------------------------------------- */

static bool bind_inputs_as_they_lie(fk_kernel *kernel, const fk_shader *shader, fk_tensors inputs)
{
    for (size_t i = 0; i < inputs.count; i++) {
        if (!fk_spec_equal(&inputs.items[i]->spec, &shader->inputs[i].spec))
            return false;
        kernel->bound[i] = &inputs.items[i]->texture;
    }
    return true;
}

/* A driver's machine code depends on the inputs' textures, but only on the targets' formats. */
static bool warm_up(fk_kernel *kernel, const Specialisation *specialisation, fk_tensors inputs,
                    fk_error *error)
{
    fk_device *device = kernel->device;
    const Pass *pass = &specialisation->pass;
    const fk_shader *shader = pass->shader;
    if (!pass->program || !bind_inputs_as_they_lie(kernel, shader, inputs))
        return true;
    Texture stand_ins[MAX_ATTACHMENTS] = {0}, *targets[MAX_ATTACHMENTS] = {0};
    int count = 0;
    bool ready = check_host_textures(kernel, inputs, error);
    for (size_t i = 0; ready && i < shader->output_count; i++) {
        const fk_shader_output *output = &shader->outputs[i];
        if (output->draw != 0)
            continue;
        fk_spec spec = output->spec;
        spec.width = spec.height = 1;
        targets[output->attachment] = &stand_ins[output->attachment];
        count = output->attachment < count ? count : output->attachment + 1;
        ready = fk_texture_create(&device->gpu.pool, targets[output->attachment], &spec, error);
    }
    ready = ready && fk_pass_warm_up(device, pass, kernel->bound, targets, count, error) &&
            fk_watch_warm_up(device, specialisation->watch, kernel->bound, error);
    for (int i = 0; i < count; i++)
        fk_texture_destroy(&device->gpu.pool, &stand_ins[i]);
    return ready;
}

/* The public calls --------------------------------------------------------------------------- */

static const fk_run_desc *or_default(const fk_run_desc *desc)
{
    static const fk_run_desc no_tensors;
    return desc ? desc : &no_tensors;
}

const fk_shader *fk_kernel_prepare(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    desc = or_default(desc);
    if (!check_desc(kernel, desc, error) || !fk_gpu_enter(&kernel->device->gpu, error))
        return NULL;
    const Specialisation *specialisation = fk_specialisation_get(kernel, desc, true, error);
    bool prepared = specialisation && warm_up(kernel, specialisation, desc->inputs, error);
    fk_gpu_leave(&kernel->device->gpu);
    return prepared ? specialisation->pass.shader : NULL;
}

bool fk_kernel_run_into(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    desc = or_default(desc);
    if (!check_desc(kernel, desc, error))
        return false;
    if (desc->outputs.count == 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "fk_kernel_run_into needs `outputs`; fk_kernel_run makes a new tensor");
    if (!fk_gpu_enter(&kernel->device->gpu, error))
        return false;
    bool ran = run_into(kernel, desc, error);
    fk_gpu_leave(&kernel->device->gpu);
    return ran;
}

bool fk_kernel_run_many(fk_kernel *kernel, const fk_run_desc *desc, fk_tensor **outputs,
                        size_t count, fk_error *error)
{
    desc = or_default(desc);
    for (size_t i = 0; outputs && i < count; i++)
        outputs[i] = NULL;
    if (!check_desc(kernel, desc, error) || !fk_check_handle(outputs, "list of outputs", error))
        return false;
    if (desc->outputs.count)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "this call makes new tensors; `outputs` is for fk_kernel_run_into");
    if (!fk_gpu_enter(&kernel->device->gpu, error))
        return false;
    bool ran = run_into_new(kernel, desc, outputs, count, error);
    for (size_t i = 0; !ran && i < count; i++) {
        fk_tensor_free(outputs[i]);
        outputs[i] = NULL;
    }
    fk_gpu_leave(&kernel->device->gpu);
    return ran;
}

fk_tensor *fk_kernel_run(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    fk_tensor *output;
    fk_kernel_run_many(kernel, desc, &output, 1, error);
    return output;
}
