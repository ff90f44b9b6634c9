/* Running a kernel: check the tensors, find the specialisation, bring the tensors into its layouts,
 * and play its plan. Every check comes before the first draw to an output. */
#include "gl/host_texture.h"
#include "gl/texels.h"
#include "layout/layout.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

typedef struct KernelRun {
    Player *player;
    const RunPlan *planned;
    fk_tensors inputs, outputs;
} KernelRun;

/* Checks ------------------------------------------------------------------------------------- */

static bool check_inputs(const fk_kernel *kernel, fk_tensors inputs, fk_error *error)
{
    size_t count = kernel->definition.inputs.count;
    if (inputs.count != count)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "the kernel has %zu input%s, but the run gives %zu", count,
                            count == 1 ? "" : "s", inputs.count);
    for (size_t i = 0; i < count; i++) {
        const fk_tensor *input = inputs.items[i];
        if (!input || input->device != kernel->device)
            return fk_error_set(error, FK_ERROR_ARGUMENT, "input %s %s",
                                kernel->definition.inputs.items[i],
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
                           kernel->definition.inputs.items[i], error))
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
    for (size_t i = 0; i < desc->inputs.count && !desc->at.count; i++)
        if (share_texture(output, desc->inputs.items[i]))
            return fk_error_set(error, FK_ERROR_ARGUMENT,
                                "output %zu is also input %s; a draw cannot read the texture that "
                                "it writes, so alternate between two tensors",
                                index, kernel->definition.inputs.items[i]);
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
           fk_check_list(desc->at.indices, (size_t)desc->at.count, "`at`", error) &&
           fk_check_list(desc->views, desc->view_count, "`views`", error) &&
           (!shape.rank || fk_check_list(shape.dims, (size_t)shape.rank, "`output.shape`", error));
}

static bool check_desc(const fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    if (!fk_check_handle(kernel, "kernel", error) || !check_lists(desc, error) ||
        !check_inputs(kernel, desc->inputs, error) || !check_views(kernel, desc, error))
        return false;
    if (desc->outputs.count && fk_spec_has_more_than_shape(&desc->output))
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "`output` is for new tensors; `outputs` have their own specs");
    if (desc->at.count && !desc->outputs.count)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "`at` is a place in `outputs`, for fk_kernel_run_into");
    for (size_t i = 0; i < desc->outputs.count; i++)
        if (!check_output(kernel, desc, i, error))
            return false;
    return true;
}

/* A mask holds for all the layers of a draw alike, so a part cannot be written into them. */
static bool leave_layers(const fk_run_desc *desc, fk_error *error)
{
    for (size_t i = 0; desc->at.count && i < desc->outputs.count; i++) {
        fk_tensor *output = desc->outputs.items[i];
        if (fk_layout_layers(output->spec.layout) > 1 && !fk_tensor_texture(output))
            return fk_error_set(error, FK_ERROR_DEVICE,
                                "output %zu could not be copied out of its internal layout", i);
    }
    return true;
}

static bool check_host_textures(const fk_kernel *kernel, fk_tensors tensors, fk_error *error)
{
    for (size_t i = 0; i < tensors.count; i++)
        if (!fk_host_texture_check(&kernel->device->gpu, &tensors.items[i]->texture,
                                   kernel->definition.desc.unchecked, error))
            return false;
    return true;
}

/* Changing layouts --------------------------------------------------------------------------- */

static bool must_change(const fk_tensor *tensor, const fk_spec *spec)
{
    return tensor->flexible && !fk_spec_equal(&tensor->spec, spec);
}

static bool changes_for_good(const fk_tensor *tensor)
{
    return !tensor->is_settled && fk_is_lasting_layout(tensor->spare->spec.layout);
}

static bool provide_spare(fk_tensor *tensor, const fk_spec *spec, bool with_contents,
                          fk_error *error)
{
    return fk_tensor_provide_spare(tensor, spec, error) &&
           (!with_contents || fk_tensor_copy(tensor, tensor->spare, error));
}

static bool become_spare(fk_tensor *tensor, bool with_contents, fk_error *error)
{
    /* Were the copy dropped, the contents would be lost for good. */
    if (with_contents && !fk_confirm_draws(&tensor->device->gpu, error))
        return false;
    fk_tensor_become_spare(tensor);
    return true;
}

static const fk_spec *needed_spec(const KernelRun *run, size_t buffer)
{
    return &run->player->plan->buffers.items[buffer]->spec;
}

static void give_texture(const KernelRun *run, size_t buffer, fk_tensor *tensor)
{
    run->player->textures[buffer] =
        must_change(tensor, needed_spec(run, buffer)) ? &tensor->spare->texture : &tensor->texture;
}

/* Running ------------------------------------------------------------------------------------ */

