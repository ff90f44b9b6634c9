#include "dispatch/paste.h"

#include "dispatch/specialise.h"

Dispatch *fk_plan_paste(Plan *plan, Buffer *from, Buffer *to, const TensorPart *part)
{
    Job *job = &plan->job;
    fk_insist(job, fk_generator_built_ins(plan->generator, job->error));
    Dispatch *dispatch = fk_plan_add_dispatch(plan);
    Paste *paste = dispatch->paste = NEW(job, Paste);
    *paste = (Paste){.shape = part->shape, .start.allocator = &plan->generator->allocator};
    Phase phase = {{fk_dims_from(to->spec.shape), 1, .dtype = to->spec.dtype}, .kind = PHASE_PASTE};

    dispatch->bindings = NEW(job, fk_binding);
    *dispatch->bindings = (fk_binding){"X", from->spec, .view.shape = fk_dims_shape(&paste->shape)};
    dispatch->desc = fk_generator_desc(plan->generator);
    dispatch->desc.source =
        fk_phase_source(job, "paste.glsl", &phase, part->is_box ? "IS_BOX=1" : "IS_BOX=0");
    dispatch->desc.input_count = 1;
    dispatch->desc.output = to->spec;
    dispatch->desc.unchecked = true;
    DispatchMember member = {"writing a part of a tensor", .values = &paste->start};
    PUSH(job, dispatch->members, member);
    fk_insist(job, fk_dispatch_draft(plan, dispatch, job->error) &&
                       fk_dispatch_settle(plan, dispatch, job->error));
    to->spec = dispatch->output_specs[0];
    PUSH(job, dispatch->inputs, from);
    PUSH(job, dispatch->outputs, to);
    return dispatch;
}

bool fk_aim_paste(Dispatch *paste, const TensorPart *part, fk_error *error)
{
    if (!fk_dispatch_is_empty(paste))
        paste->paste->texels = fk_texels_of_part(&paste->outputs.items[0]->spec, part);
    return fk_parameters_set(&paste->paste->start, "start", VALUE_INTS, part->start,
                             (size_t)part->shape.rank, error);
}
