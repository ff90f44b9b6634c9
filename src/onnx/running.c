/* Setting a model's inputs, running it, and getting its outputs. */
#include "onnx/model.h"
#include "runtime/tensor.h"

static const OnnxPort *find_port(const OnnxPorts *ports, const char *kind, const char *name,
                                 fk_error *error)
{
    size_t listed = 0;
    for (size_t i = 0; i < ports->count; i++) {
        if (name && strcmp(ports->items[i].info.name, name) == 0)
            return &ports->items[i];
        listed += !ports->items[i].info.has_default;
    }
    if (!name && listed == 1)
        return ports->items;
    if (name)
        fk_error_set(error, FK_ERROR_ARGUMENT, "the model has no %s named '%.100s'", kind, name);
    else
        fk_error_set(error, FK_ERROR_ARGUMENT, "the model has %zu %ss, so name one", listed, kind);
    for (size_t i = 0; i < listed; i++)
        fk_error_append(error, "%s'%.100s'", i ? ", " : "; it has ", ports->items[i].info.name);
    return NULL;
}

/* Inputs ------------------------------------------------------------------------------------- */

static const OnnxPort *find_input(const fk_model *model, const char *name, fk_error *error)
{
    return fk_model_check_runnable(model, error)
               ? find_port(&model->file.graph->inputs, "input", name, error)
               : NULL;
}

static bool set_input(fk_model *model, const OnnxPort *input, Datum *datum)
{
    if (!datum)
        return false;
    OnnxSlot *slot = fk_slot(&model->session, input->symbol);
    if (input->info.has_default && !slot->hides_weight) {
        fk_forget_segments(&model->session);
        slot->hides_weight = true;
    }
    return fk_slot_fill(&model->session, input->symbol, datum, false);
}

static bool is_fixed(fk_shape shape)
{
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.dims[axis] < 0)
            return false;
    return shape.dims != NULL;
}

static bool check_array(const fk_model_port *input, const fk_array *array, fk_error *error)
{
    size_t size = fk_type_size(array->type);
    if (!size)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is not a type", (int)array->type);
    if (!fk_shape_is_given(array->shape))
        return fk_error_set(error, FK_ERROR_SHAPE,
                            "the model leaves the shape of input '%.100s' open, so give one",
                            input->name);
    if (!fk_shape_check(array->shape, "the array", error) ||
        !fk_model_check_input(input, array->type, array->shape, error))
        return false;
    size_t count = fk_shape_count(array->shape);
    if (count != array->size / size || array->size % size || (count && !array->data))
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "input '%.100s' is given %zu bytes, but %s %s has %.0f", input->name,
                            array->data ? array->size : 0, fk_type_name(array->type),
                            fk_shape_text(array->shape).text, (double)count * (double)size);
    return true;
}

bool fk_model_set(fk_model *model, const char *name, const fk_array *array, fk_error *error)
{
    const OnnxPort *input = find_input(model, name, error);
    if (!input || !fk_check_handle(array, "array", error))
        return false;
    fk_array given = *array;
    if (!fk_shape_is_given(given.shape) && is_fixed(input->info.shape))
        given.shape = input->info.shape;
    if (!check_array(&input->info, &given, error))
        return false;
    Datum *datum = fk_datum_copy(model->session.shelf.device, input->info.type, &given, error);
    if (!datum)
        fk_error_label(error, input->info.name);
    return set_input(model, input, datum);
}

static Datum *borrow(fk_tensor *tensor, fk_type type, fk_error *error)
{
    Datum *datum = fk_datum_new(tensor->device, type, fk_dims_from(tensor->spec.shape), error);
    if (datum) {
        datum->tensor = tensor;
        datum->is_borrowed = true;
    }
    return datum;
}

/* NULL unless the model is to destroy the tensor. */
static Datum *owner_of(const fk_model *model, const fk_tensor *tensor)
{
    for (size_t i = 0; i < model->file.graph->outputs.count; i++)
        if (model->results[i] && model->results[i]->tensor == tensor &&
            !model->results[i]->is_borrowed)
            return model->results[i];
    return NULL;
}

bool fk_model_set_tensor(fk_model *model, const char *name, fk_tensor *tensor, fk_error *error)
{
    const OnnxPort *input = find_input(model, name, error);
    if (!input || !fk_check_handle(tensor, "tensor", error))
        return false;
    if (tensor->device != model->session.shelf.device)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "the tensor belongs to another device");
    Datum *own = owner_of(model, tensor);
    fk_type type = tensor->spec.dtype == FK_FLOAT32 ? FK_TYPE_FLOAT32 : FK_TYPE_INT32;
    if (!fk_model_check_input(&input->info, type, tensor->spec.shape, error))
        return false;
    if (!own || own->type == input->info.type)
        return set_input(model, input,
                         own ? fk_datum_hold(own) : borrow(tensor, input->info.type, error));
    fk_array array = {own->type, fk_dims_shape(&own->dims), fk_datum_elements(own, error),
                      fk_datum_size(own)};
    return fk_model_set(model, name, &array, error);
}

