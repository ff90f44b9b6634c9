#include "dispatch/plan.h"

#include "layout/layout.h"

bool fk_plan_make(Plan *plan, Generator *generator, void (*work)(void *argument), void *argument,
                  fk_error *error)
{
    plan->generator = generator;
    plan->job = (Job){.arena = {generator->allocator, .is_small = true}, .error = error};
    bool is_made = fk_job_run(&plan->job, work, argument);
    plan->job.error = NULL;
    return is_made;
}

void fk_plan_free(Plan *plan)
{
    while (plan->dispatches.count)
        fk_plan_drop_dispatch(plan);
    fk_arena_free(&plan->job.arena);
    *plan = (Plan){0};
}

Dispatch *fk_plan_add_dispatch(Plan *plan)
{
    Dispatch *dispatch = NEW(&plan->job, Dispatch);
    PUSH(&plan->job, plan->dispatches, dispatch);
    return dispatch;
}

void fk_plan_drop_dispatch(Plan *plan)
{
    Dispatch *dispatch = plan->dispatches.items[--plan->dispatches.count];
    fk_shader_destroy(dispatch->shader);
    if (dispatch->paste)
        fk_parameters_free(&dispatch->paste->start);
}

Buffer *fk_plan_add_buffer(Plan *plan, Buffer buffer)
{
    Buffer *added = NEW(&plan->job, Buffer);
    *added = buffer;
    added->number = plan->buffers.count;
    PUSH(&plan->job, plan->buffers, added);
    return added;
}

static void give(Plan *plan, Buffers *list, const fk_spec *spec)
{
    PUSH(&plan->job, *list, fk_plan_add_buffer(plan, (Buffer){.spec = *spec, .is_given = true}));
}

void fk_plan_give_buffers(Plan *plan, Dispatch *dispatch)
{
    const fk_shader *shader = dispatch->shader;
    for (size_t i = 0; i < shader->input_count; i++)
        give(plan, &dispatch->inputs, &shader->inputs[i].spec);
    for (size_t i = 0; i < shader->output_count; i++)
        give(plan, &dispatch->outputs, &shader->outputs[i].spec);
}

bool fk_dispatch_is_empty(const Dispatch *dispatch)
{
    return fk_shape_count(dispatch->shader->outputs[0].spec.shape) == 0 ||
           (dispatch->paste && fk_dims_count(&dispatch->paste->shape) == 0);
}

bool fk_dispatch_is_users(const Dispatch *dispatch)
{
    for (size_t i = 0; i < dispatch->members.count; i++)
        if (dispatch->members.items[i].is_users)
            return true;
    return false;
}

uint64_t fk_dispatch_version(const Dispatch *dispatch)
{
    uint64_t version = 1;
    for (size_t i = 0; i < dispatch->members.count; i++)
        version += dispatch->members.items[i].values->version;
    return version;
}

void fk_blame_dispatch(fk_error *error, const Dispatch *dispatch)
{
    const DispatchMember *kernel = &dispatch->members.items[dispatch->members.count - 1];
    if (error && kernel->label && !(kernel->is_users && error->line))
        fk_error_label(error, kernel->label);
}

bool fk_blame_tensor(fk_error *error, const fk_spec *resolved, const char *format, ...)
{
    if (!error || (error->status != FK_ERROR_MEMORY && error->status != FK_ERROR_DEVICE_MEMORY))
        return false;
    fk_error_append(error, ", for ");
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(error, format, arguments);
    va_end(arguments);
    fk_error_append(error, " of shape %s, which takes %zu bytes",
                    fk_shape_text(resolved->shape).text, fk_spec_texture_bytes(resolved));
    return false;
}