static bool provide_inputs(const KernelRun *run, fk_names names, fk_error *error)
{
    for (size_t i = 0; i < run->inputs.count; i++) {
        fk_tensor *input = run->inputs.items[i];
        const fk_spec *spec = needed_spec(run, i);
        if (must_change(input, spec) &&
            !(provide_spare(input, spec, true, error) &&
              (!changes_for_good(input) || become_spare(input, true, error))))
            return fk_blame_tensor(error, spec, "input %s", names.items[i]);
    }
    for (size_t i = 0; i < run->inputs.count; i++)
        give_texture(run, i, run->inputs.items[i]);
    return true;
}

static bool blame_output(const fk_shader_output *output, fk_error *error)
{
    return fk_blame_tensor(error, &output->spec, "output '%s'", output->name);
}

/* An output that lies otherwise is not touched until its spare is written. */
static bool write_outputs(const KernelRun *run, fk_error *error)
{
    const fk_shader *shader = &run->planned->reflection;
    for (size_t i = 0; i < run->outputs.count; i++) {
        fk_tensor *output = run->outputs.items[i];
        const fk_spec *spec = needed_spec(run, run->inputs.count + i);
        if (must_change(output, spec) && !provide_spare(output, spec, shader->discards, error))
            return blame_output(&shader->outputs[i], error);
        give_texture(run, run->inputs.count + i, output);
    }
    if (!fk_player_run(run->player, false, error))
        return false;
    for (size_t i = 0; i < run->outputs.count; i++) {
        fk_tensor *output = run->outputs.items[i];
        if (run->player->textures[run->inputs.count + i] != &output->texture &&
            !(changes_for_good(output) ? become_spare(output, shader->discards, error)
                                       : fk_tensor_copy(output->spare, output, error)))
            return false;
    }
    return true;
}

static bool specialise(KernelRun *run, fk_kernel *kernel, const fk_run_desc *desc, Tenure tenure,
                       fk_error *error)
{
    Specialisation *found = fk_specialisation_get(&kernel->specialisations, desc, tenure, error);
    if (found)
        *run = (KernelRun){&found->player, &found->planned, desc->inputs, desc->outputs};
    return found != NULL;
}

/* A scatter into no cells still has to find its positions outside. */
static bool is_idle(const KernelRun *run)
{
    const Plan *plan = &run->planned->plan;
    for (size_t i = 0; i < plan->dispatches.count; i++)
        if (!fk_dispatch_is_empty(plan->dispatches.items[i]))
            return false;
    return true;
}

/* All that comes before the outputs. */
static bool begin(KernelRun *run, fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    return specialise(run, kernel, desc, TENURE_PASSING, error) &&
           fk_aim_pastes(run->planned, desc, error) &&
           fk_player_check_parameters(run->player, error) &&
           check_host_textures(kernel, desc->inputs, error) &&
           check_host_textures(kernel, desc->outputs, error) &&
           (is_idle(run) || provide_inputs(run, kernel->definition.inputs, error));
}

static bool run_into(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    KernelRun run;
    return begin(&run, kernel, desc, error) && (is_idle(&run) || write_outputs(&run, error));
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
    KernelRun run;
    if (!begin(&run, kernel, desc, error) ||
        !check_output_count(&run.planned->reflection, count, error))
        return false;
    const fk_shader *shader = &run.planned->reflection;
    for (size_t i = 0; i < count; i++) {
        bool is_empty = fk_shape_count(shader->outputs[i].spec.shape) == 0;
        outputs[i] = fk_tensor_allocate(kernel->device, &shader->outputs[i].spec, error);
        if (!outputs[i] || ((shader->discards || is_empty) &&
                            !fk_texture_clear(&kernel->device->gpu, &outputs[i]->texture, error)))
            return blame_output(&shader->outputs[i], error);
        outputs[i]->flexible = fk_spec_is_flexible(&desc->output);
    }
    run.outputs = (fk_tensors){outputs, count};
    return is_idle(&run) || write_outputs(&run, error);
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
    if (!check_desc(kernel, desc, error) || !leave_layers(desc, error) ||
        !fk_gpu_enter(&kernel->device->gpu, error))
        return NULL;
    KernelRun run;
    bool prepared = specialise(&run, kernel, desc, TENURE_PREPARED, error) &&
                    check_host_textures(kernel, desc->inputs, error);
    fk_gpu_leave(&kernel->device->gpu);
    if (!prepared)
        return NULL;
    return run.planned->is_one_shader ? fk_player_shader(run.player, 0) : &run.planned->reflection;
}

bool fk_kernel_run_into(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error)
{
    desc = or_default(desc);
    if (!check_desc(kernel, desc, error))
        return false;
    if (desc->outputs.count == 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "fk_kernel_run_into needs `outputs`; fk_kernel_run makes a new tensor");
    if (!leave_layers(desc, error) || !fk_gpu_enter(&kernel->device->gpu, error))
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