/* Running ------------------------------------------------------------------------------------ */

static void drop_results(fk_model *model)
{
    for (size_t i = 0; i < model->file.graph->outputs.count; i++) {
        fk_datum_release(model->results[i]);
        model->results[i] = NULL;
    }
}

void fk_model_forget_values(fk_model *model)
{
    if (!model->session.shelf.device)
        return;
    const OnnxPorts *inputs = &model->file.graph->inputs;
    for (size_t i = 0; i < inputs->count; i++)
        fk_slot_fill(&model->session, inputs->items[i].symbol, NULL, false);
    drop_results(model);
    model->has_results = false;
    model->session.place_count = 0;
}

/* What an earlier run has read of a caller's tensor may no longer be in it. */
static bool renew_inputs(fk_model *model, fk_error *error)
{
    const OnnxPorts *inputs = &model->file.graph->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        /* Once a default has been hidden, the segments take it as any other input. */
        if (fk_slot(&model->session, inputs->items[i].symbol)->hides_weight &&
            !fk_slot_datum(&model->session, inputs->items[i].symbol, error))
            return false;
        const Datum *datum = fk_slot(&model->session, inputs->items[i].symbol)->datum;
        if (datum && datum->is_borrowed && datum->elements &&
            !set_input(model, &inputs->items[i], borrow(datum->tensor, datum->type, error)))
            return false;
    }
    return true;
}

static bool keep_results(fk_model *model, fk_error *error)
{
    const OnnxPorts *outputs = &model->file.graph->outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        const fk_model_port *output = &outputs->items[i].info;
        Datum *result = fk_slot_datum(&model->session, outputs->items[i].symbol, error);
        if (!result)
            return false;
        model->results[i] = fk_datum_hold(result);
        if (output->type_name && result->type != output->type)
            return fk_error_set(error, FK_ERROR_TYPE,
                                "output '%.100s' is declared as %s, but is %s", output->name,
                                output->type_name, fk_type_name(result->type));
    }
    return true;
}

static bool run(fk_model *model, fk_error *error)
{
    OnnxSession *session = &model->session;
    bool resumes = session->place_count > 0;
    if (!resumes) {
        fk_forget_unfinished_segment(session);
        drop_results(model);
        session->run++;
        session->loop_steps = 0;
    }
    model->has_results = (resumes || renew_inputs(model, error)) &&
                         fk_run_block(session, model->file.graph, error) &&
                         keep_results(model, error);
    if (session->shelf.device->gpu.postponed)
        return false;
    session->place_count = 0;
    fk_slots_clear(session, model->file.graph);
    return model->has_results;
}

bool fk_model_run(fk_model *model, fk_error *error)
{
    return fk_model_check_runnable(model, error) && run(model, error ? error : &(fk_error){0});
}

const char *fk_model_plan(fk_model *model, const fk_plan_desc *desc, fk_error *error)
{
    if (!fk_model_check_runnable(model, error))
        return NULL;
    OnnxSession *session = &model->session;
    fk_error unseen = {0};
    fk_arena_free(&model->plan.arena);
    model->plan.error = error ? error : &unseen;
    session->plan = (Text){.job = &model->plan};
    session->plan_desc = desc ? desc : &(fk_plan_desc){0};
    bool ran = run(model, model->plan.error);
    session->plan_desc = NULL;
    return !ran ? NULL : session->plan.size ? fk_text_string(&session->plan) : "0 passes\n";
}

/* Outputs ------------------------------------------------------------------------------------ */

static Datum *find_result(const fk_model *model, const char *name, fk_error *error)
{
    if (!fk_model_check_runnable(model, error))
        return NULL;
    const OnnxPorts *outputs = &model->file.graph->outputs;
    const OnnxPort *output = find_port(outputs, "output", name, error);
    Datum *result = output && model->has_results ? model->results[output - outputs->items] : NULL;
    if (!result)
        fk_error_set(error, FK_ERROR_ARGUMENT, "the model has not run, or its latest run failed");
    return result;
}

bool fk_model_get(fk_model *model, const char *name, fk_array *array, fk_error *error)
{
    Datum *result = find_result(model, name, error);
    if (!result || !fk_check_handle(array, "array", error))
        return false;
    const void *elements = fk_datum_elements(result, error);
    /* A fault is reported once, and spoils all the outputs. */
    model->has_results = elements != NULL;
    *array = elements ? (fk_array){result->type, fk_dims_shape(&result->dims), elements,
                                   fk_datum_size(result)}
                      : (fk_array){0};
    return elements != NULL;
}

fk_tensor *fk_model_get_tensor(fk_model *model, const char *name, fk_error *error)
{
    Datum *result = find_result(model, name, error);
    if (!result || result->tensor)
        return result ? result->tensor : NULL;
    fk_tensor_desc desc = {.shape = fk_dims_shape(&result->dims),
                           .dtype = fk_type_dtype(result->type),
                           .layout = model->session.graph.io_layout};
    fk_datum_upload(result, fk_tensor_create(result->device, &desc, error), error);
    return result->tensor;
}
