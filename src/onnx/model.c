/* A model's life, and its inputs and outputs as it declares them. */
#include "onnx/model.h"

enum { DEFAULT_PLANS = 8, DEFAULT_LOOP_STEPS = 20000 };

static bool check_desc(const fk_model_desc *desc, fk_error *error)
{
    if (!fk_check_handle(desc, "model's desc", error) ||
        !fk_check_list(desc->files, desc->file_count, "`files`", error))
        return false;
    if (!desc->path == !desc->data)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "give a model either `path` or `data`");
    if (desc->data && !desc->size)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the model's `data` has no `size`");
    if (desc->plans < 0 || desc->loop_steps < 0)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "`plans` and `loop_steps` cannot be negative");
    for (size_t i = 0; i < desc->file_count; i++)
        if (!desc->files[i].name || !desc->files[i].data)
            return fk_error_set(error, FK_ERROR_ARGUMENT, "file %zu has no name or no data", i);
    return true;
}

static bool open_session(fk_model *model, fk_device *device, const fk_model_desc *desc,
                         fk_error *error)
{
    const fk_allocator *allocator = &device->gpu.allocator;
    const OnnxFile *file = &model->file;
    OnnxSession *session = &model->session;
    session->file = file;
    session->shelf.device = device;
    session->graph = desc->graph;
    session->most_plans = desc->plans ? desc->plans : DEFAULT_PLANS;
    session->most_loop_steps = desc->loop_steps ? desc->loop_steps : DEFAULT_LOOP_STEPS;
    session->slots = fk_allocate_zeroed(allocator, file->symbol_count, sizeof(OnnxSlot), error);
    session->segments =
        fk_allocate_zeroed(allocator, file->node_count, sizeof(struct Segment *), error);
    model->results =
        fk_allocate_zeroed(allocator, file->graph->outputs.count, sizeof(Datum *), error);
    return session->slots && session->segments && model->results;
}

fk_model *fk_model_load(fk_device *device, const fk_model_desc *desc, fk_error *error)
{
    fk_allocator allocator = device ? device->gpu.allocator : (fk_allocator){0};
    fk_model *model =
        check_desc(desc, error) ? fk_allocate_zeroed(&allocator, 1, sizeof *model, error) : NULL;
    if (!model)
        return NULL;
    model->file.job.arena.allocator = model->plan.arena.allocator = allocator;
    if (fk_load_onnx(&model->file, desc, device != NULL, error) &&
        (!device || open_session(model, device, desc, error)))
        return model;
    fk_model_destroy(model);
    return NULL;
}

static void close_session(fk_model *model)
{
    OnnxSession *session = &model->session;
    Gpu *gpu = &session->shelf.device->gpu;
    for (size_t i = 0; model->results && i < model->file.graph->outputs.count; i++)
        fk_datum_release(model->results[i]);
    for (size_t i = 0; session->slots && i < model->file.symbol_count; i++)
        fk_datum_release(session->slots[i].datum);
    fk_forget_segments(session);
    fk_gpu_enter(gpu, NULL);
    fk_shelf_empty(&session->shelf);
    fk_gpu_leave(gpu);
    fk_release(&gpu->allocator, model->results);
    fk_release(&gpu->allocator, session->slots);
    fk_release(&gpu->allocator, session->segments);
}

void fk_model_destroy(fk_model *model)
{
    if (!model)
        return;
    if (model->session.shelf.device)
        close_session(model);
    fk_allocator allocator = model->plan.arena.allocator;
    fk_free_onnx(&model->file);
    fk_arena_free(&model->plan.arena);
    fk_release(&allocator, model);
}

static const fk_model_port *port_at(const OnnxPorts *ports, size_t index)
{
    return index < ports->count ? &ports->items[index].info : NULL;
}

const fk_model_port *fk_model_input(const fk_model *model, size_t index)
{
    return model ? port_at(&model->file.graph->inputs, index) : NULL;
}

const fk_model_port *fk_model_output(const fk_model *model, size_t index)
{
    return model ? port_at(&model->file.graph->outputs, index) : NULL;
}

fk_names fk_model_unsupported(const fk_model *model)
{
    return model ? (fk_names){model->file.lacks.items, model->file.lacks.count} : (fk_names){0};
}

bool fk_model_check_runnable(const fk_model *model, fk_error *error)
{
    return fk_check_handle(model, "model", error) &&
           (model->session.shelf.device ||
            fk_error_set(error, FK_ERROR_ARGUMENT,
                         "the model was loaded with no device, so it can only be looked at"));
}

bool fk_model_check_input(const fk_model_port *input, fk_type type, fk_shape shape, fk_error *error)
{
    if (fk_type_dtype(type) != fk_type_dtype(input->type))
        return fk_error_set(error, FK_ERROR_TYPE, "input '%.100s' must be %s, but is given %s",
                            input->name, input->type_name, fk_type_name(type));
    if (!input->shape.dims)
        return true;
    if (input->shape.rank != shape.rank)
        return fk_error_set(error, FK_ERROR_SHAPE, "input '%.100s' must have rank %d, but has %d",
                            input->name, input->shape.rank, shape.rank);
    for (int axis = 0; axis < input->shape.rank; axis++)
        if (input->shape.dims[axis] >= 0 && input->shape.dims[axis] != shape.dims[axis])
            return fk_error_set(error, FK_ERROR_SHAPE,
                                "input '%.100s' must have size %d along axis %d, but has %d",
                                input->name, input->shape.dims[axis], axis, shape.dims[axis]);
    return true;
}
