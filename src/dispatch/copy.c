#include "dispatch/copy.h"

#include "dispatch/lifetimes.h"
#include "dispatch/specialise.h"
#include "layout/format.h"

fk_source fk_copy_source(fk_dtype dtype)
{
    return (fk_source){.text = dtype == FK_INT32 ? "int process() { return " COPY_INPUT "(); }"
                                                 : "float process() { return " COPY_INPUT "(); }",
                       .name = "<copy>",
                       .built_ins_only = true,
                       .unchecked = true};
}

typedef struct CopyRequest {
    Plan *plan;
    const fk_spec *from, *to;
    bool unchecked;
} CopyRequest;

static void add_copy(void *argument)
{
    const CopyRequest *request = argument;
    Plan *plan = request->plan;
    Job *job = &plan->job;
    Dispatch *dispatch = fk_plan_add_dispatch(plan);
    dispatch->bindings = NEW(job, fk_binding);
    *dispatch->bindings = (fk_binding){.name = COPY_INPUT, .spec = *request->from};
    dispatch->desc = fk_generator_desc(plan->generator);
    dispatch->desc.source = fk_copy_source(request->to->dtype);
    dispatch->desc.source.unchecked = !fk_storage_is_byte(request->to->storage);
    dispatch->desc.input_count = 1;
    dispatch->desc.output = *request->to;
    dispatch->desc.unchecked = request->unchecked || request->from->storage == request->to->storage;
    DispatchMember member = {"the copy of a tensor", .values = NEW(job, Parameters)};
    PUSH(job, dispatch->members, member);
    fk_insist(job, fk_dispatch_draft(plan, dispatch, job->error) &&
                       fk_dispatch_settle(plan, dispatch, job->error));
    fk_plan_give_buffers(plan, dispatch);
    fk_plan_textures(plan);
}

bool fk_plan_copy(Plan *plan, Generator *generator, const fk_spec *from, const fk_spec *to,
                  bool unchecked, fk_error *error)
{
    return fk_generator_built_ins(generator, error) &&
           fk_plan_make(plan, generator, add_copy, &(CopyRequest){plan, from, to, unchecked},
                        error);
}
